function textOf(value: unknown): string {
  if (!Array.isArray(value)) return String(value);
  return `{${value.map((item) => (item === null ? "null" : `"${String(item).replace(/[\\"]/g, "\\$&")}"`))}}`;
}

/** An `E` string means the same whatever `standard_conforming_strings` is. */
const literal = (value: unknown) => (value === null ? "null" : `E'${textOf(value).replace(/[\\']/g, "$&$&")}'`);

/**
 * Prisma's own PostgreSQL driver declares each string to be `text`, which the server will not compare with an id or
 * store as one. A literal takes its type from where it stands, as the values of other drivers do.
 */
export const withLiterals = (text: string, values: unknown[]) =>
  values.length ? text.replace(/\$(\d+)/g, (_, n) => literal(values[n - 1])) : text;
