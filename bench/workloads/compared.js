import { setTimeout as sleep } from "node:timers/promises";
import { median, now, percentile, perSecond, repeat, rounded, timed } from "../lib/numbers.js";
import { startProxy } from "../lib/proxy.js";
import { connect } from "../lib/session.js";
import { flood } from "./flood.js";

/** Single enqueues from that many loops, for `ms` or 10,000 jobs. */
async function enqueueRate(bench, callers, ms) {
  const first = bench.total;
  const start = now();
  const caller = async () => {
    while (now() - start < ms && bench.total - first < bench.size(10_000)) await bench.queue.enqueue(bench.job());
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return perSecond(bench.total - first, now() - start);
}

async function loadAndDrain(bench, count, options) {
  const bulk = await bench.load(bench.size(count), options);
  await bench.spawn();
  return { ...(bench.queue.enqueueBulk && { bulk }), drain: await bench.drain() };
}

const ordered = (keyOf) => ({
  compared: true,
  keyed: "strand",
  runs: 5,
  run: async (bench) => ({ drain: (await loadAndDrain(bench, 20_000, { keyOf })).drain }),
});

async function roundTrip(url) {
  const session = await connect(url);
  const times = await repeat(100, () => timed(() => session.query("SELECT 1")));
  await session.end();
  return median(times);
}

export const versus = {
  drain: { compared: true, runs: 3, run: (bench) => loadAndDrain(bench, 100_000) },

  enqueue: {
    compared: true,
    runs: 3,
    async run(bench) {
      await enqueueRate(bench, 50, 300);
      const rate = async (callers) => median(await repeat(3, () => enqueueRate(bench, callers, 300)));
      const metrics = { oneCaller: await rate(1), fiftyCallers: await rate(50) };
      // The drain is only there to check the jobs.
      await bench.spawn();
      await bench.drain();
      return metrics;
    },
  },

  interleaved: ordered((i) => `k${i % 1000}`),
  adjacent: ordered((i) => `k${Math.floor(i / 20)}`),

  blocked: {
    compared: true,
    keyed: "strand",
    databases: ["postgres"],
    runs: 5,
    async run(bench) {
      await bench.load(1, { keyOf: () => "hot", analyze: false });
      await bench.load(bench.size(200_000), { keyOf: () => "hot" });
      bench.leaves = bench.total;
      const worker = await bench.spawn({ holdKey: "hot" });
      const plain = bench.size(2000);
      bench.work([worker], plain + 1);
      await worker.next("holding");
      await sleep(1000);
      const start = now();
      await bench.load(plain, { analyze: false });
      return { drain: await bench.drain(start, 1) };
    },
  },

  latency: {
    compared: true,
    runs: 5,
    async run(bench) {
      const worker = await bench.spawn({ echo: true });
      bench.work();
      await sleep(500);
      const times = [];
      const deadline = now() + 4000;
      while (times.length < 10 + bench.size(100) && (now() < deadline || times.length <= 10)) {
        // Lets the worker go idle, and keeps out of step with its polls.
        await sleep(10 + Math.random() * 10);
        const start = now();
        const [at] = await Promise.all([worker.next("start"), bench.queue.enqueue(bench.job())]);
        times.push(at - start);
      }
      const warm = times.slice(10);
      return { p50: percentile(warm, 0.5), p99: percentile(warm, 0.99) };
    },
  },
};

export const conditions = {
  network: {
    compared: true,
    databases: ["postgres", "mysql", "mariadb"],
    async run(bench) {
      const proxy = await startProxy(bench.store.url, 1);
      const addedMs = rounded((await roundTrip(proxy.url)) - (await roundTrip(bench.store.url)));
      await bench.load(bench.size(100_000));
      await bench.spawn({ url: proxy.url });
      return { drain: await bench.drain(), addedMs };
    },
  },

  flood,

  payload: { compared: true, run: (bench) => loadAndDrain(bench, 10_000, { bytes: 10_240 }) },
};
