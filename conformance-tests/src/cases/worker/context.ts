import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import {
  aborted,
  add,
  assertBetween,
  assertFields,
  claimOne,
  eventsOf,
  hour,
  job,
  latch,
  range,
  stored,
  untilState,
} from "../tools.js";

// A job in a queue that no worker takes stands for the application's own writes.
const effects = { queue: "effects" };

export const contextCases: Case[] = [
  {
    promise: "same",
    name: "ctx.idempotencyKey is the same in every attempt and after a retry by hand, and no other job has it",
    async run(t) {
      const seen: { id: string; key: string }[] = [];
      const failing = job.withHandler((_, { id, idempotencyKey: key }) => {
        seen.push({ id, key });
        throw new Error("Declined");
      });
      const options = { maxAttempts: 2, backoff: 1 };
      const many = await t.client.enqueueMany(range(2).map(() => ({ job, options })));
      const ids = [...many.map(({ id }) => id as string), await add(t, options)];
      for (const _ of range(2)) ids.push(await add(t, { ...options, strand: "one" }));
      await t.worker({ jobs: [failing] });
      for (const id of ids) await untilState(t, id, "failed");
      await t.client.jobs.retry({ ids });
      await t.until("each has run four times", () => seen.length === 4 * ids.length);
      const keys = ids.map((id) => [...new Set(seen.filter((one) => one.id === id).map(({ key }) => key))]);
      assert.deepEqual(
        keys.map(({ length }) => length),
        ids.map(() => 1),
      );
      // What is left without the id must differ too, or two stores would give their first jobs one key.
      assert.equal(new Set(keys.slice(1).map(([key]) => key?.split("-")[0])).size, ids.length - 1);
    },
  },
  {
    promise: "same",
    name: "a snoozed job waits for its delay and uses no attempt, even if the handler catches the throw",
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const before = await t.backend.now();
      await t.worker({ jobs: [job.withHandler((_, ctx) => assert.throws(() => ctx.snooze("1h")))] });
      const snoozed = await untilState(t, id, "scheduled");
      assertFields(snoozed, { attempts: 0, errors: [] });
      assertBetween(before, snoozed.runAt.getTime() - hour, await t.backend.now(), "runAt less the delay");
    },
  },
  {
    promise: "same",
    name: "a running job shows its worker and its latest progress",
    async run(t) {
      const id = await add(t);
      const reported = latch(t);
      const { opened } = latch(t);
      const reporting = job.withHandler(async (_, ctx) => {
        await Promise.all(range(100).map((done) => ctx.progress({ done })));
        reported.open();
        await opened;
      });
      const worker = await t.worker({ jobs: [reporting] });
      await reported.opened;
      assertFields(await t.client.jobs.get(id), {
        state: "running",
        attempts: 1,
        workerId: worker.id,
        progress: { done: 99 },
      });
    },
  },
  {
    promise: "same",
    name: "cancelling a running job aborts its signal, and it ends as cancelled",
    async run(t) {
      const id = await add(t);
      const codes: string[] = [];
      const worker = await t.worker({
        jobs: [job.withHandler(async (_, ctx) => codes.push(await aborted(ctx.signal)))],
      });
      const started = eventsOf(worker, "started");
      await t.until("it has started", () => started.length);
      assert.equal(await t.client.jobs.cancel({ ids: [id] }), 1);
      await untilState(t, id, "cancelled");
      assert.deepEqual(codes, ["cancelled"]);
    },
  },
  {
    promise: "lost",
    name: "ctx.transaction commits its writes and the completion together, and a later throw changes nothing",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { keepCompleted: true, backoff: 0 });
      const paying = job.withHandler(async (_, ctx) => {
        await ctx.transaction((tx) => ctx.client.enqueue(job, "paid", { ...effects, tx }).then(() => "receipt"));
        await ctx.transaction(() => {}).finally(() => assert.fail("Too late to matter"));
      });
      await (await t.worker({ jobs: [paying] })).idle();
      assertFields(await t.client.jobs.get(id), { state: "completed", result: "receipt", attempts: 1, errors: [] });
      assert.deepEqual(payloadsOf(await t.claim({ queues: [effects.queue] })), ["paid"]);
    },
  },
  {
    promise: "lost",
    name: "a throw inside ctx.transaction undoes its writes and fails the attempt, even if the handler catches it",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { keepCompleted: true, backoff: 0 });
      const paying = job.withHandler(async (_, ctx) => {
        const pay = async (tx: object) => {
          await ctx.client.enqueue(job, ctx.attempt, { ...effects, tx });
          if (ctx.attempt === 1) throw new Error("Declined");
        };
        await ctx.transaction(pay).catch(() => {});
      });
      await t.worker({ jobs: [paying] });
      const { errors } = await untilState(t, id, "completed");
      assert.deepEqual(
        errors.map((error) => error.message),
        ["Declined"],
      );
      assert.deepEqual(payloadsOf(await t.claim({ queues: [effects.queue] })), [2]);
    },
  },
  {
    promise: "lost",
    name: "callbacks that hang in ctx.transaction are rolled back when they are abandoned, and hold up no later one",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { keepCompleted: true, timeout: 100, backoff: 0, maxAttempts: 1000 });
      const { opened } = latch(t);
      let hangs = 0;
      const paying = job.withHandler((_, ctx) =>
        ctx.transaction(async (tx) => {
          const hanging = hangs < 7;
          await ctx.client.enqueue(job, hanging ? "hung" : "paid", { ...effects, tx });
          if (hanging && ++hangs) await opened;
        }),
      );
      await t.worker({ jobs: [paying], abortGrace: 0 });
      await untilState(t, id, "completed");
      assert.deepEqual(payloadsOf(await t.claim({ queues: [effects.queue] })), ["paid"]);
    },
  },
  {
    promise: "stale",
    name: "a stale token cannot commit a transaction",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      await add(t);
      const { id, token } = await claimOne(t);
      await t.recover();
      const current = await claimOne(t);
      const committed = await t.backend.transact?.(async (tx) => {
        await t.client.enqueue(job, "stale", { ...effects, tx: tx as object });
        return { id, token, kind: "complete" };
      }, 30_000);
      assert.equal(committed, false);
      assert.equal(await t.client.jobs.count(effects), 0);
      assertFields(await stored(t, id), { token: current.token });
    },
  },
  {
    promise: "keys",
    name: "a job that completes in ctx.transaction lets the next of its strand go",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      await add(t, { strand: "strand" });
      const next = await add(t, { strand: "strand", keepCompleted: true });
      await t.worker({ jobs: [job.withHandler((_, ctx) => ctx.transaction(() => "synchronous"))] });
      assert.equal((await untilState(t, next, "completed")).result, "synchronous");
    },
  },
];
