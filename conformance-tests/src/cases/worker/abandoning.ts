import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type AnyJob,
  defineJob,
  type JobContext,
  type JobOptions,
  UnavailableError,
  type WorkerOptions,
} from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertFields, eventsOf, job, latch, untilState } from "../tools.js";

type Work = (payload: unknown) => Promise<void>;
const single = (work: Work): AnyJob => job.withHandler(work);
const batches = (exclusive: boolean) => (work: Work) =>
  defineJob({ name: "job", batch: { size: 1, exclusive }, runBatch: ([item]) => work(item?.payload) });
const calling = (call: (ctx: JobContext, work: () => Promise<void>) => unknown) => (work: Work) =>
  job.withHandler((payload, ctx) => call(ctx, () => work(payload)));

const strand = { strand: "key" };
const timeout = { timeout: 20 };

/** Starts job 1, which ignores its signal until it is let go, and enqueues job 2 with the same keys. */
async function stuck(t: Trial, keys: JobOptions, own: JobOptions, define = single, options: WorkerOptions = {}) {
  const [inside, goOn] = [latch(t), latch(t)];
  const writes: unknown[] = [];
  const definition = define(async (payload) => {
    if (payload === 1) {
      inside.open();
      await goOn.opened;
    }
    writes.push(payload);
  });
  const first = await add(t, { ...keys, ...own, backoff: 0, keepCompleted: true }, 1);
  // A singleton that has not started would take the second in. On SQLite, a handler's transaction would hold it up.
  const addSecond = () => add(t, { ...keys, keepCompleted: true }, 2);
  const early = keys.strand && (await addSecond());
  const client = t.connect();
  const worker = await t.worker({ jobs: [definition], concurrency: 1, abortGrace: 20, ...options }, client);
  const abandoned = eventsOf(worker, "abandoned");
  await inside.opened;
  const second = early || (await addSecond());
  /** Lets another worker run all that it can. */
  async function assertHeldBack() {
    await t.until("the handler is abandoned", () => abandoned.length);
    await (await t.worker({ jobs: [definition], lease: options.lease })).idle();
    assert.deepEqual(writes, []);
  }
  async function finish() {
    goOn.open();
    await untilState(t, second, "completed");
  }
  return { first, second, client, worker, writes, assertHeldBack, finish };
}

const kinds: [what: string, keys: JobOptions, define?: (work: Work) => AnyJob][] = [
  ["its strand", strand],
  ["its singleton key", { singleton: "key" }],
  ["its concurrency key", { concurrency: { key: "key", performLimit: 1 } }],
  ["its several keys", { concurrency: ["a", "b"].map((key) => ({ key, performLimit: 1 })) }],
  ["its strand in a batch", strand, batches(false)],
  ["the turn of its exclusive batch", {}, batches(true)],
];

