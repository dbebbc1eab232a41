import assert from "node:assert/strict";
import { defineJob, type JobOptions } from "@strandwork/core";
import type { Case } from "../../case.js";
import { casesOf, drained, hour, job, labels, other } from "../keys/rig.js";
import { latch, range } from "../tools.js";
import { assertShares, assertTidy, fair, flood, play, tenantOf, usualDepth, workers } from "./support.js";

const rule = casesOf("claims");
const long = (one: Case): Case => ({ ...one, long: true, timeout: 1_800_000 });

const newcomerCase = (backlog: number) =>
  rule(`a new tenant starts within a round of 15 others that hold ${backlog} jobs, with prefetch`, async (_, trial) => {
    const [count, concurrency, prefetch] = [3, 2, 6];
    const starts: string[] = [];
    const [arrived, served] = [latch(trial), latch(trial)];
    const sync = defineJob<string>({
      name: "job",
      fairness: { key: tenantOf },
      async run(label) {
        if (starts.push(label) > 40) await arrived.opened;
        if (label === "new0") served.open();
      },
    });
    for (const tenant of "abcdefghijklmno") await flood(trial, sync, labels(tenant, backlog / 15));
    await workers(trial, count, { jobs: [sync], concurrency, prefetch });
    await trial.until("every slot is taken", () => starts.length === 40 + count * concurrency);
    await trial.client.enqueue(sync, "new0");
    await trial.admit();
    arrived.open();
    await served.opened;
    // Ahead of it: what the workers hold, what is ready, and one round. Then other workers may overtake its own.
    const held = count * (concurrency + prefetch);
    const waited = starts.indexOf("new0") - 40;
    assert.ok(waited <= 2 * held + usualDepth + 15, `It waited for ${waited} starts`);
  });

const manyKeysCase = (count: number) =>
  rule(
    `each of ${count} tenants starts a job before a busy one starts many, and none leaves a row`,
    async (rig, trial) => {
      await rig.putAll(labels("busy", 100), fair("busy"));
      await trial.admit();
      await rig.putAll(labels("small", count), (i) => fair(`tenant ${i}`));
      await trial.admit();
      assert.equal((await trial.backend.peek()).admitAt, null, "Admission has not come to rest");
      const starts = await play(rig, Infinity, { limit: 100 });
      assert.equal(new Set(starts).size, count + 100);
      const ahead = starts.findLastIndex((label) => tenantOf(label) === "small") + 1 - count;
      // Those that were ready, and those made ready together with the last small ones.
      assert.ok(ahead <= 2 * usualDepth, `The busy tenant started ${ahead} jobs first`);
      await assertTidy(trial);
    },
  );

const sharesCase = (what: string, weights: Record<string, number>, options: JobOptions = {}, starts = 240) =>
  rule(`shares are within 10% of the weights ${what}`, async (rig) => {
    const total = Object.values(weights).reduce((sum, weight) => sum + weight);
    for (const [tenant, weight] of Object.entries(weights)) {
      const backlog = Math.ceil((1.3 * starts * weight) / total) + usualDepth;
      await rig.putAll(labels(tenant, backlog), { ...fair(tenant, weight), ...options });
    }
    assertShares(await play(rig, starts), weights);
  });

