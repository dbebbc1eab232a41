import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { definePipeline } from "@strandwork/core";
import { repeat, timed } from "../lib/numbers.js";
import { tablesOf } from "../lib/tables.js";

/**
 * Times the same work at a size and at ten times that, each in a new store, after a run that warms the code up.
 * `prepare(bench, size)` sets the store up and gives the work, which runs in this process.
 */
export const tenfold = (size, prepare) => ({
  runs: 3,
  async run(first, openAnother) {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    async function measure(bench, count) {
      const work = await prepare(bench, bench.size(count));
      delay.reset();
      delay.enable();
      const ms = await timed(work);
      delay.disable();
      bench.bystanders = await bench.queue.unfinished();
      return Math.round(ms);
    }
    await measure(first, size);
    const small = await measure(await openAnother(), size);
    const large = await measure(await openAnother(), 10 * size);
    return { small, large, blockMs: Math.round(delay.max / 1e6) };
  },
});

export const range = (length) => Array.from({ length }, (_, i) => i);

async function fill({ queue: { client, job } }, count, optionsOf) {
  for (let done = 0; done < count; done += 1000)
    await client.enqueueMany(range(Math.min(1000, count - done)).map((i) => ({ job, options: optionsOf(done + i) })));
}

export function completions(worker, count) {
  let left = count;
  return new Promise((resolve, reject) => {
    worker.on("completed", () => --left || resolve()).on("error", ({ error }) => reject(error));
  });
}

/** Runs a worker until `count` jobs have completed. `optionsFor` takes the job, with an empty handler. */
async function drain({ queue: { client, job } }, count, optionsFor = () => ({})) {
  const empty = job.withHandler(() => {});
  const worker = await client.startWorker({ jobs: [empty], concurrency: 100, ...optionsFor(empty) });
  await completions(worker, count);
  await worker.stop();
}

const inQueues = (jobsPerQueue) => async (bench, count) => {
  const queues = range(Math.ceil((count * 30) / jobsPerQueue)).map((i) => `queue ${i}`);
  await fill(bench, count * 30, (i) => ({ queue: queues[i % queues.length] }));
  await bench.store.analyze();
  return () => drain(bench, count * 30, () => ({ queues }));
};

export const growth = {
  schedules: tenfold(1000, async (bench, count) => {
    const { client, job } = bench.queue;
    for (const i of range(count)) await client.schedules.set({ name: `schedule ${i}`, cron: "0 * * * *", job });
    await tablesOf(bench.context.database, bench.store).makeSchedulesDue();
    return () => drain(bench, count);
  }),

  queues: tenfold(100, inQueues(30)),
  "one-queue": tenfold(100, inQueues(Number.MAX_SAFE_INTEGER)),

  pipelines: tenfold(800, async (bench, count) => {
    const { client, job } = bench.queue;
    const pipelineOf = (step) => definePipeline("one step").start(step);
    for (let done = 0; done < count; done += 10)
      await Promise.all(range(10).map(() => client.pipelines.start(pipelineOf(job))));
    await bench.store.analyze();
    return async () => {
      const worker = await client.startWorker({ pipelines: [pipelineOf(job.withHandler(() => {}))], concurrency: 100 });
      // Not `worker.idle`, whose pauses would be timed too.
      await completions(worker, count);
      while ((await client.pipelines.list({ status: "in_progress" }, { limit: 1 })).length) await sleep(2);
      await worker.stop();
    };
  }),

  "total-limit": tenfold(2000, async (bench, count) => {
    const { client, job } = bench.queue;
    const options = { concurrency: { totalLimit: 1_000_000 } };
    await fill(bench, count, () => options);
    await bench.store.analyze();
    return () => repeat(count / 10, () => client.enqueue(job, 0, options));
  }),

  "forced-latency": tenfold(10_000, async (bench, count) => {
    const request = { owner: "spare", queues: ["default"], names: ["job"], limit: 100, forcedLatency: 3_600_000 };
    await fill(bench, count, (i) => ({ priority: i % 3 }));
    await bench.store.analyze();
    return () =>
      repeat(count / 100, async () =>
        assert.deepEqual(await bench.queue.client.backend.getAndLockNextAvailable(request), []),
      );
  }),

  hold: tenfold(10_000, async (bench, count) => {
    const tables = tablesOf(bench.context.database, bench.store);
    await fill(bench, 1, () => ({ delay: "1h" }));
    await tables.stopAutomaticStatistics();
    await tables.refresh();
    await fill(bench, count, () => ({}));
    return async () => assert.equal(await bench.queue.client.jobs.hold({ state: "ready" }), count);
  }),

  urgent: {
    async run(bench) {
      const { client, job } = bench.queue;
      const count = bench.size(16_000);
      await fill(bench, count, (i) => ({ strand: `key ${i}` }));
      const { id } = await client.enqueue(job, 0, { strand: "its own", priority: -100 });
      const started = [];
      await drain(bench, count + 1, () => ({ jobs: [job.withHandler((_, ctx) => void started.push(ctx.id))] }));
      return { before: started.indexOf(id) };
    },
  },

  "large-payloads": {
    async run(bench) {
      await bench.load(bench.size(5000));
      const text = "x".repeat(1_000_000);
      await repeat(bench.size(1000), () => bench.queue.enqueue({ ...bench.job(), text }));
      const { history } = await bench.spawn({ events: true }, ["--max-old-space-size=256"]);
      await bench.drainByEvents();
      return { peakMb: Math.round(Math.max(...history.map(({ rss }) => rss)) / 1e6) };
    },
  },
};
