import { execSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { context, propagation } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { createClient, defineJob, definePipeline } from "@strandwork/core";
import { openTelemetry } from "@strandwork/core/otel";
import { createTestClient, memory } from "@strandwork/core/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const fixture = (name) => new URL(`isolated/${name}`, import.meta.url);
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

function newClient(options = {}) {
  const client = createClient({ backend: memory(), ...options });
  onTestFinished(() => client.close());
  return client;
}

function eventsOf(worker, name) {
  const events = [];
  worker.on(name, (event) => events.push(event));
  return events;
}

function counterFile() {
  const folder = mkdtempSync(join(tmpdir(), "strandwork-isolation-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "count"), "");
  return join(folder, "count");
}

async function stillCounts(file) {
  const before = readFileSync(file, "utf8");
  await sleep(50);
  return readFileSync(file, "utf8") !== before;
}

describe.each(["thread", "process"])("in a %s", (kind) => {
  const isolated = (name, { maxMemory, ...options } = {}) =>
    defineJob({
      name,
      keepCompleted: true,
      maxAttempts: 1,
      isolate: { module: fixture("handlers.js"), export: name, kind, maxMemory },
      ...options,
    });

  /** Runs each `[job, payload]`, and gives the jobs as they ended. */
  async function outcomes(items, options = {}) {
    const { client, drain } = createTestClient();
    const results = await client.enqueueMany(items.map(([job, payload]) => ({ job, payload })));
    await drain({ jobs: items.map(([job]) => job), concurrency: 2, ...options });
    return Promise.all(results.map(({ id }) => client.jobs.get(id)));
  }

  test("every line that is logged before a failure is stored, and the handler knows its schedule's time", async () => {
    const { client, drain } = createTestClient();
    const job = isolated("logs");
    await client.schedules.set({ name: "yearly", cron: "0 0 1 1 *", job, payload: 200 });
    const { jobId, scheduledFor } = await client.schedules.runNow("yearly");
    await drain({ jobs: [job] });
    const log = await client.jobs.logs(jobId);
    expect([log.length, log.at(-1).fields]).toEqual([200, { n: 199, at: scheduledFor.toISOString() }]);
  });

  test("payloads, results, progress and the job's facts cross, and threads are used again", async () => {
    const payload = { at: new Date(5), text: "é\u0000😀" };
    const where = isolated("where");
    const [job, first, second] = await outcomes([[isolated("default"), payload], [where], [where]], { concurrency: 1 });
    expect(job.result).toEqual({
      payload,
      job: { id: job.id, name: "default", queue: "default", attempt: 1, maxAttempts: 1 },
      idempotencyKey: expect.stringMatching(/.{8}/),
    });
    expect(job.progress).toEqual({ at: new Date(5) });
    expect(first.result).toBe(second.result);
    expect(first.result.startsWith(`${process.pid}:`)).toBe(kind === "thread");
    expect(first.result).not.toBe(`${process.pid}:0`);
  });

  test("errors keep their class, code, stack and causes", async () => {
    const thrown = [];
    const job = isolated("fail", { maxAttempts: 2, onFailure: (error) => thrown.push(error) });
    const items = [false, true].map((permanent) => [job, { permanent }]);
    const [ordinary, permanent] = await outcomes(items, { concurrency: 1 });
    expect([ordinary.state, permanent.state]).toEqual(["scheduled", "failed"]);
    expect(ordinary.errors[0]).toMatchObject({ name: "TypeError", message: "Could not print", code: "E_PAPER" });
    expect(ordinary.errors[0].stack).toMatch(/handlers\.js.*Caused by: AggregateError.*Caused by: RangeError/s);
    expect(thrown[0]).toBeInstanceOf(TypeError);
    expect(thrown[0].cause.errors).toMatchObject([{ code: "E_PAPER" }, "a jam"]);
  });

  test("a snooze holds although it is caught, and what cannot cross is refused with the reason", async () => {
    const use = isolated("use");
    const members = ["client", "transaction", "completeIn", "step", "sleep", "waitForEvent", "call"];
    const [snoozed, result, progress, ...used] = await outcomes([
      [isolated("snooze")],
      [isolated("returnFunction", { maxAttempts: 5 })],
      [isolated("badProgress")],
      ...members.map((member) => [use, member]),
    ]);
    expect(snoozed).toMatchObject({ state: "scheduled", attempts: 0 });
    expect(result).toMatchObject({ state: "failed", errors: [{ message: expect.stringContaining("result.later") }] });
    expect(progress.errors[0].message).toMatch(/Invalid progress/);
    for (const [i, member] of members.entries()) expect(used[i].errors[0].message).toContain(`has no ctx.${member}`);
  });

  test("CommonJS modules load, by URL or by path", async () => {
    const job = (name, module, more) => defineJob({ name, keepCompleted: true, isolate: { module, kind, ...more } });
    const ended = await outcomes([
      [job("a", fileURLToPath(fixture("plain.cjs")))],
      [job("b", fixture("compiled.cjs").href)],
      [job("c", fixture("compiled.cjs"), { export: "named" })],
    ]);
    expect(ended.map(({ result }) => result)).toEqual(["commonjs", "compiled", "named"]);
  });

  test("a missing module or export fails startWorker with its path", async () => {
    const client = newClient();
    for (const [file, problem] of [
      ["missing.js", "Cannot find module"],
      ["handlers.js", 'It has no function as its "absent" export'],
    ]) {
      const jobs = [defineJob({ name: "render", isolate: { module: fixture(file), export: "absent", kind } })];
      await expect(client.startWorker({ jobs })).rejects.toThrow(
        `"render" from ${fileURLToPath(fixture(file))}: ${problem}`,
      );
    }
    expect(await client.workers.list()).toEqual([]);
  });

  test("it may compute for longer than the lease", async () => {
    const client = newClient();
    const job = isolated("compute");
    const { id } = await client.enqueue(job, 2500);
    await client.startWorker({ jobs: [job], lease: 2000 });
    expect(await client.jobs.wait(id)).toMatchObject({ result: "computed", crashes: 0 });
  });

  test.for([
    ["spin", "timeout", "failed"],
    ["spin", "cancel", "cancelled"],
    ["spin", "stop", "ready"],
    ["leaveRunning", "cancel", "cancelled"],
  ])("%s is dead by the time that its %s is stored", async ([handler, cause, state]) => {
    const file = counterFile();
    const backend = memory();
    const countedOn = [];
    const checked = (verb) => async (claims) => {
      // A worker that stops gives back whatever else it has, even if that is nothing.
      if (claims.length) countedOn.push(await stillCounts(file));
      return backend[verb](claims);
    };
    const verbs = { settle: checked("settle"), unlock: checked("unlock") };
    const client = newClient({ backend: { ...backend, ...verbs } });
    const job = isolated(handler, { timeout: cause === "timeout" ? 300 : undefined });
    const { id } = await client.enqueue(job, file, { strand: "account" });
    const abortGrace = handler === "spin" ? 20 : "1m";
    const worker = await client.startWorker({ jobs: [job], abortGrace, pollInterval: 20 });
    if (cause !== "timeout") await until(async () => expect(await stillCounts(file)).toBe(true));
    if (cause === "cancel") await client.jobs.cancel({ ids: [id] });
    if (cause === "stop") await worker.stop({ grace: 0 });
    await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state, crashes: 0 }));
    expect(countedOn).toEqual([false]);
  });

  test("one that is aborted before its thread is up is never called", async () => {
    const [spin, file] = [isolated("spin", { timeout: 1 }), counterFile()];
    // The first takes the thread that the worker's start has left.
    const [, timedOut] = await outcomes([
      [isolated("compute"), 300],
      [spin, file],
    ]);
    expect(timedOut).toMatchObject({ errors: [{ code: "timeout" }], progress: undefined });
    expect(readFileSync(file, "utf8")).toBe("");
  });

  test("the signal crosses with its reason, and a handler that heeds a stop is given back", async () => {
    const client = newClient();
    const job = isolated("heed");
    const { id } = await client.enqueue(job);
    const worker = await client.startWorker({ jobs: [job], abortGrace: "1m" });
    const progress = eventsOf(worker, "progress");
    await until(() => expect(progress).toHaveLength(1));
    await worker.stop({ grace: 500 });
    expect(await client.jobs.get(id)).toMatchObject({ state: "ready", attempts: 0, progress: "stopping" });
  });

  test.for([
    ["exit", /exited with code 3/],
    ["exit 0", /exited with code 0/],
    ["throw", /exited with code 1, after: .*JSON/],
    ["heap", /maxMemory is 32MB/],
    ...(kind === "process" ? [["buffers", /maxMemory is 32MB/]] : []),
  ])("a death by %s counts a crash for that job alone, which holds up no other", async ([how, message]) => {
    const client = newClient();
    const [die, heed] = [
      isolated("die", { maxMemory: "32MB", maxCrashes: 2 }),
      isolated("heed", { maxMemory: "32MB" }),
    ];
    const bystander = await client.enqueue(heed);
    const { id } = await client.enqueue(die, how);
    const worker = await client.startWorker({ jobs: [die, heed], lease: "1h" });
    const [crashed, failed] = [eventsOf(worker, "crashed"), eventsOf(worker, "failed")];
    await until(() => expect(failed).toHaveLength(1));
    expect(await client.jobs.get(id)).toMatchObject({
      crashes: 2,
      attempts: 0,
      errors: [{ name: "CrashedError", message: expect.stringMatching(message) }],
    });
    expect(crashed).toMatchObject([{ job: { id } }, { job: { id } }]);
    expect(await client.jobs.get(bystander.id)).toMatchObject({ state: "running", crashes: 0 });
    await worker.stop({ grace: 0 });
  });

  test("one that dies while it is idle is reported and replaced", async () => {
    const client = newClient();
    const [dieLater, double] = [isolated("dieLater"), isolated("double")];
    const errors = eventsOf(await client.startWorker({ jobs: [dieLater, double], concurrency: 1 }), "error");
    await client.enqueue(dieLater);
    await until(() => expect(errors).not.toEqual([]));
    const { id } = await client.enqueue(double, 2);
    expect(await client.jobs.wait(id)).toMatchObject({ result: 4, crashes: 0 });
  });

  test("it runs as a pipeline's step, and in its run's trace", async () => {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
    const spans = new InMemorySpanExporter();
    const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] });
    const { client, drain } = createTestClient({ telemetry: openTelemetry({ tracerProvider }) });
    // The first step sets up the thread's own OpenTelemetry, as a module would on loading.
    const traced = isolated("traced");
    const twice = definePipeline("twice").start(traced).chain(traced);
    const { id } = await client.pipelines.start(twice, null);
    await drain({ pipelines: [twice], concurrency: 1 });
    const run = spans.getFinishedSpans().findLast(({ name }) => name.startsWith("process"));
    const { traceId, spanId } = run.spanContext();
    expect((await client.pipelines.get(id)).output).toEqual({ header: `00-${traceId}-${spanId}-01`, active: spanId });
  });
});

