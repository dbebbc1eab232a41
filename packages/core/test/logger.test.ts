import { createClient, defineJob } from "@strandwork/core";
import { createTestClient, memory } from "@strandwork/core/testing";
import pino from "pino";
import { expect, test, vi } from "vitest";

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
