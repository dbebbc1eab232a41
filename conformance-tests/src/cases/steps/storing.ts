import assert from "node:assert/strict";
import { defineJob, definePipeline, type JobContext, UnknownOutcomeError } from "@strandwork/core";
import type { Backend, StepStore } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { assertFields, eventsOf, latch, range, stored, untilEmpty, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally, timeline } from "./support.js";

const effect = defineJob({ name: "effect" });

/** Has the first few writes of steps commit, and then reports that their answer was lost. */
function losingAnswers(backend: Backend, times: number): Backend {
  const steps = backend.steps;
  let left = times;
  const lose = <T>(stored: T) => (left-- > 0 ? Promise.reject(new UnknownOutcomeError()) : stored);
  const transact: StepStore["transact"] =
    steps.transact && (async (work, lease) => lose((await steps.transact?.(work, lease)) ?? null));
  return { ...backend, steps: { ...steps, transact, write: async (writes) => lose(await steps.write(writes)) } };
}

export const storingCases: Case[] = [
  {
    promise: "lost",
    name: "a step's result comes back exactly as it was given, and its work is not done again",
    tags: ["driver"],
    async run(t) {
      const values = [undefined, null, 0, "", "nul \0 \ud800 🙂", { at: new Date(5), $date: 1 }, "x".repeat(500_000)];
      const tally = new Tally();
      const seen: unknown[][] = [];
      const job = flow(async (_, ctx) => {
        const results = [];
        for (const [i, value] of values.entries())
          results.push(await ctx.step(`step ${i}`, () => (tally.note(`${i}`) ? value : 1)));
        if (seen.push(results) === 1) throw new Error("Once more");
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "completed");
      assert.deepEqual(seen, [values, values]);
      assert.deepEqual(
        Object.values(tally.counts),
        values.map(() => 1),
      );
      assert.deepEqual(
        (await t.client.jobs.steps(id)).map(({ result }) => result),
        values,
      );
      assert.deepEqual(
        (await t.client.jobs.steps(id, { after: 1, limit: 2 })).map(({ name }) => name),
        ["step 2", "step 3"],
      );
      await assertSwept(t);
    },
  },
  {
    promise: "same",
    name: "steps are found by name, byte for byte, and a deploy may add one after those that are stored",
    tags: ["driver"],
    async run(t) {
      const tally = new Tally();
      const versions = [
        ["a", "A", "a ", "á"],
        ["a", "A", "a ", "á", "new"],
      ];
      const job = flow(async (_, ctx) => {
        const names = versions.shift() as string[];
        const results = [];
        for (const name of names) results.push(await ctx.step(name, () => name + tally.note(name)));
        if (versions.length) throw new Error("Deploying");
        return results;
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      assert.deepEqual((await untilState(t, id, "completed")).result, ["a1", "A1", "a 1", "á1", "new1"]);
    },
  },
  {
    promise: "stale",
    name: "a step with a stale token stores nothing, and its handler goes no further",
    tags: ["driver"],
    async run(t) {
      const [began, taken] = [latch(t), latch(t)];
      const tally = new Tally();
      const job = flow(async (_, ctx) => {
        const first = await ctx.step("first", async () => {
          const run = tally.note("first");
          if (run === 1) began.open();
          if (run === 1) await taken.opened;
          return run;
        });
        await ctx.step("second", () => tally.note(`second after ${first}`));
        await ctx.waitForEvent("never");
      });
      const id = await start(t, job);
      // It hears nothing of the loss until it writes.
      const deaf = t.connect({}, (backend) => ({ ...backend, claimsOf: () => taken.opened.then(() => []) }));
      const lost = eventsOf(await t.worker({ jobs: [job], concurrency: 1, prefetch: 0 }, deaf), "lost");
      await began.opened;
      await t.backend.unlock([{ id, token: (await stored(t, id)).token as string }]);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "scheduled");
      taken.open();
      await t.until("the first worker has lost the job", () => lost.length);
      assert.deepEqual(tally.counts, { first: 2, "second after 2": 1 });
      assert.equal((await t.client.jobs.steps(id))[0]?.result, 2);
    },
  },
  {
    promise: "lost",
    name: "the steps of jobs that run together share writes",
    async run(t) {
      const sizes: number[] = [];
      const counting = t.connect({}, (backend) => {
        const steps = backend.steps;
        return {
          ...backend,
          steps: { ...steps, write: (writes) => (sizes.push(writes.length) ? steps.write(writes) : assert.fail()) },
        };
      });
      const together = latch(t);
      let running = 0;
      const job = flow(
        async (_, ctx) => {
          if (++running === 40) together.open();
          await together.opened;
          for (const i of range(3)) await ctx.step(`step ${i}`, () => i);
        },
        { keepCompleted: false },
      );
      await t.client.enqueueMany(range(40).map(() => ({ job })));
      await t.worker({ jobs: [job], concurrency: 40 }, counting);
      await untilEmpty(t);
      assert.deepEqual(sizes, [40, 40, 40]);
      await t.assertNoKeyRows("The steps of small jobs go in the commit that completes them");
    },
  },
  {
    promise: "lost",
    name: "if the answer to a step's write is lost, the step is stored once and its child is enqueued once",
    async run(t) {
      const tally = new Tally();
      const child = flow(async () => tally.note("child"), { name: "child" });
      const job = flow(async (_, ctx) =>
        Promise.all([ctx.call("call", child), ctx.step("step", () => tally.note("step"))]),
      );
      const id = await start(t, job);
      await t.worker(
        { jobs: [job, child] },
        t.connect({}, (backend) => losingAnswers(backend, 3)),
      );
      assertFields(await untilState(t, id, "completed"), { result: [1, 1], errors: [] });
      assert.deepEqual([tally.counts, await t.client.jobs.count()], [{ step: 1, child: 1 }, 2]);
    },
  },
  {
    promise: "lost",
    name: "a step with a transaction takes effect once: it commits with its record, or not at all",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const tally = new Tally();
      const write = (ctx: JobContext, name: string, failures: number) =>
        ctx.step(
          name,
          async (tx) => {
            await ctx.client.enqueue(effect, name, { tx });
            if (tally.note(name) <= failures) throw new Error("Rolled back");
            return name;
          },
          { transaction: true },
        );
      const job = flow(
        async (_, ctx) => [
          await write(ctx, "in doubt", 0),
          await write(ctx, "flaky", 1),
          await write(ctx, "doomed", 9).catch(() => "caught"),
        ],
        { maxAttempts: 2 },
      );
      const id = await start(t, job);
      await t.worker(
        { jobs: [job] },
        t.connect({}, (backend) => losingAnswers(backend, 1)),
      );
      assert.deepEqual((await untilState(t, id, "completed")).result, ["in doubt", "flaky", "caught"]);
      assert.deepEqual(
        (await t.client.jobs.list({ name: "effect" })).map(({ payload }) => payload),
        ["in doubt", "flaky"],
      );
      assert.deepEqual(tally.counts, { "in doubt": 1, flaky: 2, doomed: 2 });
    },
  },
  {
    promise: "stale",
    name: "a step with a transaction and a stale token is rolled back",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const tally = new Tally();
      const job = flow(async (_, ctx) => {
        const run = tally.note("run");
        if (run === 1) await t.backend.unlock([{ id: ctx.id, token: (await stored(t, ctx.id)).token as string }]);
        const work = async (tx: object) => void (await ctx.client.enqueue(effect, run, { tx }));
        await ctx.step("write", work, { transaction: true });
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "completed");
      assert.deepEqual(
        (await t.client.jobs.list({ name: "effect" })).map(({ payload }) => payload),
        [2],
      );
    },
  },
  {
    promise: "same",
    name: "a job's steps go when it does: completed in ctx.transaction, pruned, destroyed, small or large",
    tags: ["driver"],
    needs: ["transact", "advance"],
    async run(t) {
      const job = flow(
        async ({ steps, end }: { steps: number; end: string }, ctx) => {
          await Promise.all(range(steps).map((i) => ctx.step(`step ${i}`, () => i)));
          if (end === "transaction") await ctx.transaction(() => {});
          if (end === "fail") throw new Error("It broke");
          if (end === "wait") await ctx.waitForEvent("never");
        },
        { keepCompleted: false, maxAttempts: 1, keepFailed: "1h" },
      );
      const ends = ["return", "transaction", "fail", "wait"];
      await t.client.enqueueMany([2, 2100].flatMap((steps) => ends.map((end) => ({ job, payload: { steps, end } }))));
      const worker = await t.worker({ jobs: [job] });
      await t.until("four are left", async () => (await t.client.jobs.count({ state: ["failed", "scheduled"] })) === 4);
      await worker.drain();
      const journals = (await t.backend.findJobs({}, { limit: 10 })).map(
        ({ settings }) => settings.journal?.name as string,
      );
      const sizes = () => Promise.all(journals.map(async (name) => (await t.backend.steps.read(name))?.length));
      assert.deepEqual(await sizes(), [2, 3, 2100, 2101]);
      await t.advance(2 * 3_600_000);
      await t.backend.prune();
      await t.client.jobs.destroy({ state: "scheduled" });
      await t.admit();
      assert.deepEqual(await sizes(), [0, 0, 0, 0]);
      await t.assertNoKeyRows("A step or a wait outlived its job");
    },
  },
  {
    promise: "same",
    name: "a pipeline's job may have durable steps, and resumes after them when the pipeline is revived",
    needs: ["advance"],
    async run(t) {
      const tally = new Tally();
      const first = flow(
        async (n: number, ctx) => {
          const doubled = await ctx.step("double", () => 2 * n * tally.note("double"));
          const added = await ctx.waitForEvent<number>("add");
          return ctx.step("add", () =>
            tally.note("add") === 1 ? assert.fail("Not yet") : doubled + Number(added?.payload),
          );
        },
        { maxAttempts: 1 },
      );
      const pipeline = definePipeline("sum", { keepFinished: "1h" })
        .start(first)
        .chain(flow(async (n: number) => -n, { name: "negate" }));
      await t.worker({ pipelines: [pipeline] });
      const { id } = await t.client.pipelines.start(pipeline, 20);
      await t.client.events.emit("add", 2);
      await t.until("it has halted", async () => (await t.client.pipelines.get(id))?.status === "halted");
      await t.client.pipelines.revive(id);
      const done = await t.until("it has completed", async () => (await t.client.pipelines.get(id))?.output);
      assert.deepEqual([done, tally.counts], [-42, { double: 1, add: 2 }]);
      const [job] = await t.client.jobs.ids({ name: "job" });
      assert.deepEqual(await timeline(t, job as string), [
        "double: completed",
        "event add: completed",
        "add: completed",
      ]);
      await t.advance(2 * 3_600_000);
      await t.backend.prune();
      await assertSwept(t);
    },
  },
  {
    promise: "transactions",
    name: "an open ctx.completeIn of a job that has steps stalls the steps of no other, at every isolation level",
    needs: ["begin", "settleIn", "manyWriters"],
    async run(t) {
      const opened: { commit(): Promise<void> }[] = [];
      const job = flow(
        async (level: string | undefined, ctx) => {
          await ctx.step("step", () => 1);
          if (level === undefined) return;
          const open = await t.begin(level);
          await ctx.completeIn(open.tx);
          opened.push(open);
        },
        { keepCompleted: false },
      );
      await t.worker({ jobs: [job] });
      for (const level of t.subject.isolationLevels ?? []) {
        await start(t, job, level);
        const open = await t.until("it is open", () => opened.pop());
        await untilState(t, await start(t, job, undefined, { keepCompleted: true }), "completed");
        await open.commit();
      }
      await assertSwept(t);
    },
  },
];
