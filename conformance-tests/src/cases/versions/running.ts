import assert from "node:assert/strict";
import { type DeadLetter, defineJob, definePipeline, type JobSpec, PermanentError } from "@strandwork/core";
import type { Case, Need } from "../../case.js";
import { range, untilEmpty, untilState } from "../tools.js";
import { threeVersions } from "./support.js";

const competing = (what: string, options: Partial<JobSpec<string, unknown, string>>, ...needs: Need[]): Case => ({
  promise: "claims",
  name: `competing workers run each job once, under its own version: ${what}`,
  needs,
  async run(t) {
    const { runs, v1, v2, v3 } = threeVersions(options);
    for (const jobs of [[v1], [v2], [v1, v2], [v3, v2]]) await t.worker({ jobs });
    const jobs = range(20).flatMap((i) => [v1, v2, v3].map((job) => ({ job, payload: `${job.version}/${i}` })));
    for (const { job, payload } of jobs.slice(0, 6)) await t.client.enqueue(job, payload);
    await t.client.enqueueMany(jobs.slice(6));
    await untilEmpty(t);
    const expected = jobs.map(({ job, payload }) => `${job.version} ${payload}`);
    assert.deepEqual(options.strand ? runs : runs.toSorted(), options.strand ? expected : expected.toSorted());
    assert.deepEqual(t.errors, []);
  },
});

export const versionRunningCases: Case[] = [
  competing("plain jobs", {}),
  competing("one strand", { strand: "s" }),
  competing("one limit", { concurrency: { performLimit: 2 } }),
  competing("tenants", { fairness: { key: (payload) => payload.slice(-1) } }),
  competing("batches", { batch: { size: 7 } }),
  competing("exclusive batches", { batch: { size: 7, exclusive: true } }),
  {
    promise: "claims",
    name: "a job keeps its version when it is retried by hand, even with the longest name",
    async run(t) {
      const { runs, v1, v2, v3 } = threeVersions({ name: "n".repeat(255) });
      const id = (await t.client.enqueue(v2, "a")).id as string;
      await t.client.jobs.cancel({ ids: [id] });
      await t.client.jobs.retry({ ids: [id] });
      await t.client.drain({ jobs: [v1, v3] });
      assert.equal((await t.client.jobs.get(id))?.version, 2);
      await t.client.drain({ jobs: [v1, v2, v3] });
      assert.deepEqual(runs, ["2 a"]);
    },
  },
  {
    promise: "lost",
    name: "a job that expires is announced to the hook of its own version",
    async run(t) {
      const told: number[] = [];
      const define = (version: number) =>
        defineJob({ name: "job", version, run() {}, onPermanentFailure: () => told.push(version) });
      await t.worker({ jobs: [define(1), define(3)] });
      const { id } = await t.client.enqueue(define(2), 0, { expiresAt: new Date(1) });
      await untilState(t, id as string, "failed");
      await t.client.drain({ jobs: [define(1)] });
      await t.client.drain({ jobs: [define(1), define(2)] });
      assert.deepEqual(told, [2]);
    },
  },
  {
    promise: "claims",
    name: "children and dead letters have the versions of their own definitions",
    async run(t) {
      const { runs, v1, v2 } = threeVersions();
      const letter = (version: number) =>
        defineJob<DeadLetter>({
          name: "letter",
          version,
          run: ({ name }) => runs.push(`letter ${version} of ${name}`),
        });
      const parent = (version: number, child: typeof v1) =>
        defineJob({
          name: "parent",
          version,
          deadLetter: letter(version),
          async run(_, ctx) {
            await ctx.call("child", child, `of ${version}`);
            throw new PermanentError("no");
          },
        });
      const parents = [parent(1, v2), parent(2, v1)];
      for (const job of parents) await t.client.enqueue(job, 0);
      await t.worker({ jobs: [v1, v2, ...parents] });
      await t.until("all have run", () => runs.length === 4);
      assert.deepEqual(runs.toSorted(), ["1 of 2", "2 of 1", "letter 1 of parent", "letter 2 of parent"]);
    },
  },
  {
    promise: "claims",
    name: "a pipeline goes on with the versions of its steps that it began with",
    async run(t) {
      const { runs, v1, v2 } = threeVersions();
      const first = defineJob({ name: "first", run: (text: string) => text });
      const [before, after] = [definePipeline("p").start(first).chain(v1), definePipeline("p").start(first).chain(v2)];
      await t.client.pipelines.start(before, "old");
      await t.client.pipelines.start(after, "new");
      await t.worker({ pipelines: [after] });
      await t.until("the new one has run", () => runs.length);
      // The old one has yet to reach that step, so no job has version 1.
      const told = (await t.client.diagnose()).filter(({ kind }) => kind === "oldVersion");
      assert.deepEqual(
        told.map(({ message }) => message),
        ['Version 1 of "job" still has 1 pipeline. Its code is still needed.'],
      );
      await t.worker({ pipelines: [before] });
      await untilEmpty(t);
      assert.deepEqual(runs, ["2 new", "1 old"]);
    },
  },
  {
    promise: "lost",
    name: "an inbox row gets the version that it names or else the worker's highest, and waits for one that none has",
    async run(t) {
      const { runs, v1, v2, v3 } = threeVersions({ strand: (payload) => payload.slice(0, 1) });
      const row = (payload: string, version: unknown) => ({
        name: "job",
        payload: JSON.stringify(payload),
        options: JSON.stringify({ version }),
      });
      await t.backend.inbox.add([row("a1", 3), row("a2", 2), row("b", 1), row("c", null), row("d", 0)]);
      await t.worker({ jobs: [v1, v2], lease: 2000 });
      await t.until("the others have run", () => runs.length === 2);
      assert.deepEqual(runs.toSorted(), ["1 b", "2 c"]);
      const [refused] = await t.until("the bad row has failed", async () => {
        const failed = await t.client.jobs.list({ state: "failed" });
        return failed.length > 0 && failed;
      });
      assert.match(String(refused?.errors[0]?.message), /options.version: must be a whole number from 1/);
      await t.until("the wait is diagnosed", async () =>
        (await t.client.diagnose()).some(({ message }) => message.includes('No live worker has version 3 of "job"')),
      );
      await t.worker({ jobs: [v3] });
      await t.until("all have run", () => runs.length === 4);
      assert.deepEqual(runs.slice(2), ["3 a1", "2 a2"]);
    },
  },
];