export const abandoningCases: Case[] = [
  ...kinds.map(
    ([what, keys, define]): Case => ({
      promise: "keys",
      name: `a job that ignores its timeout keeps ${what}, and completes when its handler returns`,
      async run(t) {
        const { first, writes, assertHeldBack, finish } = await stuck(t, keys, timeout, define);
        await assertHeldBack();
        await finish();
        assert.deepEqual(writes, [1, 2]);
        assertFields(await t.client.jobs.get(first), { state: "completed", errors: [] });
      },
    }),
  ),
  {
    promise: "keys",
    name: "a job that ignores its timeout keeps its place under its tenant's limit",
    async run(t) {
      await t.client.tenants.limit("acme", 1);
      const { writes, assertHeldBack, finish } = await stuck(t, { fairness: { key: "acme" } }, timeout);
      await assertHeldBack();
      await finish();
      assert.deepEqual(writes, [1, 2]);
    },
  },
  {
    promise: "keys",
    name: "an abandoned handler frees its slot, and the diagnosis and the worker's health name its job",
    async run(t) {
      const { first, worker, finish } = await stuck(t, strand, timeout);
      await untilState(t, await add(t, { keepCompleted: true }, "other"), "completed");
      await worker.idle();
      assertFields(worker.health(), {
        running: 0,
        abandoned: [{ id: first, name: "job", queue: "default", attempt: 1 }],
      });
      const named = async () => (await t.client.diagnose()).find(({ kind }) => kind === "abandoned");
      assertFields(await t.until("the diagnosis names it", named), { jobId: first, workerId: worker.id });
      await finish();
      assert.deepEqual([worker.health().abandoned, await named()], [undefined, undefined]);
    },
  },
  {
    promise: "keys",
    name: "a job that ignores its cancel keeps its keys, and is cancelled when its handler returns",
    async run(t) {
      const { first, writes, assertHeldBack, finish } = await stuck(t, strand, {});
      await t.client.jobs.cancel({ ids: [first] });
      await assertHeldBack();
      await finish();
      assert.deepEqual([writes, (await t.client.jobs.get(first))?.state], [[1, 2], "cancelled"]);
    },
  },
  {
    promise: "keys",
    name: "an abandoned ctx.transaction is rolled back, and its job keeps its keys until the callback returns",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const transacting = calling((ctx, work) => ctx.transaction(work));
      const { worker, writes, assertHeldBack, finish } = await stuck(t, strand, {}, transacting);
      await worker.stop({ grace: 0 });
      await assertHeldBack();
      await finish();
      assert.deepEqual(writes, [1, 1, 2]);
    },
  },
  {
    promise: "keys",
    name: "a job keeps its keys while an abandoned step is at work, and the step is then stored",
    async run(t) {
      const stepping = calling((ctx, work) => ctx.step("write", work));
      const { writes, assertHeldBack, finish } = await stuck(t, strand, timeout, stepping);
      await assertHeldBack();
      await finish();
      assert.deepEqual(writes, [1, 2]);
    },
  },
  {
    promise: "keys",
    name: "a job keeps its keys while a handler that its middleware gave up on runs",
    async run(t) {
      const middleware: WorkerOptions["middleware"] = [
        (_, next) => Promise.race([next(), sleep(20).then(() => assert.fail("Too slow"))]),
      ];
      const { writes, assertHeldBack, finish } = await stuck(t, strand, { maxAttempts: 1 }, single, { middleware });
      await assertHeldBack();
      await finish();
      assert.deepEqual(writes, [1, 2]);
    },
  },
  ...[0, 100].map(
    (releaseKeysAfter): Case => ({
      promise: "keys",
      name: `with a releaseKeysAfter of ${releaseKeysAfter} ms, an abandoned job gives up its keys while its handler runs`,
      async run(t) {
        const { first, second } = await stuck(t, strand, { ...timeout, maxAttempts: 1 }, single, { releaseKeysAfter });
        await untilState(t, second, "completed");
        assertFields((await untilState(t, first, "failed")).errors[0], { code: "timeout" });
      },
    }),
  ),
  {
    promise: "keys",
    name: "after stop and close, a job keeps its keys beyond the lease while its handler runs, and then completes",
    async run(t) {
      const { first, client, worker, writes, assertHeldBack, finish } = await stuck(t, strand, {}, single, {
        lease: 2000,
      });
      await worker.stop({ grace: 0 });
      await client.close();
      await assertHeldBack();
      const stoppedAt = await t.backend.now();
      const record = async () => (await t.backend.listWorkers()).find(({ id }) => id === worker.id);
      await t.until(
        "the lease has been renewed past its length",
        async () => Number((await record())?.seenAt) > stoppedAt + 2000,
      );
      assert.deepEqual([writes, (await record())?.details.names], [[], []]);
      await finish();
      assert.deepEqual([writes, (await t.client.jobs.get(first))?.state], [[1, 2], "completed"]);
      await t.until("the worker has signed off", async () => !(await record()));
    },
  },
  {
    promise: "keys",
    name: "when its worker dies, an abandoned job ends as its abort would have had it, and counts no crash",
    async run(t) {
      const { first, worker } = await stuck(t, strand, { ...timeout, maxAttempts: 1 });
      await t.until("the heartbeat names it", async () => (await t.client.workers.list())[0]?.abandoned);
      // The worker is not really dead, and would claim the strand's next job in time to have that freed too.
      await t.client.queues.pause("default");
      assert.equal(await t.client.workers.declareDead(worker.id), 1);
      const { crashes, errors } = await untilState(t, first, "failed");
      assert.deepEqual([crashes, errors.map(({ code }) => code)], [0, ["timeout"]]);
    },
  },
  {
    promise: "keys",
    name: "a job keeps its keys after its worker's lease has lapsed, if no other worker took it meanwhile",
    async run(t) {
      const ids = [await add(t, strand, 1), await add(t, { ...strand, keepCompleted: true }, 2)];
      let cutOff = false;
      const client = t.connect({}, (backend) => ({
        ...backend,
        heartbeat: (...args) => (cutOff ? Promise.reject(new UnavailableError("Cut off")) : backend.heartbeat(...args)),
      }));
      const goOn = latch(t);
      const writes: unknown[] = [];
      const deaf = single(async (payload) => {
        cutOff = payload === 1;
        if (cutOff) await goOn.opened;
        writes.push(payload);
      });
      const worker = await t.worker({ jobs: [deaf], lease: 500, abortGrace: 0 }, client);
      await t.until("the handler is abandoned", () => worker.health().abandoned);
      cutOff = false;
      await worker.idle();
      goOn.open();
      await untilState(t, ids[1] as string, "completed");
      assert.deepEqual(writes, [1, 2]);
    },
  },
  {
    promise: "keys",
    name: "a drain ends in time though a handler runs on, and the job keeps its keys until that returns",
    async run(t) {
      const { worker, writes, assertHeldBack, finish } = await stuck(t, strand, {});
      assertFields(await worker.drain({ for: 50 }), { idle: false });
      await assertHeldBack();
      await finish();
      assert.deepEqual(writes, [1, 2]);
    },
  },
  ...(["dies", "has stopped"] as const).map(
    (fate): Case => ({
      promise: "lost",
      name: `an abandoned job that fails when its worker ${fate} has its dead letter and its hook`,
      async run(t) {
        const codes: unknown[] = [];
        const hooked = (work: Work) =>
          defineJob({
            name: "job",
            deadLetter: defineJob({ name: "alert" }),
            onFailure: () => codes.push("attempt"),
            onPermanentFailure: (error) => codes.push(Object(error).code),
            run: (payload, { signal }) => work(payload).then(() => signal.throwIfAborted()),
          });
        const { client, worker, assertHeldBack, finish } = await stuck(
          t,
          strand,
          { ...timeout, maxAttempts: 1 },
          hooked,
        );
        await assertHeldBack();
        await worker.stop({ grace: 0 });
        await client.close();
        await (fate === "dies" ? t.client.workers.declareDead(worker.id) : finish());
        await t.until("the hook is called", () => codes.includes("timeout"));
        assert.deepEqual([codes, await t.client.jobs.count({ name: "alert" })], [["attempt", "timeout"], 1]);
      },
    }),
  ),
];
