import assert from "node:assert/strict";
import { UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import type { Case } from "../../case.js";
import {
  aborted,
  add,
  assertFields,
  claimOne,
  eventsOf,
  fill,
  job,
  latch,
  untilEmpty,
  untilState,
  workerDetails,
} from "../tools.js";

export const outageCases: Case[] = [
  {
    promise: "lost",
    name: "a worker recovers and runs the jobs of one that was lost",
    async run(t) {
      await fill(t, 2);
      await t.backend.heartbeat("owner", 50, workerDetails);
      await claimOne(t);
      await claimOne(t, { prefetch: true });
      const attempts = new Set<number>();
      const worker = await t.worker({ jobs: [job.withHandler((_, ctx) => attempts.add(ctx.attempt))], lease: 500 });
      const recovered = eventsOf(worker, "recovered");
      await untilEmpty(t);
      await t.until("the recovery is announced", () => recovered.length);
      assert.deepEqual([...attempts], [1]);
    },
  },
  {
    promise: "stale",
    name: "an attempt that outlives its lease is aborted, and its progress and outcome change nothing",
    async run(t) {
      const id = await add(t, { keepCompleted: true });
      let cutOff = false;
      const client = t.connect({}, (backend) => ({
        ...backend,
        heartbeat: (...args) => (cutOff ? Promise.reject(new UnavailableError("Cut off")) : backend.heartbeat(...args)),
      }));
      const resume = latch(t);
      let code: string | undefined;
      const slow = job.withHandler(async (_, ctx) => {
        cutOff = true;
        code = await aborted(ctx.signal);
        await resume.opened;
        await ctx.progress("stale");
        return "stale";
      });
      const lost = eventsOf(await t.worker({ jobs: [slow], lease: 500, abortGrace: "1h" }, client), "lost");
      assert.equal(await t.until("the signal is aborted", () => code), "claim_lost");
      await t.until("the job is recovered", () => t.recover());
      const second = await claimOne(t);
      resume.open();
      await t.until("the first attempt has ended", () => lost.length);
      assertFields(await t.client.jobs.get(id), {
        state: "running",
        workerId: "owner",
        progress: undefined,
        errors: [],
      });
      assert.deepEqual(await t.complete([second]), [true]);
    },
  },
  {
    promise: "lost",
    name: "a completion that cannot be stored is tried until it is, and the job runs once",
    async run(t) {
      let refusals = 3;
      const client = t.connect({}, (backend) => ({
        ...backend,
        settle: (outcomes) =>
          refusals-- > 0 ? Promise.reject(new UnavailableError("Down")) : backend.settle(outcomes),
      }));
      const id = await add(t, { keepCompleted: true });
      let runs = 0;
      await t.worker({ jobs: [job.withHandler(() => ++runs)] }, client);
      assertFields(await untilState(t, id, "completed"), { result: 1, attempts: 1 });
      assert.deepEqual([runs, t.errors.length], [1, 3]);
    },
  },
  {
    promise: "stale",
    name: "a failure whose reply is lost is counted once, and announced",
    async run(t) {
      let losses = 1;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async settle(outcomes) {
          const accepted = await backend.settle(outcomes);
          if (losses-- > 0) throw new UnknownOutcomeError();
          return accepted;
        },
      }));
      const id = await add(t, { backoff: "1h" });
      const retrying = eventsOf(await t.worker({ jobs: [job.withHandler(() => assert.fail())] }, client), "retrying");
      await t.until("the retry is announced", () => retrying.length);
      const { attempts, errors } = await untilState(t, id, "scheduled");
      assert.deepEqual([attempts, errors.length], [1, 1]);
    },
  },
  {
    promise: "lost",
    name: "a job whose claim's reply is lost is released, and runs",
    async run(t) {
      let losses = 1;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async getAndLockNextAvailable(request) {
          const claims = await backend.getAndLockNextAvailable(request);
          if (claims.length && losses-- > 0) throw new UnknownOutcomeError();
          return claims;
        },
      }));
      const id = await add(t, { keepCompleted: true });
      let runs = 0;
      await t.worker({ jobs: [job.withHandler(() => ++runs)] }, client);
      assertFields(await untilState(t, id, "completed"), { result: 1, attempts: 1, crashes: 0 });
    },
  },
  {
    promise: "stale",
    name: "a ctx.transaction whose commit's reply is lost takes effect once",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const client = t.connect({}, (backend) => ({
        ...backend,
        async transact(work, lease) {
          await backend.transact?.(work, lease);
          throw new UnknownOutcomeError();
        },
      }));
      const id = await add(t, { keepCompleted: true, backoff: 0 });
      const paying = job.withHandler((_, ctx) =>
        ctx.transaction((tx) => ctx.client.enqueue(job, 0, { queue: "effects", tx })),
      );
      await (await t.worker({ jobs: [paying] }, client)).idle();
      assertFields(await t.client.jobs.get(id), { state: "completed", attempts: 1, errors: [] });
      assert.equal(await t.client.jobs.count({ queue: "effects" }), 1);
    },
  },
];
