import assert from "node:assert/strict";
import { defineJob, PermanentError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { add, assertFields, claimOne, hour, idsOf, job, untilState } from "../tools.js";

type Charge = { customer: number; amount: number };

function validate(value: unknown) {
  const bad = (["customer", "amount"] as const).find((name) => typeof (value as Charge)[name] !== "number");
  return bad ? { issues: [{ path: [bad], message: "expected a number" }] } : { value: value as Charge };
}

const charge = defineJob<Charge>({
  name: "job",
  schema: { "~standard": { version: 1, vendor: "conformance", validate } },
  strand: ({ customer }) => `customer:${customer}`,
  keepCompleted: true,
  run: ({ amount }) => (amount < 0 ? Promise.reject(new PermanentError("Negative")) : amount),
});

export const updateCases: Case[] = [
  {
    promise: "lost",
    name: "a failed job whose payload is mended stays failed, and runs with it once it is retried",
    async run(t) {
      const { jobs } = t.client;
      const id = (await t.client.enqueue(charge, { customer: 1, amount: -5 })).id as string;
      await t.worker({ jobs: [charge], queues: ["default", "urgent"] });
      await untilState(t, id, "failed");
      await assert.rejects(jobs.update(id, { payload: { customer: 1, amount: "5" } }), /payload\.amount/);
      await assert.rejects(jobs.update(id, { runAt: new Date() }), /is failed, so it has no time/);
      await jobs.update(id, { payload: { customer: 1, amount: 5 }, queue: "urgent", priority: -3 });
      assertFields(await jobs.get(id), {
        state: "failed",
        payload: { customer: 1, amount: 5 },
        queue: "urgent",
        priority: -3,
      });
      await jobs.retry({ ids: [id] });
      const { result, history } = await untilState(t, id, "completed");
      assert.deepEqual([result, history.map(({ kind }) => kind)], [5, ["failed", "updated", "retried", "completed"]]);
      await assert.rejects(jobs.update(id, { priority: 1 }), /has completed/);
    },
  },
  {
    promise: "keys",
    name: "a payload that would give a job other keys is refused, as is any where the keys cannot be checked",
    async run(t) {
      const stranger = t.connect().jobs;
      // Its payload is bad, so only the stored key can tell.
      const bad = await add(t, { strand: "customer:1" }, { customer: "1" });
      await assert.rejects(
        stranger.update(bad, { payload: { customer: 1, amount: 5 } }),
        /definition of "job" is known/,
      );
      await assert.rejects(stranger.update(bad, { payload: 1 }, { job }), /definition of "job" is known/);
      const mend = (id: string, customer: number) =>
        stranger.update(id, { payload: { customer, amount: 5 } }, { job: charge });
      await assert.rejects(mend(bad, 2), /would change the job's strand from "customer:1" to "customer:2"/);
      assertFields(await stranger.get(bad), { payload: { customer: "1" } });
      await mend(bad, 1);
      const overridden = await add(t, { strand: "by hand" }, { customer: 3, amount: 1 });
      await mend(overridden, 3);
      assertFields(await stranger.get(overridden), { strand: "by hand", payload: { customer: 3, amount: 5 } });
      const plain = await add(t);
      await stranger.update(plain, { payload: { at: new Date(3), text: "\0" } });
      assertFields(await stranger.get(plain), { payload: { at: new Date(3), text: "\0" } });
      await assert.rejects(
        stranger.update(plain, { payload: 1 }, { job: defineJob({ name: "other" }) }),
        /job: is "other"/,
      );
      await assert.rejects(stranger.update(plain, {}), /changes: is empty/);
      await assert.rejects(stranger.update("999999", { priority: 1 }), { code: "not_found" });
    },
  },
  {
    promise: "keys",
    name: "a job that is updated keeps its place in its strand and gives up its slot, and a running one is refused",
    async run(t) {
      const { jobs } = t.client;
      const [head, next] = [await add(t, { strand: "a" }), await add(t, { strand: "a" })];
      const concurrency = { key: "k", performLimit: 1 };
      const [holder, waiter] = [await add(t, { concurrency }), await add(t, { concurrency })];
      await t.admit();
      const runAt = new Date((await t.backend.now()) + hour);
      await jobs.update(next, { priority: -9 });
      await jobs.update(head, { runAt });
      await jobs.update(holder, { runAt });
      assert.deepEqual(idsOf(await t.claim()), [waiter]);
      await assert.rejects(jobs.update(waiter, { priority: 1 }), /is running/);
      await jobs.update(head, { runAt: new Date(0), queue: "other" });
      assert.equal((await claimOne(t, { queues: ["default", "other"] })).id, head);
    },
  },
];
