import assert from "node:assert/strict";
import { defineJob, type ScheduleOptions } from "@strandwork/core";
import type { NewJob, Schedule, ScheduleStore } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { workerDetails } from "../tools.js";
import { latch, range, step } from "./support.js";

const tick = defineJob({ name: "tick" });
const bystander = step("bystander", () => {});
const day = 86_400_000;

const storeOf = (trial: Trial) => trial.backend.schedules;
const stored = async (trial: Trial, name: string) => (await storeOf(trial).list({ name }))[0] as Schedule;

/** Sets a daily schedule as if its last `missed` slots had passed unfired, the latest about twelve hours ago. */
async function setMissed(trial: Trial, missed: number, options: Partial<ScheduleOptions> & { name: string }) {
  const hour = new Date((await trial.backend.now()) + day / 2).getUTCHours();
  await trial.client.schedules.set({ cron: `0 ${hour} * * *`, job: tick, options: { tag: options.name }, ...options });
  const schedule = await stored(trial, options.name);
  const nextAt = schedule.nextAt as number;
  const behind = { ...schedule, nextAt: nextAt - missed * day, revision: String(missed) };
  assert.ok(await storeOf(trial).save(behind, schedule.revision, []));
  return nextAt;
}

async function fireAll(trial: Trial, workers = 1) {
  const started = await Promise.all(range(workers).map(() => trial.worker({ jobs: [bystander] })));
  await trial.until("no schedule is due", async () => {
    return !(await storeOf(trial).list({ dueBy: await trial.backend.now() })).length;
  });
  await Promise.all(started.map((worker) => worker.stop()));
  assert.deepEqual(trial.errors, []);
}

const slotsOf = async (trial: Trial, tag: string) =>
  (await trial.client.jobs.list({ tag })).map(({ runAt }) => runAt.getTime());

