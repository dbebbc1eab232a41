import { createClient, defineJob, ValidationError } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, test } from "vitest";
import { z } from "zod";

const job = defineJob({ name: "job", run() {} });
const order = defineJob({ name: "order", schema: z.object({ items: z.array(z.object({ sku: z.string() })) }) });
const slow = defineJob({ name: "slow", schema: z.string().refine(async (text) => text === "good") });

async function expectRefusal(field, act) {
  const client = createClient({ backend: memory() });
  const error = await (async () => act(client))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ValidationError);
  expect(error).toMatchObject({ code: "invalid", field, message: expect.stringContaining(field) });
  expect([await client.jobs.count(), await client.workers.list()]).toEqual([0, []]);
  return error;
}

const badOptions = [
  ["queue", { queue: "" }],
  ["queue", { queue: "é".repeat(128) }],
  ["queue", { queue: 7 }],
  ["tag", { tag: "a\0b" }],
  ["strand", { strand: "\ud800" }],
  ["singleton", { singleton: null }],
  ["priority", { priority: 1.5 }],
  ["priority", { priority: 2 ** 31 }],
  ["priority", { priority: "1" }],
  ["runAt", { runAt: new Date(Number.NaN) }],
  ["runAt", { runAt: "2030-01-01" }],
  ["runAt", { runAt: new Date(-1) }],
  ["expiresAt", { expiresAt: 5 }],
  ["delay", { delay: -1 }],
  ["delay", { delay: "5m", runAt: new Date(0) }],
  ["maxAttempts", { maxAttempts: 0 }],
  ["maxAttempts", { maxAttempts: Infinity }],
  ["maxCrashes", { maxCrashes: -1 }],
  ["backoff", { backoff: "soon" }],
  ["backoff", { backoff: null }],
  ["backoff.factor", { backoff: { delay: 1, factor: 0.5 } }],
  ["backoff.type", { backoff: { delay: 1, type: "fixed" } }],
  ["timeout", { timeout: 0 }],
  ["timeout", { timeout: "30d" }],
  ["keepCompleted", { keepCompleted: "yes" }],
  ["keepFailed", { keepFailed: true }],
  ["onConflict", { singleton: "key", onConflict: "merge" }],
  ["concurrency.performLimit", { concurrency: { performLimit: 0 } }],
  ["concurrency.performThrottle.per", { concurrency: { performThrottle: { limit: 1 } } }],
  ["retries", { retries: 3 }],
];

test.each(badOptions)("%s is refused in %o, wherever options are given", async (field, options) => {
  await expectRefusal(field, () => defineJob({ name: "job", ...options }));
  await expectRefusal(field, (client) => client.enqueue(job, 0, options));
  await expectRefusal(field, (client) => client.enqueueSync(job, 0, options));
  const inItem = "delay" in options && "runAt" in options ? "jobs[1].delay" : `jobs[1].options.${field}`;
  await expectRefusal(inItem, (client) => client.enqueueMany([{ job }, { job, options }]));
});

const badCalls = [
  ["name", () => defineJob({})],
  ["name", () => defineJob({ name: "strandwork:mine" })],
  ["schema", () => defineJob({ name: "job", schema: {} })],
  ["run", () => job.withHandler()],
  ["batch", () => defineJob({ name: "job", runBatch() {} })],
  ["backend", () => createClient({ backend: "postgres://localhost/app" })],
  ["logger", () => createClient({ backend: memory(), logger: { error() {} } })],
  ["job", (client) => client.enqueue("job", 0)],
  ["options", (client) => client.enqueue(job, 0, "5m")],
  ["tx", (client) => client.enqueue(job, 0, { tx: null })],
  ["tx", (client) => client.enqueue(job, 0, { tx: Promise.resolve({}) })],
  ["onConflict", (client) => client.enqueue(job, 0, { onConflict: "overwrite" })],
  ["payload.items[1].sku", (client) => client.enqueue(order, { items: [{ sku: "a" }, { sku: 1 }] })],
  ["payload", (client) => client.enqueue(slow, "bad")],
  ["schema", (client) => client.enqueueSync(slow, "good")],
  ["strand", (client) => client.enqueue(defineJob({ name: "job", strand: (payload) => payload.missing }), {})],
  ["jobs", (client) => client.enqueueMany({ job })],
  ["jobs[1].job", (client) => client.enqueueMany([{ job }, null])],
  ["jobs[0].delay", (client) => client.enqueueMany([{ job, delay: "5m" }])],
  ["jobs[0].options.tx", (client) => client.enqueueMany([{ job, options: { tx: {} } }])],
  ["jobs[1].payload", (client) => client.enqueueMany(["good", "bad"].map((payload) => ({ job: slow, payload })))],
  ["id", (client) => client.jobs.get(1)],
  ["id", (client) => client.jobs.get("1 OR 1=1")],
  ["id", (client) => client.jobs.get(String(2n ** 63n))],
  ["filter.state[0]", (client) => client.jobs.count({ state: "done" })],
  ["limit", (client) => client.jobs.list({}, { limit: 1001 })],
  ["jobs", (client) => client.startWorker({})],
  ["jobs", (client) => client.startWorker({ jobs: [order] })],
  ["jobs", (client) => client.startWorker({ jobs: [job, job.withHandler(() => {})] })],
  ["concurrency", (client) => client.startWorker({ jobs: [job], concurrency: 0 })],
  ["queues", (client) => client.startWorker({ jobs: [job], queues: [] })],
  ["lease", (client) => client.startWorker({ jobs: [job], lease: 30 })],
  ["minPriority", (client) => client.startWorker({ jobs: [job], minPriority: 2, maxPriority: 1 })],
  ["middleware[0]", (client) => client.startWorker({ jobs: [job], middleware: [{}] })],
];

test.each(badCalls)("%s is refused in call %#", async (field, act) => {
  await expectRefusal(field, act);
});

test("an error about a limit names the limit", async () => {
  const long = await expectRefusal("name", () => defineJob({ name: "x".repeat(256) }));
  expect(long.message).toBe("Invalid name: is 256 bytes long, and the limit is 255");
  const small = createClient({ backend: memory(), maxPayloadBytes: 10 });
  await expect(small.enqueue(job, "123456789")).rejects.toThrow(
    "Invalid payload: is larger than the limit of 10 bytes",
  );
});
