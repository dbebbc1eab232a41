import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { defineJob } from "@strandwork/core";
import { openTelemetry } from "@strandwork/core/otel";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test, vi } from "vitest";
import { z } from "zod";

const v1 = defineJob({ name: "job", schema: z.string(), run() {} });
const v2 = defineJob({ name: "job", version: 2, schema: z.number(), run() {} });

test.each([0, -1, 1.5, "2", null, 1_000_001])("version %j is refused", (version) => {
  expect(() => defineJob({ name: "job", version })).toThrow("version: must be a whole number from 1 to 1,000,000");
});

test("a worker refuses two definitions of one name and version", async () => {
  const { drain } = createTestClient();
  await expect(drain({ jobs: [v1, v2, v2.withHandler(() => {})] })).rejects.toThrow(
    'two different jobs are named "job" version 2',
  );
  await expect(drain({ jobs: [v1, defineJob({ name: "job", version: 1, run() {} })] })).rejects.toThrow(/named "job"$/);
});

test("a new payload is checked by the job's own version", async () => {
  const { client } = createTestClient();
  const [old, current] = [await client.enqueue(v1, "a"), await client.enqueue(v2, 1)];
  await client.jobs.update(old.id, { payload: "b" });
  await expect(client.jobs.update(old.id, { payload: 2 })).rejects.toThrow("expected string");
  await expect(client.jobs.update(current.id, { payload: "b" })).rejects.toThrow("expected number");
  await expect(client.jobs.update(old.id, { payload: 2 }, { job: v2 })).rejects.toThrow(
    'job: is "job" version 2, but job 1 is "job"',
  );
});

test("a schedule fires the version that it was set with, and goes on while only that has a worker", async () => {
  const { runFor } = createTestClient();
  const run = vi.fn();
  const job = v2.withHandler(run);
  await runFor("15m", { jobs: [job], schedules: [{ name: "often", cron: "* * * * *", job, payload: 1 }] });
  expect(run).toHaveBeenCalledTimes(15);
});

test("with no versions a diagnosis reads only samples, and with them it finds one old job among many", async () => {
  const { client } = createTestClient();
  await client.enqueue(v1, "a");
  const group = vi.spyOn(client.backend, "groupJobs");
  await client.diagnose();
  expect(group.mock.calls.filter(([, by]) => by === "version").map(([, , { sample }]) => sample)).toEqual([10_000]);
  await client.enqueueMany(Array.from({ length: 25_000 }, () => ({ job: v2, payload: 1 })));
  expect(await client.diagnose()).toContainEqual(expect.objectContaining({ kind: "oldVersion", version: 1 }));
});

test("spans have a version above 1", async () => {
  const exporter = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const { client, drain } = createTestClient({ telemetry: openTelemetry({ tracerProvider }) });
  await client.enqueue(v1, "a");
  await client.enqueue(v2, 1);
  await drain({ jobs: [v1, v2], concurrency: 1 });
  const versions = exporter.getFinishedSpans().map(({ attributes }) => attributes["strandwork.job.version"]);
  expect(versions).toEqual([undefined, 2, undefined, 2]);
});
