// postgres.js and PGlite convert values by rules that the application can change, so the queue converts its own.

const element = (value: unknown) => (value == null ? "null" : `"${String(value).replace(/["\\]/g, "\\$&")}"`);

/** A parameter, as PostgreSQL reads it. */
export function toText(value: unknown): string | null {
  if (value == null) return null;
  return Array.isArray(value) ? `{${value.map(element).join(",")}}` : String(value);
}

/** By type id, the columns that are not left as text: boolean, smallint, int, real and double precision. */
export const parsers: Record<number, (text: string) => unknown> = {
  16: (text) => text === "t",
  21: Number,
  23: Number,
  700: Number,
  701: Number,
};
