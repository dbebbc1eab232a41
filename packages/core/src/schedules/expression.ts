interface Field {
  label: string;
  min: number;
  max: number;
  /** How many values there are before they repeat. */
  size: number;
  /** The values' names, from `min` on. */
  names?: string[];
}

const months = "january february march april may june july august september october november december".split(" ");
const weekdays = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

const fields: Field[] = [
  { label: "second", min: 0, max: 59, size: 60 },
  { label: "minute", min: 0, max: 59, size: 60 },
  { label: "hour", min: 0, max: 23, size: 24 },
  { label: "day of the month", min: 1, max: 31, size: 31 },
  { label: "month", min: 1, max: 12, size: 12, names: months },
  { label: "day of the week", min: 0, max: 7, size: 7, names: weekdays },
];

const aliases = "@yearly @annually @monthly @weekly @daily @hourly @minutely @secondly @weekdays @weekends".split(" ");

function fieldsOf(cron: string): [text: string, field: Field][] {
  const texts = cron.split(/\s+/);
  return texts.map((text, i) => [text, fields.at(i - texts.length) as Field]);
}

/** Says what is wrong with an expression's shape, or why it would not fire as its author must have meant. */
export function expressionProblem(cron: string): string | undefined {
  if (cron.startsWith("@")) return undefined;
  if (/^(CRON_)?TZ=/.test(cron)) return "give the zone as `timezone`, not in the expression";
  if (/,\s|\s,/.test(cron)) return "a list must have no space beside its commas";
  // The parser would fill missing fields in, and so take a slip for "every minute".
  if (![5, 6].includes(cron.split(/\s+/).length)) return "expected five fields, or six with seconds first";
  for (const [text, { label, size }] of fieldsOf(cron)) {
    const where = `${JSON.stringify(text)} in the ${label} field`;
    const step = Math.max(...Array.from(text.matchAll(/\/(\d+)/g), ([, digits]) => Number(digits)));
    if (step > size)
      return `${where} cannot mean "every ${step}": a step counts within its field, so is at most ${size}`;
    // Amazon's six fields end with the year. Read with seconds first, their daily "0 12 * * ? *" would fire hourly.
    if (text === "?" && (label === "month" || label === "hour") && cron.split(/\s+/).length === 6)
      return `${where} suggests that the last field is a year, but six fields start with seconds. Leave the year out`;
  }
  return undefined;
}

function numberOf(word: string, { label, min, max, names = [] }: Field): number {
  const named = word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word.toLowerCase()));
  const value = named < 0 ? Number(word) : min + named;
  if (value >= min && value <= max) return value;
  throw new Error(`${JSON.stringify(word)} is not a valid ${label}: expected ${min} to ${max}`);
}

/** The values of one item of a list. Items with the parser's own signs (`H`, `L`, `#`, `?`) are left to it. */
function valuesOf(item: string, field: Field): (number | string)[] {
  const [, first, last, step] = /^(\*|\d+|[a-z]{3,})(?:-(\d+|[a-z]{3,}))?(?:\/([1-9]\d*))?$/i.exec(item) ?? [];
  if (!first || /^[a-z]{3}L$/i.test(item)) return [item];
  const { min, max, size } = field;
  const from = first === "*" && !last ? min : numberOf(first, field);
  let to = last ? numberOf(last, field) : first === "*" || step ? max : from;
  if (to < from) to += size;
  const values: number[] = [];
  for (let value = from; value <= to; value += Number(step ?? 1)) values.push(min + ((value - min) % size));
  return values;
}

/**
 * Rewrites common forms that the parser refuses: ranges that wrap around (`SAT-SUN`, `22-2`), values that are listed
 * twice (`0,7`), names in full, and `@midnight`. Throws for a value that its field does not have.
 */
export function simplify(cron: string): string {
  if (cron.startsWith("@")) {
    const alias = cron.toLowerCase().replace("@midnight", "@daily");
    if (aliases.includes(alias)) return alias;
    throw new Error(`${JSON.stringify(cron)} is not one of ${aliases.join(", ")} and @midnight`);
  }
  return fieldsOf(cron)
    .map(([text, field]) =>
      /^\*(\/\d+)?$/.test(text) ? text : [...new Set(text.split(",").flatMap((item) => valuesOf(item, field)))].join(),
    )
    .join(" ");
}
