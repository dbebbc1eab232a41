import { setTimeout as sleep } from "node:timers/promises";
import { median, percentile, perSecond, repeat, rounded, timed } from "../lib/numbers.js";
import { startProxy } from "../lib/proxy.js";
import { connect } from "../lib/session.js";
import { tablesOf } from "../lib/tables.js";
import { inbox } from "./inbox.js";

/** Handovers a second on one key, with few jobs behind it and then with many. */
const hot = (keyed) => ({
  keyed,
  async run(bench) {
    await bench.spawn({ events: true, brief: true });
    async function rateWith(behind) {
      await bench.load(bench.size(behind) - (bench.total - bench.counted("stored")), { keyOf: () => "hot" });
      return bench.drainByEvents({ count: bench.size(400), seconds: 0.7 });
    }
    const medianWith = async (behind) => median(await repeat(3, () => rateWith(behind)));
    await rateWith(2000);
    const metrics = { few: await medianWith(2000), many: await medianWith(200_000) };
    bench.leaves = bench.total - bench.counted("stored");
    return metrics;
  },
});

export const cost = {
  "hot-strand": hot("strand"),
  "hot-key": hot("limit"),
  inbox,

  snapshot: {
    databases: ["postgres"],
    async run(bench) {
      const worker = await bench.spawn({ events: true });
      await bench.load(bench.size(100_000));
      const usual = await bench.drainByEvents();
      await bench.store.query("VACUUM");
      const session = await connect(bench.store.url);
      await session.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM pg_class");
      await bench.load(bench.size(500_000));
      const whole = await bench.drainByEvents();
      await session.end();
      const from = worker.history.findLast(({ stored }) => stored <= bench.total - bench.size(100_000));
      const { stored, storedAt } = worker.progress;
      return { usual, whole, lastFifth: perSecond(stored - from.stored, storedAt - from.storedAt) };
    },
  },

  idle: {
    async run(bench) {
      const proxy = bench.context.database === "sqlite" ? undefined : await startProxy(bench.store.url);
      const watched = await bench.spawn({ url: proxy?.url ?? bench.store.url, countStatements: true });
      bench.work([watched]);
      const sent = () => proxy?.requests ?? watched.ask("statements");
      await sleep(1500);
      const before = await sent();
      // Long enough to take in a heartbeat and a round of housekeeping.
      const ms = await timed(() => sleep(bench.size(10_000)));
      const queries = rounded((((await sent()) - before) * 1000) / ms);
      await watched.ask("pause");

      const worker = await bench.spawn({ echo: true });
      bench.work([worker]);
      await worker.next("work");
      const jobs = Array.from({ length: 10 + bench.size(50) }, () => bench.job());
      const times = (await worker.ask("latencies", jobs)).slice(10);
      return { queries, p50: percentile(times, 0.5), p99: percentile(times, 0.99) };
    },
  },

  processes: {
    async run(bench) {
      const { queues } = bench.queue.client;
      const tables = tablesOf(bench.context.database, bench.store);
      // Sixteen processes that reported often would be a load of their own.
      const all = await repeat(16, () => bench.spawn({ events: true, reportEvery: 500 }));
      /** The workers run throughout, as a deployment's do. A pause keeps the jobs from them until all are there. */
      async function drain(workers) {
        await queues.pause("default");
        await tables.refresh();
        await bench.load(bench.size(bench.context.database.startsWith("m") ? 40_000 : 150_000));
        await Promise.all(workers.map((worker) => worker.ask("forgetFirst")));
        await queues.resume("default");
        // From the first start, since more workers would notice the resumption sooner.
        return bench.storedRate(workers);
      }
      async function ratesOf(workers) {
        await Promise.all(workers.map((worker) => worker.ask("work", {})));
        // The first drain is largely processes compiling their code and opening their connections.
        const [starting, ...later] = await repeat(4, () => drain(workers));
        await Promise.all(workers.map((worker) => worker.ask("pause")));
        return { starting, steady: median(later) };
      }
      const [two, sixteen] = [await ratesOf(all.slice(0, 2)), await ratesOf(all)];
      return { starting: sixteen.starting, two: two.steady, sixteen: sixteen.steady };
    },
  },
};
