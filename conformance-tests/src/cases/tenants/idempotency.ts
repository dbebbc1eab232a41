import assert from "node:assert/strict";
import { ConflictError, defineJob, definePipeline, type EnqueueResult, UnknownOutcomeError } from "@strandwork/core";
import type { Backend } from "@strandwork/core/internal";
import { casesOf, hour, job, labels, other } from "../keys/rig.js";
import { double, ended, outputOf } from "../pipelines/support.js";
import { range } from "../tools.js";
import { assertTidy } from "./support.js";

const rule = casesOf("keys");
const once = (key: string) => ({ idempotency: { key, for: hour } });
const outcomesOf = (results: { outcome?: string }[]) => results.map(({ outcome }) => outcome).sort();

export const idempotencyCases = [
  rule(
    "an idempotency key outlives its job, however that ends, and lapses with its window",
    async (rig, trial) => {
      const keys = ["completed", "failed", "destroyed", "waiting"];
      await rig.putAll(keys, (i) => once(keys[i] as string));
      await rig.claim({ limit: 2 });
      await rig.complete("completed");
      await rig.end("failed", "fail");
      await rig.client.jobs.destroy(rig.only("destroyed"));
      await trial.advance(hour / 2);
      while (await trial.backend.prune());
      for (const key of keys)
        assert.deepEqual(await rig.client.enqueue(job, "again", once(key)), { id: rig.id(key), outcome: "dropped" });
      assert.equal(await rig.client.jobs.retry(rig.only("failed")), 1);
      assert.equal(await rig.client.jobs.count(), 2);
      // A dropped enqueue has not made the window longer.
      await trial.advance(hour / 2);
      assert.equal(await rig.put("anew", once("completed")), "inserted");
      assert.deepEqual(await rig.client.enqueue(job, "again", once("completed")), {
        id: rig.id("anew"),
        outcome: "dropped",
      });
      await rig.client.jobs.destroy({ all: true });
      await trial.advance(hour);
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("each job name has its own idempotency keys, unless a scope shares them", async (rig) => {
    const shared = (scope: string) => ({ idempotency: { key: "event", scope } });
    const long = "/".repeat(255);
    const items = [
      { job, options: once("event") },
      { job: other, options: once("event") },
      { job, options: shared("billing") },
      { job: defineJob({ name: "a" }), options: once("b/:c") },
      { job: defineJob({ name: "a/:b" }), options: once("c") },
      { job: defineJob({ name: long }), options: once(long) },
      { job: defineJob({ name: long }), options: once(long.slice(1)) },
    ].map((item) => ({ ...item, payload: "x" }));
    const first = await Promise.all(items.map((item) => rig.client.enqueue(item.job, "x", item.options)));
    assert.deepEqual(outcomesOf(first), Array(items.length).fill("inserted"));
    const dropped = first.map(({ id }) => ({ id, outcome: "dropped" }));
    assert.deepEqual(await rig.client.enqueueMany(items), dropped);
    assert.deepEqual(await rig.client.enqueue(other, "x", shared("billing")), dropped[2]);
    const renamed = defineJob({ name: "renamed", idempotency: { scope: "job" } });
    assert.deepEqual(await rig.client.enqueue(renamed, "x", once("event")), dropped[0]);
  }),

  rule("each pipeline has its own idempotency keys, and shares none with a job", async (rig) => {
    const start = async (name: string, scope?: string) =>
      (await rig.client.pipelines.start(definePipeline(name).start(double), 2, { idempotency: { key: "k", scope } }))
        .outcome;
    await rig.put("A", once("k"));
    await rig.put("B", { idempotency: { key: "k", scope: "shared" } });
    assert.deepEqual(await Promise.all([start("job"), start("other"), start("job")]), [
      "inserted",
      "inserted",
      "dropped",
    ]);
    assert.deepEqual([await start("job", "shared"), await start("other", "shared")], ["inserted", "dropped"]);
  }),

  rule("enqueueMany drops a repeated idempotency key, and tells apart keys that differ at all", async (rig) => {
    const keys = ["k", "K", "k ", "ḱ", "k", "K"];
    const outcomes = await rig.putAll(labels("j", 6), (i) => once(keys[i] as string));
    assert.deepEqual(outcomes, [...Array(4).fill("inserted"), "dropped", "dropped"]);
    assert.deepEqual([rig.id("j4"), rig.id("j5")], [rig.id("j0"), rig.id("j1")]);
    await rig.runs(...labels("j", 4));
  }),

  rule("an idempotency key is apart from the other keys, and a rejected enqueue does not use it", async (rig) => {
    const limited = { concurrency: { key: "k", totalLimit: 1 } };
    assert.equal(await rig.put("A", { singleton: "k", strand: "k", ...limited }), "inserted");
    assert.equal(await rig.put("B", { ...once("k"), ...limited }), "totalLimit");
    assert.equal(await rig.put("C", once("k")), "inserted");
    const overwrite = { singleton: "k", strand: "k", onConflict: "overwrite" as const, ...limited };
    assert.equal(await rig.put("D", { ...once("k"), ...overwrite }), "dropped");
    assert.equal(await rig.put("E", { ...once("merged"), ...overwrite }), "updated");
    assert.deepEqual((await rig.claim()).sort(), ["C", "E"]);
    assert.equal(await rig.put("F", once("merged")), "dropped");
    assert.equal(rig.id("F"), rig.id("A"));
  }),

  rule("concurrent producers of an idempotency key store one job, while workers finish them", async (_, trial) => {
    const ran: string[] = [];
    await trial.worker({ jobs: [job.withHandler((key) => void ran.push(key))] });
    const keys = labels("k", 20);
    const items = keys.map((key) => ({ job, payload: key, options: once(key) }));
    const singly = (client = trial.connect()) => Promise.all(keys.map((key) => client.enqueue(job, key, once(key))));
    const answers: EnqueueResult[][] = await Promise.all([
      singly(),
      trial.connect().enqueueMany(items),
      trial
        .connect()
        .enqueueMany(items.toReversed())
        .then((results) => results.reverse()),
      singly(),
    ]);
    for (const i of keys.keys()) {
      const results = answers.map((ofOne) => ofOne[i] as EnqueueResult);
      assert.deepEqual(outcomesOf(results), ["dropped", "dropped", "dropped", "inserted"]);
      assert.equal(new Set(results.map(({ id }) => id)).size, 1);
    }
    await trial.until("all have finished", async () => (await trial.client.jobs.count()) === 0);
    assert.deepEqual(ran.sort(), keys.sort());
  }),

  rule(
    "an idempotency key is used if and only if its transaction commits, at each level",
    async (rig, trial) => {
      for (const level of trial.subject.isolationLevels ?? [undefined]) {
        for (const end of ["rollback", "commit"] as const) {
          const { tx, ...open } = await trial.begin(level);
          assert.equal(await rig.put("A", { ...once(`${level}`), tx }), "inserted");
          assert.equal(await rig.put("B", { ...once(`${level}`), tx }), "dropped");
          await open[end]();
        }
        assert.equal(await rig.put("C", once(`${level}`)), "dropped");
        await rig.runsInTurn("A");
      }
    },
    "begin",
  ),

  rule(
    "two open transactions enqueue one idempotency key: one job exists, however the first ends",
    async (rig, trial) => {
      for (const level of trial.subject.isolationLevels ?? [undefined]) {
        for (const end of ["rollback", "commit"] as const) {
          const options = once(`${level} ${end}`);
          const [first, second] = [await trial.begin(level), await trial.begin(level)];
          // This takes the second's snapshot, and shows that neighbouring keys do not wait for each other.
          await rig.put("first", { ...options, tx: first.tx });
          await rig.put("neighbour", { ...once(`${level} ${end}.`), delay: hour, tx: second.tx });
          await rig.put("outside", { ...once(`${level} ${end}!`), delay: hour });
          while (await trial.backend.prune());
          const late = rig.put("second", { ...options, tx: second.tx }).then(
            (outcome) => second.commit().then(() => outcome),
            async (error) => {
              await second.rollback();
              assert.ok(error instanceof ConflictError && !/committed/i.test(`${level}`), error);
              return rig.put("second", options);
            },
          );
          const [outcome] = await Promise.all([late, trial.untilBlocked(late).then(first[end])]);
          assert.equal(outcome, end === "commit" ? "dropped" : "inserted");
          await rig.runsInTurn(end === "commit" ? "first" : "second");
        }
      }
    },
    "begin",
    "manyWriters",
  ),

  rule(
    "an enqueue with an idempotency key is repeated after an unknown outcome, and one without is not",
    async (rig, trial) => {
      let fault: "reply" | "request" | undefined;
      const client = trial.connect(
        {},
        (backend): Backend => ({
          ...backend,
          async create(jobs, tx) {
            const lost = fault;
            fault = undefined;
            const results = lost === "request" ? [] : await backend.create(jobs, tx);
            if (lost) throw new UnknownOutcomeError();
            return results;
          },
        }),
      );
      for (const lost of ["reply", "request"] as const) {
        fault = lost;
        const { id, outcome } = await client.enqueue(job, lost, once(lost));
        assert.deepEqual([outcome, (await rig.client.jobs.get(id as string))?.payload], ["inserted", lost]);
        fault = lost;
        const results = await client.enqueueMany(
          [lost, `new ${lost}`].map((key) => ({ job, payload: key, options: once(key) })),
        );
        assert.deepEqual(
          results.map((result) => result.outcome),
          ["dropped", "inserted"],
        );
      }
      fault = "reply";
      await assert.rejects(
        client.enqueueMany([
          { job, payload: "keyed", options: once("keyed") },
          { job, payload: "bare" },
        ]),
        UnknownOutcomeError,
      );
      assert.equal(await rig.client.jobs.count(), 6);
    },
  ),

  rule("a pipeline with an idempotency key starts once, whoever starts it", async (rig, trial) => {
    const pipeline = definePipeline("once").start(double);
    await rig.put("A", { ...once("k"), delay: hour });
    const starts = await Promise.all(range(4).map(() => trial.connect().pipelines.start(pipeline, 2, once("k"))));
    assert.deepEqual(outcomesOf(starts), ["dropped", "dropped", "dropped", "inserted"]);
    const [id, ...others] = new Set(starts.map((start) => start.id));
    await trial.worker({ pipelines: [pipeline] });
    assert.deepEqual([outputOf(await ended(trial, id as string)), others], [4, []]);
    assert.deepEqual(await rig.client.pipelines.start(pipeline, 3, once("k")), { id, outcome: "dropped" });
    assert.equal((await rig.client.pipelines.list()).length, 1);
  }),
];
