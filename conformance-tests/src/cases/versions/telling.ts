import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { threeVersions } from "./support.js";

const later = { delay: "1h" };
const messages = async (t: Trial, kind: string) =>
  (await t.client.diagnose()).filter((problem) => problem.kind === kind).map(({ message }) => message);

export const versionTellingCases: Case[] = [
  {
    promise: "same",
    name: "jobs are found, counted and acted on by version",
    async run(t) {
      const versions = [1, 1, 1, 2, 2, 20, 1_000_000];
      // Neither a key nor a setting that follows the version may be taken for a part of it.
      const options = { maxAttempts: 2, backoff: 20, concurrency: { key: '"version":2,' } };
      for (const version of versions) await t.client.enqueue(defineJob({ name: "job", version }), 0, options);
      await t.client.enqueue(defineJob({ name: "other", version: 2 }), 0);
      const listed = await t.client.jobs.list({ name: "job" });
      assert.deepEqual(
        listed.map(({ version }) => version),
        versions,
      );
      assert.equal(await t.client.jobs.cancel({ name: "job", version: 2 }), 2);
      assert.equal(await t.client.jobs.count({ version: 1 }), 3);
      assert.deepEqual((await t.client.jobs.countBy("version")).slice(0, 2), [
        { value: "1", count: 3 },
        { value: "2", count: 3 },
      ]);
      assert.equal(await t.client.jobs.count({ version: 1_000_000 }), 1);
    },
  },
  {
    promise: "lost",
    name: "the diagnosis names the versions that still have jobs, and those that no worker has",
    async run(t) {
      const { v1, v2, v3 } = threeVersions();
      const { id } = await t.client.enqueue(v1, "", later);
      await t.client.enqueue(v1, "", later);
      assert.deepEqual(await t.client.jobs.versions(), []);
      await t.client.jobs.cancel({ ids: [id as string] });
      await t.client.enqueue(v3, "");
      await t.worker({ jobs: [v2] });
      const row = { name: "job", latest: false, unfinished: 1, retriable: 0, pipelines: 0, schedules: [], workers: 0 };
      assert.deepEqual(await t.client.jobs.versions(), [
        { ...row, version: 1, retriable: 1 },
        { ...row, version: 2, unfinished: 0, workers: 1 },
        { ...row, version: 3, latest: true },
      ]);
      assert.deepEqual(await messages(t, "unserved"), [
        'No live worker takes version 1 of "job" from queue "default": 1 job waiting.',
        'No live worker takes version 3 of "job" from queue "default": 1 job waiting.',
      ]);
      assert.deepEqual(await messages(t, "oldVersion"), [
        'Version 1 of "job" still has 1 unfinished job, and 1 failed or cancelled job that could be retried. Its code is still needed.',
      ]);
      await t.client.jobs.destroy({ all: true });
      assert.deepEqual(await t.client.diagnose(), []);
      const [worker] = await t.client.workers.list();
      assert.deepEqual([worker?.names, worker?.versions], [["job"], [{ name: "job", version: 2 }]]);
    },
  },
  {
    promise: "lost",
    name: "an old version's schedule is told of after the new version's workers have gone, but not after a rollback",
    async run(t) {
      const { v1, v2 } = threeVersions();
      await t.client.schedules.set({ name: "yearly", cron: "0 0 1 1 *", job: v1, payload: "" });
      await t.client.drain({ jobs: [v2] });
      assert.deepEqual(await messages(t, "oldVersion"), [
        'Version 1 of "job" still has 1 schedule. Its code is still needed.',
      ]);
      await t.worker({ jobs: [v1] });
      assert.deepEqual(await messages(t, "oldVersion"), []);
    },
  },
];
