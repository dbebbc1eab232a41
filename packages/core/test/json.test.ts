import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode } from "../dist/support/json.js";

const store = (value, maxBytes = 2 ** 20) => encode(value, "payload", maxBytes);
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), 0);

const text = fc.oneof(
  fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) }),
  fc.constantFrom("$date", "$$date", "$$$date", '$date"', "__proto__", "toJSON", "\0", "2020-01-01T00:00:00.000Z"),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      text,
      fc.constantFrom(null, true, false),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
      fc.date({ noInvalidDate: true }),
    ),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

test("what is stored comes back the same, from text that any database accepts", () => {
  const property = fc.property(value, (given) => {
    const stored = store(given);
    expect(stored.isWellFormed() && !stored.includes("\0")).toBe(true);
    expect(decode(stored)).toStrictEqual(given);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("the size limit is exact, in bytes", () => {
  const property = fc.property(value, (given) => {
    const bytes = Buffer.byteLength(store(given));
    expect(store(given, bytes)).toBe(store(given));
    expect(() => store(given, bytes - 1)).toThrow(`limit of ${bytes - 1} bytes`);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

const cycle = { a: {} };
cycle.a.b = cycle;

test.each([
  ["payload.a[1]", { a: [0, 1n] }],
  ["payload.n", { n: Number.NaN }],
  ["payload[0]", [-Infinity]],
  ["payload[1]", [0, undefined]],
  ["payload[0]", Array(1)],
  ["payload.map", { map: new Map() }],
  ["payload.bytes", { bytes: Buffer.from("x") }],
  ["payload.error", { error: new Error() }],
  ["payload", new (class Money {})()],
  ["payload.toJSON", { toJSON: () => 1 }],
  ["payload.symbol", { symbol: Symbol() }],
  ["payload.at", { at: new Date(Number.NaN) }],
  ["payload.a.b", cycle],
])("a value that would not come back is refused at %s (%#)", (field, given) => {
  expect(() => store(given)).toThrow(expect.objectContaining({ name: "ValidationError", field }));
});

test("nesting is refused beyond 100 levels, however deep it goes", () => {
  expect(decode(store(nested(100)))).toEqual(nested(100));
  for (const depth of [101, 100_000]) expect(() => store(nested(depth))).toThrow("limit of 100 levels");
});

test("a value that is small in memory and vast as text is refused", () => {
  const doubled = Array.from({ length: 60 }).reduce((inner) => [inner, inner], 0);
  const longKeys = Array(10_000).fill({ ["k".repeat(500_000)]: 0 });
  for (const given of [doubled, longKeys]) expect(() => store(given)).toThrow("larger than the limit");
});

test("undefined members are left out, and objects and dates of another realm are accepted", () => {
  expect(store({ a: undefined, b: 1 })).toBe('{"b":1}');
  expect(decode(store(undefined))).toBeUndefined();
  expect(decode(store(runInNewContext("({ at: [new Date(5)] })")))).toStrictEqual({ at: [new Date(5)] });
});
