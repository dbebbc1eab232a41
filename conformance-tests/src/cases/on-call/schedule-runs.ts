import assert from "node:assert/strict";
import { defineJob, type ScheduleOptions } from "@strandwork/core";
import type { Schedule } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { assertFields, claimOne, failure, hour, job, range } from "../tools.js";

const day = 24 * hour;
const name = "nightly";

/** Its slot is about twelve hours off, so that none comes by itself during the case. */
async function setDaily(t: Trial, options: Partial<ScheduleOptions> = {}) {
  const cron = `0 ${new Date((await t.backend.now()) + day / 2).getUTCHours()} * * *`;
  await t.client.schedules.set({ name, cron, job, ...options });
  return cron;
}

/** Makes it as if the last `missed` slots had passed unfired. Gives the latest. */
async function fallBehind(t: Trial, missed: number) {
  const store = t.backend.schedules;
  const schedule = (await store.list({ name }))[0] as Schedule;
  const nextAt = schedule.nextAt as number;
  assert.ok(await store.save({ ...schedule, nextAt: nextAt - missed * day, revision: "1" }, schedule.revision, []));
  return nextAt - day;
}

const runsOf = async (t: Trial) => (await t.client.schedules.get(name))?.runs ?? [];

export const scheduleRunCases: Case[] = [
  {
    promise: "same",
    name: "a schedule's runs keep their outcomes after their jobs have gone, and each job knows its slot through retries",
    async run(t) {
      await setDaily(t, { catchUp: "all", maxCatchUp: 2, options: { maxAttempts: 2, backoff: 0, keepFailed: 0 } });
      const latest = await fallBehind(t, 3);
      const seen: number[] = [];
      const nightly = defineJob({
        name: "job",
        run(_, { scheduledFor }) {
          seen.push(Number(scheduledFor));
          if (Number(scheduledFor) === latest) throw new RangeError("No data");
        },
      });
      await t.worker({ jobs: [nightly] });
      await t.until("they have run and gone", async () => {
        await t.backend.prune();
        return seen.length === 3 && !(await t.client.jobs.count());
      });
      assert.deepEqual(seen.toSorted(), [latest - day, latest, latest]);
      assert.deepEqual(
        (await runsOf(t)).map(({ scheduledFor, state, error, finishedAt }) => [
          Number(scheduledFor),
          state,
          error,
          finishedAt !== null,
        ]),
        [
          [latest, "failed", { name: "RangeError", message: "No data" }, true],
          [latest - day, "completed", null, true],
          [latest - 2 * day, "missed", null, false],
        ],
      );
    },
  },
  {
    promise: "same",
    name: "runNow enqueues a schedule's job, leaves its slots alone, and the run follows the job",
    async run(t) {
      const { schedules, jobs } = t.client;
      await setDaily(t, { payload: 7, skipIfUnfinished: true });
      const { nextAt } = (await schedules.get(name)) ?? {};
      const run = await schedules.runNow(name);
      assertFields(run, { state: "ready", manual: true });
      assertFields(await jobs.get(run.jobId as string), { payload: 7, schedule: name, scheduledFor: run.scheduledFor });
      assertFields(await schedules.runNow(name), { state: "skipped", jobId: null });
      const state = async () => (await runsOf(t)).find(({ jobId }) => jobId === run.jobId)?.state;
      const { id, token } = await claimOne(t);
      await t.settle([{ id, token, kind: "fail", error: failure }]);
      assert.equal(await state(), "failed");
      await jobs.retry({ ids: [id] });
      assert.equal(await state(), "ready");
      await t.complete([await claimOne(t)]);
      assert.equal(await state(), "completed");
      assertFields(await schedules.get(name), { nextAt, lastAt: null });
      await assert.rejects(schedules.runNow("other"), { code: "not_found" });
    },
  },
  {
    promise: "keys",
    name: "a run that an enqueue limit rejects, or that a queued singleton stands for, is not shown as having run",
    async run(t) {
      const { schedules } = t.client;
      await setDaily(t, { options: { concurrency: { key: "k", enqueueLimit: 1 } } });
      await schedules.runNow(name);
      assertFields(await schedules.runNow(name), { state: "rejected", limit: "enqueueLimit", jobId: null });
      await setDaily(t, { options: { singleton: "s" } });
      const { jobId } = await schedules.runNow(name);
      assertFields(await schedules.runNow(name), { state: "merged", jobId });
      await t.client.jobs.destroy({ all: true });
      assert.deepEqual((await runsOf(t)).map(({ state }) => state).sort(), [
        "cancelled",
        "cancelled",
        "merged",
        "rejected",
      ]);
    },
  },
  {
    promise: "same",
    name: "a paused schedule fires nothing, stays paused when it is set again, and resumes at its next slot",
    async run(t) {
      const { schedules } = t.client;
      const cron = await setDaily(t);
      const latest = await fallBehind(t, 2);
      assert.deepEqual([await schedules.pause(name), await schedules.pause(name)], [true, false]);
      await t.client.drain({ schedules: [{ name, cron: "* * * * * *", job }] });
      await schedules.set({ name, cron, job });
      assertFields(await schedules.get(name), { paused: true, nextAt: null, runs: [] });
      assert.deepEqual([await schedules.resume(name), await schedules.resume(name)], [true, false]);
      assertFields(await schedules.get(name), { paused: false, nextAt: new Date(latest + day) });
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
  {
    promise: "same",
    name: "a schedule remembers its latest 30 runs, and none once it is removed",
    async run(t) {
      await setDaily(t, { catchUp: "all" });
      const latest = await fallBehind(t, 40);
      await t.client.drain({ jobs: [defineJob({ name: "bystander", run() {} })] });
      assert.deepEqual(
        (await runsOf(t)).map((run) => Number(run.scheduledFor)),
        range(30).map((n) => latest - n * day),
      );
      await t.client.schedules.remove(name);
      assert.equal(await t.client.schedules.get(name), null);
      await setDaily(t);
      assert.deepEqual(await runsOf(t), []);
    },
  },
];
