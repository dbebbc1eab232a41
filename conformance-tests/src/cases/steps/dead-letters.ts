import assert from "node:assert/strict";
import { type DeadLetter, defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { compareIds } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { aborted, claimOne, failure, untilState } from "../tools.js";
import { start } from "./support.js";

const alert = defineJob<DeadLetter>({
  name: "alert",
  queue: "alerts",
  strand: "alerts",
  concurrency: { performLimit: 9 },
});
const job = defineJob({ name: "job", deadLetter: alert, backoff: 0 });

const letters = async (t: Trial) =>
  (await t.client.jobs.list({ name: "alert" })).map(({ payload }) => payload as DeadLetter);

export const deadLetterCases: Case[] = [
  {
    promise: "lost",
    name: "a dead letter is enqueued once when a job fails for good, by whatever cause, and only then",
    async run(t) {
      const crashed = await start(t, job, "crashes", { maxCrashes: 1 });
      await t.backend.transferLock([await claimOne(t)], "owner");
      await t.recover();
      const working = job.withHandler(async (how, ctx) => {
        if (how === "hangs") await aborted(ctx.signal);
        if (how !== "completes") throw how === "throws" ? new Error("It broke") : new PermanentError("Never");
      });
      const payload = { at: new Date(3), text: "nul \0 🙂" };
      const failing = [
        crashed,
        await start(t, job, "throws", { maxAttempts: 3 }),
        await start(t, job, payload),
        await start(t, job, "hangs", { maxAttempts: 1, timeout: 20 }),
        await start(t, job, undefined, { expiresAt: new Date(1) }),
        // From a producer whose definition has none.
        await start(t, defineJob({ name: "job" }), "older"),
      ];
      await t.client.jobs.cancel({ ids: [await start(t, job, "is cancelled")] });
      const completes = await start(t, job, "completes", { keepCompleted: true });
      await t.worker({ jobs: [working] });
      for (const id of failing) await untilState(t, id, "failed");
      await untilState(t, completes, "completed");
      await t.client.jobs.destroy({ name: "job" });
      const found = (await letters(t)).sort((a, b) => compareIds(a.id, b.id));
      assert.deepEqual(
        found.map(({ id, name, payload, error }) => [id, name, payload, error.code ?? error.message]),
        [
          ["crashes", "crashed"],
          ["throws", "It broke"],
          [payload, "permanent"],
          ["hangs", "timeout"],
          [undefined, "expired"],
          ["older", "permanent"],
        ].map((rest, i) => [failing[i], "job", ...rest]),
      );
      await t.worker({ jobs: [alert.withHandler(() => {})] });
      await t.until("they have run", async () => (await t.client.jobs.count()) === 0);
    },
  },
  {
    promise: "lost",
    name: "a worker serves the dead letters of its jobs, steps, onHalt jobs and dead letters, on their own queues",
    async run(t) {
      const seen: string[] = [];
      const run = () => Promise.reject(new PermanentError());
      const note = (letter: string, { name }: DeadLetter) => seen.push(`${letter}: ${name}`);
      const letter = (name: string) => defineJob<DeadLetter>({ name, queue: name, run: (dead) => note(name, dead) });
      const inBatches = defineJob<DeadLetter>({
        name: "batch",
        batch: { size: 5 },
        runBatch: (items) => items.map(({ payload }) => note("batch", payload)),
      });
      const first = defineJob({
        name: "first",
        run,
        deadLetter: defineJob({ name: "second", run, deadLetter: inBatches }),
      });
      const onHalt = defineJob({ name: "on-halt", run, deadLetter: letter("a") });
      const pipeline = definePipeline("p", { onHalt }).start(defineJob({ name: "step", run, deadLetter: letter("b") }));
      const overridden = defineJob({ name: "overridden", run, deadLetter: letter("c") });
      const listed = defineJob<DeadLetter>({ name: "c", run: (dead) => note("listed", dead) });
      await t.client.enqueueMany([{ job: first }, { job: overridden }]);
      await t.client.pipelines.start(pipeline);
      await t.worker({ jobs: [first, overridden, listed], pipelines: [pipeline] });
      await t.until("all have run", () => seen.length === 4);
      assert.deepEqual(seen.sort(), ["a: on-halt", "b: step", "batch: second", "listed: overridden"]);
    },
  },
  {
    promise: "stale",
    name: "a failure with a stale token enqueues no dead letter, and one that counts does in its own commit",
    tags: ["driver"],
    async run(t) {
      await start(t, job);
      const stale = await claimOne(t);
      await t.backend.unlock([stale]);
      const claim = await claimOne(t);
      for (const [{ id, token }, count] of [
        [stale, 0],
        [claim, 1],
        [claim, 1],
      ] as const) {
        await t.settle([{ id, token, kind: "fail", error: failure }]);
        assert.equal((await letters(t)).length, count);
      }
      assert.equal((await t.claim({ queues: ["alerts"], names: ["alert"] })).length, 1);
    },
  },
  {
    promise: "lost",
    name: "a row that the inbox refuses leaves a dead letter",
    async run(t) {
      await t.backend.inbox.add([{ name: "job", payload: "{" }]);
      const seen: DeadLetter[] = [];
      await t.worker({ jobs: [job.withHandler(() => {}), alert.withHandler((letter) => seen.push(letter))] });
      await t.until("it has run", () => seen.length);
      assert.deepEqual(
        seen.map(({ payload, error }) => [payload, error.code]),
        [["{", "inbox_refused"]],
      );
    },
  },
];
