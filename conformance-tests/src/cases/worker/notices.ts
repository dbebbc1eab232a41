import assert from "node:assert/strict";
import {
  defineJob,
  definePipeline,
  type JobContext,
  type JobSummary,
  PermanentError,
  UnknownOutcomeError,
} from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, claimOne, eventsOf, failure, fill, hour, latch, range, untilState, workerDetails } from "../tools.js";

const day = 24 * hour;

const hooked = (onPermanentFailure: (error: unknown, job: JobSummary & { payload: unknown }) => unknown) =>
  defineJob({ name: "job", run: () => Promise.reject(new PermanentError("Declined")), onPermanentFailure });

const take = (t: Trial, owner: string) =>
  t.backend.takeFailures({ owner, token: "7", doubted: [], queues: ["default"], names: ["job"], limit: 8 });

/** Leaves a job as a worker named "owner" would, if it were inside the job's hook. */
async function failAsOwner(t: Trial, names = ["job"]) {
  await t.backend.heartbeat("owner", hour, workerDetails);
  const { id, token } = await claimOne(t, { names });
  await t.settle([{ id, token, kind: "fail", error: { ...failure, code: "declined" }, notice: true }]);
  return id;
}

async function afterPruning(t: Trial): Promise<number> {
  while (await t.backend.prune());
  return t.client.jobs.count();
}

