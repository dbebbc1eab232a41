import { createClient, defineJob } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const tick = defineJob({ name: "tick" });
const other = defineJob({ name: "other", run() {} });
const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];
const start = Date.parse("2026-01-01T08:30Z");
const until = (probe) => vi.waitUntil(probe, { timeout: 30_000, interval: 5 });

/** A client whose clock can be put back, and whose schedule store is counted and can be interfered with. */
function setUp({ beforeSave = async (_schedule, _jobs) => {} } = {}) {
  const clock = { now: start };
  const counts = { rows: 0, saves: 0, mostAtOnce: 0 };
  const backend = memory({ now: () => clock.now });
  const store = backend.schedules;
  let saving = 0;
  const schedules = {
    ...store,
    async list(filter) {
      const rows = await store.list(filter);
      counts.rows += rows.length;
      return rows;
    },
    async save(schedule, expected, jobs) {
      counts.saves++;
      counts.mostAtOnce = Math.max(counts.mostAtOnce, ++saving);
      try {
        await beforeSave(schedule, jobs);
        return await store.save(schedule, expected, jobs);
      } finally {
        saving--;
      }
    },
  };
  const client = createClient({ backend: { ...backend, schedules } });
  onTestFinished(() => client.close());
  const errors = [];
  const startWorker = async (options = {}) =>
    (await client.startWorker({ jobs: [other], ...options })).on("error", ({ error }) => errors.push(error));
  return { client, clock, counts, errors, startWorker, fired: () => client.jobs.count({ name: "tick" }) };
}

const hourly = (count) => Array.from({ length: count }, (_, i) => ({ name: `s${i}`, cron: "@hourly", job: tick }));

describe.for([1, 4])("800 schedules and %i worker(s)", (workers) => {
  test("each is read and written a few times at most, and other jobs run meanwhile", async () => {
    const { client, clock, counts, errors, startWorker, fired } = setUp();
    let firedByThen: number;
    const run = async () => {
      firedByThen = await fired();
    };
    const jobs = [defineJob({ name: "keyed", strand: "a", run })];
    const all = [await startWorker({ jobs, schedules: hourly(800) })];
    while (all.length < workers) all.push(await startWorker({ jobs }));
    await Promise.all(all.map((worker) => worker.idle()));
    expect(counts.saves).toBe(800);
    expect(counts.rows).toBeLessThanOrEqual(2 * 800 * workers);

    Object.assign(counts, { rows: 0, saves: 0, mostAtOnce: 0 });
    clock.now += hour;
    const idle = Promise.all(all.map((worker) => worker.idle()));
    await client.enqueue(jobs[0], {});
    await idle;
    expect([await fired(), errors]).toEqual([800, []]);
    expect(firedByThen).toBeLessThan(800);
    expect(counts.rows).toBeLessThanOrEqual(2 * 800 * workers);
    expect(counts.saves).toBeLessThanOrEqual(800 * workers);
    expect(counts.mostAtOnce).toBeLessThan(10 * workers);
    expect(await client.schedules.list()).toHaveLength(800);
  });
});

test("a slot is not missed for being late in line", async () => {
  const { clock, startWorker, fired } = setUp({
    async beforeSave(_, jobs) {
      if (jobs.length) clock.now += second;
    },
  });
  const worker = await startWorker({ schedules: hourly(200).map((one) => ({ ...one, catchUp: "none" })) });
  clock.now += 30 * minute;
  await worker.idle();
  expect(await fired()).toBe(200);
});

test("more than a page of schedules that fail hold up no other, and are tried again", async () => {
  let broken = true;
  const { clock, errors, startWorker, fired } = setUp({
    async beforeSave({ name }, jobs) {
      if (broken && jobs.length && name < "s3") throw new Error("refused");
    },
  });
  const worker = await startWorker({ schedules: hourly(300), pollInterval: "1h" });
  clock.now += hour;
  await worker.idle();
  expect(await fired()).toBe(77);
  expect(errors.length).toBeGreaterThanOrEqual(223);
  broken = false;
  await until(async () => (await fired()) === 300);
});

test("a schedule that waits holds up neither the others nor their next slots, however rare the polls", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { clock, counts, startWorker, fired } = setUp({
    beforeSave: async ({ name }, jobs) => (jobs.length && ["s0", "s1", "s10", "s11"].includes(name) ? held : undefined),
  });
  const worker = await startWorker({ schedules: hourly(100), pollInterval: "1h" });
  counts.saves = 0;
  clock.now += hour;
  const idle = worker.idle();
  await until(async () => (await fired()) === 96);
  clock.now += hour;
  await until(async () => (await fired()) === 192);
  expect(counts.saves).toBe(196);
  release();
  await idle;
  expect(await fired()).toBe(200);
});

describe.for(["running", "restarted"])("after the clock was ahead and is corrected, a %s worker", (kind) => {
  async function stepped(cron, step, options = {}) {
    const { client, clock, startWorker, fired } = setUp();
    let worker = await startWorker({ schedules: [{ name: "s", cron, job: tick, ...options }] });
    clock.now += step;
    await worker.idle();
    if (kind === "restarted") await worker.stop();
    clock.now = start;
    if (kind === "restarted") worker = await startWorker();
    await worker.idle();
    const [{ nextAt }] = await client.schedules.list();
    return { wait: nextAt.getTime() - start, clock, worker, fired };
  }

  test.for([
    ["resumes an every-second schedule", "* * * * * *", hour, second],
    ["resumes an every-minute one", "* * * * *", hour, minute],
    ["waits out a few seconds, to fire no slot twice", "* * * * * *", 5 * second, 6 * second],
    ["does not repeat the daily slot that fired early", "0 9 * * *", hour, day + 30 * minute],
    ["does not repeat the hourly slot that fired early", "@hourly", hour, 90 * minute],
    ["does not wait for a year", "0 9 * * *", 365 * day, 30 * minute],
  ])("%s", async ([, cron, step, expected]) => {
    const { wait, clock, worker, fired } = await stepped(cron, step);
    expect([wait, await fired()]).toEqual([expected, 1]);
    clock.now += wait;
    await worker.idle();
    expect(await fired()).toBe(2);
  });

  test("fires the slot that the wrong clock passed over", async () => {
    const { wait, fired } = await stepped("0 9 * * *", hour, { catchUp: "none" });
    expect([wait, await fired()]).toEqual([30 * minute, 0]);
  });

  test("does not skip slots for a job that was delayed into the wrong year", async () => {
    const options = { skipIfUnfinished: true, options: { delay: "1d" } };
    const { wait, clock, worker, fired } = await stepped("@hourly", 365 * day, options);
    clock.now += wait;
    await worker.idle();
    expect(await fired()).toBe(2);
  });
});

test("a new expression starts from now, although the old one last fired by a wrong clock", async () => {
  const { client, clock, startWorker } = setUp();
  const worker = await startWorker({ schedules: hourly(1) });
  clock.now += 365 * day;
  await worker.idle();
  await worker.stop();
  clock.now = start;
  await client.schedules.set({ name: "s0", cron: "* * * * *", job: tick });
  expect((await client.schedules.list())[0].nextAt).toEqual(new Date(start + minute));
});
