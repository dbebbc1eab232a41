// Handlers that the tests run both as ordinary and as isolated ones.
import { inspect } from "node:util";
import { PermanentError } from "@strandwork/core";
import { z } from "zod";

export class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}

export const priced = z.object({ price: z.number().transform((cents) => new Money(cents)) });

export const charge = ({ price }) => price.cents;

export const show = (payload) => inspect(payload, { depth: 9 });

export function builtIns() {
  const shared = { at: new Date(5) };
  const all = {
    url: new URL("https://example.com/a?b=1"),
    query: new URLSearchParams("a=1&a=2"),
    headers: new Headers({ "retry-after": "7" }),
    map: new Map([[shared, new Set([1n, shared])]]),
    bytes: [Buffer.from("abc"), new Float64Array([1.5, 2, 3]).subarray(1), new ArrayBuffer(2)],
    odd: [undefined, -0, Number.NaN, /a/gi, "\ud800\u2028\n", Object.create(null), JSON.parse('{"__proto__":1}')],
  };
  return Object.assign(all, { all });
}

const values = {
  json: () => ({ at: new Date(5), gone: undefined, $date: "text" }),
  url: () => ({ link: new URL("https://example.com/") }),
  instance: () => [new Money(5)],
  function: () => ({ later() {} }),
  subclass: () => new (class Rows extends Array {})(1, 2),
  bigint: () => 1n,
  match: () => /(?<n>\d)(x)?/.exec("a1"),
  hidden: () => Object.defineProperty({}, "count", { value: 2 }),
  large: () => "x".repeat(2 ** 21),
  vast: () => "x".repeat(2 ** 24),
  builtIns,
};
export const valueNames = Object.keys(values);

export const give = (name) => values[name]();

export async function report(name, ctx) {
  ctx.log("Line", { value: values[name]() });
  try {
    void ctx.progress(values[name]());
  } catch (error) {
    return error.message;
  }
}

class Declined extends PermanentError {
  name = "Declined";
  code = "card_declined";
  decline = { reason: "funds", at: new Date(5), retry() {} };
}

class Limited extends RangeError {
  #code = "E_LIMIT";
  headers = new Headers({ "retry-after": "7" });
  price = new Money(5);
  status = 429;
  errors = [{ field: "card" }];
  get code() {
    return this.#code;
  }
  get broken() {
    throw new Error("Unreadable");
  }
}

const errors = {
  declined: () => new Declined("No funds"),
  limited: () => new Limited("Slow down"),
  namesake: () => Object.assign(new Error("Not ours"), { name: "PermanentError" }),
  dom: () => new DOMException("Too late", "TimeoutError"),
  vast: () => Object.assign(new Error("x".repeat(2 ** 21)), { body: "y".repeat(2 ** 21), status: 500 }),
  object: () => ({ message: "Plain", code: 7, retry() {} }),
  instance: () => new Money(5),
  nothing: () => undefined,
};
export const errorNames = Object.keys(errors);

export function raise(name) {
  throw errors[name]();
}

const row = (n) => ({ n, at: new Date(n) });

export const list = (how) =>
  ({
    few: () => [row(1), row(2)],
    large: () => Array.from({ length: 12 }, (_, n) => ({ ...row(n), text: "x".repeat(900_000) })),
    async *generator() {
      yield [row(1)];
      yield [row(2), row(3)];
    },
    async *broken() {
      yield [row(1)];
      throw new Declined("Halfway");
    },
    async *unstorable() {
      yield [row(1), new Money(5)];
    },
    async *notArrays() {
      yield 5;
    },
  })[how]();

export async function sum(results) {
  let total = 0;
  for await (const at of results) total += at.getTime();
  return total;
}
