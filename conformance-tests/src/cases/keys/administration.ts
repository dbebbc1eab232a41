import assert from "node:assert/strict";
import { once } from "node:events";
import { ConflictError, type JobFilter, ValidationError } from "@strandwork/core";
import { casesOf, drained, hour, job, labels, other, type Rig } from "./rig.js";

const rule = casesOf("same");

/** One job in each state, labelled with it. */
async function everyState(rig: Rig) {
  await rig.putAll(["completed", "failed", "cancelled"], { keepCompleted: true });
  await rig.put("running", { strand: "s" });
  await rig.runs("completed", "failed", "cancelled", "running");
  await rig.complete("completed");
  await rig.end("failed", "fail");
  await rig.end("cancelled", "cancel");
  await rig.put("blocked", { strand: "s" });
  await rig.put("scheduled", { delay: hour });
  await rig.putAll(["ready", "held"], {});
  await rig.client.jobs.hold(rig.only("held"));
}

/** What each action makes of each state. It leaves the others alone. */
const effects = {
  hold: { blocked: "held", scheduled: "held", ready: "held" },
  unhold: { held: "ready" },
  runNow: { scheduled: "ready" },
  cancel: { running: "running", blocked: "cancelled", scheduled: "cancelled", ready: "cancelled", held: "cancelled" },
  retry: { failed: "ready", cancelled: "ready" },
  destroy: { completed: null, failed: null, cancelled: null, blocked: null, scheduled: null, ready: null, held: null },
};
const actions = Object.keys(effects) as (keyof typeof effects)[];

