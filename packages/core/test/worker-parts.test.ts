import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import { memory } from "@strandwork/core/testing";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { IndexedSet } from "../src/support/indexed-set.js";
import { PrefetchSizer } from "../src/worker/claiming/prefetch-sizer.js";

const job = defineJob({ name: "job" });
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

function clientOn(backend) {
  const client = createClient({ backend });
  onTestFinished(() => client.close());
  return client;
}

test("an IndexedSet agrees with a Set", () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(5)), { maxLength: 60 });
  const property = fc.property(steps, (list) => {
    const members = Array.from({ length: 6 }, (_, n) => ({ n, index: -1 }));
    const [indexed, set] = [new IndexedSet(), new Set()];
    for (const [joins, n] of list) {
      for (const group of [indexed, set]) {
        if (!joins) group.delete(members[n]);
        else if (!group.has(members[n])) group.add(members[n]);
      }
      expect([new Set(indexed), indexed.size]).toEqual([set, set.size]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a worker fetches less far ahead while claims are slow, but not for a database that is merely far away", () => {
  const aheadAfter = (durations) => {
    const sizer = new PrefetchSizer(100, undefined);
    sizer.ran(0.01);
    for (const duration of durations) sizer.claimed(250, 250, 0, duration);
    return sizer.ahead;
  };
  expect(aheadAfter([5, 5, 5])).toBe(2000);
  expect(aheadAfter([5, 300, 300])).toBe(900);
  expect(aheadAfter([5, 300, 300, 5])).toBe(990);
  expect(aheadAfter([5, 300, 300, ...Array(10).fill(5)])).toBe(2000);
  expect(aheadAfter([300, 300, 300])).toBe(2000);
});

test("a worker that has drained a backlog stops claiming", async () => {
  const backend = memory();
  const sizes = [];
  const getAndLockNextAvailable = async (request) => {
    const claims = await backend.getAndLockNextAvailable(request);
    sizes.push(claims.length);
    // As over a network, so that two claims can be in flight.
    await sleep(1);
    return claims;
  };
  const client = clientOn({ ...backend, getAndLockNextAvailable });
  await client.enqueueMany(Array(6000).fill({ job }));
  await client.startWorker({ jobs: [job.withHandler(() => {})], concurrency: 100, prefetch: 1500, pollInterval: "1h" });
  await until(async () => expect(await client.jobs.count()).toBe(0));
  expect(sizes.filter((size) => size === 0).length).toBeLessThanOrEqual(4);
});

test("a worker whose lease has lapsed looks for jobs as soon as it is renewed", async () => {
  const backend = memory();
  const heartbeat = vi.fn(backend.heartbeat);
  const client = clientOn({ ...backend, heartbeat });
  const worker = await client.startWorker({ jobs: [job.withHandler(() => {})], lease: 200, pollInterval: "1h" });
  await worker.idle();
  const answer = await new Promise((unanswered) => heartbeat.mockImplementationOnce(() => new Promise(unanswered)));
  await sleep(200);
  await client.enqueue(job);
  await sleep(20);
  expect(await client.jobs.count({ state: "ready" })).toBe(1);
  answer();
  await until(async () => expect(await client.jobs.count()).toBe(0));
});

test("one pass of admission works through many nudges of the same keys", async () => {
  const client = clientOn(memory());
  const round = Array.from({ length: 500 }, (_, i) => ({ job, options: { strand: `s${i}` } }));
  for (let i = 0; i < 10; i++) await client.enqueueMany(round);
  expect(await admit(client.backend)).toEqual({ changed: 500, more: false });
  expect((await client.backend.peek()).admitAt).toBe(null);
});

test("a job that one more crash would fail runs with nothing beside it", async () => {
  const client = clientOn(memory());
  const { backend } = client;
  const ends = new Map();
  const gated = job.withHandler((name) => new Promise((resolve) => ends.set(name, resolve)));
  await client.enqueue(job, "suspect", { maxCrashes: 2, priority: 1 });
  await backend.getAndLockNextAvailable({ owner: "lost", queues: ["default"], names: ["job"], limit: 1 });
  await backend.recover([]);
  await client.enqueue(job, "earlier");
  await client.enqueue(job, "later", { priority: 2 });
  await client.startWorker({ jobs: [gated], concurrency: 5, lease: "1h" });

  for (const started of [["earlier"], ["earlier", "suspect"], ["earlier", "suspect", "later"]]) {
    await until(() => expect(ends.has(started.at(-1))).toBe(true));
    await sleep(20);
    expect([...ends.keys()]).toEqual(started);
    ends.get(started.at(-1))();
  }
});

async function enqueueSuspect(client, name) {
  const { id } = await client.enqueue(defineJob({ name }), undefined, { maxCrashes: 2, keepCompleted: true });
  await client.backend.getAndLockNextAvailable({ owner: "lost", queues: ["default"], names: [name], limit: 1 });
  await client.backend.recover([]);
  return id;
}

test("a job on its last crash that waits for another worker's job holds that back for a lease at most", async () => {
  const client = clientOn(memory());
  const child = defineJob({ name: "child", keepCompleted: true, run() {} });
  const parent = defineJob({ name: "parent" });
  const waiting = parent.withHandler(async () => (await client.jobs.wait((await client.enqueue(child)).id)).state);
  const id = await enqueueSuspect(client, "parent");
  await client.startWorker({ jobs: [child] });
  await client.startWorker({ jobs: [waiting], lease: 1000 });
  expect(await client.jobs.wait(id)).toMatchObject({ state: "completed", result: "completed" });
});

test("a batch item that must wait for the quarantine keeps no other item waiting", async () => {
  const client = clientOn(memory());
  let finish = null;
  const long = defineJob({
    name: "long",
    run: () =>
      new Promise((resolve) => {
        finish = resolve;
      }),
  });
  await enqueueSuspect(client, "long");
  const id = await enqueueSuspect(client, "item");
  const item = defineJob({ name: "item", batch: { size: 10 }, runBatch() {} });
  await client.startWorker({ jobs: [long], lease: 1000 });
  await until(() => expect(finish).not.toBe(null));
  await client.enqueueMany(Array(30).fill({ job: item }));
  await client.startWorker({ jobs: [item], lease: "1h" });
  await until(async () => expect(await client.jobs.count({ name: "item" })).toBe(1));
  finish();
  expect(await client.jobs.wait(id)).toMatchObject({ state: "completed" });
});
