import assert from "node:assert/strict";
import { defineJob, type JobOptions, PermanentError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, add, assertBetween, assertFields, eventsOf, fill, hour, job, latch, untilState } from "../tools.js";

const failing = job.withHandler((_, ctx) => {
  throw new RangeError(`Attempt ${ctx.attempt} of ${ctx.maxAttempts}`);
});

function awkwardErrors(): unknown[] {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const unreadable = {
    get message() {
      throw new Error("No");
    },
  };
  return [
    new Error("x".repeat(20_000_000)),
    cycle,
    undefined,
    null,
    new Error("a\0b"),
    "\ud800",
    1n,
    Symbol("s"),
    unreadable,
  ];
}

export const retryCases: Case[] = [
  {
    promise: "lost",
    name: "a job is retried until maxAttempts, and each attempt's error is kept",
    async run(t) {
      const id = await add(t, { maxAttempts: 3, backoff: 0 });
      await t.worker({ jobs: [failing] });
      const { attempts, errors } = await untilState(t, id, "failed");
      assert.equal(attempts, 3);
      assert.deepEqual(
        errors.map(({ attempt, name, message }) => [attempt, name, message]),
        [1, 2, 3].map((n) => [n, "RangeError", `Attempt ${n} of 3`]),
      );
      assert.match(errors[2]?.stack ?? "", /RangeError: Attempt 3/);
    },
  },
  {
    promise: "lost",
    name: "a job that fails and then succeeds is completed, and keeps its error",
    async run(t) {
      const id = await add(t, { backoff: 30, keepCompleted: true });
      await t.worker({ jobs: [job.withHandler((_, ctx) => assert.equal(ctx.attempt, 2))] });
      const { attempts, errors, startedAt } = await untilState(t, id, "completed");
      assert.deepEqual([attempts, errors.length], [2, 1]);
      assertBetween(30, Number(startedAt) - Number(errors[0]?.at), Infinity, "The wait between the attempts");
    },
  },
  {
    promise: "same",
    name: "backoff is about six seconds at first, unless it is fixed, exponential or a function",
    async run(t) {
      const computed = defineJob({ name: "computed", backoff: (n) => (n < 2 ? 0 : `${n}h`), run: () => assert.fail() });
      const expectations: [JobOptions["backoff"], attempts: number, least: number, most: number][] = [
        [undefined, 1, 6000, 6600],
        ["1h", 1, hour, hour],
        [{ delay: 1, factor: hour, jitter: 0 }, 2, hour, hour],
        [{ delay: 1, factor: 5 * hour, max: "2h" }, 2, 2 * hour, 2 * hour],
      ];
      const retries = eventsOf(await t.worker({ jobs: [failing, computed] }), "retrying");
      const check = async (id: string, attempt: number, least: number, most: number) => {
        const event = await t.until("the retry is stored", () =>
          retries.find(({ job }) => job.id === id && job.attempt === attempt),
        );
        assertBetween(least, event.delay, most, "The delay");
        if (least < hour) return;
        const { runAt, errors } = await untilState(t, id, "scheduled");
        assert.equal(Number(runAt) - Number(errors.at(-1)?.at), event.delay);
      };
      for (const [backoff, ...expected] of expectations) await check(await add(t, { backoff }), ...expected);
      await check((await t.client.enqueue(computed)).id as string, 2, 2 * hour, 2 * hour);
    },
  },
  {
    promise: "same",
    name: "PermanentError ends a job at once",
    async run(t) {
      const id = await add(t, { backoff: 0 });
      await t.worker({ jobs: [job.withHandler(() => Promise.reject(new PermanentError("No such account")))] });
      const { attempts, errors } = await untilState(t, id, "failed");
      assert.deepEqual([attempts, errors.map((error) => error.message)], [1, ["No such account"]]);
    },
  },
  {
    promise: "lost",
    name: "whatever a handler throws, the attempt counts, a bounded error is saved, and its neighbours settle",
    async run(t) {
      const thrown = awkwardErrors();
      const ids = await fill(t, thrown.length + 3, { maxAttempts: 1 });
      const handler = (i: unknown) => (Number(i) < thrown.length ? Promise.reject(thrown[Number(i)]) : undefined);
      await t.worker({ jobs: [job.withHandler(handler)], concurrency: 20 });
      for (const id of ids.slice(0, thrown.length)) {
        const { attempts, errors } = await untilState(t, id, "failed");
        assert.deepEqual([attempts, errors.length], [1, 1]);
        assertBetween(1, JSON.stringify(errors).length, 20_000, "The size of the stored error");
      }
      await t.until("the others have completed", async () => (await t.client.jobs.count()) === thrown.length);
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "same",
    name: "onFailure follows every failed attempt and onPermanentFailure the last, and a hook that throws harms nothing",
    async run(t) {
      const calls: unknown[] = [];
      const hooked = defineJob({
        name: "job",
        run: () => Promise.reject(new Error("It broke")),
        onFailure(error, { attempt, payload }) {
          calls.push([attempt, payload, (error as Error).message]);
          throw new Error("So did the hook");
        },
        onPermanentFailure: async (_, { id }) => calls.push((await t.client.jobs.get(id))?.state),
      });
      await add(t, { maxAttempts: 2, backoff: 0 }, "payload");
      await t.worker({ jobs: [hooked] });
      await t.until("the hooks have run", () => calls.length === 3);
      assert.deepEqual(calls, [[1, "payload", "It broke"], [2, "payload", "It broke"], "failed"]);
      assert.deepEqual(t.errors.map(String), ["Error: So did the hook", "Error: So did the hook"]);
    },
  },
  {
    promise: "same",
    name: "a timeout aborts the signal and fails the attempt, even if the handler then returns",
    async run(t) {
      const id = await add(t, { timeout: 20, maxAttempts: 2, backoff: 0 });
      const codes: string[] = [];
      await t.worker({ jobs: [job.withHandler(async (_, ctx) => codes.push(await aborted(ctx.signal)))] });
      const { errors } = await untilState(t, id, "failed");
      assert.deepEqual(
        [codes, errors.map((error) => error.name)],
        [
          ["timeout", "timeout"],
          ["AbortedError", "AbortedError"],
        ],
      );
    },
  },
  {
    promise: "lost",
    name: "a handler that ignores its timeout is abandoned after abortGrace, and frees its slot",
    async run(t) {
      const stuck = await add(t, { timeout: 10, maxAttempts: 1 }, "stuck");
      const next = await add(t, { keepCompleted: true });
      const { opened } = latch(t);
      await t.worker({ jobs: [job.withHandler((payload) => payload && opened)], concurrency: 1, abortGrace: 20 });
      await untilState(t, stuck, "failed");
      await untilState(t, next, "completed");
    },
  },
  {
    promise: "lost",
    name: "an expired job fails without running, and one that has not expired runs",
    async run(t) {
      const now = await t.backend.now();
      const expired = await add(t, { expiresAt: new Date(now + 30), delay: hour }, "expired");
      const good = await add(t, { expiresAt: new Date(now + hour), keepCompleted: true }, "good");
      const ran: unknown[] = [];
      await t.worker({ jobs: [job.withHandler((payload) => ran.push(payload))] });
      assertFields((await untilState(t, expired, "failed")).errors[0], { name: "ExpiredError" });
      await untilState(t, good, "completed");
      assert.deepEqual(ran, ["good"]);
    },
  },
  {
    promise: "lost",
    name: "a stored payload that the worker's schema refuses is retried, and runs on a worker that accepts it",
    async run(t) {
      const waits = await add(t, { backoff: hour, keepCompleted: true });
      const fails = await add(t, { backoff: 0, maxAttempts: 2 });
      const validate = () => ({ issues: [{ message: "is required", path: ["userId"] }] });
      const schema = { "~standard": { version: 1 as const, vendor: "suite", validate } };
      const old = await t.worker({ jobs: [defineJob({ name: "job", schema, run: () => assert.fail("It ran") })] });
      assert.deepEqual(
        (await untilState(t, fails, "failed")).errors.map((error) => error.message),
        Array(2).fill("Invalid payload.userId: is required"),
      );
      await untilState(t, waits, "scheduled");
      await old.stop();
      await t.client.jobs.runNow({ ids: [waits] });
      await t.worker({ jobs: [job.withHandler(() => {})] });
      await untilState(t, waits, "completed");
    },
  },
  {
    promise: "lost",
    name: "a result that cannot be stored fails its job for good, and says why",
    async run(t) {
      const id = await add(t, { keepCompleted: true });
      await t.worker({ jobs: [job.withHandler(() => ({ total: new Map() }))] });
      const { attempts, errors } = await untilState(t, id, "failed");
      assert.equal(attempts, 1);
      assert.match(errors[0]?.message ?? "", /result\.total/);
    },
  },
];
