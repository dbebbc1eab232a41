import assert from "node:assert/strict";
import type { Backend, ClaimRef, Outcome } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { add, assertFields, claimOne, failure, fill, idsOf, range, stored } from "../tools.js";

type Write = (backend: Backend, claim: ClaimRef) => Promise<unknown>;

const settle = async (backend: Backend, outcome: Outcome) => (await backend.settle([outcome])).accepted[0];

const fencedWrites: Record<string, Write> = {
  "complete a job": (backend, claim) => settle(backend, { ...claim, kind: "complete" }),
  "store a result": (backend, claim) => settle(backend, { ...claim, kind: "complete", keep: true, result: "1" }),
  "retry a job": (backend, claim) => settle(backend, { ...claim, kind: "retry", error: failure, delay: 0 }),
  "fail a job": (backend, claim) => settle(backend, { ...claim, kind: "fail", error: failure }),
  "snooze a job": (backend, claim) => settle(backend, { ...claim, kind: "snooze", delay: 0 }),
  "cancel a job": (backend, claim) => settle(backend, { ...claim, kind: "cancel" }),
  "count a crash": (backend, claim) => settle(backend, { ...claim, kind: "crash" }),
  "unlock a job": async (backend, claim) => (await backend.unlock([claim]))[0],
  "transfer a lock": async (backend, claim) => (await backend.transferLock([claim], "thief"))[0] !== null,
  "store progress": (backend, claim) => backend.setProgress(claim, "50"),
};

export const fencingCases: Case[] = [
  ...Object.entries(fencedWrites).map(
    ([what, write]): Case => ({
      promise: "stale",
      name: `a stale token cannot ${what}`,
      tags: ["driver"],
      async run(t) {
        await add(t);
        const { id, token } = await claimOne(t);
        const assertRefused = async () => {
          const before = structuredClone(await stored(t, id));
          assert.equal(await write(t.backend, { id, token }), false, `It was accepted for a ${before.stage} job`);
          assert.deepEqual(await stored(t, id), before);
        };
        await t.backend.unlock([{ id, token }]);
        await assertRefused();
        // The same owner, so that only the token can tell the two claims apart.
        const second = await claimOne(t);
        await assertRefused();
        await t.settle([{ id, token: second.token, kind: "fail", error: failure }]);
        await assertRefused();
        await t.client.jobs.retry({ ids: [id] });
        const third = await claimOne(t);
        await assertRefused();
        assert.equal(await write(t.backend, { id, token: third.token }), true, "The current token was refused");
      },
    }),
  ),
  {
    promise: "stale",
    name: "every claim of a job has a new token",
    async run(t) {
      await add(t);
      const tokens = new Set<string>();
      for (const _ of range(5)) {
        const claim = await claimOne(t);
        tokens.add(claim.token);
        await t.backend.unlock([claim]);
      }
      assert.equal(tokens.size, 5);
    },
  },
  {
    promise: "stale",
    name: "a batch of outcomes is answered one by one, in input order, and its stale ones spoil nothing",
    tags: ["driver"],
    async run(t) {
      await fill(t, 6);
      const claims = await t.claim();
      const stale = claims.filter((_, i) => i % 3 === 0);
      await t.backend.unlock(stale);
      await t.claim();
      const outcomes = claims.map(
        ({ id, token }, i): Outcome =>
          i % 2 ? { id, token, kind: "complete" } : { id, token, kind: "snooze", delay: 0 },
      );
      assert.deepEqual(await t.settle(outcomes.reverse()), [true, true, false, true, true, false]);
      assert.deepEqual(await t.backend.findIds({ stages: ["running"] }, { limit: 10 }), idsOf(stale));
      assert.deepEqual(await t.settle(outcomes), Array(6).fill(false));
    },
  },
  {
    promise: "stale",
    name: "a stale and a current token of one job may share a batch",
    async run(t) {
      await add(t);
      const stale = await claimOne(t);
      await t.backend.unlock([stale]);
      const second = await claimOne(t);
      assert.deepEqual(await t.backend.unlock([second, stale]), [true, false]);
      assert.deepEqual(await t.complete([stale, await claimOne(t), second]), [false, true, false]);
    },
  },
  {
    promise: "stale",
    name: "of several connections that settle one claim at once, exactly one succeeds",
    tags: ["driver"],
    async run(t) {
      await fill(t, 20);
      const outcomes = (await t.claim()).map(
        ({ id, token }): Outcome => ({ id, token, kind: "retry", error: failure, delay: 0 }),
      );
      const rivals = range(3).map(() => t.connect().backend);
      await Promise.all(rivals.map((backend) => backend.now()));
      const answers = await Promise.all(rivals.map((backend) => backend.settle(outcomes)));
      assert.deepEqual(
        range(20).map((i) => answers.filter((answer) => answer.accepted[i]).length),
        Array(20).fill(1),
      );
      assert.deepEqual(
        (await t.client.jobs.list()).map((job) => job.attempts),
        Array(20).fill(1),
      );
    },
  },
  {
    promise: "stale",
    name: "transferLock to another owner makes the old token stale",
    async run(t) {
      const id = await add(t);
      const claim = await claimOne(t, { prefetch: true });
      const [token] = await t.backend.transferLock([claim], "heir");
      assert.ok(token && token !== claim.token);
      assertFields(await stored(t, id), { stage: "running", owner: "heir", token });
      assert.deepEqual(await t.backend.claimsOf("owner"), []);
      assert.deepEqual(await t.complete([claim]), [false]);
      assert.deepEqual(await t.complete([{ id, token }]), [true]);
    },
  },
  {
    promise: "stale",
    name: "a stale completion frees no key",
    async run(t) {
      const [head] = await fill(t, 2, { strand: "strand" });
      const stale = await claimOne(t);
      await t.backend.unlock([stale]);
      assert.deepEqual(idsOf(await t.claim()), [head]);
      await t.complete([stale]);
      assert.deepEqual(await t.claim(), []);
    },
  },
];
