import assert from "node:assert/strict";
import { defineJob, type OnConflict } from "@strandwork/core";
import type { Case } from "../../case.js";
import { untilEmpty } from "../tools.js";
import { threeVersions } from "./support.js";

const kept: Record<OnConflict, string> = {
  latest: "b",
  replace: "b",
  overwrite: "b",
  useEarliest: "a",
  patient: "a",
  loose: "a",
};

export const versionKeyCases: Case[] = [
  {
    promise: "keys",
    name: "a singleton merges only with its own version, in every mode",
    async run(t) {
      for (const [onConflict, payload] of Object.entries(kept) as [OnConflict, string][]) {
        const { runs, v1, v2 } = threeVersions({ singleton: "k", onConflict });
        for (const round of ["a", "b"])
          for (const job of [v1, v2]) await t.client.enqueue(job, `${round}${job.version}`);
        await t.client.drain({ jobs: [v2] });
        assert.equal((await t.client.enqueue(v2, "again")).outcome, "inserted");
        await t.client.drain({ jobs: [v2] });
        await t.client.drain({ jobs: [v1] });
        assert.deepEqual(runs, [`2 ${payload}2`, "2 again", `1 ${payload}1`], onConflict);
      }
      await t.assertNoKeyRows("The singletons left rows behind");
    },
  },
  {
    promise: "lost",
    name: "a singleton that waits for its retry is not superseded by another version",
    async run(t) {
      const { runs, v2 } = threeVersions({ singleton: "k" });
      const failing = defineJob({ name: "job", singleton: "k", backoff: "1h", run: () => Promise.reject(new Error()) });
      const { id } = await t.client.enqueue(failing, "old");
      await t.client.drain({ jobs: [failing] });
      await t.client.enqueue(v2, "new");
      await t.client.drain({ jobs: [failing, v2] });
      assert.deepEqual(runs, ["2 new"]);
      assert.equal((await t.client.jobs.get(id as string))?.state, "scheduled");
    },
  },
  {
    promise: "lost",
    name: "a job whose version no worker has holds no slot, and runs once one has",
    async run(t) {
      const { runs, v1, v2 } = threeVersions({ concurrency: { performLimit: 1 } });
      await t.client.enqueue(v1, "old");
      await t.admit();
      await t.client.enqueue(v2, "new");
      await t.worker({ jobs: [v2] });
      await t.until("the new one has run", () => runs.length);
      await t.worker({ jobs: [v1] });
      await untilEmpty(t);
      assert.deepEqual(runs, ["2 new", "1 old"]);
    },
  },
  {
    promise: "lost",
    name: "an exclusive batch that always has jobs lets an older version have the lock",
    async run(t) {
      const batch = { size: 1, exclusive: true };
      const { runs, v1 } = threeVersions({ batch });
      let batches = 0;
      const endless = defineJob({ name: "job", version: 2, batch });
      const v2 = endless.withBatchHandler(async (_, { client }) => {
        batches++;
        if (!runs.length) await client.enqueue(endless, 0);
      });
      await t.client.enqueue(v2, 0);
      await t.worker({ jobs: [v1, v2] });
      await t.until("the new version is busy", () => batches > 2);
      await t.client.enqueue(v1, "old");
      await untilEmpty(t);
      assert.deepEqual(runs, ["1 old"]);
    },
  },
];
