// Rows that 0.2.0 could store and the kept stores lack, added here as it wrote them.
import { hash } from "node:crypto";
import { defineJob, PermanentError } from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { databases } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { loadKeptStore } from "./load.js";

const stages = { strand: 0, time: 1, concurrency: 3, ready: 5, completed: 9, failed: 10 };
const hour = 3_600_000;
const work = defineJob({ name: "work", queue: "added" });

const job = (id, stage, more = {}) => ({
  ...{ id, created_at: 1000, run_at: 1000, stage: stages[stage], queue: "added", name: "work", tag: "work" },
  ...(stages[stage] >= stages.completed && { finished_at: 9000 }),
  payload: "1",
  ...more,
});

// biome-ignore format: as it was stored
const newJob = (name, payload, settings) => ({
  name, route: null, queue: "added", tag: name, priority: 0, payload, runAt: null, delay: 0, expiresAt: null,
  strand: null, singleton: null, concurrencyKey: null, pipelineId: null, step: null, settings,
});

const keys = [
  { key: "first", performLimit: 1 },
  { key: "second", performLimit: 2 },
];

// biome-ignore format: a row
const pipeline = (id, status, reason, onHalt = null) => ({
  id, created_at: 1000, run: 1, name: "added", status, reason, earlier_runs: [], input: "1",
  plan: { steps: [{ name: "work", kind: "start", level: 0, route: null }], onHalt, keep: null, keepHalted: null },
});

