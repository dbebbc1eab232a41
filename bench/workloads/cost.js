import { setTimeout as sleep } from "node:timers/promises";
import { median, percentile, perSecond, repeat, rounded, timed } from "../lib/numbers.js";
import { startProxy } from "../lib/proxy.js";
import { connect } from "../lib/session.js";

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
      const workers = await repeat(16, () => bench.spawn({ events: true }));
      const rateOf = async (count) => {
        await bench.load(bench.size(bench.context.database.startsWith("m") ? 50_000 : 200_000));
        return bench.drainByEvents({ workers: workers.slice(-count) });
      };
      // The first drain is mostly 16 processes compiling their code and opening their connections.
      const starting = await rateOf(16);
      return { starting, two: await rateOf(2), sixteen: await rateOf(16) };
    },
  },
};
