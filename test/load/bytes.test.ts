import { defineJob } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import { describe, expect, test } from "vitest";
import { migrated, note, startProgram, storeFor, until } from "../adapters/support.js";
import { onePerAdapter } from "../support/databases.js";
import { claim, clientFor, everyStore, range } from "./support.js";

const tenKilobytes = "x".repeat(10_000);

describe.for(everyStore)("$name", (database) => {
  test.for([1, 3, 30])("a claim over %i queue(s) stops at its bytes, and always takes a job", async (count) => {
    const client = await clientFor(database);
    const queues = range(count).map((i) => `queue ${i}`);
    const payloads = range(30).map((i) => (i < 5 ? i : `${i} ${tenKilobytes}`));
    await client.enqueueMany(
      payloads.map((payload, i) => ({ job: note, payload, options: { queue: queues[i % count] } })),
    );
    const take = async (maxBytes) =>
      (await claim(client, { queues, maxBytes })).map(({ payload }) => JSON.parse(payload));
    expect(await take(25_000)).toEqual(payloads.slice(0, 8));
    expect(await take(1)).toEqual(payloads.slice(8, 9));
    expect(await take(1e6)).toEqual(payloads.slice(9));
  });

  test("a completion claims no successors beyond its bytes", async () => {
    const client = await clientFor(database);
    for (const payload of [0, tenKilobytes])
      await client.enqueueMany(range(10).map((i) => ({ job: note, payload, options: { strand: `s${i}` } })));
    await admit(client.backend);
    const outcomes = (await claim(client)).map(({ id, token }) => ({ id, token, kind: "complete" }));
    const request = { owner: "owner", queues: ["default"], names: ["note"], limit: 10, maxBytes: 25_000 };
    expect((await client.backend.settle(outcomes, request)).claims).toEqual([]);
    await admit(client.backend);
    expect(await claim(client)).toHaveLength(10);
  });

  test("maxHeldBytes bounds the jobs that run at once and the size of a batch", async () => {
    const client = await clientFor(database);
    const most = { single: 0, batch: 0 };
    let running = 0;
    const single = defineJob({
      name: "single",
      async run() {
        most.single = Math.max(most.single, ++running);
        await new Promise((resolve) => setTimeout(resolve, 5));
        running--;
      },
    });
    const runBatch = (items) => {
      most.batch = Math.max(most.batch, items.length);
    };
    const batch = defineJob({ name: "batch", batch: { size: 100 }, runBatch });
    await client.enqueueMany([single, batch].flatMap((job) => Array(40).fill({ job, payload: tenKilobytes })));
    await client.startWorker({ jobs: [single, batch], concurrency: 100, maxHeldBytes: 60_000, pollInterval: 20 });
    await until(async () => expect(await client.jobs.count()).toBe(0));
    expect(most.single).toBeLessThanOrEqual(4);
    expect(most.batch).toBe(3);
  });
});

test.for(onePerAdapter)(
  "$name: a worker whose heap is smaller than any of its backlogs gets through them",
  async (database) => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const payload = "x".repeat(1_000_000);
    await client.enqueueMany(Array(3000).fill({ job: note }));
    for (const i of range(100)) {
      const options = [{ queue: `queue ${i % 30}` }, { expiresAt: new Date(1) }];
      await client.enqueueMany(options.map((one) => ({ job: note, payload, options: one })));
    }
    const worker = startProgram("small-heap", [store.url], { flags: ["--max-old-space-size=64"] });
    expect(await worker.ended).toBe(0);
    expect(worker.reports).toEqual([{ completed: 3200, failed: 100, retried: 100 }]);
  },
  180_000,
);