const inThread = (name, options) =>
  defineJob({ name, isolate: { module: fixture("handlers.js"), export: name, kind: "thread" }, ...options });

test("a thread that cannot be ended at once keeps its job until it is dead", async () => {
  const [file, seen] = [counterFile(), []];
  const { client, drain } = createTestClient();
  const next = defineJob({ name: "next", strand: "one", run: () => seen.push(readFileSync(file, "utf8")) });
  const jobs = [inThread("block", { strand: "one", timeout: 100, maxAttempts: 1 }), next];
  await client.enqueueMany(jobs.map((job) => ({ job, payload: file })));
  await drain({ jobs, abortGrace: 0 });
  // It may also have been ended before it reached that call.
  await sleep(400);
  expect(seen).toEqual([readFileSync(file, "utf8")]);
});

test.for(["block", "crash"])("a program that a process starts is ended with it, after a %s", async (how) => {
  const [file, client] = [counterFile(), newClient()];
  const isolate = { module: fixture("handlers.js"), export: "delegate" };
  const job = defineJob({ name: "delegate", isolate, maxCrashes: 1, keepCompleted: true });
  const { id } = await client.enqueue(job, { file, how });
  await client.startWorker({ jobs: [job], abortGrace: 0, pollInterval: 20 });
  await until(() => expect(readFileSync(file, "utf8")).not.toBe(""));
  if (how === "block") await client.jobs.cancel({ ids: [id] });
  expect(await client.jobs.wait(id)).toMatchObject({ state: how === "block" ? "cancelled" : "failed" });
  expect(await stillCounts(file)).toBe(false);
});

