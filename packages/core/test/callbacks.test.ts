import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createClient, defineJob, definePipeline } from "@strandwork/core";
import { createTestClient, memory } from "@strandwork/core/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const never = () => new Promise(() => {});
const rejecting = async () => {
  throw new Error("from a callback");
};

function clientOn(options = {}) {
  const client = createClient({ backend: memory(), ...options });
  onTestFinished(() => client.close());
  return client;
}

// Vitest fails the run on a rejection that nothing handles.
describe("a callback that rejects where nothing waits for it ends no process", () => {
  async function runOnce(spec, workerOptions = {}, client = clientOn()) {
    const job = defineJob({ name: "job", run: rejecting, keepCompleted: true, ...spec });
    const { id } = await client.enqueue(job);
    const worker = await client.startWorker({ jobs: [job], ...workerOptions });
    const errors = [];
    await worker.on("error", ({ error }) => errors.push(error.message)).idle();
    return { ...(await client.jobs.get(id)), reported: errors };
  }

  test("backoff", async () => {
    expect(await runOnce({ backoff: rejecting })).toMatchObject({
      state: "scheduled",
      reported: ["Invalid backoff: the function must not be async or return a promise"],
    });
  });

  test.for([{ strand: rejecting }, { singleton: rejecting }, { concurrency: { key: rejecting } }])(
    "%o",
    async (key) => {
      await expect(clientOn().enqueue(defineJob({ name: "job", ...key }))).rejects.toThrow("must not be async");
      await nextTurn();
    },
  );

  test("a divert's by", async () => {
    const step = defineJob({ name: "step", run() {} });
    const pipeline = definePipeline("routed")
      .start(step)
      .divert({ by: rejecting, routes: { a: step } });
    const client = clientOn();
    await client.startWorker({ pipelines: [pipeline] });
    const { reason } = await client.pipelines.wait((await client.pipelines.start(pipeline)).id);
    expect(reason).toContain("divert.by: the function must not be async");
  });

  test("a handler under middleware that does not wait for it", async () => {
    expect(await runOnce({}, { middleware: [async (_, next) => void next()] })).toMatchObject({ state: "completed" });
  });

  test.for([rejecting, () => JSON.parse("")])("a logger", async (log) => {
    const client = clientOn({ logger: { debug: log, info: log, warn: log, error: log } });
    const onPermanentFailure = vi.fn();
    expect(await runOnce({ maxAttempts: 1, onPermanentFailure }, {}, client)).toMatchObject({ state: "failed" });
    expect(onPermanentFailure).toHaveBeenCalledOnce();
  });
});

test.for([{ run() {} }, { batch: { size: 2 }, runBatch() {} }])("a schema that hangs is timed out", async (handler) => {
  const client = clientOn();
  const options = { name: "job", timeout: 10, maxAttempts: 1, keepCompleted: true };
  const { id } = await client.enqueue(defineJob(options));
  const schema = { "~standard": { validate: never } };
  await client.startWorker({ jobs: [defineJob({ ...options, ...handler, schema })], abortGrace: 0 });
  expect(await client.jobs.wait(id)).toMatchObject({ state: "failed", errors: [{ code: "timeout" }] });
});

test("handlers, hooks and listeners run with the stores of startWorker, whoever enqueued or ran before", async () => {
  const storage = new AsyncLocalStorage();
  const { client } = createTestClient();
  onTestFinished(() => client.close());
  const seen = [];
  const note = () => void seen.push(storage.getStore());
  const single = defineJob({
    name: "single",
    maxAttempts: 1,
    onFailure: note,
    run(fails, ctx) {
      note();
      storage.enterWith("an earlier handler");
      if (fails) throw new Error("no");
      return ctx.transaction(() => {});
    },
  });
  const batch = defineJob({ name: "batch", batch: { size: 1 }, runBatch: note });
  const options = { jobs: [single, batch], concurrency: 1, pollInterval: "1h" };
  const worker = await storage.run("worker", () => client.startWorker(options));
  await worker.on("completed", note).idle();
  for (const request of ["one", "two"]) {
    const jobs = [{ job: single }, { job: single, payload: true, options: { strand: "s" } }, { job: batch }];
    await storage.run(request, () => client.enqueueMany(jobs));
  }
  await until(() => expect(seen).toEqual(Array(12).fill("worker")));
});

describe("while the store does not answer", () => {
  function silentClient() {
    const backend = memory();
    const pipelines = { ...backend.pipelines, list: never };
    return clientOn({ backend: { ...backend, findJobs: never, pipelines } });
  }

  test.for(["jobs", "pipelines"])("%s.wait keeps to its timeout, and gives its signal's reason", async (part) => {
    const waiter = silentClient()[part];
    await expect(waiter.wait("1", { timeout: 10 })).rejects.toMatchObject({ code: "timeout" });
    const controller = new AbortController();
    const waiting = waiter.wait("1", { signal: controller.signal });
    controller.abort("my reason");
    await expect(waiting).rejects.toBe("my reason");
  });

  test("a wait for a lock ends, and a grant that comes late is released", async () => {
    const backend = memory();
    let answer = null;
    async function acquire(...args) {
      const token = await backend.locks.acquire(...args);
      await new Promise((resolve) => {
        answer = resolve;
      });
      return token;
    }
    const { locks } = clientOn({ backend: { ...backend, locks: { ...backend.locks, acquire } } });
    expect(await locks.tryAcquire("lock", { wait: 10, ttl: "1h" })).toBe(null);
    answer();
    await until(async () => expect(await locks.isLocked("lock")).toBe(false));
  });
});

test("a signal that is aborted between two looks gives its own reason", async () => {
  const client = clientOn();
  const { id } = await client.enqueue(defineJob({ name: "job", keepCompleted: true }));
  await expect(client.jobs.wait(id, { signal: AbortSignal.timeout(30) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("a lock may last a year", async () => {
  const client = clientOn();
  const lock = await client.locks.tryAcquire("licence", { ttl: "365d" });
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect([lock.signal.aborted, await lock.renew("730d")]).toEqual([false, true]);
  const [{ expiresAt }] = await client.locks.list();
  expect(expiresAt - Date.now()).toBeGreaterThan(729 * 86_400_000);
});

test("each answer of the in-memory backend comes from one reading of its clock", async () => {
  let time = 1_000_000;
  const client = clientOn({ backend: memory({ now: () => time++ }) });
  await client.enqueue(defineJob({ name: "job", strand: "s" }));
  const { now, admitAt } = await client.backend.peek();
  expect(admitAt).toBe(now);
  await client.locks.tryAcquire("lock", { ttl: 5000 });
  const [{ acquiredAt, expiresAt }] = await client.locks.list();
  expect(expiresAt - acquiredAt).toBe(5000);
});
