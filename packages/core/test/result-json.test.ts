import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode, encodeResult } from "../dist/support/json.js";

const store = (value, maxBytes = 2 ** 20) => encodeResult(value, maxBytes);
const again = (value) => decode(store(value));
const hiding = (value, hidden) =>
  Object.defineProperties(value, Object.fromEntries(Object.entries(hidden).map(([key, value]) => [key, { value }])));

const text = fc.oneof(
  fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) }),
  fc.constantFrom("$date", "$$date", '$date"', "__proto__", "toJSON", "bigint", "members", "hole", "1"),
);
const valuesOf = (leaves, arrayOf) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(text, fc.constantFrom(null, true, false), ...leaves),
      arrayOf(tie("value")),
      fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
const result = valuesOf([fc.double(), fc.bigInt(), fc.date()], (value) =>
  fc.sparseArray(fc.option(value, { nil: undefined }), { maxLength: 4 }),
);

test("a result comes back the same, from text that any database accepts, within an exact limit", () => {
  const property = fc.property(result, (given) => {
    const stored = store(given);
    expect(stored.isWellFormed() && !stored.includes("\0")).toBe(true);
    expect(decode(stored)).toStrictEqual(given);
    const bytes = Buffer.byteLength(stored);
    expect(store(given, bytes)).toBe(stored);
    expect(() => store(given, bytes - 1)).toThrow(`limit of ${bytes - 1} bytes`);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("what could be a payload is stored as one is", () => {
  const payload = valuesOf([fc.integer(), fc.date({ noInvalidDate: true })], (one) => fc.array(one, { maxLength: 4 }));
  const property = fc.property(payload, (given) => store(given) === encode(given, "payload", Infinity));
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

test("data that looks like a tag stays data", () => {
  const given = { $date: ["bigint", "1"] };
  expect([again(given), decode(encode(given, "payload", 100))]).toStrictEqual([given, given]);
});

test("a match keeps its index, its groups and the groups that did not take part", () => {
  const match = again(/(?<area>\d+)(x)?/.exec("no. 42"));
  expect([[...match], match.index, match.input, match.groups]).toStrictEqual([
    ["42", "42", undefined],
    4,
    "no. 42",
    { area: "42" },
  ]);
});

test("a hidden member stays hidden, and one that cannot be stored throws when it is read", () => {
  const given = hiding({ id: 1 }, { requestId: "r", response: { body: new Map() }, reload() {} });
  hiding(given, { self: given });
  for (const back of [again(given), again(again(given))]) {
    expect([Object.keys(back), back.requestId, back.reload]).toEqual([["id"], "r", undefined]);
    expect(() => back.response).toThrow('"response" could not be stored');
    expect(() => back.self).toThrow('"self" could not be stored');
  }
});

test("the rows of postgres.js 3 keep their count, and the connection's secret is not stored", () => {
  const rows = hiding(new (class Result extends Array {})(), {
    count: 3,
    command: "UPDATE",
    columns: [{ name: "id", parser: Number }],
    state: { pid: 1, secret: 987654 },
    statement: { string: "update" },
  });
  expect(store(rows)).not.toContain("987654");
  const { count, command, columns } = again(again(rows));
  expect({ count, command, columns }).toEqual({ count: 3, command: "UPDATE", columns: [{ name: "id" }] });
});

test("an instance that is only data, and values of another realm, come back plain", () => {
  class Written {
    rows = 2n;
  }
  expect(again([new Written()])).toStrictEqual([{ rows: 2n }]);
  expect(again(runInNewContext("({ at: [new Date(5)] })"))).toStrictEqual({ at: [new Date(5)] });
});

const cycle = { a: {} };
cycle.a.b = cycle;
const withMethod = (Base) =>
  new (class extends Base {
    total() {}
  })();

test.each([
  ["result.map", { map: new Map() }],
  ["result[0]", [Buffer.from("x")]],
  ["result", new URL("https://example.com")],
  ["result", new Error()],
  ["result", /x/],
  ["result.later", { later: Promise.resolve() }],
  ["result.boxed", { boxed: Object(1) }],
  ["result.boxed", { boxed: Object(1n) }],
  ["result", withMethod(Object)],
  ["result", withMethod(Array)],
  ["result", withMethod(Date)],
  ["result", Object.create({ inherited: 1 })],
  ["result.more", Object.assign([], { more() {} })],
  ["result.toJSON", { toJSON: () => 1 }],
  ["result", hiding({}, { toJSON: () => 1 })],
  ["result.where", { where: { [Symbol("gt")]: 1 } }],
  ["result[0]", [Symbol()]],
  ["result.a.b", cycle],
])("a value that would not come back is refused at %s (%#)", (field, given) => {
  expect(() => store(given)).toThrow(expect.objectContaining({ name: "ValidationError", field }));
});

test("a result that is small in memory and vast as text, or too deep, is refused", () => {
  const doubled = Array.from({ length: 60 }).reduce((inner) => [inner, inner], 0);
  for (const given of [doubled, hiding({}, { doubled }), Array(2 ** 31)])
    expect(() => store(given)).toThrow("larger than the limit");
  expect(() => store(Array.from({ length: 100_000 }).reduce((inner) => [inner], 0))).toThrow("limit of 100 levels");
});
