import { createClient, defineJob, definePipeline, UnsupportedError } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, test } from "vitest";

const job = defineJob({ name: "job", run() {} });
const pipeline = definePipeline("pipeline").start(job);

const without = (member) => createClient({ backend: { ...memory(), name: "small", [member]: undefined } });

test.each([
  ["createSync", "enqueueSync", (client) => client.enqueueSync(job)],
  ["transact", "transactions", (client) => client.enqueue(job, 0, { tx: {} })],
  ["transact", "transactions", (client) => client.enqueueMany([{ job }], { tx: {} })],
  ["transact", "transactions", (client) => client.pipelines.start(pipeline, 0, { tx: {} })],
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
