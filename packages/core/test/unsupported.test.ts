import { createClient, defineJob, definePipeline, UnsupportedError } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, test } from "vitest";

const job = defineJob({ name: "job", run() {} });
const pipeline = definePipeline("pipeline").start(job);
const exclusive = defineJob({ name: "batch", batch: { size: 2, exclusive: true }, runBatch() {} });
const limits = "singletons and enqueue limits";

const without = (member) => createClient({ backend: { ...memory(), name: "small", [member]: undefined } });

test.each([
  ["createSingleton", limits, (client) => client.enqueue(job, 0, { singleton: "key" })],
  [
    "createSingleton",
    limits,
    (client) => client.enqueueMany([{ job }, { job, options: { concurrency: { totalLimit: 1 } } }]),
  ],
  [
    "createSingleton",
    limits,
    (client) =>
      client.schedules.set({ name: "s", cron: "* * * * *", job: defineJob({ name: "one", singleton: "key" }) }),
  ],
  ["activity", "activity counts", (client) => client.queues.activity()],
  ["createSync", "enqueueSync", (client) => client.enqueueSync(job)],
  ["transact", "transactions", (client) => client.enqueue(job, 0, { tx: {} })],
  ["transact", "transactions", (client) => client.enqueueMany([{ job }], { tx: {} })],
  ["transact", "transactions", (client) => client.pipelines.start(pipeline, 0, { tx: {} })],
  ["locks", "locks", (client) => client.locks.tryAcquire("lock", { ttl: "1m" })],
  ["locks", "locks", (client) => client.startWorker({ jobs: [exclusive] })],
  ["schedules", "schedules", (client) => client.schedules.list()],
  ["schedules", "schedules", (client) => client.startWorker({ schedules: [{ name: "s", cron: "* * * * *", job }] })],
  ["pipelines", "pipelines", (client) => client.pipelines.start(pipeline, 0)],
  ["pipelines", "pipelines", (client) => client.startWorker({ pipelines: [pipeline] })],
])("without %s, the client refuses %s by name (%#)", async (member, feature, act) => {
  const client = without(member);
  const error = await (async () => act(client))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UnsupportedError);
  expect(error).toMatchObject({ feature, message: `The small backend does not support ${feature}` });
  expect([await client.jobs.count(), await client.workers.list()]).toEqual([0, []]);
});

test("without transact, ctx.transaction fails the attempt by name", async () => {
  const client = without("transact");
  const { id } = await client.enqueue(job, 0, { keepCompleted: true, maxAttempts: 1 });
  await client.startWorker({ jobs: [job.withHandler((_, ctx) => ctx.transaction(() => {}))] });
  const { errors } = await client.jobs.wait(id).finally(() => client.close());
  expect(errors).toMatchObject([{ name: "UnsupportedError", message: expect.stringContaining("transactions") }]);
});

test("a backend without the parts for an operator refuses their calls by name, and never ignores a filter", async () => {
  const client = createClient({ backend: { ...memory(), history: undefined, search: undefined, edit: undefined } });
  const job = defineJob({ name: "job", keepCompleted: true, run: (_, ctx) => ctx.log("Heard, but not stored") });
  const { id } = await client.enqueue(job, { n: 1 });
  await client.schedules.set({ name: "yearly", cron: "0 0 1 1 *", job });
  const calls = [
    ...[{ text: "x" }, { payload: { n: 2 } }, { due: false }, { workerId: "w" }].map(
      (filter) => () => client.jobs.destroy(filter),
    ),
    () => client.jobs.list({}, { sort: "runAt" }),
    () => client.jobs.logs(id),
    () => client.jobs.update(id, { priority: 1 }),
    () => client.workers.list({ lost: true }),
    () => client.schedules.runNow("yearly"),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: "unsupported" });
  expect(await client.drain({ jobs: [job] })).toMatchObject({ completed: 1 });
  expect(await client.schedules.get("yearly")).toMatchObject({ runs: [] });
  await client.close();
});