test("a handler whose lease lapses is ended, whatever grace it has been given", async () => {
  const [file, backend] = [counterFile(), memory()];
  let away = false;
  const heartbeat = (...args) => (away ? Promise.reject(new Error("Away")) : backend.heartbeat(...args));
  const client = newClient({ backend: { ...backend, heartbeat } });
  const job = inThread("spin");
  await client.enqueue(job, file);
  const worker = await client.startWorker({ jobs: [job], lease: 2000, abortGrace: "1h" });
  worker.on("error", () => {});
  await until(async () => expect(await stillCounts(file)).toBe(true));
  const stopping = worker.stop({ grace: "1h" });
  away = true;
  await stopping;
  expect(await stillCounts(file)).toBe(false);
});

test("a process that cannot be started fails an attempt, and the worker goes on", () => {
  const command = `ulimit -n 200; exec '${process.execPath}' '${fileURLToPath(fixture("no-descriptors.js"))}'`;
  expect(execSync(command, { encoding: "utf8", timeout: 50_000 })).toBe("unavailable completed\n");
});

test.skipIf(!existsSync("/proc"))("a process that computes sits out a Ctrl-C, and dies with its worker", async () => {
  const file = counterFile();
  const worker = fork(fixture("worker.js"), [file], { execArgv: [] });
  onTestFinished(() => worker.kill("SIGKILL"));
  const [pid] = await once(worker, "message");
  process.kill(pid, "SIGINT");
  await sleep(100);
  await until(async () => expect(await stillCounts(file)).toBe(true));
  worker.kill("SIGKILL");
  // In a container with no init, an orphan stays a zombie.
  await until(() =>
    expect(!existsSync(`/proc/${pid}`) || /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))).toBe(true),
  );
});