export const noticeCases: Case[] = [
  {
    promise: "lost",
    name: "onPermanentFailure is called once when no worker is lost, and its job is pruned only after it",
    async run(t) {
      const { open, opened } = latch(t);
      const calls: string[] = [];
      const job = hooked((_, { id }) => calls.push(id) && opened);
      const workers = await Promise.all(range(2).map(() => t.worker({ jobs: [job] })));
      const ids = [...(await fill(t, 20, { keepFailed: 0 })), await add(t, { keepFailed: 0, expiresAt: new Date(1) })];
      await t.until("every hook is called", () => calls.length === ids.length);
      await t.recover();
      assert.deepEqual([await take(t, "other"), await afterPruning(t)], [[], ids.length]);
      open();
      await Promise.all(workers.map((worker) => worker.stop()));
      await t.recover();
      assert.deepEqual([await take(t, "other"), await afterPruning(t)], [[], 0]);
      assert.deepEqual([calls.sort(), t.errors], [ids.sort(), []]);
    },
  },
  {
    promise: "lost",
    name: "onPermanentFailure is called again, however much later, if its worker was lost inside it",
    needs: ["advance"],
    async run(t) {
      const id = await add(t, { keepFailed: 0 }, "payload");
      await failAsOwner(t);
      await t.client.workers.declareDead("owner");
      await t.advance(100 * day);
      assert.equal(await afterPruning(t), 1);
      const calls: unknown[] = [];
      const job = hooked((error, { id, attempt, payload }) =>
        calls.push([error instanceof Error && error.message, Object(error).code, id, attempt, payload]),
      );
      const worker = await t.worker({ jobs: [job] });
      const failed = eventsOf(worker, "failed");
      await worker.idle();
      assert.deepEqual(
        [calls, failed, await afterPruning(t)],
        [[[failure.message, "declined", id, 1, "payload"]], [], 0],
      );
    },
  },
  {
    promise: "lost",
    name: "a step's onPermanentFailure outlives its worker, and its pipeline is not pruned before it",
    async run(t) {
      const calls: unknown[] = [];
      const pipeline = definePipeline("p", { keepHalted: 0 }).start(hooked((_, { payload }) => calls.push(payload)));
      await t.client.pipelines.start(pipeline, "input");
      await failAsOwner(t, ["strandwork:p"]);
      await t.client.workers.declareDead("owner");
      await t.admit();
      assert.equal(await afterPruning(t), 1);
      await (await t.worker({ pipelines: [pipeline] })).idle();
      assert.deepEqual([calls, await afterPruning(t)], [["input"], 0]);
    },
  },
  {
    promise: "lost",
    name: "a hook that keeps killing its worker is given up, and takes no other job's hook with it",
    async run(t) {
      const [killer, innocent] = await fill(t, 2, { expiresAt: new Date(1) });
      await t.admit();
      assert.equal((await take(t, "doomed")).length, 2);
      const taken: string[] = [];
      for (const _ of range(4)) {
        await t.client.workers.declareDead("doomed");
        taken.push(...(await take(t, "doomed")).map(({ id }) => id));
        // The other is kept out of the way, so that each round is the same whatever the order of the rows.
        await take(t, "away");
      }
      assert.equal(new Set(taken).size, 1);
      for (const owner of ["doomed", "away"]) await t.client.workers.declareDead(owner);
      const calls: string[] = [];
      await (await t.worker({ jobs: [hooked((_, { id }) => calls.push(id))] })).idle();
      assert.deepEqual(calls, [taken[0] === killer ? innocent : killer]);
      assert.match(String(t.errors), /lost 5 times/);
    },
  },
  {
    promise: "lost",
    name: "onPermanentFailure is called once although the replies about its notice are lost",
    async run(t) {
      const expired = await add(t, { expiresAt: new Date(1), keepFailed: 0 });
      await t.admit();
      const losses = { take: 1, remove: 1 };
      const client = t.connect({}, (backend) => ({
        ...backend,
        async takeFailures(request) {
          const taken = await backend.takeFailures(request);
          if (taken.length && losses.take-- > 0) throw new UnknownOutcomeError();
          return taken;
        },
        async removeFailures(notices) {
          if (losses.remove-- > 0) throw new UnknownOutcomeError();
          await backend.removeFailures(notices);
        },
      }));
      const calls: string[] = [];
      await t.worker({ jobs: [hooked((_, { id }) => calls.push(id))] }, client);
      await t.until("the job can go", async () => (await afterPruning(t)) === 0);
      assert.deepEqual(calls, [expired]);
    },
  },
  ...["stopped", "lost"].map(
    (fate): Case => ({
      promise: "lost",
      name: `an abandoned job has its hook and dead letter once, though its worker was ${fate} before it ended`,
      async run(t) {
        const { open, opened } = latch(t);
        let calls = 0;
        const deadLetter = defineJob({ name: "letter" });
        const run = (_: unknown, { signal }: JobContext) => opened.then(() => signal.throwIfAborted());
        const job = defineJob({ name: "job", run, deadLetter, onPermanentFailure: () => calls++ });
        const worker = await t.worker({ jobs: [job], abortGrace: 0 });
        const id = await add(t, { strand: "s", timeout: 10, maxAttempts: 1 });
        await t.until("its heartbeat names the job", async () => (await t.backend.listWorkers())[0]?.details.abandoned);
        await worker.stop({ grace: 0 });
        if (fate === "lost") await t.client.workers.declareDead(worker.id);
        else open();
        await untilState(t, id, "failed");
        await t.until("it has gone", async () => !(await t.backend.listWorkers()).length);
        await t.recover();
        await (await t.worker({ jobs: [job] })).idle();
        assert.deepEqual([calls, await t.client.jobs.count({ name: "letter" })], [1, 1]);
      },
    }),
  ),
  {
    promise: "same",
    name: "a job with no hook leaves no notice when an attempt fails it, and one that no worker takes goes in the end",
    needs: ["advance"],
    async run(t) {
      await add(t, { keepFailed: 0, maxAttempts: 1 });
      const client = t.connect({}, (backend) => ({ ...backend, removeFailures: () => assert.fail("It had a notice") }));
      const worker = await t.worker({ jobs: [defineJob({ name: "job", run: () => assert.fail() })] }, client);
      await worker.idle();
      await worker.stop();
      assert.deepEqual([await afterPruning(t), t.errors], [0, []]);
      await add(t, { keepFailed: 0, expiresAt: new Date(1) });
      await t.admit();
      await t.advance(29 * day);
      assert.equal(await afterPruning(t), 1);
      await t.advance(2 * day);
      await afterPruning(t);
      assert.equal(await afterPruning(t), 0);
    },
  },
];
