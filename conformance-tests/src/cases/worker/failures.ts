import assert from "node:assert/strict";
import { defineJob, RefusedError, type StrandworkError } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertFields, claimOne, eventsOf, fill, job, range, untilState } from "../tools.js";
import { noticeCases } from "./notices.js";

const past = new Date(1);

/** Each leaves a job that has failed for good without an attempt having ended, and gives its id. */
const unseenFailures: Record<string, [code: string, fail: (t: Trial) => Promise<string>]> = {
  "expires while it waits": [
    "expired",
    async (t) => {
      const id = await add(t, { expiresAt: past, keepFailed: 0 }, "payload");
      await t.admit();
      await t.backend.prune();
      return id;
    },
  ],
  "is found expired by its twin's enqueue": [
    "expired",
    async (t) => {
      const id = await add(t, { singleton: "key", expiresAt: past }, "payload");
      await add(t, { singleton: "key", delay: "1h" });
      return id;
    },
  ],
  "uses up maxCrashes": [
    "crashed",
    async (t) => {
      const id = await add(t, { maxCrashes: 1 }, "payload");
      await t.backend.transferLock([await claimOne(t)], "owner");
      await t.client.workers.declareDead("owner");
      return id;
    },
  ],
};

export const failureCases: Case[] = [
  ...noticeCases,
  ...Object.entries(unseenFailures).map(
    ([how, [code, fail]]): Case => ({
      promise: "lost",
      name: `a job that ${how} is announced once, by a worker that has its handler`,
      async run(t) {
        const id = await fail(t);
        const calls: unknown[] = [];
        const hooked = defineJob({
          name: "job",
          run() {},
          onPermanentFailure: (error, { id, payload }) => calls.push([(error as StrandworkError).code, id, payload]),
        });
        await (await t.worker({ jobs: [defineJob({ name: "other", run() {} })] })).idle();
        const failed: unknown[] = [];
        const start = async () => (await t.worker({ jobs: [hooked] })).on("failed", ({ job }) => failed.push(job.id));
        const workers = await Promise.all(range(2).map(start));
        await Promise.all(workers.map((worker) => worker.idle()));
        await Promise.all(workers.map((worker) => worker.stop()));
        assert.deepEqual([calls, failed], [[[code, id, "payload"]], [id]]);
        const minutes = await t.client.queues.activity();
        assert.deepEqual(
          minutes.map((minute) => minute.failed),
          [1],
        );
      },
    }),
  ),
  {
    promise: "lost",
    name: "an outcome that the store refuses fails its own job, and no other",
    async run(t) {
      const [, bad] = await fill(t, 3, { keepCompleted: true });
      let others = 0;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async settle(outcomes) {
          if (!outcomes.some(({ id, kind }) => id === bad && kind === "complete")) return backend.settle(outcomes);
          // Another job ends during each refusal, and so joins the next write.
          others++;
          await untilState(t, await add(t, { keepCompleted: true }), "running");
          throw new RefusedError(new Error("No room for this one"));
        },
      }));
      const failed = eventsOf(await t.worker({ jobs: [job.withHandler(() => "result")] }, client), "failed");
      assert.match((await untilState(t, bad as string, "failed")).errors[0]?.message ?? "", /No room for this one/);
      await t.until(
        "the rest have completed",
        async () => (await t.client.jobs.count({ state: "completed" })) === 2 + others,
      );
      await t.until("the failure is announced", () => failed.length);
      assert.deepEqual(
        failed.map(({ job, error }) => [job.id, (error as StrandworkError).code]),
        [[bad, "refused"]],
      );
    },
  },
  {
    promise: "same",
    name: "a failed attempt keeps its error's code and causes",
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const refused = Object.assign(new Error("connect failed"), { code: "ECONNREFUSED" });
      const cause = new TypeError("fetch failed", { cause: new AggregateError([refused, "plain text"]) });
      await t.worker({ jobs: [job.withHandler(() => Promise.reject(new Error("Could not charge", { cause })))] });
      const [error] = (await untilState(t, id, "failed")).errors;
      assertFields(error, { message: "Could not charge", code: "ECONNREFUSED" });
      assert.match(error?.stack ?? "", /TypeError: fetch failed.*Error \[ECONNREFUSED\]: connect failed.*plain text/s);
    },
  },
];
