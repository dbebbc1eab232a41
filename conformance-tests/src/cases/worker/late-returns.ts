import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type AnyJob, defineJob, type JobState, PermanentError } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { hour, job, untilState } from "../tools.js";

/** Gives a case in which `define` makes a job whose `work` outlasts its timeout, and must be done only once. */
const outlasting =
  (define: (work: () => Promise<string>) => AnyJob, state: JobState = "completed") =>
  async (t: Trial) => {
    let runs = 0;
    const late = define(() => sleep(60, `run ${++runs}`));
    const { id } = await t.client.enqueue(late, 0, { timeout: 10, backoff: 0, keepCompleted: true });
    await t.worker({ jobs: [late], abortGrace: hour });
    const { attempts, errors } = await untilState(t, id as string, state);
    assert.deepEqual([runs, attempts, errors.length], [1, 1, state === "failed" ? 1 : 0]);
  };

export const lateReturnCases: Case[] = [
  {
    promise: "same",
    name: "a handler that never read its signal completes its job by returning after its timeout",
    run: outlasting((work) => job.withHandler(work)),
  },
  {
    promise: "same",
    name: "a batch handler that never read its signal completes its jobs by returning after its timeout",
    run: outlasting((work) => defineJob({ name: "job", batch: { size: 5 }, runBatch: work })),
  },
  {
    promise: "same",
    name: "a ctx.transaction commits after the timeout of a handler that never read its signal",
    tags: ["driver"],
    needs: ["transact"],
    run: outlasting((work) => job.withHandler((_, ctx) => work().then(() => ctx.transaction(() => sleep(1))))),
  },
  {
    promise: "same",
    name: "a PermanentError stands after the timeout of a handler that never read its signal",
    run: outlasting((work) => job.withHandler(() => work().then(() => Promise.reject(new PermanentError()))), "failed"),
  },
  {
    promise: "same",
    name: "a last step that never read the signal completes its job by returning after the timeout",
    run: outlasting((work) => job.withHandler((_, ctx) => ctx.step("send", work))),
  },
];
