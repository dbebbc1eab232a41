/** Milliseconds on the system's monotonic clock, which all processes share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export const perSecond = (count, ms) => Math.round((count * 1000) / ms);
export const rounded = (value) => Number(value.toFixed(2));
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const percentile = (values, share) =>
  rounded(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]);

/** Calls `work` that many times in turn, and gives its results. */
export async function repeat(times, work) {
  const results = [];
  while (results.length < times) results.push(await work());
  return results;
}

export async function timed(work) {
  const start = now();
  await work();
  return now() - start;
}
