import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Middleware } from "@strandwork/core";
import type { Case } from "../../case.js";
import { assertFields, eventsOf, hour, range, untilEmpty, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally, timeline, untilWaiting } from "./support.js";

const waiter = flow(async ({ key, timeout }: { key: string; timeout?: string }, ctx) =>
  ctx.waitForEvent(key, { timeout }),
);

export const waitingCases: Case[] = [
  {
    promise: "lost",
    name: "a sleep holds no worker slot and uses no attempt, and only a middleware sees it",
    needs: ["advance"],
    async run(t) {
      const tally = new Tally();
      const job = flow(
        async (_, ctx) => {
          try {
            await ctx.sleep("nap", "1h");
          } finally {
            tally.note("finally");
          }
        },
        { maxAttempts: 1 },
      );
      const middleware: Middleware = (_, next) => next().finally(() => tally.note("middleware"));
      const suspended = eventsOf(
        await t.worker({ jobs: [job], concurrency: 1, middleware: [middleware] }),
        "suspended",
      );
      const ids = [await start(t, job), await start(t, job)];
      for (const id of ids) assertFields(await untilWaiting(t, id, "sleep"), { step: "nap", steps: 1 });
      await t.until("both are announced", () => suspended.length === 2);
      assertFields(await t.client.jobs.get(ids[0] as string), {
        state: "scheduled",
        attempts: 0,
        suspendedOn: "sleep",
        hasSteps: true,
      });
      assert.deepEqual(tally.counts, { middleware: 2 });
      assert.equal(await t.client.jobs.runNow({ ids: ids.slice(0, 1) }), 1);
      await untilState(t, ids[0] as string, "completed");
      await t.advance(hour / 2);
      await t.admit();
      assertFields(await t.client.jobs.get(ids[1] as string), { state: "scheduled" });
      await t.advance(hour / 2);
      assertFields(await untilState(t, ids[1] as string, "completed"), { errors: [], suspendedOn: null });
      assert.deepEqual(tally.counts, { middleware: 4, finally: 2 });
    },
  },
  {
    promise: "lost",
    name: "an event is a latch: the first emit wins, and reaches those that wait before it and after it",
    async run(t) {
      await t.worker({ jobs: [waiter] });
      const early = await start(t, waiter, { key: "Key" });
      const others = [await start(t, waiter, { key: "key" }), await start(t, waiter, { key: "Key " })];
      assertFields(await untilWaiting(t, early, "event"), { key: "Key", step: "event Key", until: null });
      const payload = { at: new Date(7), text: "x".repeat(700_000) };
      assert.deepEqual(
        [await t.client.events.emit("Key", payload), await t.client.events.emit("Key", 2)],
        [true, false],
      );
      for (const id of [early, await start(t, waiter, { key: "Key" })])
        assert.deepEqual((await untilState(t, id, "completed")).result, { payload });
      for (const id of others) await untilWaiting(t, id, "event");
      assert.deepEqual(
        [(await t.client.events.get("Key"))?.payload, await t.client.events.get("key")],
        [payload, null],
      );
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "one event wakes more jobs than one pass of admission takes",
    async run(t) {
      const worker = await t.worker({ jobs: [waiter], concurrency: 200 });
      await t.client.enqueueMany(
        range(1010).map(() => ({ job: waiter, payload: { key: "go" }, options: { keepCompleted: false } })),
      );
      await worker.idle();
      assert.equal(await t.client.jobs.count({ state: "scheduled" }), 1010);
      await t.client.events.emit("go");
      await untilEmpty(t);
      await assertSwept(t);
    },
  },
  {
    promise: "same",
    name: "a wait goes by when its event was emitted, however late a worker looks",
    needs: ["advance"],
    async run(t) {
      const ids = [];
      for (const key of ["in time", "late", "never"]) ids.push(await start(t, waiter, { key, timeout: "1h" }));
      await t.client.drain({ jobs: [waiter] });
      await t.client.jobs.hold({ all: true });
      await t.client.events.emit("in time", 1, { keep: "1m" });
      await t.advance(2 * hour);
      await t.client.events.emit("late", 2);
      await t.admit();
      await t.backend.prune();
      await t.client.jobs.unhold({ all: true });
      // For a wait that begins now, the event has expired.
      ids.push(await start(t, waiter, { key: "in time", timeout: "0s" }));
      await t.worker({ jobs: [waiter] });
      const results = [];
      for (const id of ids) results.push((await untilState(t, id, "completed")).result);
      assert.deepEqual(results, [{ payload: 1 }, null, null, null]);
      assert.deepEqual(await timeline(t, ids[1] as string), ["event late: timedOut"]);
      assert.equal(await t.client.events.emit("in time", 3), true);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job that was held when its event came runs once it is let go, and counts as runnable meanwhile",
    async run(t) {
      const runnable = async () => (await t.client.queues.stats())[0]?.runnable;
      const [held, free] = [await start(t, waiter, { key: "go" }), await start(t, waiter, { key: "go" })];
      await t.client.drain({ jobs: [waiter] });
      await t.client.jobs.hold({ ids: [held] });
      assert.equal(await runnable(), 0);
      await t.client.events.emit("go");
      assert.equal(await runnable(), 1);
      await t.client.drain({ jobs: [waiter] });
      assertFields(await t.client.jobs.get(free), { state: "completed" });
      await t.client.jobs.unhold({ ids: [held] });
      assert.equal(await runnable(), 1);
      await t.client.drain({ jobs: [waiter] });
      assertFields(await t.client.jobs.get(held), { state: "completed" });
    },
  },
  {
    promise: "same",
    name: "a race of waits has the same winner in every run",
    async run(t) {
      const winners: unknown[] = [];
      const job = flow(async (_, ctx) => {
        const indirect = async (key: string) => (await ctx.waitForEvent(key))?.payload;
        winners.push(await Promise.race([ctx.waitForEvent("a").then((event) => event?.payload), indirect("b")]));
        await ctx.waitForEvent("end");
      });
      const id = await start(t, job);
      for (const key of ["b", "a", "end"]) {
        await t.client.drain({ jobs: [job] });
        await t.client.events.emit(key, key);
      }
      await t.client.drain({ jobs: [job] });
      assertFields(await t.client.jobs.get(id), { state: "completed" });
      assert.deepEqual(winners, ["b", "b", "b"]);
    },
  },
  {
    promise: "transactions",
    name: "an event in a caller's transaction exists if and only if it commits, at every isolation level",
    tags: ["driver"],
    needs: ["begin"],
    async run(t) {
      await t.worker({ jobs: [waiter] });
      for (const key of t.subject.isolationLevels ?? ["default"]) {
        const id = await start(t, waiter, { key });
        await untilWaiting(t, id, "event");
        for (const end of ["rollback", "commit"] as const) {
          const open = await t.begin(t.subject.isolationLevels && key);
          assert.equal(await t.client.events.emit(key, end, { tx: open.tx }), true);
          await open[end]();
        }
        assert.deepEqual((await untilState(t, id, "completed")).result, { payload: "commit" });
      }
    },
  },
  {
    promise: "transactions",
    name: "an open emit stalls no worker, and reaches a job that began to wait meanwhile",
    needs: ["begin", "manyWriters"],
    async run(t) {
      await t.worker({ jobs: [waiter] });
      const open = await t.begin();
      await t.client.events.emit("open", 1, { tx: open.tx });
      const [id, other] = [await start(t, waiter, { key: "open" }), await start(t, waiter, { key: "opem" })];
      await untilWaiting(t, id, "event");
      await t.client.events.emit("opem");
      await untilState(t, other, "completed");
      await t.backend.prune();
      const second = t.connect().events.emit("open", 2);
      await t.untilBlocked(second);
      await open.commit();
      assert.equal(await second, false);
      assert.deepEqual((await untilState(t, id, "completed")).result, { payload: 1 });
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "lost",
    name: "a wait that has lost a race does not keep its job asleep, though the handler awaits work that is no step",
    async run(t) {
      const job = flow(async (stray: boolean, ctx) => {
        await Promise.race([ctx.waitForEvent("never"), ctx.sleep("deadline", 1)]);
        await (stray ? sleep(20) : ctx.progress("on time"));
        return ctx.step("last", () => "done");
      });
      await t.worker({ jobs: [job] });
      for (const stray of [false, true])
        assert.equal((await untilState(t, await start(t, job, stray), "completed")).result, "done");
      assert.deepEqual(t.errors, []);
    },
  },
];
