import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { type JobContext, PermanentError, StepError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, assertFields, latch, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally, timeline, untilWaiting } from "./support.js";

const declined = () => Object.assign(new RangeError("Card declined"), { code: "declined" });

export const failingCases: Case[] = [
  {
    promise: "lost",
    name: "catch and finally see only a step's final failure, which is the same in every later run",
    async run(t) {
      const tally = new Tally();
      const caught: unknown[] = [];
      const job = flow(
        async (_, ctx) => {
          try {
            await ctx.step("charge", () => Promise.reject(tally.note("charge") && declined()));
          } catch (error) {
            assert.ok(error instanceof StepError);
            caught.push([error.step, error.name, error.code, error.message]);
            await ctx.step("undo", () => (tally.note("undo") < 3 ? assert.fail("Not yet") : "undone"));
            throw error;
          } finally {
            tally.note("finally");
          }
        },
        { maxAttempts: 3 },
      );
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      const { errors } = await untilState(t, id, "failed");
      assert.deepEqual(tally.counts, { charge: 3, undo: 3, finally: 1 });
      assert.deepEqual(caught, Array(3).fill(["charge", "RangeError", "declined", "Card declined"]));
      assert.deepEqual(
        errors.map(({ step, attempt }) => `${step} ${attempt}`),
        ["charge 1", "charge 2", "undo 1", "undo 2", "charge 1"],
      );
      assert.deepEqual(await timeline(t, id), ["charge: failed", "undo: completed"]);
    },
  },
  {
    promise: "lost",
    name: "a run that ends waits for the steps beside the one that ended it, and stores them",
    async run(t) {
      const tally = new Tally();
      const slowMayEnd = latch(t);
      const job = flow(async (_, ctx) =>
        Promise.all([
          ctx.step("flaky", () => (tally.note("flaky") === 1 ? assert.fail("Not yet") : 1)),
          ctx.step("slow", () => slowMayEnd.opened.then(() => tally.note("slow"))),
          ctx.waitForEvent("go"),
        ]),
      );
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await t.until("the wait is stored", async () => (await timeline(t, id)).includes("event go: waiting"));
      assertFields(await t.client.jobs.get(id), { state: "running", errors: [] });
      slowMayEnd.open();
      await untilWaiting(t, id, "event");
      assert.deepEqual(tally.counts, { flaky: 2, slow: 1 });
    },
  },
  {
    promise: "lost",
    name: "a retry by hand resumes after the stored steps and runs the failed one again, and a fresh one starts over",
    async run(t) {
      const tally = new Tally();
      const job = flow(async (_, ctx) => {
        await ctx.step("first", () => tally.note("first"));
        await ctx.step("second", () => (tally.note("second") < 3 ? Promise.reject(new PermanentError("No")) : 0));
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "failed");
      assert.equal(await t.client.jobs.retry({ ids: [id] }), 1);
      await untilState(t, id, "failed");
      assert.deepEqual(tally.counts, { first: 1, second: 2 });
      assert.equal(await t.client.jobs.retry({ ids: [id] }, { fresh: true }), 1);
      await untilState(t, id, "completed");
      assert.deepEqual(tally.counts, { first: 2, second: 3 });
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a retry by hand does not run a step whose failure was compensated, but does run a failed compensation",
    async run(t) {
      const tally = new Tally();
      const refuse = (name: string) => () => (tally.note(name) === 1 ? Promise.reject(new PermanentError(name)) : name);
      const job = flow(async (_, ctx) => {
        try {
          return await ctx.step("ship", refuse("ship"));
        } catch {
          return ctx.step("refund", refuse("refund"));
        }
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "failed");
      await t.client.jobs.retry({ ids: [id] });
      assert.equal((await untilState(t, id, "completed")).result, "refund");
      assert.deepEqual(tally.counts, { ship: 1, refund: 2 });
    },
  },
  {
    promise: "stale",
    name: "a step that was cut short by a stop is neither stored nor failed, and no other begins",
    async run(t) {
      const tally = new Tally();
      const job = flow(
        async (_, ctx) => {
          await ctx.step("long", () => (tally.note("long") === 1 ? aborted(ctx.signal) : "whole"));
          await ctx.step("next", () => tally.note("next"));
        },
        { maxAttempts: 1 },
      );
      const id = await start(t, job);
      const worker = await t.worker({ jobs: [job] });
      await t.until("it has begun", () => tally.counts.long);
      await worker.stop({ grace: 50 });
      assert.deepEqual([await timeline(t, id), tally.counts], [[], { long: 1 }]);
      await t.worker({ jobs: [job] });
      await untilState(t, id, "completed");
      assert.equal((await t.client.jobs.steps(id))[0]?.result, "whole");
    },
  },
  {
    promise: "same",
    name: "a step that is misused fails its job at once, with an error that names the step",
    async run(t) {
      const child = flow(async () => {}, { name: "child" });
      const misuses: [(ctx: JobContext) => Promise<unknown>, RegExp][] = [
        [(ctx) => ctx.step("twice", () => 1).then(() => ctx.sleep("twice", 0)), /^Step "twice" is used twice/],
        [
          (ctx) => ctx.step("outer", () => setImmediate().then(() => ctx.step("inner", () => 1))),
          /^Step "inner" was begun inside step "outer"/,
        ],
        [
          (ctx) => ctx.step("map", (): unknown => ({ of: new Map() })),
          /^Step "map" gave a result that cannot be stored \(result.of: a Map/,
        ],
        [(ctx) => ctx.step("vast", () => "x".repeat(2 ** 20)), /^Step "vast" .* limit of 1048576 bytes/],
        [
          (ctx) => {
            const never = ctx.waitForEvent("never");
            return ctx.step("eager", async () => void (await never));
          },
          /^Step "eager" awaits step "event never"/,
        ],
        [(ctx) => ctx.step("ends", () => ctx.transaction(() => {})), /cannot be used inside a step/],
        [(ctx) => ctx.sleep("nap", "soon"), /^Step "nap" was refused. Invalid duration/],
        [
          (ctx) => ctx.call("own", child, 1, { strand: "strand" }),
          /^Step "own" was refused. Invalid strand: .* could never start/,
        ],
        [
          (ctx) =>
            ctx.call(
              "once",
              flow(async () => {}, { singleton: "one" }),
            ),
          /^Step "once" was refused. Invalid singleton/,
        ],
      ];
      const job = flow(async (i: number, ctx) => misuses[i]?.[0](ctx), { strand: "strand" });
      await t.worker({ jobs: [job, child] });
      for (const [i, [, message]] of misuses.entries()) {
        const { errors } = await untilState(t, await start(t, job, i), "failed");
        assert.equal(errors.length, 1);
        assert.match(errors[0]?.message ?? "", message);
      }
      assert.equal(await t.client.jobs.count({ name: "child" }), 0);
    },
  },
  {
    promise: "lost",
    name: "once a failure is compensated, no retry by hand runs it or the steps beside it again",
    async run(t) {
      const tally = new Tally();
      const ship = flow(
        async (n: number, ctx) => {
          tally.note(`ship ${n}`);
          if (n === 2) await ctx.waitForEvent("late");
          throw new PermanentError("No van");
        },
        { name: "ship" },
      );
      const job = flow(async (_, ctx) => {
        try {
          await Promise.all([0, 1, 2].map((n) => ctx.call(`ship ${n}`, ship, n)));
        } catch (error) {
          await ctx.step("refund", () => (tally.note("refund") === 1 ? Promise.reject(new PermanentError()) : 0));
          await ctx.sleep("another run", 20);
          throw error;
        }
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job, ship] });
      await untilState(t, id, "failed");
      await t.until("every child has ended", async () => {
        return (await t.client.jobs.count({ state: ["failed", "cancelled"] })) === 4;
      });
      await t.client.events.emit("late");
      const before = { ...tally.counts };
      for (const _ of [1, 2]) {
        await t.client.jobs.retry({ all: true });
        await untilState(t, id, "failed");
      }
      assert.deepEqual(tally.counts, { ...before, refund: 2 });
    },
  },
  {
    promise: "lost",
    name: "a timeout in a step's last attempt is its final failure, whether the step heeds the signal or hangs",
    async run(t) {
      const job = flow(
        async (hangs: boolean, ctx) =>
          ctx
            .step("slow", () => (hangs ? new Promise(() => {}) : aborted(ctx.signal)))
            .catch(({ code }: StepError) => code),
        { maxAttempts: 2, timeout: 500 },
      );
      await t.worker({ jobs: [job], abortGrace: 20 });
      for (const id of [await start(t, job, false), await start(t, job, true)])
        assert.equal((await untilState(t, id, "completed")).result, "timeout");
    },
  },
  {
    promise: "lost",
    name: "a step that finishes during a stop is stored, though an earlier step has read the signal",
    async run(t) {
      const tally = new Tally();
      const job = flow(async (_, ctx) => {
        const stopped = latch(t);
        await ctx.step("watch", () => void aborted(ctx.signal).then(stopped.open));
        await ctx.step("charge", () => tally.note("charge") && stopped.opened);
      });
      const id = await start(t, job);
      const worker = await t.worker({ jobs: [job] });
      await t.until("it has begun", () => tally.counts.charge);
      await worker.stop({ grace: 1000 });
      assert.deepEqual(await timeline(t, id), ["watch: completed", "charge: completed"]);
    },
  },
];
