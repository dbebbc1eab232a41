import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { perSecond, timed } from "../lib/numbers.js";

/** Rows of the inbox that become jobs in a second, in the measuring process, behind as many rows that nobody takes. */
export const inbox = {
  runs: 3,
  async run(bench) {
    const { client, job } = bench.queue;
    const count = bench.size(100_000);
    for (const name of ["unknown", job.name])
      await client.backend.inbox.add(Array.from({ length: count }, (_, id) => ({ name, payload: `{"id":${id}}` })));
    await bench.store.analyze();
    // It takes no job from the default queue, so that only the moving is measured.
    const worker = await client.startWorker({ jobs: [job.withHandler(() => {})], queues: ["none"] });
    const ms = await timed(async () => {
      while ((await client.backend.peek([job.name])).inbox) await sleep(10);
    });
    await worker.stop();
    assert.equal(await client.jobs.count(), count);
    bench.bystanders = count;
    return { rows: perSecond(count, ms) };
  },
};
