import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, type Middleware } from "@strandwork/core";
import type { Case } from "../../case.js";
import {
  add,
  assertBetween,
  assertFields,
  eventsOf,
  fill,
  hour,
  job,
  latch,
  range,
  untilEmpty,
  untilState,
} from "../tools.js";

export const runningCases: Case[] = [
  {
    promise: "lost",
    name: "three workers run each of 600 jobs exactly once",
    async run(t) {
      const ran: number[] = [];
      const counting = job.withHandler((i) => ran.push(Number(i)));
      await fill(t, 300);
      await Promise.all(range(3).map(() => t.worker({ jobs: [counting] })));
      await Promise.all(range(300).map((i) => t.client.enqueue(job, 300 + i)));
      await untilEmpty(t);
      assert.deepEqual(
        ran.sort((a, b) => a - b),
        range(600),
      );
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "claims",
    name: "a worker with one slot runs jobs in priority order",
    async run(t) {
      for (const priority of [3, -1, 2, 0, 1]) await add(t, { priority }, priority);
      const ran: unknown[] = [];
      await t.worker({ jobs: [job.withHandler((payload) => ran.push(payload))], concurrency: 1 });
      await untilEmpty(t);
      assert.deepEqual(ran, [-1, 0, 1, 2, 3]);
    },
  },
  {
    promise: "same",
    name: "a worker runs as many handlers at once as its concurrency, and no more",
    async run(t) {
      await fill(t, 20);
      const { opened, open } = latch(t);
      let running = 0;
      let most = 0;
      const handler = async () => {
        most = Math.max(most, ++running);
        await opened.then(() => sleep(1));
        running--;
      };
      await t.worker({ jobs: [job.withHandler(handler)], concurrency: 3, prefetch: 10 });
      await t.until("three are running", () => running >= 3);
      const claimed = () => t.client.jobs.count({ state: "running" });
      await t.until("more are fetched ahead", async () => (await claimed()) > 3);
      assertBetween(4, await claimed(), 13, "The number of claimed jobs");
      open();
      await untilEmpty(t);
      assert.equal(most, 3);
    },
  },
  {
    promise: "claims",
    name: "a worker takes only its queues, its priorities and jobs older than its forcedLatency",
    async run(t) {
      const runAt = new Date((await t.backend.now()) - 2 * hour);
      const fitting = { queue: "mail", priority: 1, runAt };
      for (const change of [{ queue: "default" }, { priority: 0 }, { priority: 3 }, { runAt: undefined }]) {
        await add(t, { ...fitting, ...change }, "unfit");
      }
      await add(t, fitting, "fit");
      const ran: unknown[] = [];
      const jobs = [job.withHandler((payload) => ran.push(payload))];
      await (await t.worker({ jobs, queues: ["mail"], minPriority: 1, maxPriority: 2, forcedLatency: "1h" })).idle();
      assert.deepEqual(ran, ["fit"]);
    },
  },
  {
    promise: "lost",
    name: "a name that a worker lacks costs no attempt, and the worker does not spin on it",
    async run(t) {
      const id = await add(t, { queue: "mail" });
      let claims = 0;
      const client = t.connect({}, (backend) => ({
        ...backend,
        getAndLockNextAvailable(request) {
          claims++;
          return backend.getAndLockNextAvailable(request);
        },
      }));
      const old = defineJob({ name: "old", queue: "mail", run() {} });
      await t.client.enqueue(old);
      await (await t.worker({ jobs: [old], pollInterval: "1h" }, client)).idle();
      const before = claims;
      await sleep(100);
      assert.ok(claims - before <= 3, `An idle worker claimed ${claims - before} times`);
      assert.equal(await t.client.jobs.count(), 1);
      assertFields(await t.client.jobs.get(id), { state: "ready", attempts: 0, startedAt: null });
    },
  },
  {
    promise: "lost",
    name: "polling finds the work when every hint is lost",
    async run(t) {
      const deaf = t.connect({}, (backend) => ({ ...backend, subscribe: () => () => {} }));
      await (await t.worker({ jobs: [job.withHandler(() => {})] }, deaf)).idle();
      await add(t);
      await add(t, { delay: 20 });
      await fill(t, 2, { strand: "strand" });
      await untilEmpty(t);
    },
  },
  {
    promise: "claims",
    name: "long jobs are never hoarded: a worker that has run none claims only for its free slots",
    async run(t) {
      await fill(t, 10);
      const { opened } = latch(t);
      const started = eventsOf(await t.worker({ jobs: [job.withHandler(() => opened)], concurrency: 2 }), "started");
      await t.until("two have started", () => started.length === 2);
      await sleep(60);
      assert.equal(await t.client.jobs.count({ state: "ready" }), 8);
    },
  },
  {
    promise: "claims",
    name: "long jobs are never hoarded: those fetched ahead behind short ones go back for other workers",
    async run(t) {
      await fill(t, 100);
      await fill(t, 20, { priority: 1, tag: "long" });
      const long = new Set((await t.client.jobs.list({ tag: "long" })).map(({ id }) => id));
      const { opened } = latch(t);
      const handler = job.withHandler((_, ctx) => (long.has(ctx.id) ? opened : undefined));
      const started = eventsOf(await t.worker({ jobs: [handler], concurrency: 2 }), "started");
      await t.until("two long jobs have started", () => started.length === 102);
      await t.until("the rest are free", async () => (await t.client.jobs.count({ state: "ready" })) === 18);
      const free = await t.client.jobs.list({ state: "ready" });
      assert.deepEqual(
        free.map(({ attempts, crashes }) => attempts + crashes),
        Array(18).fill(0),
      );
    },
  },
  {
    promise: "same",
    name: "middleware wraps the handler, first outermost, and can change its result or fail it",
    async run(t) {
      const trail: string[] = [];
      const layer =
        (name: string): Middleware =>
        async ({ jobs }, next) => {
          trail.push(`${name} ${jobs[0]?.payload}`);
          if (jobs[0]?.payload === "barred") throw new Error("Barred");
          return `${name}(${await next()})`;
        };
      const allowed = await add(t, { keepCompleted: true }, "allowed");
      const barred = await add(t, { maxAttempts: 1 }, "barred");
      await t.worker({
        jobs: [job.withHandler((payload) => payload)],
        middleware: [layer("outer"), layer("inner")],
        concurrency: 1,
      });
      assert.equal((await untilState(t, allowed, "completed")).result, "outer(inner(allowed))");
      assertFields((await untilState(t, barred, "failed")).errors[0], { message: "Barred" });
      assert.deepEqual(trail, ["outer allowed", "inner allowed", "outer barred"]);
    },
  },
  {
    promise: "same",
    name: "events tell the story of a job, and listeners that throw affect nothing",
    async run(t) {
      let runs = 0;
      const eventful = job.withHandler(async (_, ctx) => {
        if (++runs === 1) ctx.snooze(1);
        if (runs === 2) throw new Error("Once");
        await ctx.progress(50);
        return "done";
      });
      const worker = await t.worker({ jobs: [eventful] });
      const story: string[] = [];
      for (const name of ["started", "snoozed", "retrying", "progress", "completed", "failed", "lost"] as const) {
        worker.on(name, () => assert.fail("A bad listener"));
        worker.on(name, ({ job }) => story.push(`${name} ${job.attempt}`));
      }
      const completed = eventsOf(worker, "completed");
      const id = await add(t, { backoff: 1 });
      await t.until("the job has completed", () => completed.length);
      assertFields(completed[0], { job: { id, name: "job", queue: "default", attempt: 2 }, result: "done" });
      assert.deepEqual(story.toSorted(), [
        "completed 2",
        "progress 2",
        "retrying 1",
        "snoozed 1",
        "started 1",
        "started 1",
        "started 2",
      ]);
      assert.deepEqual([story[0], story.at(-1)], ["started 1", "completed 2"]);
      assert.equal(t.errors.length, story.length);
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
  {
    promise: "same",
    name: "a worker removes kept jobs once their retention has passed",
    async run(t) {
      await add(t, { keepCompleted: 1 }, "good");
      await add(t, { keepFailed: 1, maxAttempts: 1 }, "bad");
      await t.worker({ jobs: [job.withHandler((payload) => assert.equal(payload, "good"))], lease: 1000 });
      await untilEmpty(t);
    },
  },
];
