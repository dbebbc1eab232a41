import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import { hour, job, range } from "../tools.js";

const queues = range(60).map((i) => `queue ${i}`);

/** The queue of each of 600 jobs, in enqueue order. */
const spreads: Record<string, (i: number) => number> = {
  "take turns": (i) => i % 60,
  "follow one another": (i) => 59 - Math.floor(i / 10),
  "are mostly one": (i) => (i % 50 ? 7 : i / 50),
};

export const queueCases: Case[] = [
  ...Object.entries(spreads).map(
    ([how, queueOf]): Case => ({
      promise: "claims",
      name: `claims over many queues that ${how} keep to claim order, and pass over a paused queue`,
      async run(t) {
        const items = range(600).map((i) => ({
          job,
          payload: i,
          options: { queue: queues[queueOf(i)] as string, priority: i % 7 === 3 ? -1 : 0 },
        }));
        await t.client.enqueueMany(items);
        await t.client.queues.pause("queue 3");
        const claimed: unknown[] = [];
        for (const limit of [1, 5, 200, 70, 1000]) claimed.push(...payloadsOf(await t.claim({ queues, limit })));
        const expected = items.filter(({ options }) => options.queue !== "queue 3");
        assert.deepEqual(
          claimed,
          expected.sort((a, b) => a.options.priority - b.options.priority).map((item) => item.payload),
        );
      },
    }),
  ),
  {
    promise: "lost",
    name: "rivals that claim from many queues get every job once",
    async run(t) {
      await t.client.enqueueMany(
        range(1200).map((i) => ({ job, payload: i, options: { queue: queues[i % 60] as string } })),
      );
      const claimed: unknown[] = [];
      const rival = async (n: number) => {
        const { backend } = t.connect();
        const request = { owner: `rival ${n}`, queues, names: ["job"], limit: 40, prefetch: true };
        await t.until("every job is claimed", async () => {
          claimed.push(...payloadsOf(await backend.getAndLockNextAvailable(request)));
          return claimed.length >= 1200;
        });
      };
      await Promise.all(range(3).map(rival));
      assert.deepEqual(
        (claimed as number[]).sort((a, b) => a - b),
        range(1200),
      );
    },
  },
  {
    promise: "claims",
    name: "forcedLatency finds the old jobs of every priority, however many there are",
    async run(t) {
      const runAt = new Date((await t.backend.now()) - 2 * hour);
      const priorities = range(40).map((i) => i - 20);
      await t.client.enqueueMany(
        priorities.flatMap((priority) => [
          { job, payload: "recent", options: { priority } },
          ...(priority % 2 ? [{ job, payload: priority, options: { priority, runAt } }] : []),
        ]),
      );
      assert.deepEqual(
        payloadsOf(await t.claim({ forcedLatency: hour, minPriority: -18 })),
        priorities.filter((priority) => priority % 2 && priority >= -18),
      );
    },
  },
];
