import assert from "node:assert/strict";
import { type JobOptions, UnknownOutcomeError } from "@strandwork/core";
import type { Claim, ClaimRef, ClaimRequest } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import {
  add,
  assertFields,
  claimOne,
  fill,
  hour,
  idsOf,
  job,
  latch,
  newJob,
  range,
  stored,
  untilEmpty,
} from "../tools.js";

const needs: Case["needs"] = ["handsOver"];

function completeAndClaim(t: Trial, claims: ClaimRef[], request: Partial<ClaimRequest> = {}) {
  return t.backend.settle(
    claims.map(({ id, token }) => ({ id, token, kind: "complete" })),
    { owner: "heir", queues: ["default"], names: ["job"], limit: 100, ...request },
  );
}

/** Gives the claim of a job that holds the strand. */
async function holderOf(t: Trial, strand: string) {
  await add(t, { strand, queue: "holders" });
  return claimOne(t, { queues: ["holders"] });
}

export const succeedingCases: Case[] = [
  {
    promise: "keys",
    name: "a hand-over claims the next job of a strand, and only for a claim that is still good",
    needs,
    async run(t) {
      const [first, second, third] = await fill(t, 3, { strand: "strand", maxAttempts: 7 });
      const holder = await claimOne(t);
      assertFields(holder, { id: first, stranded: true });
      const { accepted, claims } = await completeAndClaim(t, [holder]);
      assert.deepEqual([accepted, idsOf(claims)], [[true], [second]]);
      assertFields(claims[0], { payload: "1", attempts: 0, settings: { maxAttempts: 7 }, stranded: true });
      const { token } = claims[0] as ClaimRef;
      assertFields(await stored(t, second as string), { stage: "running", owner: "heir", token, behind: false });

      assert.deepEqual(await completeAndClaim(t, [holder]), { accepted: [false], claims: [] });
      assert.deepEqual(await t.claim(), []);
      assert.deepEqual(idsOf((await completeAndClaim(t, claims, { prefetch: true })).claims), [third]);
      assertFields(await stored(t, third as string), { stage: "prefetched" });
    },
  },
  {
    promise: "claims",
    name: "a hand-over keeps to claim order and its limit, and leaves the rest for other claims",
    needs,
    async run(t) {
      const holders = [];
      for (const strand of "abcd") holders.push(await holderOf(t, strand));
      const [fourth, second, first, third] = [
        await add(t, { strand: "a", priority: 4 }),
        await add(t, { strand: "b", priority: 2 }),
        await add(t, { strand: "c", priority: 1 }),
        await add(t, { strand: "d", priority: 3 }),
      ];
      const { claims } = await completeAndClaim(t, holders, { limit: 2 });
      assert.deepEqual(idsOf(claims), [first, second]);
      assert.deepEqual(idsOf(await t.claim()), [third, fourth]);

      const later = await add(t, { strand: "b", priority: 6 });
      const sooner = await add(t, { strand: "c", priority: 4 });
      const waiting = await add(t, { priority: 5 });
      assert.deepEqual(idsOf((await completeAndClaim(t, claims)).claims), [sooner]);
      assert.deepEqual(idsOf(await t.claim()), [waiting, later]);
    },
  },
  {
    promise: "claims",
    name: "a hand-over takes no job that a claim would pass over, nor the one behind it",
    needs,
    async run(t) {
      await add(t, { concurrency: { key: "full", performLimit: 1 } });
      await claimOne(t);
      await t.client.queues.pause("paused");
      const unsuitable: Record<string, (strand: string) => Promise<unknown>> = {
        "of another name": (strand) => t.backend.create([newJob({ strand, name: "other" })]),
        held: async (strand) => t.client.jobs.hold({ ids: [await add(t, { strand })] }),
        expired: async (strand) => {
          await t.backend.create([newJob({ strand, expiresAt: (await t.backend.now()) + 20 })]);
          await t.advance(20);
        },
      };
      const options: Record<string, JobOptions> = {
        "in another queue": { queue: "other" },
        "in a paused queue": { queue: "paused" },
        "too urgent": { priority: -2 },
        "not urgent enough": { priority: 2 },
        "not yet due": { delay: hour },
        "over its limit": { concurrency: { key: "full", performLimit: 1 } },
      };
      for (const [what, given] of Object.entries(options)) unsuitable[what] = (strand) => add(t, { ...given, strand });
      for (const [strand, enqueue] of Object.entries(unsuitable)) {
        const holder = await holderOf(t, strand);
        await enqueue(strand);
        // Behind an expired job, this one is rightly let go.
        if (strand !== "expired") await add(t, { strand });
        const request = { queues: ["default", "paused"], minPriority: -1, maxPriority: 1 };
        assert.deepEqual(await completeAndClaim(t, [holder], request), { accepted: [true], claims: [] }, strand);
      }
      const holder = await holderOf(t, "recent");
      await add(t, { strand: "recent" });
      assert.deepEqual((await completeAndClaim(t, [holder], { forcedLatency: hour })).claims, []);
    },
  },
  {
    promise: "keys",
    name: "a hand-over keeps to a key's limits and order, and no waiter is forgotten",
    needs,
    async run(t) {
      const limited = (key: string, performLimit: number, more: JobOptions = {}) =>
        add(t, { concurrency: { key, performLimit }, ...more });
      const finish = async (claims: ClaimRef[]) => {
        const next = (await completeAndClaim(t, claims)).claims;
        return [...next, ...(await t.claim())];
      };
      const even = await fill(t, 6, { concurrency: { key: "even", performLimit: 2 } });
      const first = await t.claim();
      const second = await finish(first.slice(0, 1));
      const third = await finish([...first.slice(1), ...second]);
      assert.deepEqual([first, second, third].map(idsOf), [even.slice(0, 2), even.slice(2, 3), even.slice(3, 5)]);
      await t.client.limits.set("even", 0);
      assert.deepEqual(await finish(third), []);

      const mixed = [
        await limited("mixed", 2),
        await limited("mixed", 2),
        await limited("mixed", 1),
        await limited("mixed", 5),
      ];
      const [one, other] = (await t.claim()) as [Claim, Claim];
      assert.deepEqual(await finish([one]), []);
      assert.deepEqual(idsOf(await finish([other])), mixed.slice(2));

      await limited("elsewhere", 1);
      const elsewhere = await limited("elsewhere", 1, { queue: "other" });
      await limited("elsewhere", 1);
      assert.deepEqual(await finish(await t.claim()), []);
      assert.deepEqual(idsOf(await t.claim({ queues: ["other"] })), [elsewhere]);
    },
  },
  {
    promise: "keys",
    name: "a hand-over gives no slot of a key that is paused, or past a job with several keys that came first",
    needs,
    async run(t) {
      const concurrency = { key: "key", performLimit: 1 };
      await add(t, { concurrency });
      const holder = await claimOne(t);
      const several = await add(t, { concurrency: [concurrency, { key: "other" }] });
      const single = await fill(t, 2, { concurrency });
      await t.admit();
      assert.deepEqual((await completeAndClaim(t, [holder])).claims, []);
      const next = await claimOne(t);
      await t.complete([next]);
      const last = await claimOne(t);
      assert.deepEqual(idsOf([next, last]), [several, single[0]]);
      await t.client.limits.pause("key", hour);
      assert.deepEqual([(await completeAndClaim(t, [last])).claims, await t.claim()], [[], []]);
    },
  },
  {
    promise: "lost",
    name: "a strand goes on, in order, when the reply to a hand-over is lost",
    needs,
    async run(t) {
      let losses = 0;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async settle(outcomes, request) {
          const answer = await backend.settle(outcomes, request);
          if (answer.claims.length && losses++ === 0) throw new UnknownOutcomeError();
          return answer;
        },
      }));
      await fill(t, 20, { strand: "strand" });
      const log: string[] = [];
      const worker = await t.worker({ jobs: [job.withHandler((n) => log.push(`start ${n}`))] }, client);
      worker.on("completed", () => log.push("end"));
      await untilEmpty(t);
      await worker.idle();
      assert.ok(losses > 1, "The worker never claimed as it settled");
      assert.deepEqual(
        log.filter((line) => line !== "end"),
        range(20).map((n) => `start ${n}`),
      );
      assert.deepEqual(log.slice(-4), ["start 18", "end", "start 19", "end"]);
    },
  },
  {
    promise: "lost",
    name: "a worker goes on claiming while a hand-over is held up",
    needs,
    async run(t) {
      const answer = latch(t);
      let heldUp = false;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async settle(outcomes, request) {
          heldUp ||= request !== undefined;
          if (request) await answer.opened;
          return backend.settle(outcomes, request);
        },
      }));
      await fill(t, 20, { strand: "strand" });
      const ran: unknown[] = [];
      await t.worker({ jobs: [job.withHandler((payload) => ran.push(payload))], prefetch: 0 }, client);
      await t.until("the worker has claimed as it settled", () => heldUp);
      await add(t, {}, "plain");
      await t.until("the plain job has run", () => ran.includes("plain"));
      answer.open();
      await untilEmpty(t);
    },
  },
  {
    promise: "lost",
    name: "a worker that stops gives back the job that its last hand-over brought",
    needs,
    async run(t) {
      let stopped: Promise<void> | undefined;
      const client = t.connect({}, (backend) => ({
        ...backend,
        settle(outcomes, request) {
          if (request) stopped ??= worker.stop();
          return backend.settle(outcomes, request);
        },
      }));
      const ids = await fill(t, 20, { strand: "strand" });
      let runs = 0;
      const worker = await t.worker({ jobs: [job.withHandler(() => ++runs)] }, client);
      await t.until("the worker has claimed as it settled", () => stopped !== undefined);
      await stopped;
      assertFields(await claimOne(t), { id: ids[runs], attempts: 0, crashes: 0 });
    },
  },
];
