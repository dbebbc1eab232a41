import { defineJob, definePipeline, ValidationError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";

const job = (options = {}) => defineJob({ name: "job", run: (value) => value, ...options });
const begun = definePipeline("p").start(job());

describe("a definition is refused", () => {
  const nested = (depth) => Array.from({ length: depth }).reduce((pipeline) => pipeline.expand(job()), begun);
  test.for([
    [() => begun.collapse(job()), "collapse: has no expand to close"],
    [() => begun.combine(job()), "combine: has no divide to close"],
    [() => begun.converge(job()), "converge: has no divert to close"],
    [() => begun.expand(job()).collapse(job()).collapse(job()), "has no expand to close"],
    [() => begun.expand(job()).divide([job()]).collapse(job()), "the innermost open step is a divide"],
    [() => begun.divide([]), "divide: needs at least one job"],
    [() => begun.divert({ routes: {} }), "divert: needs at least one job"],
    [() => begun.divert({ routes: { a: job() }, else: job() }), "divert.else: there is no such option"],
    [() => begun.chain(() => {}), "chain: expected a job made by defineJob"],
    [() => begun.chain(job({ singleton: "one" })), "job has singleton"],
    [() => begun.chain(job({ concurrency: { enqueueLimit: 1 } })), "job has enqueueLimit"],
    [() => begun.expand(job({ concurrency: { totalLimit: 1 } })), "job has totalLimit"],
    [() => begun.divide([job({ concurrency: { enqueueThrottle: { limit: 1, per: 1 } } })]), "has enqueueThrottle"],
    [() => begun.chain(job({ run: undefined, batch: { size: 2 } })), "is a batch job"],
    [() => begun.expand(job()).collapse(job({ schema: z.any() }), { stream: true }), "can have no schema"],
    [() => begun.expand(job()).collapse(job({ strand: String }), { stream: true }), "no key computed"],
    [() => nested(17), "nests deeper than the limit of 16"],
    [() => definePipeline("p", { onHalt: job({ singleton: "one" }) }), "onHalt: job has singleton"],
    [() => definePipeline("p", { keepFinished: "soon" }), "keepFinished: expected milliseconds"],
    [() => definePipeline(""), "name: must not be empty"],
    [() => definePipeline("é".repeat(123)), "name: is longer than the limit of 244 bytes"],
  ])("$1", ([define, message]) => {
    expect(define).toThrow(ValidationError);
    expect(define).toThrow(message);
  });
});

test("bad input, or a definition with no step, stores nothing", async () => {
  const { client } = createTestClient();
  const typed = definePipeline("p").start(job({ schema: z.object({ n: z.number() }) }));
  await expect(client.pipelines.start(typed, { n: "1" })).rejects.toThrow("payload.n");
  await expect(client.pipelines.start(begun, 1n)).rejects.toThrow("bigint");
  await expect(client.pipelines.start(definePipeline("p"), 1)).rejects.toThrow("definePipeline(name).start(job)");
  expect([await client.pipelines.list(), await client.jobs.count()]).toEqual([[], 0]);
});

test("a worker refuses a pipeline with a step that has no handler", async () => {
  const pipelines = [begun.chain(defineJob({ name: "bare" }))];
  await expect(createTestClient().client.startWorker({ pipelines })).rejects.toThrow('"bare" has no handler');
});

async function outcome(pipeline, input, options) {
  const { client, drain } = createTestClient(options);
  const { id } = await client.pipelines.start(pipeline, input);
  await drain({ pipelines: [pipeline] });
  return client.pipelines.get(id);
}

describe("a run halts at once, with the reason", () => {
  const next = (options) => job({ name: "next", ...options });
  const strict = { schema: z.string(), maxAttempts: 1 };
  const yielding = (chunk) =>
    definePipeline("p").start(
      job({
        async *run() {
          yield chunk;
        },
      }),
    );
  test.for([
    ["no array before an expand", begun.expand(next()), 1, /"job".*must return an array/],
    ["a chunk that is no array", yielding(1).expand(next()), 0, /"job".*must return an array/],
    ["an element that is not JSON", yielding([1, new Set()]).expand(next()), 0, /result\[1\].*Set/],
    ["a result that is not JSON", begun.chain(next({ run: () => new Map() })), 0, /"next".*Map/],
    ["no route", begun.divert({ routes: { a: next() } }), "toString", /no route "toString", and no otherwise/],
    ["an object for a route", begun.divert({ routes: { a: next() } }), {}, /give it by:/],
    ["a misfit payload in its last attempt", begun.chain(next(strict)), 1, /"next".*payload: expected string/],
    ["the same under a key", begun.chain(next({ ...strict, strand: String })), 1, /"next".*expected string/],
    [
      "results beyond the payload limit",
      begun.expand(next({ run: () => "x".repeat(60) })).collapse(job()),
      [1, 2],
      /collapse\(job, \{ stream: true \}\)/,
    ],
  ])("%s", async ([, pipeline, input, reason]) => {
    const result = await outcome(pipeline, input, { maxPayloadBytes: 100 });
    expect(result).toMatchObject({ status: "halted", reason: expect.stringMatching(reason) });
  });
});

test.for([{}, { strand: String }])("a step waits for a schema that accepts its payload: %o", async (options) => {
  const { client, clock, drain } = createTestClient();
  const accepting = (values) => begun.chain(job({ name: "pay", schema: z.enum(values), backoff: "1h", ...options }));
  const { id } = await client.pipelines.start(accepting(["card", "bank"]), "bank");
  await drain({ pipelines: [accepting(["card"])] });
  expect(await client.jobs.list()).toMatchObject([{ name: "pay", state: "scheduled", attempts: 1 }]);
  clock.advance("1h");
  await drain({ pipelines: [accepting(["card", "bank"])] });
  expect(await client.pipelines.get(id)).toMatchObject({ status: "completed", output: "bank" });
});

test("an array wider than one chunk keeps its order", async () => {
  const numbers = Array.from({ length: 2001 }, (_, i) => i);
  expect((await outcome(begun.expand(job()).collapse(job()), numbers)).output).toEqual(numbers);
});

test("a step's delay and backoff pass by the clock, and the run stays open meanwhile", async () => {
  const { client, clock, drain } = createTestClient();
  const run = (_, { attempt }) => (attempt === 1 ? Promise.reject(new Error("once")) : "done");
  const pipeline = begun.chain(job({ name: "slow", delay: "1h", backoff: "1h", run }));
  const { id } = await client.pipelines.start(pipeline);
  const statuses = [];
  for (const step of [0, "1h", "1h"]) {
    clock.advance(step);
    await drain({ pipelines: [pipeline] });
    statuses.push((await client.pipelines.get(id)).status);
  }
  expect(statuses).toEqual(["in_progress", "in_progress", "completed"]);
});

test("any nesting gives what evaluating it directly gives", async () => {
  let seed = 4;
  const random = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const digest = (salt) => (value) =>
    [...JSON.stringify(value)].reduce((h, c) => (h * 31 + c.charCodeAt(0)) % 997, salt);
  const as = (run) => job({ run });

  /** Appends some steps, and gives the longer pipeline with the function that those steps compute. */
  function grow(pipeline, depth) {
    const [a, b, close] = [digest(random(99)), digest(random(99)), digest(random(99))];
    const inside = (opened, closer, whole) => {
      const [body, inner] = grow(opened, depth - 1);
      const [rest, after] = grow(body[closer](as(close)), depth - 1);
      return [rest, (value) => after(close(whole(value, inner)))];
    };
    const list = (n) => Array.from({ length: n % 4 }, (_, i) => n + i);
    return [
      () => (random(2) ? [pipeline.chain(as(a)), a] : [pipeline, (value) => value]),
      () => inside(pipeline.chain(as(list)).expand(as(a)), "collapse", (n, inner) => list(n).map(a).map(inner)),
      () => inside(pipeline.divide([as(a), as(b)]), "combine", (n, inner) => [inner(a(n)), inner(b(n))]),
      () =>
        inside(pipeline.divert({ by: (n) => n % 2, routes: { 1: as(a) }, otherwise: as(b) }), "converge", (n, inner) =>
          inner(n % 2 ? a(n) : b(n)),
        ),
    ][depth && 1 + random(3)]();
  }

  for (let input = 0; input < 25; input++) {
    const [pipeline, evaluate] = grow(begun, 3);
    expect(await outcome(pipeline, input)).toMatchObject({ status: "completed", output: evaluate(input) });
  }
});
