import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { casesOf, hour, labels } from "../keys/rig.js";
import { assertBetween, latch } from "../tools.js";
import { assertTidy, fair, flood, play, workers } from "./support.js";

const rule = casesOf("keys");
const api = { concurrency: { key: "api" } };

export const pauseCases = [
  rule(
    "a paused key starts nothing, not even what was ready, until the pause ends by itself",
    async (rig, trial) => {
      await rig.put("running", api);
      await rig.runs("running");
      await rig.put("ready", api);
      await trial.admit();
      await rig.client.limits.pause("api", hour);
      await rig.put("later", api);
      await rig.put("unrelated", { concurrency: { key: "API" } });
      await rig.complete("running");
      await rig.runsInTurn("unrelated");
      await trial.advance(hour);
      await rig.runs("ready", "later");
      await rig.complete("ready", "later");
      assert.deepEqual(await rig.client.limits.paused(), []);
      await assertTidy(trial);
    },
    "advance",
  ),

  rule(
    "a pause is never shortened, is listed, outranks an override and can be ended early",
    async (rig, trial) => {
      const { limits } = rig.client;
      await rig.putAll(["A", "B"], api);
      const earliest = Number(await rig.fromNow(3 * hour));
      for (const hours of [1, 3, 2]) await limits.pause("api", hours * hour);
      await limits.pause("Another", hour);
      await limits.set("api", 1);
      const paused = await limits.paused();
      assert.deepEqual(
        paused.map(({ key }) => key),
        ["Another", "api"],
      );
      assertBetween(earliest, Number(paused[1]?.until), Number(await rig.fromNow(3 * hour)), "The end of the pause");
      await rig.shows("A", {
        state: "blocked",
        waitingOn: { reason: "keyPaused", key: "api", until: paused[1]?.until as Date },
      });
      await trial.advance(2 * hour);
      await rig.runs();
      await limits.resume("api");
      await limits.resume("never paused");
      await rig.runsInTurn("A", "B");
      assert.deepEqual([await limits.paused(), await limits.list()], [[], [{ key: "api", limit: 1 }]]);
    },
    "advance",
  ),

  rule(
    "a pause stops jobs in lines, which give up their other keys meanwhile",
    async (rig, trial) => {
      const own = { key: "own", performLimit: 1 };
      await rig.putAll(labels("two", 2), { concurrency: [own, { key: "api" }] });
      await rig.putAll(labels("fair", 40), { ...fair("a"), ...api });
      await trial.admit();
      await rig.client.limits.pause("api", hour);
      await rig.put("own", { concurrency: own, ...fair("a") });
      await rig.runsInTurn("own");
      await trial.advance(hour);
      assert.equal((await play(rig, Infinity)).length, 42);
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("a handler's pause makes every worker give back what it has fetched ahead", async (rig, trial) => {
    const [hit, paused] = [latch(trial), latch(trial)];
    let starts = 0;
    let pausing: Promise<void> | undefined;
    const call = defineJob<string>({
      name: "job",
      ...api,
      async run(_, { client }) {
        starts++;
        await hit.opened;
        pausing ??= client.limits.pause("api", hour);
        await paused.opened;
      },
    });
    const inStages = (...stages: ("prefetched" | "running" | "ready")[]) => trial.backend.countJobs({ stages });
    await flood(trial, call, labels("j", 30));
    await workers(trial, 2, { jobs: [call], concurrency: 1, prefetch: 5 });
    await trial.until(
      "both have fetched ahead",
      async () => starts === 2 && (await inStages("prefetched", "running")) > 7,
    );
    hit.open();
    await trial.until(
      "only the two that run are held",
      async () => (await inStages("ready", "prefetched", "running")) === 2,
    );
    await pausing;
    paused.open();
    await trial.until("the rest are blocked", async () => (await inStages("ready", "prefetched", "running")) === 0);
    assert.deepEqual([starts, await rig.client.jobs.count({ state: "blocked" })], [2, 28]);
    await rig.client.limits.resume("api");
    await assertTidy(trial);
    assert.equal(starts, 30);
  }),
];