export const administrationCases = [
  ...actions.map((action) =>
    rule(`${action} changes the states that it applies to, and counts those jobs`, async (rig) => {
      await everyState(rig);
      const before = await rig.client.jobs.list();
      const effect: Record<string, string | null> = effects[action];
      assert.equal(await rig.client.jobs[action]({ all: true }), Object.keys(effect).length);
      assert.equal(await rig.client.jobs[action]({ all: true }), 0);
      for (const { id, state, payload } of before) {
        assert.equal(state, payload);
        assert.equal((await rig.client.jobs.get(id))?.state ?? null, state in effect ? effect[state] : state);
      }
    }),
  ),

  rule(
    "runNow ends a head's backoff, and leaves its attempts, its strand's order and its other gates alone",
    async (rig) => {
      const concurrency = { key: "c", performLimit: 1 };
      await rig.putAll(["A", "B"], { strand: "s", concurrency });
      await rig.runs("A");
      await rig.end("A", "retry", hour);
      await rig.put("holder", { concurrency });
      await rig.runs("holder");
      assert.equal(await rig.client.jobs.runNow({ strand: "s" }), 1);
      await rig.shows("A", { state: "blocked", attempts: 1 });
      await rig.complete("holder");
      await rig.runsInTurn("A", "B");
    },
  ),

  rule("an action refuses an empty filter, an undefined field and an unknown one", async (rig) => {
    await rig.put("A");
    const filters = [
      undefined,
      null,
      {},
      { tag: undefined },
      { all: true, queue: undefined },
      { tags: "x" },
      { all: 0 },
    ];
    for (const action of [...actions, "applyTempStrand"] as const) {
      for (const filter of filters) await assert.rejects(rig.client.jobs[action](filter as JobFilter), ValidationError);
    }
    for (const filter of [{ ids: [] }, { state: [] }, { ids: ["999999"] }, { state: "running" as const }]) {
      assert.equal(await rig.client.jobs.destroy(filter), 0);
    }
    await rig.shows("A", { state: "ready", strand: null });
  }),

  rule("an action changes only the jobs that fit every field of its filter", async (rig) => {
    await rig.put("queue", { queue: "other" });
    await rig.put("name", {}, other);
    await rig.put("tag", { tag: "t" });
    await rig.put("strand", { strand: "s" });
    await rig.put("key", { concurrency: { key: "s" } });
    await rig.put("state", { delay: hour });
    await rig.put("ids");
    const filters: Record<string, JobFilter> = {
      queue: { queue: "other" },
      name: { name: "other" },
      tag: { tag: "t", name: "job" },
      strand: { strand: "s" },
      key: { key: "s" },
      state: { state: ["scheduled", "failed"] },
      ids: { ...rig.only("ids", "ids", "tag"), tag: "job" },
    };
    await rig.put("bystander");
    assert.equal(await rig.client.jobs.cancel({ queue: "other", tag: "t" }), 0);
    for (const [label, filter] of Object.entries(filters)) {
      assert.equal(await rig.client.jobs.cancel(filter), 1, label);
      await rig.shows(label, { state: "cancelled" });
    }
    await rig.runs("bystander");
  }),

  rule("an action spares a job that left the filter's state after it was found", async (rig, trial) => {
    await rig.put("A");
    await rig.client.jobs.cancel(rig.only("A"));
    const operator = trial.connect({}, (backend) => ({
      ...backend,
      async administer(ids, action) {
        await rig.client.jobs.retry({ ids });
        return backend.administer(ids, action);
      },
    }));
    assert.equal(await operator.jobs.destroy({ state: "cancelled" }), 0);
    await rig.runs("A");
  }),

  rule("an action goes in bounded chunks, and leaves alone what is enqueued meanwhile", async (rig, trial) => {
    const all = labels("j", 600);
    await rig.putAll(all, { strand: "s" });
    const chunks: number[] = [];
    const operator = trial.connect({}, (backend) => ({
      ...backend,
      async administer(ids, action) {
        await rig.put(`late${chunks.push(ids.length)}`, { strand: "s" });
        return backend.administer(ids, action);
      },
    }));
    assert.equal(await operator.jobs.cancel({ strand: "s" }), 600);
    assert.deepEqual(chunks, [500, 100]);
    assert.equal(await rig.client.jobs.retry(rig.only(...all.toReversed())), 600);
    assert.equal(await rig.client.jobs.destroy(rig.only(...all.slice(1, -1))), 598);
    await rig.runsInTurn("late1", "late2", "j0", "j599");
  }),

  rule("unhold resets attempts and crashes, and retry does too but keeps the id and the errors", async (rig) => {
    await rig.put("A");
    const wear = async (last: "retry" | "fail") => {
      for (const how of ["crash", last] as const) await rig.runs("A").then(() => rig.end("A", how));
      await rig.shows("A", { attempts: 1, crashes: 1 });
    };
    await wear("retry");
    await rig.client.jobs.hold(rig.only("A"));
    await rig.client.jobs.unhold(rig.only("A"));
    await rig.shows("A", { state: "ready", attempts: 0, crashes: 0 });
    await wear("fail");
    const { errors, createdAt } = await rig.get("A");
    await rig.client.jobs.retry(rig.only("A"));
    await rig.shows("A", { state: "ready", attempts: 0, crashes: 0, finishedAt: null, errors, createdAt });
    assert.equal(errors.length, 2);
  }),

  rule("a retry by hand runs a job that had expired", async (rig) => {
    await rig.put("A", { expiresAt: new Date(1000) });
    await rig.shows("A", { state: "failed" });
    await rig.client.jobs.retry(rig.only("A"));
    await rig.runsInTurn("A");
  }),

  rule("operators who retry the same jobs at once bring each back once", async (rig, trial) => {
    await rig.putAll(labels("j", 20), { strand: "s" });
    await rig.client.jobs.cancel({ all: true });
    const counts = await Promise.all([0, 1, 2].map(() => trial.connect().jobs.retry({ state: "cancelled" })));
    assert.equal(
      counts.reduce((sum, n) => sum + n),
      20,
    );
    assert.deepEqual([await rig.client.jobs.count(), await rig.client.jobs.count({ state: "cancelled" })], [20, 0]);
  }),

  rule("cancel aborts a handler on another client, whose job keeps its keys until it returns", async (rig, trial) => {
    const log: string[] = [];
    const door = new EventTarget();
    trial.defer(() => door.dispatchEvent(new Event("open")));
    const handled = job.withHandler(async (label, { signal }) => {
      log.push(label);
      if (label !== "A") return;
      await once(signal, "abort");
      log.push(signal.reason.code);
      await once(door, "open");
    });
    await rig.put("A", { strand: "s", concurrency: { performLimit: 1 } });
    await trial.worker({ jobs: [handled], abortGrace: hour });
    await trial.until("A runs", () => log.length);
    await rig.put("B", { strand: "s" });
    await rig.put("C", { concurrency: { performLimit: 1 } });
    assert.equal(await rig.client.jobs.cancel(rig.only("A")), 1);
    await trial.until("A is aborted", () => log.length > 1);
    await rig.shows("A", { state: "running", cancelling: true });
    assert.equal(await rig.client.jobs.count({ state: "blocked" }), 2);
    door.dispatchEvent(new Event("open"));
    await drained(trial);
    assert.deepEqual(log.toSorted(), ["A", "B", "C", "cancelled"]);
    await rig.shows("A", { state: "cancelled", cancelling: false });
  }),

  rule("a cancelled claim ends cancelled however it goes back", async (rig) => {
    const ways = ["retry", "snooze", "crash", "unlock"] as const;
    await rig.putAll([...ways], {});
    await rig.runs(...ways);
    await rig.client.jobs.cancel({ all: true });
    for (const how of ways) await rig.end(how, how);
    assert.equal(await rig.client.jobs.count({ state: "cancelled" }), ways.length);
  }),

  rule(
    "an action does what it can, and then names a job that an open transaction holds",
    async (rig, trial) => {
      await rig.put("touched", { singleton: "k" });
      await rig.put("free");
      const open = await trial.begin();
      await rig.put("touched", { singleton: "k", tx: open.tx });
      await assert.rejects(
        rig.client.jobs.hold({ all: true }),
        (error) => error instanceof ConflictError && error.message.endsWith(`job ${rig.id("touched")}`),
      );
      await rig.shows("free", { state: "held" });
      const holding = rig.client.jobs.hold({ all: true });
      await open.commit();
      assert.equal(await holding, 1);
    },
    "begin",
    "manyWriters",
  ),

  rule("tagCounts gives the commonest tags first, within a filter", async (rig) => {
    const tags = ["b", "a", "a", "A", "a", "b"];
    await rig.putAll(tags, (i) => ({ tag: tags[i], queue: i ? "default" : "other" }));
    assert.deepEqual(await rig.client.jobs.tagCounts(), [
      { tag: "a", count: 3 },
      { tag: "b", count: 2 },
      { tag: "A", count: 1 },
    ]);
    assert.deepEqual(await rig.client.jobs.tagCounts({ queue: "other" }), [{ tag: "b", count: 1 }]);
    assert.deepEqual(await rig.client.jobs.tagCounts({}, { limit: 1 }), [{ tag: "a", count: 3 }]);
  }),

  rule("applyTempStrand puts waiting jobs in a line, and skips running ones", async (rig) => {
    await rig.put("running");
    await rig.runs("running");
    await rig.putAll(["A", "B", "C"], (i) => ({ priority: -i }));
    await rig.put("bystander", {}, other);
    await rig.client.jobs.hold(rig.only("C"));
    const { count, key } = await rig.client.jobs.applyTempStrand({ tag: "job" });
    assert.deepEqual([count, await rig.client.jobs.count({ key })], [3, 3]);
    await rig.runs("A", "bystander");
    await rig.complete("A");
    await rig.runsInTurn("B");
    await rig.client.jobs.unhold({ key });
    await rig.runsInTurn("C");
  }),

  rule("applyTempStrand with maxConcurrent makes a key whose limit can be changed", async (rig) => {
    await rig.putAll(labels("j", 5), {});
    const { count, key } = await rig.client.jobs.applyTempStrand({ all: true }, { maxConcurrent: 2 });
    assert.equal(count, 5);
    await rig.runs("j0", "j1");
    await rig.complete("j1");
    await rig.runs("j2");
    await rig.client.limits.set(key, 9);
    await rig.runs("j3", "j4");
  }),

  rule("applyTempStrand changes nothing if any of the jobs already has a key", async (rig) => {
    await rig.put("free");
    for (const options of [{ strand: "s" }, { concurrency: { key: "c" } }]) {
      await rig.put("keyed", options);
      await assert.rejects(rig.client.jobs.applyTempStrand({ all: true }), /already has/);
      await rig.client.jobs.destroy(rig.only("keyed"));
    }
    await rig.shows("free", { state: "ready", strand: null });
  }),

  rule("a paused queue gives out nothing, still takes jobs, and keeps its strands", async (rig) => {
    const { queues } = rig.client;
    await rig.put("running");
    await rig.runs("running");
    await queues.pause("default");
    await queues.pause("default");
    await rig.put("A", { strand: "s" });
    await rig.put("B", { strand: "s", queue: "other" });
    await rig.put("X", { queue: "other" });
    await rig.runsInTurn("X");
    await rig.complete("running");
    assert.deepEqual(
      (await queues.stats()).map(({ name, paused }) => `${name} ${paused}`),
      ["default true", "other false"],
    );
    await queues.resume("default");
    await rig.runsInTurn("A", "B");
  }),
];
