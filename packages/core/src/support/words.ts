// For messages that people read.

export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;

export const quote = (text: string) => JSON.stringify(text);

export const number = (n: number) => n.toLocaleString("en-US");

export const plural = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

const spans = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

/** In its two largest units, such as `3h12m`. */
export function span(ms: number): string {
  const first = spans.findIndex(([, size]) => ms >= size);
  if (first < 0) return `${Math.max(0, Math.round(ms))}ms`;
  let left = ms;
  const parts = spans.slice(first, first + 2).map(([unit, size]) => {
    const n = Math.floor(left / size);
    left -= n * size;
    return n ? `${n}${unit}` : "";
  });
  return parts.join("");
}

export function relative(date: Date | null, now: number): string {
  if (!date) return "";
  const ahead = date.getTime() - now;
  return ahead > 0 ? `in ${span(ahead)}` : `${span(-ahead)} ago`;
}
