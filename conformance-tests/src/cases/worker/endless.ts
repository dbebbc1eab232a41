import assert from "node:assert/strict";
import { type AnyJob, defineJob, type JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { aborted, add, assertBetween, assertFields, claimOne, job, range, stored, untilState } from "../tools.js";

const named = async (t: Trial) =>
  (await t.client.diagnose()).filter(({ kind }) => kind === "endless").map(({ jobId }) => jobId);

/** Starts a worker, and stops it once the job's handler is waiting for its abort. */
async function interrupt(t: Trial, define: (wait: (ctx: Pick<JobContext, "signal">) => Promise<unknown>) => AnyJob) {
  let waiting = false;
  const wait = ({ signal }: Pick<JobContext, "signal">) => {
    waiting = true;
    return aborted(signal);
  };
  const worker = await t.worker({ jobs: [define(wait)] }, t.client);
  await t.until("the job has started", () => waiting);
  await worker.stop({ grace: 20 });
}

/** Snoozes the job as a worker would, and gives how long it was put off. */
async function snooze(t: Trial, id: string, delay: number): Promise<number> {
  const { token } = await claimOne(t);
  const before = await t.backend.now();
  await t.settle([{ id, token, kind: "snooze", delay }]);
  const wait = (await stored(t, id)).runAt - before;
  await t.client.jobs.runNow({ ids: [id] });
  return wait;
}

export const endlessCases: Case[] = [
  {
    promise: "lost",
    name: "a job that outlasts every worker is diagnosed after a few stops, and fails after maxInterruptions",
    async run(t) {
      const id = await add(t, { maxAttempts: 1, maxInterruptions: 4 });
      const failures: unknown[] = [];
      const onPermanentFailure = (error: unknown) => failures.push(Object(error).code);
      const long = (wait: (ctx: JobContext) => unknown) =>
        defineJob({ name: "job", run: (_, ctx) => wait(ctx), onPermanentFailure });
      for (const interruptions of [1, 2, 3]) {
        await interrupt(t, long);
        assertFields(await t.client.jobs.get(id), { state: "ready", attempts: 0, crashes: 0, interruptions });
        assert.deepEqual(await named(t), interruptions < 3 ? [] : [id]);
      }
      await interrupt(t, long);
      assertFields((await untilState(t, id, "failed")).errors[0], { code: "interrupted" });
      await (await t.worker({ jobs: [long(() => {})] })).idle();
      assert.deepEqual([failures, await named(t)], [["interrupted"], []]);
      await t.client.jobs.retry({ ids: [id] });
      assert.equal((await t.client.jobs.get(id))?.interruptions ?? 0, 0);
    },
  },
  {
    promise: "lost",
    name: "by default a job survives nine interruptions, in a batch too, and fails at the tenth",
    async run(t) {
      const id = await add(t);
      await interrupt(t, (wait) => defineJob({ name: "job", batch: { size: 2 }, runBatch: (_, ctx) => wait(ctx) }));
      for (const _ of range(9)) await t.settle([{ id, token: (await claimOne(t)).token, kind: "interrupt" }]);
      assertFields(await stored(t, id), { stage: "failed", attempts: 0, interruptions: 10 });
    },
  },
  {
    promise: "lost",
    name: "a job that stores a step, or snoozes, between interruptions never uses them up",
    async run(t) {
      const id = await add(t, { maxInterruptions: 2 });
      for (const parts of [1, 2, 3])
        await interrupt(t, (wait) =>
          job.withHandler(async (_, ctx) => {
            for (const n of range(parts)) await ctx.step(`part ${n}`, () => n);
            await wait(ctx);
          }),
        );
      assertFields(await stored(t, id), { stage: "ready", interruptions: 1 });
      await snooze(t, id, 0);
      assertFields(await stored(t, id), { interruptions: 0 });
    },
  },
  {
    promise: "lost",
    name: "a job that keeps snoozing with no delay is slowed to a run a second and diagnosed, and never fails",
    async run(t) {
      const id = await add(t);
      // On a busy machine a snooze may come too late to be hasty, and the count then begins again.
      const wait = await t.until("it is slowed in full", async () => {
        const wait = await snooze(t, id, 0);
        return (await stored(t, id)).hastySnoozes >= 16 && wait;
      });
      assertBetween(1000, wait, 30_000, "The wait");
      assert.deepEqual(await named(t), [id]);
      await snooze(t, id, 1000);
      assertFields(await stored(t, id), { hastySnoozes: 0, attempts: 0 });
      assert.deepEqual(await named(t), []);
    },
  },
];
