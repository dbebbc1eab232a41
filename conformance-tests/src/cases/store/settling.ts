import assert from "node:assert/strict";
import { errorsOf } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertBetween, assertFields, claimOne, failure, fill, hour, idsOf, stored } from "../tools.js";

const unclaimed = { owner: null, token: null };

const prune = (t: Trial) => t.until("prune says that nothing is left", async () => !(await t.backend.prune()));

export const settlingCases: Case[] = [
  {
    promise: "same",
    name: "completing a job removes it, unless it is to be kept with its result",
    async run(t) {
      const [gone, kept] = (await fill(t, 2)) as [string, string];
      const claims = await t.claim();
      const before = await t.backend.now();
      await t.settle(
        claims.map(({ id, token }) => ({
          id,
          token,
          kind: "complete",
          ...(id === kept && { keep: true, result: '"ü"' }),
        })),
      );
      assert.equal(await t.client.jobs.get(gone), null);
      const row = await stored(t, kept);
      assertFields(row, { ...unclaimed, stage: "completed", result: '"ü"', payload: "1", attempts: 1, removeAt: null });
      assertBetween(before, row.finishedAt, await t.backend.now(), "finishedAt");
    },
  },
  {
    promise: "lost",
    name: "a retry keeps the error, counts the attempt and waits for its delay",
    async run(t) {
      await add(t);
      const { id, token } = await claimOne(t);
      const before = await t.backend.now();
      await t.settle([{ id, token, kind: "retry", error: { ...failure, stack: "at a\nat b" }, delay: hour }]);
      const row = await stored(t, id);
      assertFields(row, { ...unclaimed, stage: "time", attempts: 1, wakeAt: row.runAt });
      assertFields(errorsOf(row)[0], { ...failure, stack: "at a\nat b", attempt: 1 });
      assertBetween(before, row.runAt - hour, await t.backend.now(), "runAt less the delay");
      assert.deepEqual(await t.claim(), []);
    },
  },
  {
    promise: "lost",
    name: "a failed job stays visible, with its payload, its progress and every error",
    async run(t) {
      const id = await add(t, { tag: "tag", priority: 3 }, "payload");
      const first = await claimOne(t);
      await t.settle([{ id, token: first.token, kind: "retry", error: { ...failure, message: "1" }, delay: 0 }]);
      const second = await claimOne(t);
      assert.equal(second.attempts, 1);
      await t.backend.setProgress(second, "50");
      await t.settle([{ id, token: second.token, kind: "fail", error: { ...failure, message: "2" } }]);
      await prune(t);
      const row = await stored(t, id);
      assertFields(row, { ...unclaimed, stage: "failed", attempts: 2, payload: '"payload"', progress: "50" });
      assertFields(row, { tag: "tag", priority: 3 });
      assert.deepEqual(
        errorsOf(row).map(({ attempt, message }) => [attempt, message]),
        [
          [1, "1"],
          [2, "2"],
        ],
      );
      assert.deepEqual(await t.claim(), []);
    },
  },
  {
    promise: "lost",
    name: "unlock gives a job back in its old place, without using an attempt",
    async run(t) {
      const ids = await fill(t, 3);
      const claims = [await claimOne(t), await claimOne(t, { prefetch: true })];
      assert.deepEqual(await t.backend.unlock(claims), [true, true]);
      for (const id of ids)
        assertFields(await stored(t, id), { ...unclaimed, stage: "ready", attempts: 0, crashes: 0 });
      assert.deepEqual(idsOf(await t.connect().jobs.list({ state: "ready" })), ids);
      assert.deepEqual(idsOf(await t.claim()), ids);
    },
  },
  {
    promise: "lost",
    name: "claimsOf and unlock give back all that one owner holds, and nothing of another's",
    async run(t) {
      await fill(t, 4);
      const mine = [...(await t.claim({ limit: 2 })), await claimOne(t, { prefetch: true })];
      const theirs = await claimOne(t, { owner: "Owner" });
      assert.equal(await t.unlockAll("owner"), 3);
      assert.equal(await t.unlockAll("owner"), 0);
      assert.deepEqual(await t.backend.claimsOf("owner"), []);
      assert.deepEqual(await t.backend.claimsOf("Owner"), [{ id: theirs.id, token: theirs.token, cancelling: false }]);
      assert.deepEqual(
        (await t.claim()).map(({ id, attempts, crashes }) => [id, attempts, crashes]),
        mine.map(({ id }) => [id, 0, 0]),
      );
    },
  },
  {
    promise: "same",
    name: "storing the same progress twice is accepted twice",
    tags: ["driver"],
    async run(t) {
      await add(t);
      const claim = await claimOne(t);
      assert.deepEqual(
        [await t.backend.setProgress(claim, "1"), await t.backend.setProgress(claim, "1")],
        [true, true],
      );
    },
  },
  {
    promise: "lost",
    name: "no nudge is lost: every way of ending a claim lets the next job of its strand go",
    async run(t) {
      const ids = await fill(t, 5, { strand: "strand" });
      const endings = [
        { kind: "complete" },
        { kind: "complete", keep: true },
        { kind: "fail", error: failure },
        { kind: "cancel" },
      ] as const;
      for (const ending of endings) {
        const { id, token } = await claimOne(t);
        assert.equal(id, ids.shift());
        await t.settle([{ id, token, ...ending }]);
        const { admitAt, now } = await t.backend.peek();
        // A completion that deletes its job may hand the strand over itself.
        const deletes = ending.kind === "complete" && !("keep" in ending);
        const handedOver = deletes && (await t.backend.countJobs({ stages: ["ready"] })) > 0;
        assert.ok(handedOver || (admitAt !== null && admitAt <= now), `peek shows no nudge after "${ending.kind}"`);
      }
      assert.deepEqual(idsOf(await t.claim()), ids);
    },
  },
  {
    promise: "lost",
    name: "prune deletes what has outlived its retention, and nothing else",
    async run(t) {
      const staying: string[] = [];
      for (const keep of [0, hour, undefined]) {
        const ids = await fill(t, 3, { keepFailed: keep });
        const endings = [
          { kind: "complete", keep: keep ?? true },
          { kind: "fail", error: failure },
          { kind: "cancel" },
        ] as const;
        await t.settle((await t.claim()).map(({ id, token }, i) => ({ id, token, ...endings[i as 0] })));
        if (keep !== 0) staying.push(...ids);
      }
      staying.push(...(await fill(t, 2, { keepCompleted: 0, keepFailed: 0 })));
      await claimOne(t);
      await t.advance(2);
      await prune(t);
      assert.deepEqual(idsOf(await t.client.jobs.list()), staying);
    },
  },
  {
    promise: "same",
    name: "prune says whether more is left, and so works through a backlog",
    tags: ["driver"],
    needs: ["advance"],
    async run(t) {
      await fill(t, 1200);
      const claims = await t.claim({ limit: 1200 });
      await t.settle(claims.map(({ id, token }) => ({ id, token, kind: "complete", keep: hour })));
      await prune(t);
      assert.equal(await t.client.jobs.count({ state: "completed" }), 1200);
      await t.advance(hour);
      await prune(t);
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
];