test("bad options are refused by name, and withHandler takes the module's place", async () => {
  const module = fixture("missing.js");
  for (const [spec, message] of [
    [{ isolate: { module: new URL("https://example.com/a.js") } }, "isolate.module: expected a file"],
    [{ isolate: { module, maxMemory: 512 } }, "isolate.maxMemory: expected a size from 16MB"],
    [{ isolate: { module, maxMemory: "lots" } }, "isolate.maxMemory"],
    [{ isolate: { module, kind: "fiber" } }, "isolate.kind"],
    [{ isolate: { module }, run() {} }, "cannot go with run"],
    [{ isolate: { module }, batch: { size: 2 } }, "cannot go with batch"],
  ]) {
    expect(() => defineJob({ name: "job", ...spec })).toThrow(message);
  }
  const job = defineJob({ name: "job", keepCompleted: true, isolate: { module, maxMemory: "1.5 GB" } });
  const { client, drain } = createTestClient();
  await expect(drain({ jobs: [job], concurrency: 1001 })).rejects.toThrow("concurrency: must be at most 1000");
  const { id } = await client.enqueue(job);
  await drain({ jobs: [job.withHandler(() => "here")] });
  expect(await client.jobs.get(id)).toMatchObject({ result: "here" });
});

test.for(["at once", "after a wait", "before a wait"])(
  "a handler that blocks the event loop %s is named in the log, with the remedy",
  async (when) => {
    const warnings = [];
    const logger = { debug() {}, info() {}, error() {}, warn: (_, message) => warnings.push(message) };
    const { client, drain } = createTestClient({ logger });
    const named = () => warnings.filter((message) => message.includes('"report"'));
    const polite = defineJob({ name: "polite", run: () => until(() => expect(named()).not.toEqual([])) });
    const report = defineJob({
      name: "report",
      async run() {
        if (when === "after a wait") await sleep(5);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 750);
        if (when === "before a wait") await sleep(200);
      },
    });
    const [, { id }] = await client.enqueueMany([{ job: polite }, { job: report }, { job: polite }]);
    await drain({ jobs: [polite, report], lease: 2000 });
    expect(named()[0]).toMatch(new RegExp(`blocked for \\d+ ms.* job ${id}, "report". Give it the isolate option`));
  },
);
