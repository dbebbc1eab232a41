import assert from "node:assert/strict";
import { PermanentError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { modes } from "../keys/singletons.js";
import { assertFields, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally, untilWaiting } from "./support.js";

const waiter = flow(async (key: string, ctx) => ctx.waitForEvent(key).then(() => key));

export const keyCases: Case[] = [
  {
    promise: "keys",
    name: "a waiting job keeps its strand",
    async run(t) {
      await t.worker({ jobs: [waiter] });
      await t.client.events.emit("second");
      const first = await start(t, waiter, "first", { strand: "strand", keepCompleted: false });
      const second = await start(t, waiter, "second", { strand: "strand" });
      await untilWaiting(t, first, "event");
      await t.admit();
      assertFields(await t.client.jobs.get(second), { waitingOn: { reason: "strand", key: "strand", jobId: first } });
      await t.client.events.emit("first");
      await untilState(t, second, "completed");
    },
  },
  {
    promise: "keys",
    name: "a waiting job frees its concurrency slots, and waits for them again when it wakes",
    async run(t) {
      await t.worker({ jobs: [waiter] });
      const one = { key: "one", performLimit: 1 };
      const ids = [];
      for (const options of [
        { concurrency: one },
        { concurrency: [one, { key: "two" }], fairness: { key: "tenant" } },
        { concurrency: one },
      ]) {
        ids.push(await start(t, waiter, "go", options));
        await untilWaiting(t, ids.at(-1) as string, "event");
      }
      await t.client.limits.set("one", 0);
      await t.client.events.emit("go");
      for (const id of ids) await untilState(t, id, "blocked");
      await t.client.limits.clear("one");
      for (const id of ids) await untilState(t, id, "completed");
      await assertSwept(t);
    },
  },
  {
    promise: "keys",
    name: "a singleton's twin waits for a job that has stored a step, and does not supersede it",
    async run(t) {
      const first = await start(t, waiter, "first", { singleton: "one" });
      await t.client.drain({ jobs: [waiter] });
      const twin = await start(t, waiter, "twin", { singleton: "one" });
      await t.client.events.emit("twin");
      await t.client.drain({ jobs: [waiter] });
      assertFields(await t.client.jobs.get(twin), { waitingOn: { reason: "singleton", key: "one", jobId: first } });
      assert.equal((await t.client.queues.stats())[0]?.runnable, 0);
      await t.client.events.emit("first");
      assert.equal((await t.client.queues.stats())[0]?.runnable, 1);
      await t.worker({ jobs: [waiter] });
      assert.deepEqual(
        [(await untilState(t, first, "completed")).result, (await untilState(t, twin, "completed")).result],
        ["first", "twin"],
      );
    },
  },
  {
    promise: "keys",
    name: "a singleton that is retried with stored steps finishes its work, and a new request gets a run of its own",
    async run(t) {
      for (const onConflict of modes) {
        const tally = new Tally();
        const ended: string[] = [];
        const job = flow(
          async (payload: string, ctx) => {
            const seen = await ctx.step("read", () => payload);
            if (tally.note("run") === 1) throw new PermanentError();
            ended.push(seen);
          },
          { singleton: "one", onConflict, keepCompleted: false },
        );
        const id = await start(t, job, "old");
        await t.client.drain({ jobs: [job] });
        await t.client.jobs.retry({ ids: [id] });
        assert.notEqual(await start(t, job, "new"), id);
        await t.client.drain({ jobs: [job] });
        assert.deepEqual(ended, ["old", "new"]);
      }
      await assertSwept(t);
    },
  },
];
