import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineJob, definePipeline } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";
import { z } from "zod";

const now = new Date("2030-01-01T00:00:00Z");
const job = defineJob({ name: "job" });

function recording() {
  const ran = [];
  return { ran, jobs: [job.withHandler((payload) => void ran.push(payload))] };
}

test("a delayed job runs when the clock reaches it, and not a millisecond before", async () => {
  const { client, clock, drain } = createTestClient({ now });
  const { ran, jobs } = recording();
  await client.enqueue(job, "later", { delay: "1d" });
  clock.advance(86_399_999);
  await drain({ jobs });
  expect(ran).toEqual([]);
  clock.set(new Date("2030-01-02T00:00:00Z"));
  await drain({ jobs });
  expect([ran, clock.now()]).toEqual([["later"], new Date("2030-01-02T00:00:00Z")]);
});

test("the clock only moves forward", () => {
  const { clock } = createTestClient({ now });
  expect(() => clock.set(new Date(0))).toThrow("only moves forward");
  expect(() => clock.advance(-1)).toThrow("Invalid by");
});

test("drain runs the jobs that jobs enqueue, through their strand, and leaves no worker", async () => {
  const { client, drain } = createTestClient();
  const ran = [];
  const countdown = job.withHandler(async (n, ctx) => {
    ran.push(n);
    if (n) await ctx.client.enqueue(job, n - 1, { strand: "strand" });
  });
  await client.enqueue(job, 3);
  await drain({ jobs: [countdown] });
  expect([ran, await client.workers.list()]).toEqual([[3, 2, 1, 0], []]);
});

test("a retry waits for the clock", async () => {
  const { client, clock, drain } = createTestClient();
  const flaky = job.withHandler((_, ctx) => {
    if (ctx.attempt === 1) throw new Error("Not yet");
  });
  const { id } = await client.enqueue(flaky, 0, { backoff: "1h", keepCompleted: true });
  await drain({ jobs: [flaky] });
  expect(await client.jobs.get(id)).toMatchObject({ state: "scheduled", attempts: 1 });
  clock.advance("1h");
  await drain({ jobs: [flaky] });
  expect(await client.jobs.get(id)).toMatchObject({ state: "completed", attempts: 2 });
});

test("code that uses transactions runs unchanged", async () => {
  const { client, drain } = createTestClient();
  const { ran, jobs } = recording();
  const paying = defineJob({
    name: "pay",
    run: (_, ctx) => ctx.transaction((tx) => ctx.client.enqueue(job, "receipt", { tx })),
  });
  await client.enqueue(paying, 0, { tx: {} });
  await drain({ jobs: [paying, ...jobs] });
  expect([ran, await client.jobs.count()]).toEqual([["receipt"], 0]);
});

test("actions accept a tx, and take effect in the order of their calls", async () => {
  const { client } = createTestClient();
  const { jobs, pipelines } = client;
  const options = { tx: {} };
  const { id } = await client.enqueue(job, "old", { singleton: "a", delay: "1h" });
  const actions = ["hold", "unhold", "runNow", "cancel", "retry", "cancel"];
  const results = await Promise.all([
    jobs.update(id, { priority: 3 }, options),
    ...actions.map((action) => jobs[action]({ name: "job" }, options)),
    client.enqueue(job, "new", { singleton: "a", ...options }),
  ]);
  expect(results).toMatchObject([undefined, 1, 1, 1, 1, 1, 1, { outcome: "inserted" }]);
  expect(await jobs.get(id)).toMatchObject({ state: "cancelled", priority: 3 });
  expect(await jobs.destroy({ all: true }, options)).toBe(2);

  const halted = await pipelines.start(definePipeline("flow").start(job));
  await jobs.cancel({ pipelineId: halted.id });
  await admit(client.backend);
  expect([await pipelines.revive(halted.id, options), await pipelines.cancel(halted.id, options)]).toEqual([
    true,
    true,
  ]);
  expect(await jobs.list({ pipelineId: halted.id })).toMatchObject([{ state: "cancelled" }]);
});

test("a schema's transform applies once, and keys are computed from what it gives", async () => {
  const { client, drain } = createTestClient();
  const schema = z.number().transform((n) => n + 1);
  const next = defineJob({ name: "next", schema, strand: (n) => `n:${n}`, keepCompleted: true, run: (n) => n });
  const { id } = await client.enqueue(next, 1);
  await drain({ jobs: [next] });
  expect(await client.jobs.get(id)).toMatchObject({ payload: 1, strand: "n:2", result: 2 });
});

test("test clients share nothing", async () => {
  await createTestClient().client.enqueue(job);
  expect(await createTestClient().client.jobs.count()).toBe(0);
});

test("the in-memory backend imports nothing but its own files and core's public entry for backends", () => {
  const folder = join(import.meta.dirname, "../src/testing/memory");
  const imports = readdirSync(folder).flatMap((file) =>
    [...readFileSync(join(folder, file), "utf8").matchAll(/(?:from |import ?\(?)"(.+?)"/g)].map(([, from]) => from),
  );
  expect(new Set(imports.filter((from) => !/^\.\/[\w-]+\.js$/.test(from)))).toEqual(
    new Set(["@strandwork/core/backend"]),
  );
});