export const scheduleCases: Case[] = [
  {
    promise: "lost",
    name: "a schedule whose job no worker takes stops at a small pile, says so, and goes on when a worker is back",
    needs: ["advance"],
    async run(trial) {
      const { jobs, schedules } = trial.client;
      await setMissed(trial, 0, { name: "gone" });
      await setMissed(trial, 0, { name: "gone too", catchUp: "all", maxCatchUp: 11 });
      const passDays = async (days: number) => {
        for (const _ of range(days)) {
          await trial.advance(day);
          await fireAll(trial);
        }
        return Promise.all(["gone", "gone too"].map((tag) => jobs.count({ tag })));
      };
      const problems = async () => (await trial.client.diagnose()).filter(({ schedule }) => schedule === "gone");
      assert.deepEqual(await passDays(13), [10, 11]);
      assert.equal((await schedules.get("gone"))?.runs[0]?.state, "unserved");
      assert.match((await problems())[0]?.message ?? "", /no live worker takes. It has stopped firing/);
      await trial.backend.heartbeat("back", 10 * day, { ...workerDetails, names: ["tick"] });
      assert.deepEqual([await problems(), await passDays(1)], [[], [11, 12]]);
      // A worker that comes and goes between two slots counts too.
      await trial.backend.removeWorker("back");
      assert.deepEqual(await passDays(10), [20, 22]);
      await (await trial.worker({ jobs: [tick.withHandler(() => {})] })).drain();
      assert.deepEqual([await passDays(1), await problems()], [[1, 1], []]);
    },
  },
  {
    promise: "same",
    name: "schedules are set, replaced, listed in name order and removed",
    async run(trial) {
      const { schedules } = trial.client;
      const payload = { at: new Date(5), text: "é😀\0'" };
      for (const name of ["b", "a ", "a", "A"]) await schedules.set({ name, cron: "0 0 1 1 *", job: tick });
      await schedules.set({ name: "a", cron: "0 0 29 2 *", timezone: "Asia/Tokyo", job: tick, payload });
      const listed = await schedules.list();
      assert.deepEqual(
        listed.map(({ name }) => name),
        ["A", "a", "a ", "b"],
      );
      assert.deepEqual([listed[1]?.payload, listed[1]?.lastAt], [payload, null]);
      assert.match(listed[1]?.nextAt?.toISOString() ?? "", /-02-28T15:00:00.000Z$/);
      assert.equal((await trial.backend.peek()).scheduleAt, Math.min(...listed.map(({ nextAt }) => Number(nextAt))));
      assert.deepEqual([await schedules.remove("a"), await schedules.remove("a")], [true, false]);
      assert.equal((await schedules.list()).length, 3);
    },
  },
  {
    promise: "keys",
    name: "of racing writes to one revision of a schedule, one stores its jobs and the others nothing",
    async run(trial) {
      await trial.client.schedules.set({ name: "model", cron: "0 0 1 1 *", job: tick });
      const model = await stored(trial, "model");
      const job: NewJob = JSON.parse(model.spec).job;
      const stores = range(4).map(() => trial.connect().backend.schedules);
      const race = async (expected: string | null, round: number) => {
        const saves = stores.map((store, i) =>
          store.save({ ...model, name: "raced", revision: `${round}${i}` }, expected, [job, job]),
        );
        return (await Promise.all(saves)).filter(Boolean).length;
      };
      assert.equal(await race(null, 1), 1);
      assert.equal(await race((await stored(trial, "raced")).revision, 2), 1);
      const jobs = await trial.client.jobs.list();
      const { lastJobId, revision } = await stored(trial, "raced");
      assert.deepEqual([jobs.length, lastJobId], [4, jobs.at(-1)?.id]);
      await trial.client.schedules.remove("raced");
      assert.equal(await race(revision, 3), 0);
    },
  },
  {
    promise: "keys",
    name: "each slot fires once while three workers declare and run the schedule",
    async run(trial) {
      const job = step("tick", () => {}, { keepCompleted: true });
      const schedules = [{ name: "often", cron: "* * * * * *", job, catchUp: "all" as const }];
      const workers = await Promise.all(range(3).map(() => trial.worker({ jobs: [job], schedules })));
      await trial.until("two have run", async () => (await trial.client.jobs.count({ state: "completed" })) >= 2);
      await Promise.all(workers.map((worker) => worker.stop()));
      const slots = await slotsOf(trial, "tick");
      assert.deepEqual(
        slots,
        slots.map((_, i) => (slots[0] as number) + i * 1000),
      );
      assert.deepEqual(trial.errors, []);
    },
  },
  {
    promise: "stale",
    name: "a scheduler that arrives after the slot's job has finished and gone fires nothing",
    async run(trial) {
      await setMissed(trial, 1, { name: "daily" });
      const { open, opened } = latch(trial);
      let arrived = false;
      const saves: boolean[] = [];
      const slow = trial.connect({}, (backend) => {
        const store = backend.schedules;
        const save: ScheduleStore["save"] = async (...write) => {
          arrived = true;
          await opened;
          saves.push(await store.save(...write));
          return saves.at(-1) as boolean;
        };
        return {
          ...backend,
          schedules: { list: (filter) => store.list(filter), remove: (name) => store.remove(name), save },
        };
      });
      await trial.worker({ jobs: [bystander] }, slow);
      await trial.until("the slow scheduler has decided to fire", () => arrived);
      await fireAll(trial);
      assert.deepEqual(await trial.complete(await trial.claim({ names: ["tick"] })), [true]);
      open();
      await trial.until("it has tried", () => saves.length);
      assert.deepEqual([saves, await trial.client.jobs.count()], [[false], 0]);
    },
  },
  {
    promise: "lost",
    name: "after every worker was down across slots, the catch-up policy applies once",
    async run(trial) {
      const next = {
        none: await setMissed(trial, 3, { name: "none", catchUp: "none" }),
        last: await setMissed(trial, 3, { name: "last" }),
        all: await setMissed(trial, 3, { name: "all", catchUp: "all" }),
        bounded: await setMissed(trial, 400, { name: "bounded", catchUp: "all", maxCatchUp: 2 }),
      };
      await fireAll(trial, 3);
      const daysBefore = async (name: keyof typeof next) => {
        assert.equal((await stored(trial, name)).nextAt, next[name]);
        return (await slotsOf(trial, name)).map((slot) => (next[name] - slot) / day);
      };
      assert.deepEqual(await daysBefore("none"), []);
      assert.deepEqual(await daysBefore("last"), [1]);
      assert.deepEqual(await daysBefore("all"), [3, 2, 1]);
      assert.deepEqual(await daysBefore("bounded"), [2, 1]);
    },
  },
  {
    promise: "lost",
    name: "a new expression drops the old one's missed slot, and a new payload keeps it",
    async run(trial) {
      const { schedules, jobs } = trial.client;
      for (const name of ["retimed", "kept"]) await setMissed(trial, 1, { name });
      const [{ cron = "" } = {}] = await schedules.list();
      await schedules.set({ name: "retimed", cron: cron.replace("0", "30"), job: tick, payload: "retimed" });
      await schedules.set({ name: "kept", cron, job: tick, payload: "new payload" });
      await fireAll(trial);
      assert.deepEqual(
        (await jobs.list()).map(({ payload }) => payload),
        ["new payload"],
      );
    },
  },
  {
    promise: "keys",
    name: "skipIfUnfinished passes over a slot while the last job is unfinished, and only then",
    async run(trial) {
      const slotPasses = async () => {
        await setMissed(trial, 1, { name: "slow", skipIfUnfinished: true, options: { keepCompleted: true } });
        await fireAll(trial);
        return trial.client.jobs.count();
      };
      assert.equal(await slotPasses(), 1);
      assert.equal(await slotPasses(), 1);
      await trial.client.jobs.cancel({ name: "tick" });
      assert.equal(await slotPasses(), 2);
    },
  },
  {
    promise: "keys",
    name: "skipIfUnfinished waits for the singleton that superseded the last job",
    async run(trial) {
      const schedule = { name: "slow", skipIfUnfinished: true, payload: "scheduled", options: { singleton: "one" } };
      await setMissed(trial, 1, schedule);
      await fireAll(trial);
      const { id } = await trial.client.enqueue(tick, "by hand", { singleton: "one", strand: "s" });
      await setMissed(trial, 1, schedule);
      await fireAll(trial);
      assert.deepEqual(
        (await trial.client.jobs.list()).map((job) => [job.payload, job.supersededBy]),
        [
          ["scheduled", id],
          ["by hand", null],
        ],
      );
    },
  },
  {
    promise: "keys",
    name: "a schedule's jobs obey their singleton key",
    async run(trial) {
      await setMissed(trial, 3, { name: "single", catchUp: "all", options: { singleton: "one" } });
      await fireAll(trial);
      const jobs = await trial.client.jobs.list();
      assert.deepEqual([jobs.length, (await stored(trial, "single")).lastJobId], [1, jobs[0]?.id]);
    },
  },
  {
    promise: "same",
    name: "when a limit rejects the end of a catch-up, lastJobId is the last job that was stored",
    async run(trial) {
      const job = defineJob({ name: "tick", concurrency: { key: "ticks", enqueueLimit: 2 } });
      await setMissed(trial, 3, { name: "limited", catchUp: "all", job });
      await fireAll(trial);
      const jobs = await trial.client.jobs.list();
      assert.deepEqual([jobs.length, (await stored(trial, "limited")).lastJobId], [2, jobs[1]?.id]);
    },
  },
  {
    promise: "lost",
    name: "more schedules than a worker reads at once are all listed, and each fires once",
    async run(trial) {
      await setMissed(trial, 1, { name: "model" });
      const model = await stored(trial, "model");
      const names = range(120).map((i) => `n${1000 + i}`);
      for (const name of names) await storeOf(trial).save({ ...model, name }, null, []);
      await fireAll(trial, 2);
      const listed = await trial.client.schedules.list();
      assert.deepEqual(
        listed.map(({ name }) => name),
        ["model", ...names],
      );
      assert.equal(new Set(listed.map(({ lastJobId }) => lastJobId)).size, 121);
      assert.equal(await trial.client.jobs.count(), 121);
    },
  },
  {
    promise: "lost",
    name: "a schedule that last fired while the clock was a year ahead resumes",
    async run(trial) {
      await trial.client.schedules.set({ name: "ahead", cron: "* * * * * *", job: tick });
      const row = await stored(trial, "ahead");
      const lastAt = (row.nextAt as number) + 365 * day;
      assert.ok(await storeOf(trial).save({ ...row, lastAt, nextAt: lastAt + 1000, revision: "1" }, row.revision, []));
      await trial.worker({ jobs: [bystander] });
      await trial.until("it has fired", () => trial.client.jobs.count());
    },
  },
];
