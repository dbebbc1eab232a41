import { createClient, defineJob } from "@strandwork/core";
import { createTestClient, memory } from "@strandwork/core/testing";
import pino from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { ConsoleLog } from "../dist/runtime/console-log.js";

function capture(level) {
  const lines = [];
  const logger = pino({ level }, { write: (line) => lines.push(JSON.parse(line)) }).child({ service: "billing" });
  return { lines, logger };
}

const charge = defineJob({
  name: "charge",
  maxAttempts: 2,
  backoff: 0,
  run({ fails }) {
    if (fails) throw new RangeError("Declined\n\u001b[2J");
  },
});

test("pino gets a worker's life and each attempt as fields, and never a payload", async () => {
  const { lines, logger } = capture("debug");
  const { client, drain } = createTestClient({ logger });
  const good = await client.enqueue(charge, { card: "4242-secret" });
  const bad = await client.enqueue(charge, { card: "4242-secret", fails: true });
  await drain({ jobs: [charge], concurrency: 1 });

  const err = { type: "RangeError", message: "Declined\n\u001b[2J", stack: expect.stringContaining("logger.test") };
  expect(lines).toMatchObject([
    { level: 30, msg: "Worker started", service: "billing", workerId: expect.any(String), queues: ["default"] },
    { level: 20, msg: "Job completed", job: { id: good.id, name: "charge" }, duration: expect.any(Number) },
    { level: 40, msg: "Job attempt failed", job: { id: bad.id, attempt: 1 }, err, delay: 0 },
    { level: 50, msg: "Job failed", job: { id: bad.id, attempt: 2 }, err },
    { level: 30, msg: "Worker stopped" },
  ]);
  expect(JSON.stringify(lines)).not.toContain("4242-secret");
});

test("the queue's own errors are logged, even when a listener takes them too", async () => {
  const { lines, logger } = capture("error");
  const backend = { ...memory(), getAndLockNextAvailable: () => Promise.reject(new Error("The disk is full")) };
  const client = createClient({ backend, logger });
  const onError = vi.fn();
  (await client.startWorker({ jobs: [charge] })).on("error", onError);
  await vi.waitUntil(() => onError.mock.calls.length, { timeout: 30_000 });
  await client.close();
  expect(lines[0]).toMatchObject({ level: 50, err: { message: "The disk is full" }, workerId: expect.any(String) });
});

test("something that is no logger is refused", () => {
  expect(() => createClient({ backend: memory(), logger: pino })).toThrow("Invalid logger");
});

function printed() {
  const lines = [];
  const spy = vi.spyOn(console, "error").mockImplementation((line) => lines.push(line));
  onTestFinished(() => spy.mockRestore());
  return lines;
}

async function runWithNoLogger(jobs, enqueue) {
  const client = createClient({ backend: memory() });
  await enqueue(client);
  const worker = await client.startWorker({ jobs, concurrency: 1 });
  await worker.on("failed", () => {}).idle();
  await client.close();
}

test("with no logger, a warning and a failure are one inert line each, whoever listens", async () => {
  const lines = printed();
  await runWithNoLogger([charge], async (client) => {
    await client.enqueue(charge, { card: "4242-secret", fails: true });
    await client.enqueue(charge, { card: "4242-secret" });
  });
  expect(lines).toEqual([
    'strandwork: Job attempt failed (job 1, "charge", attempt 1, delay 0): RangeError: Declined\\n\\u001b[2J',
    'strandwork: Job failed (job 1, "charge", attempt 2): RangeError: Declined\\n\\u001b[2J',
  ]);
});

test("no line has a password, or a payload that a schema or a parser quotes", async () => {
  const lines = printed();
  const schema = z.object({ card: z.literal("visa", { error: ({ input }) => `got ${input}` }).optional() });
  const run = () => Promise.reject(new Error("No route to postgres://app:secret@db/shop"));
  const strict = defineJob({ name: "strict", maxAttempts: 1, schema, run });
  await runWithNoLogger([strict], async (client) => {
    await client.enqueue(strict, {});
    await client.enqueue(defineJob({ name: "strict" }), { card: "secret" });
    await client.backend.inbox.add([{ name: "strict", payload: "secret" }]);
  });
  expect(lines).toHaveLength(3);
  expect(lines.join()).toContain("Invalid payload.card");
  expect(lines.join()).not.toContain("secret");
});

test("a flood is cut short and counted, and one of warnings hides no failure", async () => {
  const lines = printed();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const log = new ConsoleLog();
  const job = { id: "1", name: "charge", attempt: 1 };
  for (let i = 0; i < 1000; i++) log.warn({ job }, "Job attempt failed");
  log.error({ job }, "Job failed");
  vi.advanceTimersByTime(10_000);
  log.warn({ job }, "Again");
  expect(lines.slice(20)).toEqual([
    expect.stringContaining("Job failed"),
    "strandwork: Left out 980 more job warnings",
    expect.stringContaining("Again"),
  ]);
});

test("a worker that stops says how many lines were left out", async () => {
  const lines = printed();
  const item = { job: charge, payload: { fails: true }, options: { maxAttempts: 1 } };
  await runWithNoLogger([charge], (client) => client.enqueueMany(Array(100).fill(item)));
  expect(lines.slice(20)).toEqual(["strandwork: Left out 80 more failed jobs"]);
});

test("the test client prints a hook that throws, but no failure of a job", async () => {
  const lines = printed();
  const job = defineJob({ name: "job", maxAttempts: 2, backoff: 0, run: JSON.parse, onPermanentFailure: JSON.parse });
  const { client, drain } = createTestClient();
  await client.enqueue(job, "{");
  await drain({ jobs: [job] });
  expect(lines).toEqual([expect.stringContaining("A failure hook of job 1 failed")]);
});
