import assert from "node:assert/strict";
import { once } from "node:events";
import { defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";

const silent = { debug() {}, info() {}, warn() {}, error() {} };

function setUp(options = {}) {
  const testClient = createTestClient({ logger: silent, ...options });
  onTestFinished(() => testClient.client.close());
  return testClient;
}

function thrownBy(check) {
  try {
    check();
  } catch (error) {
    return error;
  }
}

const failure = thrownBy(() => assert.equal(1, 2));
const fail = () => {
  throw failure;
};
const refuse = () => Promise.reject(new PermanentError("no"));
const swallowing = (_, next) => next().catch(() => {});
const asserting = defineJob({ name: "job", run: fail });

expect.extend({ toBeNever: () => ({ pass: false, message: () => "never" }) });

test.each([
  ["node:assert", failure],
  ["expect", thrownBy(() => expect(1).toBe(2))],
  ["a custom matcher", thrownBy(() => expect(1).toBeNever())],
  ["a matcher of Jest's form", Object.assign(new Error("differs"), { matcherResult: { pass: false } })],
])("%s in a handler fails the drain, with no retry", async (_, error) => {
  const { client, drain } = setUp();
  const run = vi.fn(() => Promise.reject(error));
  const job = defineJob({ name: "job", backoff: 0, run });
  await client.enqueue(job);
  await expect(drain({ jobs: [job] })).rejects.toBe(error);
  expect(run).toHaveBeenCalledTimes(1);
});

test.each([
  ["a step whose error is caught", { run: (_, ctx) => ctx.step("s", fail).catch(() => {}), maxAttempts: 1 }],
  ["a step that would be tried again", { run: (_, ctx) => ctx.step("s", fail) }],
  ["an undo", { run: (_, ctx) => ctx.step("s", () => 1, { undo: fail }).then(refuse) }],
  ["the undo of a result that cannot be stored", { run: (_, ctx) => ctx.step("s", () => () => {}, { undo: fail }) }],
  [
    "the undo of a transaction",
    { run: (_, ctx) => ctx.step("s", () => 1, { undo: fail, transaction: true }).then(refuse) },
  ],
  ["the cause of another error", { run: () => Promise.reject(new Error("wrapped", { cause: failure })) }],
  ["a batch handler", { batch: { size: 2 }, runBatch: fail }],
  ["a batch's item", { batch: { size: 2 }, runBatch: ([item]) => item.fail(failure) }],
  ["onFailure", { run: refuse, onFailure: fail }],
  ["onPermanentFailure", { run: refuse, onPermanentFailure: fail }],
  ["a schema", { run() {}, schema: z.unknown().refine(fail) }],
  ["a middleware", { run() {} }, [async () => fail()]],
  ["a handler inside a middleware that swallows it", { run: fail }, [swallowing]],
  ["a middleware inside one that swallows it", { run() {} }, [swallowing, async () => fail()]],
])("an assertion in %s fails runFor", async (_, spec, middleware = []) => {
  const { client, runFor } = setUp();
  await client.enqueue(defineJob({ name: "job" }));
  await expect(runFor("1d", { jobs: [defineJob({ name: "job", ...spec })], middleware })).rejects.toBe(failure);
});

test.each([
  ["an undo", (ctx) => ctx.step("s", () => 1, { undo: fail }).then(() => ctx.sleep("wait", "1d"))],
  ["a step of its cleanup", (ctx) => ctx.sleep("wait", "1d").catch(() => ctx.step("s", fail))],
  ["its catch", (ctx) => ctx.sleep("wait", "1d").catch(fail)],
])("after a job's cancel, an assertion in %s fails the drain", async (_, run) => {
  const { client, drain } = setUp();
  const job = defineJob({ name: "job", run: (_, ctx) => run(ctx) });
  await client.enqueue(job);
  await drain({ jobs: [job] });
  await client.jobs.cancel({ all: true });
  await expect(drain({ jobs: [job] })).rejects.toBe(failure);
});

test("an assertion in a pipeline's step fails the drain, and the wait for the pipeline", async () => {
  const { client, drain } = setUp();
  const pipeline = definePipeline("p").start(asserting);
  const { id } = await client.pipelines.start(pipeline);
  const waited = expect(client.pipelines.wait(id)).rejects.toBe(failure);
  await expect(drain({ pipelines: [pipeline] })).rejects.toBe(failure);
  await waited;
});

test("the drain does not wait for another handler, and the next drain starts clean", async () => {
  const { client, drain } = setUp();
  const hanging = defineJob({ name: "hanging", run: () => new Promise(() => {}) });
  const second = defineJob({ name: "second", run: async (_, { signal }) => assert.ok(!(await once(signal, "abort"))) });
  await client.enqueueMany([{ job: hanging }, { job: second }, { job: asserting }]);
  await expect(drain({ jobs: [hanging, second, asserting] })).rejects.toBe(failure);
  const ordinary = defineJob({ name: "ordinary", run: refuse });
  await client.enqueue(ordinary);
  await drain({ jobs: [ordinary] });
  expect(await client.jobs.count({ name: "ordinary", state: "failed" })).toBe(1);
});

test.each([
  ["worker.idle", ({ worker }) => worker.idle()],
  ["worker.drain", ({ worker }) => worker.drain()],
  ["jobs.wait", ({ client, id }) => client.jobs.wait(id)],
  ["worker.stop", ({ worker, stopped }) => stopped.then(() => worker.stop())],
  ["client.close", ({ client, stopped }) => stopped.then(() => client.close())],
])("with a worker that the test started, %s rejects", async (_, call) => {
  const { client } = setUp();
  const { id } = await client.enqueue(asserting, undefined, { keepCompleted: true });
  const worker = await client.startWorker({ jobs: [asserting] });
  const stopped = new Promise((resolve) => worker.on("stopped", resolve));
  await expect(call({ client, worker, id, stopped })).rejects.toBe(failure);
});

test("client.drain rejects, and the user's own telemetry sees everything", async () => {
  class Recorder {
    seen = [];
    attach = () => () => {};
    #note(what, work) {
      this.seen.push(what);
      return work();
    }
    enqueue(_, store) {
      return this.#note("enqueue", store);
    }
    middleware(_, next) {
      return this.#note("run", next);
    }
    step({ name }, work) {
      return this.#note(name, work);
    }
  }
  const telemetry = new Recorder();
  const { client } = setUp({ telemetry });
  const job = defineJob({ name: "job", run: (_, ctx) => ctx.step("check", fail) });
  await client.enqueue(job);
  await expect(client.drain({ jobs: [job] })).rejects.toBe(failure);
  expect(telemetry.seen).toEqual(["enqueue", "run", "check"]);
  expect(() => createTestClient({ telemetry: {} })).toThrow("telemetry: expected a Telemetry");
});

