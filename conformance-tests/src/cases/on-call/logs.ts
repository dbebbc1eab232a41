import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import type { Case } from "../../case.js";
import { add, assertBetween, claimOne, hour, keptJob, latch, range, untilState } from "../tools.js";

export const logCases: Case[] = [
  {
    promise: "lost",
    name: "a job's log can be read while it runs, is whole when it has failed, and is kept through a retry",
    async run(t) {
      const gate = latch(t);
      const failing = keptJob.withHandler(async (_, ctx) => {
        ctx.log("nul \0 🙂 <b>", { attempt: ctx.attempt, big: 1n, error: new RangeError("Too far") });
        await gate.opened;
        ctx.log("last words");
        throw new Error("It broke");
      });
      const id = await add(t, { maxAttempts: 2, backoff: 0 });
      const worker = await t.worker({ jobs: [failing] });
      const [first] = await t.until(
        "the line is stored",
        async () => (await t.client.jobs.logs(id)).length > 0 && t.client.jobs.logs(id),
      );
      const fields = { attempt: 1, big: "1", error: { name: "RangeError", message: "Too far" } };
      assert.deepEqual(first, {
        at: first?.at,
        attempt: 1,
        workerId: worker.id,
        message: "nul \0 🙂 <b>",
        fields,
        skipped: 0,
      });
      assertBetween(-60_000, Number(first?.at) - (await t.backend.now()), 0, "The line's age");
      gate.open();
      await untilState(t, id, "failed");
      assert.deepEqual(
        (await t.client.jobs.logs(id)).map(({ attempt }) => attempt),
        [1, 1, 2, 2],
      );
      await worker.stop();
      await t.client.jobs.retry({ ids: [id] });
      assert.equal((await t.client.jobs.logs(id)).length, 4);
    },
  },
  {
    promise: "same",
    name: "a log keeps its first and latest lines within its limits, and counts those that it drops",
    async run(t) {
      const chatty = keptJob.withHandler(async (length, ctx) => {
        for (const n of range(3000)) {
          ctx.log(`${n} `.padEnd(length as number, "é"), length ? { long: "x".repeat(10_000) } : undefined);
          if (n % 1000 === 500) await t.backend.now();
        }
      });
      const ids = [await add(t, { keepCompleted: true }, 0), await add(t, { keepCompleted: true }, 5000)];
      await t.worker({ jobs: [chatty] });
      for (const id of ids) {
        await untilState(t, id, "completed");
        const log = await t.client.jobs.logs(id);
        let n = -1;
        for (const { message, skipped } of log) {
          n += 1 + skipped;
          assert.equal(Number.parseInt(message, 10), n);
        }
        assert.deepEqual([log[0]?.skipped, n], [0, 2999]);
        assertBetween(5, log.length, 500, "The number of lines");
        assertBetween(
          1,
          Buffer.byteLength(log.map(({ message, fields }) => message + JSON.stringify(fields)).join("")),
          2 ** 16,
          "The log's size",
        );
      }
    },
  },
  {
    promise: "stale",
    name: "a stale token cannot add to a log",
    tags: ["driver"],
    async run(t) {
      await add(t);
      const old = await claimOne(t);
      await t.backend.unlock([old]);
      const fresh = await claimOne(t);
      const writes = [old, fresh].map(({ id, token }, i) => ({
        id,
        token,
        lines: [{ age: 0, attempt: 1, workerId: "w", message: `${i}` }],
      }));
      assert.deepEqual(await t.backend.history.appendLogs(writes), [false, true]);
      assert.deepEqual(
        (await t.client.jobs.logs(old.id)).map(({ message }) => message),
        ["1"],
      );
    },
  },
  {
    promise: "lost",
    name: "lines that are logged around ctx.transaction are kept, whether it commits or not",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const paying = keptJob.withHandler(async (_, ctx) => {
        ctx.log("before");
        await ctx.transaction(async () => {
          ctx.log("inside");
          if (ctx.attempt === 1) throw new Error("It broke");
        });
        ctx.log("after");
      });
      const id = await add(t, { keepCompleted: true, backoff: 0 });
      const worker = await t.worker({ jobs: [paying] });
      await untilState(t, id, "completed");
      await worker.stop();
      const lines = (await t.client.jobs.logs(id)).map(({ attempt, message }) => `${attempt} ${message}`);
      assert.deepEqual([lines, t.errors], [["1 before", "1 inside", "2 before", "2 inside", "2 after"], []]);
    },
  },
  {
    promise: "same",
    name: "each item of a batch has a log of its own, which goes when its job does",
    needs: ["advance"],
    async run(t) {
      const batch = defineJob({
        name: "job",
        batch: { size: 5 },
        runBatch(items) {
          for (const item of items) item.log(`item ${item.payload}`);
        },
      });
      const [kept, destroyed] = [await add(t, { keepCompleted: true }, 1), await add(t, { keepCompleted: true }, 2)];
      const gone = await add(t, {}, 3);
      await t.client.drain({ jobs: [batch] });
      await t.client.jobs.destroy({ ids: [destroyed] });
      const messages = () =>
        Promise.all(
          [kept, destroyed, gone].map(async (id) => (await t.client.jobs.logs(id)).map(({ message }) => message)),
        );
      assert.deepEqual(await messages(), [["item 1"], [], []]);
      await t.advance(hour);
      await t.backend.prune();
      assert.deepEqual(await messages(), [["item 1"], [], []]);
      await t.client.jobs.destroy({ all: true });
      await t.advance(25 * hour);
      await t.backend.prune();
      await t.assertNoKeyRows("A log outlived its job");
    },
  },
];
