const inWords = (_: string, value: unknown) =>
  typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value;

/** `JSON.stringify` for what may hold a result. A `bigint`, `NaN` or an infinity is shown as a string. */
export const shownJson = (value: unknown, indent?: number): string | undefined =>
  JSON.stringify(value, inWords, indent);
