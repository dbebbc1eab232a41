import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob, UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";

const blockFor = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 10 });

/** Runs one kept job on a memory backend, some of whose verbs `meddle` replaces. */
async function start(spec, meddle, options = {}) {
  const backend = memory();
  const client = createClient({ backend: { ...backend, ...meddle(backend) } });
  onTestFinished(() => client.close());
  const job = defineJob({ name: "job", keepCompleted: true, backoff: 0, ...spec });
  const { id } = await client.enqueue(job);
  const worker = await client.startWorker({ jobs: [job], pollInterval: 10, ...options });
  const events = [];
  for (const name of ["completed", "retrying", "failed", "released", "lost"]) worker.on(name, () => events.push(name));
  worker.on("error", () => {});
  return { client, worker, events, id, finished: () => client.jobs.wait(id) };
}

/** What another worker would do on finding that a lease has run out. */
async function recoverLapsed(backend) {
  const [workers, now] = [await backend.listWorkers(), await backend.now()];
  return backend.recover(workers.filter(({ expiresAt }) => expiresAt <= now));
}

const otherWorker = { host: "other", pid: 1, queues: [], names: [], pipelines: [], concurrency: 1, running: 0 };

test("beside another worker, a handler that blocked past the lease finds its signal aborted at once", async () => {
  const seen = [];
  function run(_, ctx) {
    if (!seen.length) blockFor(250);
    seen.push(ctx.signal.reason?.code);
  }
  await start({ run }, (backend) => void backend.heartbeat("other", 3_600_000, otherWorker), { lease: 200 });
  await eventually(() => expect(seen[0]).toBe("claim_lost"));
});

const uses = {
  "never reads it": async (_, pause) => pause(),
  "reads it first": async ({ signal }, pause) => pause().then(() => signal.throwIfAborted()),
  "reads it last": async (ctx, pause) => pause().then(() => ctx.signal.throwIfAborted()),
  "reads it while blocking": (ctx) => {
    blockFor(600);
    ctx.signal.throwIfAborted();
  },
};

test.for(Object.keys(uses))(
  "on the only worker, a handler that blocks past the lease and %s completes",
  async (use) => {
    const pause = async () => {
      blockFor(600);
      await sleep(50);
    };
    const { finished } = await start({ run: (_, ctx) => uses[use](ctx, pause) }, () => ({}), { lease: 500 });
    expect(await finished()).toMatchObject({ state: "completed", attempts: 1, crashes: 0 });
  },
);

test.for(["loses its job", "cannot renew"])("the only worker still aborts a blocked handler if it %s", async (fate) => {
  let store = null;
  let blocked = false;
  let code = null;
  const meddle = (backend) => {
    store = backend;
    const cutOff = () => blocked && fate === "cannot renew";
    return {
      heartbeat: (...args) => (cutOff() ? Promise.reject(new UnavailableError("away")) : backend.heartbeat(...args)),
    };
  };
  async function run(_, { signal }) {
    if (blocked) return;
    blocked = true;
    blockFor(600);
    if (fate === "loses its job") await recoverLapsed(store);
    await once(signal, "abort");
    code = signal.reason.code;
  }
  await start({ run }, meddle, { lease: 500, prefetch: 0 });
  await eventually(() => expect(code).toBe("claim_lost"));
});

test("the only worker, cut off while its handler computes in short stretches, aborts it on time", async () => {
  let began = false;
  let reason = null;
  const meddle = (backend) => ({
    heartbeat: (...args) => (began ? new Promise(() => {}) : backend.heartbeat(...args)),
  });
  async function run(_, { signal }) {
    for (began = true; !signal.aborted; await sleep(0)) blockFor(50);
    reason = signal.reason;
  }
  const { worker } = await start({ run }, meddle, { lease: 500 });
  await eventually(() => expect(reason).toMatchObject({ code: "claim_lost" }));
  await worker.stop({ grace: 0 });
});

test("a job whose worker froze while recording its start is neither run on that claim nor blamed", async () => {
  let transfers = 0;
  const runs = [];
  const meddle = (backend) => ({
    async transferLock(claims, owner) {
      const tokens = await backend.transferLock(claims, owner);
      if (++transfers === 1) blockFor(1100);
      return tokens;
    },
    recover: async () => 0,
  });
  const concurrency = { performThrottle: { limit: 100, per: "1h" } };
  const { finished } = await start({ concurrency, run: () => runs.push(transfers) }, meddle, { lease: 1000 });
  expect(await finished()).toMatchObject({ state: "completed", crashes: 0, attempts: 1 });
  expect(runs).toHaveLength(1);
  expect(runs[0]).toBeGreaterThan(1);
});

test("a transaction whose commit went unanswered is reported as completed, however long the answer takes", async () => {
  let refusals = 3;
  const meddle = (backend) => ({
    async transact(work) {
      await backend.settle([await work({})]);
      throw new UnknownOutcomeError();
    },
    transferLock: (claims, owner) =>
      refusals-- > 0 ? Promise.reject(new UnavailableError("away")) : backend.transferLock(claims, owner),
  });
  const onFailure = vi.fn();
  const answers = [];
  const run = async (_, ctx) => answers.push(await ctx.transaction(() => "paid"));
  const { worker, events } = await start({ run, onFailure }, meddle);
  await eventually(() => expect(answers).toEqual(["paid"]));
  await worker.stop();
  expect(events).toEqual(["completed"]);
  expect(onFailure).not.toHaveBeenCalled();
});

test("an unanswered commit is not taken for a success when another worker may have ended the claim", async () => {
  const answers = [];
  const meddle = (backend) => ({
    async transact(work) {
      await work({});
      blockFor(1100);
      await recoverLapsed(backend);
      throw new UnknownOutcomeError();
    },
  });
  const run = (_, ctx) => ctx.transaction(() => "paid").catch((error) => answers.push(error.code));
  await start({ run, maxCrashes: 1 }, meddle, { lease: 1000 });
  await eventually(() => expect(answers).toEqual(["unknown_outcome"]));
});

test("on a backend without hints, a strand goes on at once after ctx.transaction", async () => {
  const meddle = (backend) => ({
    subscribe: undefined,
    transact: async (work) => (await backend.settle([await work({})])).accepted[0],
  });
  const next = defineJob({ name: "job", strand: "s", keepCompleted: true });
  let follower = null;
  async function run(_, ctx) {
    follower ??= await ctx.client.enqueue(next);
    await ctx.transaction(() => {});
  }
  const { client, finished } = await start({ strand: "s", run }, meddle, { pollInterval: "1h" });
  await finished();
  expect(await client.jobs.wait(follower.id, { timeout: "30s" })).toMatchObject({ state: "completed" });
});
