import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { admit, drive, type Flow, type GateStore, wait } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import {
  add,
  assertBetween,
  assertFields,
  claimOne,
  failure,
  fill,
  hour,
  idsOf,
  minute,
  range,
  stored,
  untilState,
  workerDetails,
} from "../tools.js";

async function withClockOff<T>(t: Trial, offset: number, work: () => Promise<T>): Promise<T> {
  const { now } = Date;
  const restore = () => {
    Date.now = now;
  };
  t.defer(restore);
  Date.now = () => now() + offset;
  return work().finally(restore);
}

export const timingCases: Case[] = [
  {
    promise: "claims",
    name: "a delayed job is never claimed before its time, and is after it",
    async run(t) {
      const id = await add(t, { delay: 150 });
      await t.until("the job is claimed", async () => (await t.claim()).length);
      const { createdAt, runAt, startedAt } = await stored(t, id);
      assert.equal(runAt - createdAt, 150);
      assertBetween(runAt, startedAt, Infinity, "startedAt");
    },
  },
  {
    promise: "claims",
    name: "scheduled jobs become ready as their times come, and expire as theirs do",
    needs: ["advance"],
    async run(t) {
      const now = await t.backend.now();
      const later = await add(t, { runAt: new Date(now + 3 * hour) });
      const sooner = await add(t, { delay: "1h" });
      const expiring = await add(t, { delay: "5h", expiresAt: new Date(now + 2 * hour) });
      await t.advance(50 * minute);
      assert.deepEqual(await t.claim(), []);
      await t.advance(20 * minute);
      assert.deepEqual(idsOf(await t.claim()), [sooner]);
      await t.advance(2 * hour);
      assert.deepEqual(idsOf(await t.claim()), [later]);
      assertFields(await t.client.jobs.get(expiring), { state: "failed", attempts: 0 });
    },
  },
  {
    promise: "same",
    name: "times from 1970 to the year 9999 are kept to the millisecond",
    tags: ["driver"],
    async run(t) {
      for (const text of ["1970-01-01T00:00:00.000Z", "2038-01-19T03:14:08.001Z", "9999-12-31T23:59:59.999Z"]) {
        const id = await add(t, { runAt: new Date(text) });
        assert.equal((await t.client.jobs.get(id))?.runAt.toISOString(), text);
      }
    },
  },
  {
    promise: "same",
    name: "peek gives the next time at which admission has work",
    async run(t) {
      await t.admit();
      assertFields(await t.backend.peek(), { admitAt: null, scheduleAt: null });
      await add(t, { delay: 2 * hour });
      const { runAt } = await stored(t, await add(t, { delay: hour }));
      assertFields(await t.backend.peek(), { admitAt: runAt });
      await add(t, { strand: "strand" });
      const { admitAt, now } = await t.backend.peek();
      assertBetween(0, admitAt, now, "admitAt, with a nudge waiting,");
      await t.admit();
      assertFields(await t.backend.peek(), { admitAt: runAt });
    },
  },
  {
    promise: "keys",
    name: "admission never runs on two connections at once",
    tags: ["driver"],
    async run(t) {
      await fill(t, 3, { strand: "strand" });
      let inside = 0;
      let most = 0;
      const rivals = range(4).map(() => t.connect().backend);
      await Promise.all(rivals.map((backend) => backend.now()));
      await Promise.all(
        rivals.map((backend) =>
          backend.admit((store) => {
            const paused = store.pausedQueues();
            // A synchronous store's routine must not wait, and cannot overlap another in this process.
            if (Array.isArray(paused)) return;
            most = Math.max(most, ++inside);
            return paused.then(() => sleep(30)).then(() => void inside--);
          }),
        ),
      );
      assert.ok(most <= 1, `${most} routines ran at once`);
      await Promise.all(rivals.map(admit));
      assert.equal((await t.claim()).length, 1);
    },
  },
  {
    promise: "lost",
    name: "an admission that fails keeps the nudges that it took",
    tags: ["driver"],
    async run(t) {
      const [head] = await fill(t, 2, { strand: "strand" });
      function* failing(store: GateStore): Flow<void> {
        yield* wait(store.takeNudges(10));
        throw new Error("The routine failed");
      }
      await assert.rejects(
        t.backend.admit((store) => drive(failing(store))),
        /The routine failed/,
      );
      assert.deepEqual(idsOf(await t.claim()), [head]);
    },
  },
  {
    promise: "same",
    name: "a subscriber gets a hint when a job becomes ready",
    tags: ["driver"],
    needs: ["subscribe"],
    async run(t) {
      const hints: string[] = [];
      const unsubscribe = t.backend.subscribe?.((hint) => hints.push(hint));
      t.defer(() => unsubscribe?.());
      // Hints may be lost, as while the subscription is being set up, but not all of them.
      await t.until("a hint arrives", async () => (await add(t)) && hints.includes("ready"));
    },
  },
  ...[10, -10].map(
    (minutes): Case => ({
      promise: "same",
      name: `delays and leases go by the store's clock when the client's is ten minutes ${minutes > 0 ? "fast" : "slow"}`,
      needs: ["ownClock"],
      async run(t) {
        const skewed = <T>(work: () => Promise<T>) => withClockOff(t, minutes * minute, work);
        const before = await t.backend.now();
        const delayed = await skewed(() => add(t, { delay: 5 * minute }));
        const retried = await add(t);
        await skewed(() => t.backend.heartbeat("owner", 5 * minute, workerDetails));
        const { token } = await skewed(() => claimOne(t));
        assert.equal(await t.recover(), 0, "A lease taken by the skewed client was cut short");
        await t.backend.heartbeat("owner", 5 * minute, workerDetails);
        assert.equal(await skewed(() => t.recover()), 0, "The skewed client stole a lease");
        await skewed(() => t.settle([{ id: retried, token, kind: "retry", error: failure, delay: 5 * minute }]));
        assert.deepEqual(await skewed(() => t.claim()), []);
        const after = await t.backend.now();
        for (const id of [delayed, retried]) {
          assertBetween(
            before,
            (await untilState(t, id, "scheduled")).runAt.getTime() - 5 * minute,
            after,
            "runAt less the delay",
          );
        }
      },
    }),
  ),
];
