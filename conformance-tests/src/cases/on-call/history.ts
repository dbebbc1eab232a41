import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertFields, claimOne, failure, hour, job, untilEmpty, workerDetails } from "../tools.js";

const storyOf = async (t: Trial, id: string) =>
  (await t.client.jobs.get(id))?.history.map(({ kind, attempt, workerId }) => [kind, attempt, workerId]);

export const historyCases: Case[] = [
  {
    promise: "same",
    name: "a job's history names the worker of each attempt and crash, and explains its counts",
    async run(t) {
      const { backend, client } = t;
      const id = await add(t);
      // Entries are in order of time, so no two may share a millisecond.
      const pause = async () => {
        const now = await backend.now();
        await t.until("the clock has moved", async () => (await backend.now()) > now);
      };
      const claim = (owner: string, prefetch = false) => pause().then(() => claimOne(t, { owner, prefetch }));
      await backend.settle([{ id, token: (await claim("a")).token, kind: "retry", error: failure, delay: 0 }]);
      await claim("b", true);
      await backend.recover([]);
      await backend.transferLock([await claim("c")], "c");
      await backend.recover([]);
      const { token } = await claim("d");
      await backend.transferLock([{ id, token }], "d");
      await client.jobs.cancel({ ids: [id] });
      await backend.settle([{ id, token, kind: "cancel" }]);
      assertFields(await client.jobs.get(id), { attempts: 1, crashes: 1 });
      await pause();
      await client.jobs.retry({ ids: [id] });
      await backend.settle([{ id, token: (await claim("e")).token, kind: "complete", keep: true }]);
      assert.deepEqual(await storyOf(t, id), [
        ["failed", 1, "a"],
        ["interrupted", 2, "b"],
        ["crashed", 2, "c"],
        ["cancelled", 2, "d"],
        ["retried", null, null],
        ["completed", 1, "e"],
      ]);
      assert.deepEqual(
        (await client.jobs.get(id))?.errors.map(({ workerId }) => workerId),
        ["a"],
      );
      const expired = await add(t, { expiresAt: new Date(1) });
      await t.admit();
      assert.deepEqual(await storyOf(t, expired), [["expired", null, null]]);
    },
  },
  {
    promise: "lost",
    name: "a lost worker is listed with the jobs that it held, before and after they are freed, for a day",
    async run(t) {
      const ids = [await add(t), await add(t)];
      await t.claim({ owner: "killed" });
      await t.backend.heartbeat("killed", 100, { ...workerDetails, lease: 100 });
      const lost = async () =>
        (await t.client.workers.list({ lost: true })).map(({ id, alive, held, heldIds }) => [
          id,
          alive,
          held,
          heldIds.toSorted(),
        ]);
      await t.until("its lease has run out", async () => (await lost()).length);
      assert.deepEqual(await lost(), [["killed", false, 2, ids.toSorted()]]);
      const jobs = [job.withHandler(() => {})];
      const workers = await Promise.all([t.worker({ jobs, lease: 1000 }), t.worker({ jobs, lease: 1000 })]);
      await untilEmpty(t);
      await Promise.all(workers.map((worker) => worker.stop()));
      const killed = async () => (await lost()).filter(([id]) => id === "killed");
      assert.deepEqual([await killed(), await t.client.workers.list()], [[["killed", false, 2, ids.toSorted()]], []]);
      await t.subject.advance?.(25 * hour);
      if (t.subject.advance) assert.deepEqual(await lost(), []);
    },
  },
  {
    promise: "same",
    name: "a worker that is declared dead is listed as lost",
    async run(t) {
      const id = await add(t);
      await t.backend.heartbeat("killed", hour, workerDetails);
      await claimOne(t, { owner: "killed" });
      assert.deepEqual(await t.client.workers.list({ lost: true }), []);
      await t.client.workers.declareDead("killed");
      assertFields((await t.client.workers.list({ lost: true }))[0], {
        id: "killed",
        host: "host",
        alive: false,
        heldIds: [id],
      });
    },
  },
];
