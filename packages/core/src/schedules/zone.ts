import { memoize } from "../support/memoize.js";

export const day = 86_400_000;

/** A zone's offsets from UTC around some moment, in milliseconds. They are equal if the clocks do not change. */
export interface Offsets {
  before: number;
  after: number;
  changeAt: number;
}

/** Gives a function that finds the offsets within two days of a moment. Throws a `RangeError` for an unknown zone. */
export const offsetFinder = memoize(1000, (timeZone: string): ((near: number) => Offsets) => {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });

  function offsetAt(second: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(second * 1000)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }

  const aroundDay = memoize(8, (midnight: number): Offsets => {
    let low = (midnight - 2 * day) / 1000;
    let high = (midnight + 3 * day) / 1000;
    const before = offsetAt(low);
    const after = offsetAt(high);
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (offsetAt(middle) === before) low = middle;
      else high = middle;
    }
    return { before, after, changeAt: high * 1000 };
  });
  return (near) => aroundDay(Math.floor(near / day) * day);
});
