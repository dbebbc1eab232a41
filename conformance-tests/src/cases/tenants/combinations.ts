import assert from "node:assert/strict";
import { defineJob, definePipeline, type JobOptions } from "@strandwork/core";
import { casesOf, hour, job, labels, type Rig, waysBack } from "../keys/rig.js";
import { modes, takesPayload } from "../keys/singletons.js";
import { collect, outputOf, run, step, upTo } from "../pipelines/support.js";
import { assertShares, assertTidy, exclusive, fair, flood, play, tenantOf, usualDepth, workers } from "./support.js";

const rule = casesOf("same");

/** The two kinds of job that wait in lines, and one that is both. */
const kinds: JobOptions[] = [fair("a"), exclusive("x", "y"), { ...fair("a"), ...exclusive("x") }];

/** Fills the ready set, so that the next fair job has to wait for its turn. */
async function crowd(rig: Rig, count = 60) {
  await rig.putAll(labels("crowd", count), fair("crowd"));
  await rig.trial.admit();
}

export const combinationCases = [
  rule("an urgent fair job goes before every less urgent one, whoever's turn it is", async (rig) => {
    await crowd(rig);
    await rig.putAll(labels("late", 3), { ...fair("b"), priority: 1 });
    await rig.putAll(labels("urgent", 40), { ...fair("crowd"), priority: -1 });
    const starts = await play(rig, Infinity, { limit: 8 });
    assert.deepEqual([starts.slice(0, 40), starts.slice(-3)], [labels("urgent", 40), labels("late", 3)]);
  }),

  rule(
    "a delayed or retried fair job waits for its time, and then only for a turn",
    async (rig, trial) => {
      await rig.put("retried0", fair("retried"));
      await rig.runs("retried0");
      await rig.end("retried0", "retry", hour);
      await rig.put("delayed0", { ...fair("delayed"), delay: hour });
      await crowd(rig, 150);
      assert.deepEqual(new Set((await play(rig, 50)).map(tenantOf)), new Set(["crowd"]));
      await trial.advance(hour);
      const next = (await play(rig, 50)).slice(0, usualDepth + 4).map(tenantOf);
      assert.deepEqual(new Set(next), new Set(["crowd", "retried", "delayed"]));
    },
    "advance",
  ),

  rule(
    "a job in a line comes back from a retry, a snooze, a crash, a release and a lost worker",
    async (rig, trial) => {
      for (const options of kinds) {
        await rig.put("A", { ...options, maxCrashes: 9 });
        for (const how of waysBack) {
          await rig.runs("A");
          await rig.end("A", how);
        }
        await rig.runs("A");
        assert.equal(await trial.recover("owner"), 1);
        await rig.runsInTurn("A");
      }
      await assertTidy(trial);
    },
  ),

  rule(
    "a job in a line can be held, cancelled, retried by hand, destroyed and left to expire",
    async (rig, trial) => {
      const { jobs } = rig.client;
      for (const options of kinds) {
        await rig.putAll(["held", "cancelled", "destroyed"], options);
        await rig.put("expiring", { ...options, expiresAt: await rig.fromNow(hour) });
        await rig.put("last", options);
        await trial.admit();
        await jobs.hold(rig.only("held"));
        await jobs.cancel(rig.only("cancelled"));
        await jobs.destroy(rig.only("destroyed"));
        await trial.advance(hour);
        await rig.runsInTurn("last");
        await jobs.unhold(rig.only("held"));
        await rig.runsInTurn("held");
        for (const label of ["cancelled", "expiring"]) {
          assert.equal(await jobs.retry(rig.only(label)), 1);
          assert.equal(
            await jobs.count({ ...(options.fairness ? { fairnessKey: "a" } : { key: "y" }), ...rig.only(label) }),
            1,
          );
          await rig.runsInTurn(label);
        }
      }
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("a paused queue's lines give up their keys, and go on when it is resumed", async (rig, trial) => {
    await rig.putAll(labels("a", 40), { ...fair("a"), queue: "other" });
    await rig.putAll(labels("b", 3), { ...exclusive("x", "y"), queue: "other" });
    await trial.admit();
    await rig.put("free", exclusive("y", "x"));
    await rig.client.queues.pause("other");
    await rig.runsInTurn("free");
    await rig.client.queues.resume("other");
    assert.equal((await play(rig, Infinity)).length, 43);
    await assertTidy(trial);
  }),

  rule("a strand keeps its order across tenants, and its head waits only for a turn", async (rig, trial) => {
    await crowd(rig, 300);
    await rig.putAll(labels("s", 3), (i) => ({ ...fair(`tenant ${i % 2}`), strand: "s" }));
    const starts = await play(rig, 225);
    assert.deepEqual(
      starts.filter((label) => tenantOf(label) === "s"),
      labels("s", 3),
    );
    await rig.client.jobs.destroy({ all: true });
    await assertTidy(trial);
  }),

  rule("a singleton in a line merges by each onConflict, and waits for its running twin", async (rig, trial) => {
    for (const kind of kinds) {
      for (const onConflict of modes) {
        const options = { ...kind, singleton: "one", onConflict };
        const overwrites = takesPayload(onConflict);
        await rig.put("first", options);
        await trial.admit();
        assert.equal(await rig.put("second", { ...options, priority: 3 }), overwrites ? "updated" : "dropped");
        const running = overwrites ? "second" : "first";
        await rig.runs(running);
        assert.equal(await rig.put("third", options), "inserted");
        await rig.runs();
        await rig.complete(running);
        await rig.runsInTurn("third");
      }
    }
    await assertTidy(trial);
  }),

  rule("a ready fair singleton that one call puts off and brings back is ready as before", async (rig, trial) => {
    const options = { ...fair("a"), singleton: "one", onConflict: "overwrite" as const };
    await rig.put("first", options);
    await trial.admit();
    await rig.putAll(["later", "now"], (i) => ({ ...options, delay: i ? 0 : hour }));
    await rig.put("behind", fair("a"));
    await rig.runs("now", "behind");
  }),

  rule("tenants that each have a limit keep to it, and a newcomer does not wait for their backlog", async (rig) => {
    const own = (tenant: string) => ({ ...fair(tenant), concurrency: { key: tenant, performLimit: 2 } });
    for (const tenant of ["a", "b", "c"]) await rig.putAll(labels(tenant, 30), own(tenant));
    const running = await rig.claim();
    assertShares(running, { a: 2, b: 2, c: 2 });
    await rig.complete(...running);
    await rig.put("new0", own("new"));
    const next = await rig.claim();
    assert.deepEqual([next.length, next.includes("new0")], [7, true]);
  }),

  rule("batches are filled from every tenant by turns", async (_, trial) => {
    const batches: string[][] = [];
    const batched = defineJob<string>({
      name: "job",
      fairness: { key: tenantOf },
      batch: { size: 50 },
      runBatch: (items) => void batches.push(items.map((item) => item.payload)),
    });
    for (const tenant of ["a", "b"]) await flood(trial, batched, labels(tenant, 150));
    await trial.worker({ jobs: [batched] });
    await assertTidy(trial);
    assert.equal(new Set(batches.flat()).size, 300);
    assertShares(batches.flat().slice(0, 150), { a: 1, b: 1 });
    assert.ok(
      batches.some((batch) => batch.length > usualDepth),
      "No batch was near its size",
    );
  }),

  rule("a pipeline's steps take turns and keep to several keys", async (_, trial) => {
    const starts: string[] = [];
    let running = 0;
    const tenant = (n: number) => (n < 40 ? "a" : "b");
    const work = async (n: number) => {
      starts.push(tenant(n));
      const atOnce = ++running;
      await new Promise(setImmediate);
      running--;
      return atOnce <= 4 ? n : -1;
    };
    const concurrency = [{ key: tenant }, { key: "api", performLimit: 4 }];
    const pipeline = definePipeline("fair")
      .start(upTo)
      .expand(step("work", work, { fairness: { key: tenant }, concurrency }))
      .collapse(collect);
    await workers(trial, 2, { pipelines: [pipeline] });
    assert.deepEqual(outputOf(await run(trial, pipeline, 44)), [...Array(44).keys()]);
    assert.ok(starts.indexOf("b") < 20, `The second tenant waited for ${starts.indexOf("b")} starts`);
  }),

  rule(
    "a worker with forcedLatency takes the fair jobs that have waited, and no others",
    async (rig, trial) => {
      await rig.putAll(labels("old", 50), { ...fair("a"), runAt: await rig.fromNow(-2 * hour) });
      await rig.putAll(labels("young", 5), fair("b"));
      await trial.admit();
      const starts: string[] = [];
      await trial.worker({
        jobs: [job.withHandler((label) => void starts.push(label))],
        forcedLatency: hour,
      });
      // The few that were made ready for other workers count their wait from then.
      await trial.until("the old ones that waited for a turn have run", () => starts.length >= 50 - usualDepth + 5);
      assert.deepEqual(new Set(starts.map(tenantOf)), new Set(["old"]));
      await trial.advance(2 * hour);
      await trial.until("all have run", () => starts.length === 55);
    },
    "advance",
  ),

  rule("a fair job shows the runAt that it was given, at every stage", async (rig) => {
    const runAt = await rig.fromNow(-hour);
    await rig.put("A", { ...fair("a"), runAt, keepCompleted: true });
    await rig.put("B", { ...fair("a"), keepCompleted: true });
    const { createdAt } = await rig.get("B");
    const show = async (state: "ready" | "running" | "completed") => {
      await rig.shows("A", { state, runAt });
      await rig.shows("B", { state, runAt: createdAt });
    };
    await show("ready");
    await rig.runs("A", "B");
    await show("running");
    await rig.end("A", "unlock");
    await rig.end("B", "crash");
    await show("ready");
    await rig.runs("A", "B");
    await rig.complete("A", "B");
    await show("completed");
  }),
];
