import assert from "node:assert/strict";
import type { JobInfo } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, claimOne, hour, idsOf, job, range } from "../tools.js";

async function assertPagesByTime(t: Trial, expected: string[]) {
  for (const order of ["asc", "desc"] as const) {
    const found: JobInfo[] = [];
    for (let page: JobInfo[] | undefined; page?.length !== 0; found.push(...page))
      page = await t.client.jobs.list({}, { sort: "runAt", order, limit: 2, after: found.at(-1) });
    assert.deepEqual(idsOf(found), order === "asc" ? expected : expected.toReversed());
  }
}

export const sortingCases: Case[] = [
  {
    promise: "same",
    name: "due and future jobs are told apart at whatever gate they wait, and workerId finds what a worker runs",
    async run(t) {
      const running = await add(t, { strand: "a" });
      await claimOne(t, { owner: "one" });
      const [behind, behindLater] = [await add(t, { strand: "a" }), await add(t, { strand: "a", delay: hour })];
      const [later, heldLater, cancelled] = [
        await add(t, { delay: hour }),
        await add(t, { delay: hour }),
        await add(t),
      ];
      const { jobs } = t.client;
      await jobs.hold({ ids: [heldLater] });
      await jobs.cancel({ ids: [cancelled] });
      assert.deepEqual(await jobs.ids({ due: true }), [running, behind]);
      assert.deepEqual(await jobs.ids({ due: false }), [behindLater, later, heldLater]);
      assert.deepEqual([await jobs.ids({ workerId: "one" }), await jobs.ids({ workerId: "two" })], [[running], []]);
      assert.equal(await jobs.cancel({ due: false, state: "blocked" }), 1);
    },
  },
  {
    promise: "same",
    name: "jobs sorted by runAt come once each across pages, with ties by id",
    async run(t) {
      const now = await t.backend.now();
      const ids: string[] = [];
      for (const hours of [3, -1, 3, 3, 1, -2]) ids.push(await add(t, { runAt: new Date(now + hours * hour) }));
      await t.client.jobs.cancel({ ids: [ids[2] as string] });
      await assertPagesByTime(
        t,
        [5, 1, 4, 0, 2, 3].map((i) => ids[i] as string),
      );
      await assert.rejects(t.client.jobs.list({}, { sort: "runAt", after: ids[0] }), /after: expected the last job/);
    },
  },
  {
    promise: "same",
    name: "a fair job that has had its turn is sorted by its own runAt",
    async run(t) {
      const now = await t.backend.now();
      const ids: string[] = [];
      for (const n of range(6))
        ids.push(
          await add(t, { runAt: new Date(now - (n + 1) * hour), ...(n % 3 && { fairness: { key: `t${n % 2}` } }) }),
        );
      await t.claim({ limit: 3 });
      await assertPagesByTime(t, ids.toReversed());
    },
  },
  {
    promise: "same",
    name: "a sample of groups shows a flood that came after other jobs, and whose key sorts last",
    async run(t) {
      const items = range(1400).map((n) => {
        const key = n < 400 ? `tenant:${n % 8}` : "tenant:zeta";
        return { job, options: { tag: key, strand: key } };
      });
      await t.client.enqueueMany(items);
      for (const field of ["tag", "strand"] as const) {
        const groups = await t.client.jobs.countBy(field, {}, { sample: 300 });
        assert.equal(groups[0]?.value, "tenant:zeta");
        assert.ok(groups.length > 1 && groups.reduce((sum, { count }) => sum + count, 0) <= 600);
      }
    },
  },
];
