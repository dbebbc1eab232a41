import assert from "node:assert/strict";
import type { JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, assertBetween, assertFields, hour, range, untilState } from "../tools.js";
import { codeOf, crash, drained, flow, hang, Ledger, start, Tally } from "./support.js";

export const ownLimitCases: Case[] = [
  {
    promise: "same",
    name: "a step's maxAttempts may be above or below its job's, and ctx.attempt is the step's",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(
        async (_, ctx) => {
          for (const [name, maxAttempts] of Object.entries({ more: 4, fewer: 1, same: undefined })) {
            const work = () => assert.fail(`${ledger.note(`${name} ${ctx.attempt}`)}`);
            await ctx.step(name, work, { maxAttempts }).catch(() => {});
          }
        },
        { maxAttempts: 2 },
      );
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "completed" });
      assert.deepEqual(ledger.lines, ["more 1", "more 2", "more 3", "more 4", "fewer 1", "same 1", "same 2"]);
      assert.deepEqual(
        (await t.client.jobs.steps(id)).map(({ attempts }) => attempts),
        [4, 1, 2],
      );
    },
  },
  {
    promise: "same",
    name: "a step that always throws keeps to its tries, beside a branch that keeps storing steps",
    async run(t) {
      const tally = new Tally();
      const job = flow(
        async (_, ctx) => {
          const busy = async () => {
            for (const i of range(30)) await ctx.step(`busy ${i}`, () => i);
          };
          await Promise.all([ctx.step("broken", () => assert.fail(`${tally.note("broken")}`)), busy()]);
        },
        { maxAttempts: 3 },
      );
      assertFields(await drained(t, await start(t, job), job), { state: "failed" });
      assert.deepEqual(tally.counts, { broken: 3 });
    },
  },
  {
    promise: "same",
    name: "a step's backoff goes by its own tries, and is its undo's too",
    async run(t) {
      const fails = () => assert.fail("Not yet");
      const backoff = (attempt: number) => attempt * hour;
      const job = flow(async (_, ctx) => {
        await ctx.step("first", () => 1, { undo: fails, backoff: "5h" });
        await ctx.step("second", fails, { backoff, maxAttempts: 3 });
      });
      const id = await start(t, job);
      for (const hours of [1, 2, 5]) {
        const before = await t.backend.now();
        await t.client.jobs.runNow({ ids: [id] });
        const { runAt } = await drained(t, id, job);
        assertBetween(before, Number(runAt) - hours * hour, await t.backend.now(), "The start of the backoff");
      }
    },
  },
  {
    promise: "lost",
    name: "a step's timeout fails that try, whether its work heeds the signal or hangs",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (hangs: boolean, ctx) => {
        const work = async () => ledger.note("slow") && (hangs ? hang() : assert.fail(await aborted(ctx.signal)));
        const code = await ctx.step("slow", work, { timeout: 20, maxAttempts: 2 }).catch(codeOf);
        return [code, await ctx.step("next", () => ctx.signal.aborted)];
      });
      await t.worker({ jobs: [job], abortGrace: 20 });
      for (const hangs of [false, true]) {
        assertFields(await untilState(t, await start(t, job, hangs), "completed"), { result: ["timeout", false] });
        assert.deepEqual(ledger.take(), ["slow", "slow"]);
      }
    },
  },
  {
    promise: "lost",
    name: "a step that uses up its crashes throws, and its job goes on, whatever the job's limit",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (maxCrashes: number | undefined, ctx) => {
        await ledger.step(ctx, "first");
        const code = await ctx.step("deadly", () => ledger.note("deadly") && hang(), { maxCrashes }).catch(codeOf);
        await ledger.step(ctx, `caught ${code}`);
      });
      for (const [own, maxCrashes] of [
        [2, 5],
        [2, 1],
        [undefined, 2],
      ]) {
        const id = await start(t, job, own, { maxCrashes });
        for (const lines of [2, 3]) {
          const worker = await t.worker({ jobs: [job], concurrency: 1, prefetch: 0, abortGrace: 20 });
          await t.until("the step has begun", () => ledger.lines.length === lines);
          await t.client.queues.pause("default");
          await crash(t, id);
          await worker.stop({ grace: 0 });
          await t.client.queues.resume("default");
        }
        assertFields(await drained(t, id, job), { state: "completed" });
        assert.deepEqual(ledger.take(), ["first", "deadly", "deadly", "caught crashed"]);
        assertFields((await t.client.jobs.steps(id))[1], { state: "failed", crashes: 2 });
      }
    },
  },
  {
    promise: "same",
    name: "a bad option fails its job at once with nothing run, and the error names the step and the option",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async () => {}, { name: "child" });
      const step = (options: object) => (ctx: JobContext) => ctx.step("bad", () => ledger.note("ran"), options);
      const call = (options: object) => (ctx: JobContext) => ctx.call("bad", child, undefined, options);
      const mistakes: [string, (ctx: JobContext) => Promise<unknown>][] = [
        ["maxAttempts", step({ maxAttempts: 0 })],
        ["maxCrashes", step({ maxCrashes: 1.5 })],
        ["backoff", step({ backoff: "soon" })],
        ["timeout", step({ timeout: -1 })],
        ["undo", step({ undo: "refund" })],
        ["was", step({ was: [7] })],
        ["duration", (ctx) => ctx.sleep("bad", Date.now() + hour)],
        ["was", (ctx) => ctx.waitForEvent("key", { name: "bad", was: "" })],
        ["retries", step({ retries: 3 })],
        ["duration", (ctx) => ctx.sleep("bad", new Date(Number.NaN))],
        ["duration", (ctx) => ctx.sleep("bad", Number.NaN)],
        ["timeout", (ctx) => ctx.waitForEvent("key", { name: "bad", timeout: new Date(Number.NaN) })],
        ["detach", call({ detach: "yes" })],
        ["undo", call({ detach: true, undo() {} })],
        ["priorty", call({ priorty: 1 })],
      ];
      const job = flow(async (i: number, ctx) => mistakes[i]?.[1](ctx));
      await t.worker({ jobs: [job, child] });
      for (const [i, [option]] of mistakes.entries()) {
        const { errors } = await untilState(t, await start(t, job, i), "failed");
        assert.equal(errors.length, 1);
        assert.match(errors[0]?.message ?? "", new RegExp(`^Step "bad" was refused.*${option}`));
      }
      assert.deepEqual([ledger.lines, await t.client.jobs.count({ name: "child" })], [[], 0]);
    },
  },
];
