import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, type JobOptions } from "@strandwork/core";
import fc from "fast-check";
import type { Case } from "../../case.js";
import { assertNoKeyRows, casesOf, drained, job, labels } from "./rig.js";
import { modes } from "./singletons.js";

const rule = casesOf("keys");

/** Moments are ticks of one counter, which every producer and handler of the case shares. */
interface Run {
  order: Order;
  from: number;
  to: number;
  succeeded: boolean;
}

interface Order {
  options: JobOptions;
  stumble: "throw" | "snooze" | undefined;
  sentAt: number;
  storedAt: number;
}

const performLimits: Record<string, number> = { one: 1, three: 3 };
const sometimes = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);

const orders = fc
  .record({
    strand: sometimes("a", "b", "c", undefined),
    singleton: sometimes("x", "y", undefined, undefined, undefined),
    onConflict: fc.constantFrom(...modes),
    key: sometimes(...Object.keys(performLimits)),
    priority: fc.nat(3),
    stumble: sometimes<Order["stumble"]>("throw", "snooze", undefined, undefined, undefined),
  })
  .map(({ strand, singleton, onConflict, key, priority, stumble }): Order => {
    // Jobs that may overwrite one another must agree on their other keys.
    const keys = singleton ? { singleton, onConflict, strand: singleton === "x" ? "a" : undefined } : { strand };
    const limited = singleton ? "three" : key;
    const concurrency = limited ? { key: limited, performLimit: performLimits[limited] } : undefined;
    return { options: { ...keys, concurrency, priority }, stumble, sentAt: 0, storedAt: 0 };
  });

function checkHistory(all: Order[], runs: Run[]) {
  for (const run of runs) {
    const { strand, singleton, concurrency } = run.order.options;
    const atOnce = runs.filter(({ from, to }) => from <= run.from && run.from < to).map(({ order }) => order.options);
    const count = (test: (options: JobOptions) => boolean) => atOnce.filter(test).length;
    if (strand)
      assert.equal(
        count((other) => other.strand === strand),
        1,
        `Overlap on strand ${strand}`,
      );
    if (singleton)
      assert.equal(
        count((other) => other.singleton === singleton),
        1,
        `Overlap on singleton ${singleton}`,
      );
    const sharing = count((other) => other.concurrency?.key === concurrency?.key);
    assert.ok(sharing <= (concurrency?.performLimit ?? Infinity), `${sharing} at once on ${concurrency?.key}`);
    if (!strand || singleton) continue;
    const overtaken = runs.find(
      ({ order, to }) =>
        order.options.strand === strand &&
        !order.options.singleton &&
        order.storedAt < run.order.sentAt &&
        to > run.from,
    );
    assert.equal(overtaken, undefined, `Strand ${strand} was reordered`);
  }
  for (const order of all) {
    const { singleton } = order.options;
    const served = runs.filter((run) =>
      singleton ? run.order.options.singleton === singleton && run.from > order.sentAt : run.order === order,
    );
    const successes = served.filter((run) => run.succeeded).length;
    assert.ok(singleton ? successes > 0 : successes === 1, `${successes} successes for ${JSON.stringify(order)}`);
  }
}