describe.each(databases)("rows of format 2 on $name", (database) => {
  async function migrated(rows) {
    const store = await loadKeptStore({ ...database, format: 2 });
    for (const [table, some] of Object.entries<[]>(rows)) await store.insert(table, ...some);
    const client = store.connect();
    const progress = [];
    await client.migrate({ onProgress: ({ moved }) => progress.push(moved) });
    await client.schedules.remove("tick");
    return { ...store, client, progress };
  }

  test("are found by tenant, parent, version and key, live or finished, and keep their times and histories", async () => {
    const fairness = { tenant: "initech", weight: 1 };
    const caller = { id: "900", event: "strandwork:900:1:1", depth: 1, strands: [] };
    const line = `strandwork:line:f${hash("sha256", '"initech"', "base64url").slice(0, 12)}${"a".repeat(16)}`;
    const lined = { concurrency_key: line, settings: { fairness, keys, general: true } };
    const called = { settings: { caller, general: true } };
    const keyed = { concurrency_key: "first", settings: { performLimit: 1 } };
    const errors = [2000, 4000].map((at) => ({ name: "Error", message: `At ${at}`, stack: "Error", attempt: 1, at }));
    const notes = [
      { kind: "retried", at: 3000 },
      { kind: "completed", at: 5000, attempt: 2, workerId: "old" },
    ];
    const { client } = await migrated({
      jobs: [
        job(101, "concurrency", { ...lined, run_at: 1500 }),
        job(102, "ready", called),
        job(103, "concurrency", keyed),
        // Each has been given its turn as its `run_at`.
        job(104, "ready", { ...lined, run_at: 7000, settings: { fairness } }),
        job(105, "ready", { ...lined, run_at: 6000, settings: { fairness, dueAt: 1200 } }),
      ],
      finished_jobs: [
        job(111, "completed", { ...lined, run_at: 1500 }),
        job(112, "failed", { ...called, errors }),
        job(113, "completed", { ...keyed, errors, settings: { ...keyed.settings, notes } }),
      ],
    });
    const ids = async (filter) => (await client.jobs.ids({ queue: "added", ...filter })).map(Number).sort();
    expect(await ids({ fairnessKey: "initech" })).toEqual([101, 104, 105, 111]);
    expect(await ids({ parentId: "900" })).toEqual([102, 112]);
    expect(await ids({ key: "first" })).toEqual([101, 103, 111, 113]);
    expect(await ids({ key: "second" })).toEqual([101, 111]);
    expect(await ids({ key: "second", state: "completed" })).toEqual([111]);
    expect([await ids({ version: 1 }), await ids({ version: 2 })]).toEqual([await ids({}), []]);

    const stored = await client.backend.findJobs({ ids: ["101", "104", "105", "111"] }, { limit: 4 });
    expect(Object.fromEntries(stored.map((one) => [one.id, [one.runAt, one.orderAt, one.concurrencyKey]]))).toEqual({
      101: [1500, 1500, "first"],
      104: [1000, 7000, null],
      105: [1200, 6000, null],
      111: [1500, 1500, "first"],
    });
    const history = async (id) => (await client.jobs.get(id)).history.map(({ kind, at }) => `${kind} ${at.getTime()}`);
    expect(await history("112")).toEqual(["failed 2000", "failed 4000"]);
    expect(await history("113")).toEqual(["failed 2000", "retried 3000", "failed 4000", "completed 5000"]);
  });

  test("that have long histories are rewritten a few at a time", async () => {
    const errors = [{ name: "Error", message: "x".repeat(1_500_000), attempt: 1, at: 2000 }];
    const settings = { notes: [{ kind: "retried", at: 3000 }] };
    const ids = [101, 102, 103, 104, 105];
    const { client, progress } = await migrated({ jobs: ids.map((id) => job(id, "ready", { errors, settings })) });
    const steps = progress.map((moved, i) => moved - progress[i - 1]);
    // The first two share a batch with the kept jobs. The finished jobs and the halted pipeline come last.
    expect(steps.slice(-4, -2)).toEqual([2, 1]);
    for (const id of ids) expect((await client.jobs.get(String(id))).history).toHaveLength(2);
  });

  test("whose errors were cut short do not stop the upgrade, and keep what was left", async () => {
    const errors = '[{"name":"Error","message":"It went on and o';
    const settings = { notes: [{ kind: "retried", at: 3000 }] };
    const { client } = await migrated({ jobs: [job(101, "ready", { errors, settings })] });
    expect((await client.jobs.get("101")).history).toMatchObject([{ error: { message: errors } }, { kind: "retried" }]);
  });

  test("say why each pipeline halted", async () => {
    const changed =
      'The definition of pipeline "added" has changed: no live worker has the one that this run began with';
    const { client } = await migrated({
      pipelines: [
        pipeline(11, "halted", 'Step "a \\"b\\" (job 1) c" (job 7) was cancelled'),
        pipeline(12, "halted", `Step "work" (job 8) failed: ${changed}`),
        pipeline(13, "halted", 'Step "work" (job 9) failed: It was cancelled'),
        pipeline(14, "cancelled", null),
      ],
    });
    const codes = await Promise.all(
      [1, 2, 11, 12, 13, 14].map(async (id) => (await client.pipelines.get(`${id}`)).code),
    );
    expect(codes).toEqual(["step_failed", null, "step_cancelled", "unknown_shape", "step_failed", null]);
  });

  test("that hold a job to be enqueued later still enqueue it", async () => {
    const settings = { keepCompleted: true, keys, general: true };
    const deadLetter = JSON.stringify(newJob("letter", "", settings));
    const lookalike = { a: 1, step: 2, general: true };
    const spec = {
      ...{ cron: "0 0 1 1 *", timezone: "UTC", catchUp: "last", maxCatchUp: 100, skipIfUnfinished: false },
      job: newJob("timed", JSON.stringify(lookalike), { ...settings, deadLetter }),
    };
    const cursor = JSON.stringify({ pipeline: "added", shape: "a", node: 0, path: [] });
    const errors = [{ name: "Error", message: "No good", attempt: 1, at: 2000 }];
    const { client } = await migrated({
      schedules: [{ name: "added", spec, next_at: Date.UTC(2020, 0), revision: "1" }],
      jobs: [job(101, "ready", { settings: { deadLetter } })],
      pipelines: [pipeline(11, "in_progress", null, newJob("halted", "", settings))],
      finished_jobs: [job(102, "failed", { pipeline_id: 11, step: 0, settings: { cursor }, errors })],
      nudges: [{ id: 100, kind: "pipeline", name: "11/" }],
    });
    const fails = () => Promise.reject(new PermanentError("No good"));
    const jobs = Object.entries({ work: fails, timed: fails, letter() {}, halted() {} }).map(([name, run]) =>
      defineJob({ name, queue: "added", run }),
    );
    await client.startWorker({ jobs, pollInterval: 25 });
    const completed = () => client.jobs.list({ key: "second", state: "completed" });
    await eventually(async () =>
      expect((await completed()).map(({ name }) => name).sort()).toEqual(["halted", "letter", "letter"]),
    );
    expect(await client.jobs.list({ name: "timed" })).toMatchObject([{ payload: lookalike }]);
    for (const made of await client.backend.findJobs({ concurrencyKey: "second" }, { limit: 10 })) {
      expect(made).toMatchObject({ pipelineStep: null, concurrencyKey: "first" });
      if (made.name !== "letter") expect(made.settings).not.toHaveProperty("general");
    }
  });

  test("keep each key's latest pause beside its limit, and a queue's apart from a key of its name", async () => {
    const now = Date.now();
    const pause = (name, from) => ({ kind: "pause", name, expires_at: now + from });
    const { client } = await migrated({
      marks: [pause("crm", hour), pause("crm", 3 * hour), pause("crm", 2 * hour), pause("over", -hour)],
      limits: [{ name: "reports", max_running: 4 }],
    });
    expect(await client.limits.paused()).toMatchObject([
      { key: "api" },
      { key: "crm", until: new Date(now + 3 * hour) },
    ]);
    expect(await client.limits.list()).toMatchObject([
      { key: "crm", limit: 1 },
      { key: "reports", limit: 4 },
    ]);
    expect(await client.backend.pausedQueues()).toEqual(["reports"]);
  });

  test("admit a job whose only nudge was deferred", async () => {
    const { client } = await migrated({
      jobs: [job(101, "strand", { strand: "deferred", behind: 1, place: 101, settings: { keepCompleted: true } })],
      nudges: [
        { id: -2, kind: "strand", name: "deferred" },
        { id: -1, kind: "strand", name: "other" },
      ],
    });
    const jobs = [defineJob({ name: "work", queue: "added", run() {} })];
    await client.drain({ jobs, pollInterval: 25 });
    expect(await client.jobs.get("101")).toMatchObject({ state: "completed" });
  });

  test("give each lock a higher token than any before, and show no note of a silent worker as a lock", async () => {
    const note = {
      name: `strandwork:silent:${"0".repeat(40)}`,
      owner: "drain",
      token: 2,
      expires_at: Date.now() + hour,
    };
    const store = await loadKeptStore({ ...database, format: 2 });
    await store.insert("locks", note);
    // Far beyond the nudges' ids. Its lock has been released, so only the counter knows of it.
    await store.insert("tickets", { id: 5000, name: "released" });
    if (database.name === "postgres") await store.execute("alter table strandwork.tickets alter id restart 5001");
    await store.execute(`delete from ${store.prefix}tickets`);
    const client = store.connect();
    await client.migrate();
    expect(await client.backend.locks.list()).toMatchObject([{ name: "nightly report" }]);
    expect((await client.locks.tryAcquire("released")).token).toBeGreaterThan(5000);
  });

  test("keep singletons' keys, and idempotency keys until they expire", async () => {
    const now = Date.now();
    const longest = "k".repeat(255);
    const { client } = await migrated({
      jobs: [job(101, "ready", { name: "a/b", singleton: "c/:d" }), job(102, "ready", { singleton: longest })],
      singletons: [
        { name: "c/:d", job_id: 101 },
        { name: longest, job_id: 102 },
      ],
      idempotency_keys: [
        { name: longest, job_id: 7, token: 2 ** 48 - 1, expires_at: now + hour },
        { name: "expired", job_id: 8, token: 1, expires_at: now - hour },
      ],
    });
    const slashed = defineJob({ name: "a/b", queue: "added" });
    expect(await client.enqueue(slashed, 2, { singleton: "c/:d" })).toEqual({ id: "101", outcome: "updated" });
    expect(await client.enqueue(work, 2, { singleton: longest })).toEqual({ id: "102", outcome: "updated" });
    expect(await client.enqueue(work, 2, { idempotency: { key: longest } })).toEqual({ id: "7", outcome: "dropped" });
    expect(await client.enqueue(work, 2, { idempotency: { key: "expired" } })).toMatchObject({ outcome: "inserted" });
  });

  test("that were made to be locked, and never filled in, are left behind", async () => {
    const blank = [{ name: "blank" }];
    const { client, rowsOf } = await migrated({
      ...{ events: blank, locks: blank, schedules: blank, idempotency_keys: blank, singletons: blank },
      job_logs: [{ id: 1 }],
      workers: [{ name: "blank", started_at: 1, seen_at: 1, expires_at: 1 }],
    });
    for (const table of ["events", "locks", "schedules", "history", "enqueue_keys", "workers"])
      expect((await rowsOf(`${table}_v3`)).map(({ name }) => name).join(), table).not.toContain("blank");
    expect(await client.jobs.logs("1")).toEqual([]);
    expect(await client.events.emit("blank", 1)).toBe(true);
    expect(await client.enqueue(work, 1, { idempotency: { key: "blank" } })).toMatchObject({ outcome: "inserted" });
  });
});