export const turnCases: Case[] = [
  newcomerCase(1500),
  long(newcomerCase(210_000)),
  manyKeysCase(1100),
  long(manyKeysCase(100_000)),
  sharesCase("when they are small whole numbers", { a: 1, b: 2, c: 5 }),
  sharesCase("when they are large", { a: 250_000, b: 1_000_000, c: 400_000 }),
  sharesCase("when they are fractions", { a: 0.002, b: 0.003, c: 0.007 }),
  sharesCase(
    "under a limit that the tenants share",
    { a: 1, b: 3 },
    { concurrency: { key: "api", performLimit: 5 } },
    120,
  ),

  rule("competing workers give shares within 10% of the weights over 1,000 starts", async (_, trial) => {
    const weights: Record<string, number> = { a: 1, b: 2, c: 3 };
    const starts: string[] = [];
    const enough = latch(trial);
    const sync = defineJob<string>({
      name: "job",
      fairness: { key: tenantOf, weight: (label) => weights[tenantOf(label)] ?? null },
      run: (label) => (starts.push(label) > 1000 ? enough.opened : undefined),
    });
    for (const tenant in weights) await flood(trial, sync, labels(tenant, 650));
    await workers(trial, 3, { jobs: [sync], concurrency: 4, prefetch: 12 });
    await trial.until("1,000 have started", () => starts.length >= 1000);
    assertShares(starts.slice(0, 1000), weights);
  }),

  rule("a tenant gains no share by having jobs of several names", async (rig, trial) => {
    await flood(trial, job, labels("a", 150), fair("a"));
    await flood(trial, other, labels("a", 300).slice(150), fair("a"));
    await flood(trial, job, labels("b", 200), fair("b"));
    const starts: string[] = [];
    const enough = latch(trial);
    const run = (label: string) => (starts.push(label) > 240 ? enough.opened : undefined);
    await trial.worker({ jobs: [job.withHandler(run), other.withHandler(run)], concurrency: 8, prefetch: 0 });
    await trial.until("enough have started", () => starts.length >= 240);
    assertShares(starts.slice(0, 240), { a: 1, b: 1 });
    assert.equal(await rig.client.jobs.count({ state: "failed" }), 0);
  }),

  rule("one tenant alone fills every slot of competing workers", async (_, trial) => {
    let running = 0;
    const full = latch(trial);
    const run = async () => {
      running++;
      await full.opened;
    };
    await flood(trial, job, labels("a", 130), fair("a"));
    await workers(trial, 3, { jobs: [job.withHandler(run)], concurrency: 40, prefetch: 0 });
    await trial.until("120 run at once", () => running === 120);
    full.open();
    await assertTidy(trial);
  }),

  rule("a tenant that was idle has saved up nothing, and each tenant's jobs keep their order", async (rig) => {
    await rig.put("b999", fair("b"));
    await rig.putAll(labels("a", 250), fair("a"));
    await play(rig, 100);
    await rig.putAll(labels("b", 100), fair("b"));
    const starts = await play(rig, 125);
    assertShares(starts.slice(usualDepth), { a: 1, b: 1 });
    const ofB = starts.filter((label) => tenantOf(label) === "b");
    assert.deepEqual(ofB, labels("b", ofB.length));
  }),

  rule("jobs without a fairness key and fair ones both move while the others have a backlog", async (rig, trial) => {
    const earlier = Number(await rig.fromNow(-hour));
    await rig.putAll(labels("plain", 200), (i) => ({ runAt: new Date(earlier + i) }));
    await rig.putAll(labels("a", 200), fair("a"));
    const starts = await play(rig, 200);
    for (const kind of ["plain", "a"])
      assert.ok(starts.filter((label) => tenantOf(label) === kind).length >= 30, `Few ${kind} jobs started`);
    await rig.client.jobs.destroy({ all: true });
    await assertTidy(trial);
  }),

  rule("fair jobs of a name or a priority that no worker serves hold up no others", async (rig, trial) => {
    await flood(trial, other, labels("a", 60), fair("a"));
    await flood(trial, job, labels("a", 60), { ...fair("a"), priority: -5 });
    await trial.admit();
    for (const tenant of ["a", "b"]) await flood(trial, job, labels(tenant, 40), fair(tenant));
    let ran = 0;
    await workers(trial, 2, { jobs: [job.withHandler(() => void ran++)], minPriority: 0 });
    await trial.until("those that are served have run", () => ran === 80);
    await trial.until("admission is at rest", async () => (await trial.backend.peek()).admitAt === null);
    assert.equal(await rig.client.jobs.count({ state: ["blocked", "ready"] }), 120);
    await trial.worker({ jobs: [job, other].map((one) => one.withHandler(() => {})) });
    await assertTidy(trial);
  }),

  rule("tenants take turns in each queue by itself", async (rig, trial) => {
    for (const i of range(2)) await rig.putAll(labels(`a${i}`, 50), { ...fair("a"), queue: ["default", "other"][i] });
    await trial.admit();
    assert.equal((await play(rig, Infinity, { queues: ["other"] })).length, 50);
    await trial.worker({ jobs: [job.withHandler(() => {})], queues: ["other", "default"] });
    await drained(trial);
  }),
];