export const contentionCases = [
  rule(
    "a history of competing producers, workers and an operator shows no overlap, reordering, excess or stuck job",
    async (rig, trial) => {
      const all = fc.sample(orders, { seed: 3, numRuns: 300, unbiased: true });
      const runs: Run[] = [];
      let clock = 0;
      const recorded = defineJob<number>({
        name: "job",
        backoff: 1,
        maxAttempts: 1000,
        async run(index, context) {
          const order = all[index] as Order;
          const stumble = runs.some((run) => run.order === order) ? undefined : order.stumble;
          const run = { order, from: ++clock, to: Infinity, succeeded: !stumble };
          runs.push(run);
          await sleep(index % 4);
          run.to = ++clock;
          if (stumble === "snooze") context.snooze(1);
          if (stumble) throw new Error("It stumbled");
        },
      });
      const startWorker = () => trial.worker({ jobs: [recorded], concurrency: 4 });
      const [leaving] = await Promise.all([startWorker(), startWorker(), startWorker()]);
      const queue = all.entries();
      const produce = async () => {
        const client = trial.connect();
        for (const [index, order] of queue) {
          order.sentAt = ++clock;
          await client.enqueue(recorded, index, order.options);
          order.storedAt = ++clock;
          await sleep(1);
        }
      };
      const operate = async () => {
        const { jobs, queues, limits } = rig.client;
        await trial.until("jobs are running", () => runs.length > 10);
        for (const key of ["a", "x", "three", "b"]) {
          await jobs.hold({ key });
          await queues.pause("default");
          await limits.set("three", 2);
          await queues.resume("default");
          await jobs.unhold({ key });
          await limits.clear("three");
          await sleep(10);
        }
        await Promise.all([leaving.stop(), startWorker()]);
      };
      await Promise.all([produce(), produce(), produce(), operate()]);
      await drained(trial);
      checkHistory(all, runs);
      const left = await rig.client.jobs.list({}, { limit: 1000 });
      assert.deepEqual([left.filter((one) => one.supersededBy === null), trial.errors], [[], []]);
      await assertNoKeyRows(trial);
    },
  ),

  rule("competing workers never start more than a throttle allows in any window", async (rig, trial) => {
    const performThrottle = { limit: 4, per: 100 };
    await rig.putAll(labels("j", 24), { concurrency: { performThrottle }, keepCompleted: true });
    await Promise.all([0, 1, 2].map(() => trial.worker({ jobs: [job.withHandler(() => sleep(5))], concurrency: 1 })));
    await drained(trial);
    const starts = (await rig.client.jobs.list()).map(({ startedAt }) => Number(startedAt)).sort((a, b) => a - b);
    assert.equal(starts.length, 24);
    for (const [i, start] of starts.slice(performThrottle.limit).entries()) {
      assert.ok(start - (starts[i] as number) >= performThrottle.per, `Too many starts: ${starts}`);
    }
  }),

  rule("with a limit of 1, a lost worker's job keeps its slot until it is recovered", async (rig, trial) => {
    await rig.putAll(["A", "B", "C"], { concurrency: { performLimit: 1 } });
    await rig.runs("A");
    const log: string[] = [];
    const jobs = [job.withHandler((label) => log.push(label) && sleep(20).then(() => log.push(label)))];
    const workers = await Promise.all([trial.worker({ jobs }), trial.worker({ jobs })]);
    await Promise.all(workers.map((worker) => worker.idle()));
    assert.equal(log.length, 0);
    await trial.recover("owner");
    await drained(trial);
    assert.equal(log.join(""), "AABBCC");
  }),
];

export const longStrandCase = (total: number): Case => ({
  promise: "keys",
  name: `${total.toLocaleString("en")} jobs on one strand, with scrambled past runAt values, come out of several workers in enqueue order`,
  long: total > 1000,
  timeout: 900_000,
  async run(trial) {
    const ran: number[] = [];
    const numbered = defineJob<number>({ name: "job", strand: "s", run: (n) => void ran.push(n) });
    const expected = Array.from({ length: total }, (_, n) => n);
    await trial.client.enqueueMany(
      expected.map((n) => ({
        job: numbered,
        payload: n,
        options: { runAt: new Date(1e12 + ((n * 7919) % total) * 1000) },
      })),
    );
    // On one client, so that the hint of each hand-over reaches all three at once and they race for it.
    await Promise.all([0, 1, 2].map(() => trial.worker({ jobs: [numbered] }, trial.client)));
    while (ran.length < total) {
      const seen = ran.length;
      await trial.until(`a job follows the first ${seen}`, () => ran.length >= Math.min(total, seen + 50));
    }
    await drained(trial);
    assert.deepEqual([ran, trial.errors], [expected, []]);
  },
});
