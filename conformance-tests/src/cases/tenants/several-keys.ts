import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, type JobOptions } from "@strandwork/core";
import { enqueueLimitsOf } from "../keys/enqueue-limits.js";
import { casesOf, hour, labels } from "../keys/rig.js";
import { range } from "../tools.js";
import { assertTidy, exclusive, fair, play, tenantOf, workers } from "./support.js";

const rule = casesOf("keys");

export const severalKeyCases = [
  rule("several keys are taken all or none, and mean the same to jobs with one", async (rig, trial) => {
    await rig.put("x", exclusive("x"));
    await rig.runs("x");
    await rig.put("both", exclusive("y", "x"));
    await rig.runs();
    await rig.put("y", exclusive("y"));
    await rig.runs("y");
    await rig.complete("x");
    await rig.runs();
    await rig.complete("y");
    await rig.runs("both");
    await rig.putAll(["x", "y"], (i) => exclusive(i ? "y" : "x"));
    await rig.runs();
    await rig.complete("both");
    await rig.runs("x", "y");
    await rig.complete("x", "y");
    await assertTidy(trial);
  }),

  rule("a job with eight keys waits for each of them", async (rig) => {
    const keys = labels("k", 8);
    await rig.putAll(keys, (i) => exclusive(`k${i}`));
    await rig.runs(...keys);
    await rig.put("all", exclusive(...keys));
    for (const key of keys) {
      await rig.runs();
      await rig.complete(key);
    }
    await rig.runs("all");
  }),

  rule("a tenant that is stopped or full holds up nobody who shares its other key", async (rig) => {
    const of = (tenant: string, fairly: boolean): JobOptions => ({
      ...(fairly && fair(tenant)),
      concurrency: [
        { key: "api", performLimit: 2 },
        { key: tenant, performLimit: 1 },
      ],
    });
    await rig.client.limits.set("stopped", 0);
    for (const fairly of [false, true]) {
      await rig.putAll(labels("stopped", 50), of("stopped", fairly));
      await rig.putAll(labels("full", 50), of("full", fairly));
      await rig.runs("full0");
      await rig.putAll(labels("free", 8), (i) =>
        i % 2 ? of("free", fairly) : { concurrency: { key: "api", performLimit: 2 } },
      );
      assert.deepEqual((await play(rig, Infinity)).sort(), labels("free", 8));
      await rig.client.jobs.destroy({ all: true });
      await rig.complete("full0");
    }
  }),

  rule("a job is not starved by streams of jobs that each take one of its keys", async (rig) => {
    for (const options of [{}, fair("a")]) {
      const running = ["x0", "y0"];
      for (const key of ["x", "y"]) await rig.putAll(labels(key, 20), exclusive(key));
      await rig.runs(...running);
      await rig.put("both", { ...exclusive("x", "y"), ...options, runAt: await rig.fromNow(-hour) });
      // The two keys are never free at the same moment, unless one is kept.
      for (let ends = 0; !running.includes("both"); ends++) {
        assert.ok(ends < 12, "It is still waiting");
        await rig.complete(running.shift() as string);
        running.push(...(await rig.claim()));
      }
      assert.deepEqual(running, ["both"]);
      await rig.complete("both");
      assert.deepEqual((await rig.claim()).map(tenantOf).sort(), ["x", "y"]);
      await rig.trial.unlockAll("owner");
      await rig.client.jobs.destroy({ all: true });
    }
    await assertTidy(rig.trial);
  }),

  rule(
    "a fair job is not starved of its key by jobs with no fairness key while its queue is busy",
    async (rig, trial) => {
      await rig.putAll(labels("busy", 200), fair("busy"));
      await rig.putAll(labels("x", 30), { ...exclusive("x"), queue: "other" });
      let [holder] = await rig.claim({ queues: ["other"] });
      await rig.put("fair", { ...fair("a"), ...exclusive("x"), runAt: await rig.fromNow(-hour) });
      for (let ends = 0; holder; ends++) {
        assert.ok(ends < 12, "It is still waiting");
        await trial.admit();
        await rig.complete(holder);
        [holder] = await rig.claim({ queues: ["other"] });
        await play(rig, 4, { queues: ["default"], limit: 4 });
      }
      assert.ok((await play(rig, 50, { queues: ["default"], limit: 25 })).includes("fair"));
    },
  ),

  rule(
    "a throttle counts the starts of jobs with one key and with several",
    async (rig, trial) => {
      const api = { key: "api", performThrottle: { limit: 3, per: hour } };
      const own = { key: "own", performThrottle: { limit: 1, per: 2 * hour } };
      await rig.putAll(labels("two", 2), { concurrency: [own, api] });
      await rig.putAll(labels("one", 3), { concurrency: api });
      assert.deepEqual(await play(rig, Infinity), ["two0", "one0", "one1"]);
      await trial.advance(hour);
      await rig.runsInTurn("one2");
      await trial.advance(hour);
      await rig.runsInTurn("two1");
      await trial.advance(2 * hour);
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("each of several keys has its enqueue limits, and a rejected job counts under none", async (rig) => {
    for (const [name, limits] of Object.entries(enqueueLimitsOf(2))) {
      const [shared, own] = ["shared", "own"].map((key) => ({ key: `${key} ${name}`, ...limits }));
      assert.ok(shared && own);
      assert.equal(await rig.put("A", { concurrency: shared, ...fair("a") }), "inserted");
      assert.deepEqual(await rig.putAll(["B", "C"], { concurrency: [own, shared] }), ["inserted", name]);
      assert.equal(await rig.put("D", { concurrency: shared }), name);
      assert.deepEqual(await rig.putAll(["E", "F"], { concurrency: own }), ["inserted", name]);
    }
  }),

  rule("a changed limit takes back the slots of jobs in lines, and gives them out again", async (rig) => {
    await rig.putAll(labels("j", 5), { concurrency: [{ key: "x", performLimit: 4 }, { key: "y" }] });
    await rig.trial.admit();
    await rig.client.limits.set("y", 1);
    await rig.runs("j0");
    await rig.client.limits.clear("y");
    await rig.runs("j1", "j2", "j3");
  }),

  rule(
    "a waiter that an open transaction has locked holds up no other in its line",
    async (rig, trial) => {
      for (const options of [exclusive("x", "y"), { ...fair("a"), ...exclusive("x") }]) {
        await rig.put("holder", exclusive("x"));
        await rig.runs("holder");
        const singleton = (i: number) => ({ ...options, singleton: `s${i}`, onConflict: "overwrite" as const });
        await rig.putAll(labels("locked", 6), singleton);
        await rig.put("behind", options);
        await trial.admit();
        const open = await trial.begin();
        await rig.putAll(labels("locked", 6), singleton, open.tx);
        await rig.complete("holder");
        await rig.runsInTurn("behind");
        await open.rollback();
        await rig.runsInTurn(...labels("locked", 6));
      }
      await assertTidy(trial);
    },
    "begin",
    "manyWriters",
  ),

  rule("competing workers keep to every key of every job, in whatever order they are named", async (_, trial) => {
    const limits: Record<string, number> = { a: 1, b: 2, c: 3, d: 5 };
    const mixes = ["ab", "ba", "bc", "dc", "d", "c", "cdb", "d", "ad", "dc"];
    const running: Record<string, number> = { a: 0, b: 0, c: 0, d: 0 };
    const [excess, done]: [string[], number[]] = [[], []];
    const keysOf = (n: number) => [...(mixes[n % mixes.length] as string)];
    const mixed = defineJob<number>({
      name: "job",
      backoff: 0,
      async run(n, { attempt }) {
        for (const key of keysOf(n)) if (++(running[key] as number) > (limits[key] as number)) excess.push(key);
        await sleep(n % 3);
        for (const key of keysOf(n)) (running[key] as number)--;
        if (n % 11 === 0 && attempt === 1) throw new Error("It stumbled");
        done.push(n);
      },
    });
    await workers(trial, 3, { jobs: [mixed], concurrency: 3 });
    const produce = async (numbers: number[]) => {
      const client = trial.connect();
      for (const n of numbers) {
        const concurrency = keysOf(n).map((key) => ({ key, performLimit: limits[key] }));
        await client.enqueue(mixed, n, { concurrency, ...(n % 3 > 0 && fair(`tenant ${n % 4}`)) });
      }
    };
    await Promise.all([produce(range(100).slice(0, 50)), produce(range(100).slice(50))]);
    await assertTidy(trial);
    assert.deepEqual([excess, done.sort((a, b) => a - b)], [[], range(100)]);
  }),
];