const child = defineJob({ name: "child", run() {} });

test.each([
  ["name", defineJob({ name: "other" }), {}, 'jobs: "parent" (job 1) called "other" (job 2), which is not'],
  ["version", defineJob({ name: "child", version: 2 }), { delay: "1d" }, 'called "child" version 2 (job 2), which'],
  ["queue", child, { queue: "far" }, 'queues: "parent" (job 1) called "child" (job 2) in queue "far"'],
])("a child whose %s no definition serves fails the test", async (_, called, options, message) => {
  const { client, drain, runFor } = setUp();
  const parent = defineJob({ name: "parent", run: (_, ctx) => ctx.call("c", called, undefined, options) });
  const jobs = [parent, child];
  await client.enqueue(parent);
  await expect(drain({ jobs })).rejects.toThrow(message);
  await expect(runFor("1h", { jobs })).rejects.toThrow(message);
  await expect(client.drain({ jobs })).rejects.toThrow(message);
});

test("a child that another worker serves, or that is not yet due, fails nothing", async () => {
  const { client, drain, runFor } = setUp();
  const parent = defineJob({ name: "parent", run: (_, ctx) => ctx.call("c", child, undefined, { delay: "1d" }) });
  await client.enqueue(parent);
  const worker = await client.startWorker({ jobs: [child] });
  await drain({ jobs: [parent] });
  await worker.stop();
  await runFor("1d", { jobs: [parent, child] });
  expect(await client.jobs.count()).toBe(0);
});
