import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { createClient, defineJob, definePipeline, PermanentError, UnavailableError } from "@strandwork/core";
import { openTelemetry } from "@strandwork/core/otel";
import { createTestClient, memory } from "@strandwork/core/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { databases, freshStore } from "../../../test/support/databases.js";

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
propagation.setGlobalPropagator(new W3CTraceContextPropagator());

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function sdk(options = {}) {
  const exporter = new InMemorySpanExporter();
  const reader = new Reader();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  return {
    reader,
    telemetry: openTelemetry({ tracerProvider, meterProvider: new MeterProvider({ readers: [reader] }), ...options }),
    tracer: tracerProvider.getTracer("app"),
    spans: (name) => exporter.getFinishedSpans().filter((span) => span.name === name),
    async points(name) {
      const { resourceMetrics, errors } = await reader.collect();
      expect(errors).toEqual([]);
      const metric = resourceMetrics.scopeMetrics[0]?.metrics.find(({ descriptor }) => descriptor.name === name);
      return (metric?.dataPoints ?? []).map(({ attributes, value }) => ({ ...attributes, value }));
    },
  };
}

function setUp(options = {}) {
  const parts = sdk(options);
  const testClient = createTestClient({ telemetry: parts.telemetry });
  onTestFinished(() => testClient.client.close());
  return { ...parts, ...testClient };
}

const idsOf = (span) => ({ traceId: span.spanContext().traceId, spanId: span.spanContext().spanId });
const mail = defineJob({ name: "welcome", queue: "mail", run() {} });

describe.each(databases)("$name", (database) => {
  test("the link from a run to its enqueue goes through the database", async () => {
    const store = await freshStore(database);
    onTestFinished(() => store.destroy());
    const [producing, consuming] = [sdk(), sdk()];
    const [producer, consumer] = [producing, consuming].map(({ telemetry }) =>
      createClient({ backend: store.backend(), telemetry }),
    );
    onTestFinished(async () => void (await Promise.all([producer.close(), consumer.close()])));
    await producer.migrate();
    // These share one write, and must not share one context.
    await Promise.all([producer.enqueue(mail), producer.enqueue(mail), producer.enqueue(mail)]);
    expect(await consuming.points("strandwork.queue.depth")).toContainEqual(
      expect.objectContaining({ "strandwork.job.state": "ready", value: 3 }),
    );
    await (await consumer.startWorker({ jobs: [mail] })).idle();

    const sends = new Map(producing.spans("send mail").map((span) => [span.attributes["messaging.message.id"], span]));
    const runs = consuming.spans("process mail");
    expect(runs).toHaveLength(3);
    for (const { links, attributes } of runs) {
      expect(links).toMatchObject([{ context: idsOf(sends.get(attributes["messaging.message.id"])) }]);
    }
  });
});

test("spans follow the messaging conventions, and a run starts a trace that the handler's spans join", async () => {
  const { client, drain, spans, tracer } = setUp();
  const job = mail.withHandler(() => tracer.startSpan("smtp").end());
  const id = await tracer.startActiveSpan("request", async (request) => {
    const { id } = await client.enqueue(job, { secret: "payload" });
    await drain({ jobs: [job] });
    request.end();
    return id;
  });
  const [[request], [send], [run], [smtp]] = ["request", "send mail", "process mail", "smtp"].map(spans);
  const common = (operation) => ({
    "messaging.system": "strandwork",
    "messaging.operation.name": operation,
    "messaging.operation.type": operation,
    "messaging.destination.name": "mail",
    "messaging.message.id": id,
    "strandwork.job.name": "welcome",
  });
  expect(send).toMatchObject({ kind: SpanKind.PRODUCER, parentSpanContext: idsOf(request) });
  expect(send.attributes).toEqual({ ...common("send"), "strandwork.enqueue.outcome": "inserted" });
  expect(run).toMatchObject({
    kind: SpanKind.CONSUMER,
    parentSpanContext: undefined,
    links: [{ context: idsOf(send) }],
  });
  expect(run.attributes).toEqual({ ...common("process"), "strandwork.job.attempt": 1 });
  expect(smtp.parentSpanContext).toMatchObject(idsOf(run));
});

test("continueTrace makes a run the child of its enqueue", async () => {
  const { client, drain, spans } = setUp({ continueTrace: true });
  await client.enqueue(mail);
  await drain({ jobs: [mail] });
  expect(spans("process mail")[0].parentSpanContext).toMatchObject(idsOf(spans("send mail")[0]));
});

test("every step of a pipeline is linked to its start", async () => {
  const { client, drain, spans } = setUp();
  const step = (name) => defineJob({ name, run: () => [1, 2] });
  const pipeline = definePipeline("fan").start(step("a")).expand(step("b")).collapse(step("c"));
  const { id } = await client.pipelines.start(pipeline);
  await drain({ pipelines: [pipeline] });
  const [send] = spans("send default");
  expect(send.attributes["strandwork.pipeline.id"]).toBe(id);
  expect(spans("process default")).toMatchObject(Array(4).fill({ links: [{ context: idsOf(send) }] }));
});

test("a batch has one span with a link for each job, and an item's failure is counted", async () => {
  const { client, drain, points, spans } = setUp();
  const job = defineJob({
    name: "index",
    batch: { size: 10 },
    runBatch: (items) => items[0].fail(new PermanentError()),
  });
  await client.enqueueMany([{ job }, { job }, { job: mail }]);
  await client.enqueue(job);
  await drain({ jobs: [job] });
  const [[many], [one], [run]] = ["send", "send default", "process default"].map(spans);
  expect(many.attributes["messaging.batch.message_count"]).toBe(3);
  expect(run.attributes["messaging.batch.message_count"]).toBe(3);
  expect(run.links).toMatchObject([many, many, one].map((span) => ({ context: idsOf(span) })));
  expect(await points("messaging.client.sent.messages")).toMatchObject([
    { "messaging.destination.name": "default", value: 3 },
    { "messaging.destination.name": "mail", value: 1 },
  ]);
  expect(await points("messaging.client.consumed.messages")).toMatchObject([{ value: 3 }]);
  expect(await points("strandwork.job.failures")).toMatchObject([{ "error.type": "PermanentError", value: 1 }]);
});

test("a failure marks the span and the metrics, and a snooze does not", async () => {
  const { client, clock, drain, points, spans } = setUp();
  let runs = 0;
  const job = defineJob({
    name: "charge",
    maxAttempts: 2,
    backoff: 0,
    run(_, ctx) {
      if (!runs++) ctx.snooze("1m");
      throw new RangeError("Too much");
    },
  });
  await client.enqueue(job);
  await drain({ jobs: [job] });
  clock.advance("1m");
  await drain({ jobs: [job] });
  const failed = {
    status: { code: SpanStatusCode.ERROR, message: "Too much" },
    attributes: { "error.type": "RangeError" },
    events: [{ name: "exception" }],
  };
  expect(spans("process default")).toMatchObject([{ status: { code: SpanStatusCode.UNSET } }, failed, failed]);
  expect(await points("messaging.process.duration")).toMatchObject([
    { value: { count: 1 } },
    { "error.type": "RangeError", value: { count: 2 } },
  ]);
  expect(await points("strandwork.job.failures")).toMatchObject([
    { "strandwork.job.name": "charge", "strandwork.failure.permanent": false, value: 1 },
    { "strandwork.job.name": "charge", "strandwork.failure.permanent": true, value: 1 },
  ]);
  expect(await points("strandwork.jobs.failed")).toMatchObject([{ value: 1 }]);
});

test("a handler that hangs past its timeout has its span ended, and a refused payload is counted", async () => {
  const { client, drain, points, spans } = setUp();
  const hang = defineJob({ name: "hang", timeout: 5, maxAttempts: 1, run: () => new Promise(() => {}) });
  const strict = defineJob({ name: "strict", schema: z.number(), run() {} });
  await client.enqueue(hang);
  await client.enqueue(defineJob({ name: "strict" }), "text");
  await drain({ jobs: [hang, strict], abortGrace: 0 });
  expect(spans("process default")).toMatchObject([{ attributes: { "error.type": "timeout" } }]);
  const types = (await points("strandwork.job.failures")).map((point) => point["error.type"]);
  expect(types.sort()).toEqual(["ValidationError", "timeout"]);
});

test("a failed enqueue is marked, and its caller gets the error", async () => {
  const { points, spans, telemetry } = sdk();
  const error = new UnavailableError("The database is away");
  const client = createClient({ backend: { ...memory(), create: () => Promise.reject(error) }, telemetry });
  await expect(client.enqueue(mail)).rejects.toBe(error);
  expect(spans("send mail")).toMatchObject([{ status: { code: SpanStatusCode.ERROR } }]);
  expect(await points("messaging.client.operation.duration")).toMatchObject([
    { "error.type": "UnavailableError", value: { count: 1 } },
  ]);
});

test("depth and oldest wait follow a queue, and fall to zero once it has drained", async () => {
  const { client, clock, drain, points } = setUp({ maxDepth: 2 });
  const depths = async () =>
    Object.fromEntries(
      (await points("strandwork.queue.depth")).map((point) => [point["strandwork.job.state"], point.value]),
    );
  await client.enqueueMany([{ job: mail }, { job: mail }, { job: mail }, { job: mail, options: { delay: "2m" } }]);
  clock.advance("90s");
  expect(await depths()).toEqual({ ready: 2, scheduled: 1, blocked: 0, running: 0, held: 0 });
  expect(await points("strandwork.queue.oldest_wait")).toMatchObject([
    { "messaging.destination.name": "mail", value: 90 },
  ]);
  expect(await points("strandwork.queue.capped")).toMatchObject([{ value: 1 }]);
  clock.advance("1m");
  await drain({ jobs: [mail] });
  expect(await points("strandwork.queue.capped")).toMatchObject([{ value: 0 }]);
  expect(await depths()).toEqual({ ready: 0, scheduled: 0, blocked: 0, running: 0, held: 0 });
  expect(await points("strandwork.queue.oldest_wait")).toMatchObject([{ value: 0 }]);
});

test("database.up says when the other gauges could not be read", async () => {
  const { telemetry, reader } = sdk();
  const backend = { ...memory() };
  createClient({ backend, telemetry });
  async function up() {
    const { metrics } = (await reader.collect()).resourceMetrics.scopeMetrics[0];
    return metrics.find(({ descriptor }) => descriptor.name === "strandwork.database.up").dataPoints[0].value;
  }
  expect(await up()).toBe(1);
  backend.listQueues = () => Promise.reject(new Error("Down"));
  expect(await up()).toBe(0);
});

test("the database is not asked once the client is closed, or without queueMetrics", async () => {
  const backend = { ...memory(), listQueues: () => Promise.reject(new Error("Asked")) };
  const [on, off] = [sdk(), sdk({ queueMetrics: false })];
  const [client] = [on, off].map(({ telemetry }) => createClient({ backend, telemetry }));
  expect((await on.reader.collect()).errors).toHaveLength(1);
  await client.close();
  for (const { reader } of [on, off]) expect((await reader.collect()).errors).toEqual([]);
});

test("with no SDK registered, jobs run and carry no context", async () => {
  const { client, drain } = createTestClient({ telemetry: openTelemetry() });
  const seen = [];
  await client.enqueue(mail);
  await drain({ jobs: [mail], middleware: [({ jobs }, next) => seen.push(jobs[0].trace) && next()] });
  expect(seen).toEqual([undefined]);
  expect(trace.getActiveSpan()).toBeUndefined();
  expect(() => openTelemetry({ continueTraces: true })).toThrow("continueTraces");
});

test("the fairness key is on spans and on no metric", async () => {
  const { client, drain, spans, points } = setUp();
  await client.enqueue(mail, undefined, { fairness: { key: "acme" } });
  await drain({ jobs: [mail] });
  for (const name of ["send mail", "process mail"])
    expect(spans(name)[0].attributes["strandwork.job.fairness_key"]).toBe("acme");
  for (const name of [
    "client.sent.messages",
    "client.operation.duration",
    "client.consumed.messages",
    "process.duration",
  ])
    expect(Object.values((await points(`messaging.${name}`))[0])).not.toContain("acme");
});

test("a pipeline that is started with an idempotency key has its id on the span", async () => {
  const { client, spans } = setUp();
  const { id } = await client.pipelines.start(definePipeline("once").start(mail), undefined, {
    idempotency: { key: "a" },
  });
  expect(spans("send mail")[0].attributes["strandwork.pipeline.id"]).toBe(id);
});

test("each step is one span in its run, a wait's covers the wait, and a child links to its call", async () => {
  const { client, runFor, spans, points } = setUp();
  const job = defineJob({
    name: "flow",
    async run(_, ctx) {
      await ctx.step("charge", () => client.enqueue(mail));
      await ctx.call("welcome", mail);
      await ctx.step("ship", () => Promise.reject(new PermanentError("No van"))).catch(() => {});
    },
  });
  await client.enqueue(job);
  await runFor("1s", { jobs: [job, mail] });
  const [first, second] = spans("process default");
  const [[charge, ...replays], [welcome], [ship]] = ["charge", "welcome", "ship"].map((name) => spans(`step ${name}`));
  expect(replays).toEqual([]);
  expect([charge, welcome, ship].map((span) => span.parentSpanContext.spanId)).toEqual(
    [first, second, second].map((span) => span.spanContext().spanId),
  );
  expect(spans("send mail").map((span) => span.parentSpanContext.spanId)).toEqual(
    [charge, first].map((span) => span.spanContext().spanId),
  );
  expect(spans("process mail").map((span) => span.links.length)).toEqual([1, 1]);
  expect([first, ship].map((span) => span.status.code)).toEqual([SpanStatusCode.UNSET, SpanStatusCode.ERROR]);
  expect((await points("strandwork.step.duration")).map((point) => point["strandwork.step.kind"])).toEqual([
    "step",
    "call",
    "step",
  ]);
});

test("a line of ctx.log is an event of its run's span", async () => {
  const { client, drain, spans } = setUp();
  const job = mail.withHandler((_, ctx) => ctx.log("Sending", { to: 7 }));
  await client.enqueue(job);
  await drain({ jobs: [job] });
  expect(spans("process mail")[0].events).toMatchObject([
    { name: "Sending", attributes: { "strandwork.log.fields": '{"to":7}' } },
  ]);
});

test.each([
  ["fails", () => Promise.reject(new PermanentError("Sold out")), "PermanentError"],
  ["expires", (ctx) => ctx.sleep("wait", "10d"), "ExpiredError"],
])("a job that %s and unwinds has a span for its undo, and counts as one failure", async (_, end, type) => {
  const { client, clock, runFor, spans, points } = setUp();
  const job = mail.withHandler((_, ctx) => ctx.step("charge", () => 1, { undo() {} }).then(() => end(ctx)));
  await client.enqueue(job, undefined, { expiresAt: new Date(clock.now().getTime() + 3_600_000) });
  await runFor("2h", { jobs: [job] });
  expect(spans("step charge")).toHaveLength(1);
  expect(spans("undo charge")).toMatchObject([
    {
      attributes: { "strandwork.step.kind": "undo", "strandwork.step.name": "charge" },
      status: { code: SpanStatusCode.UNSET },
      parentSpanContext: idsOf(spans("process mail").at(-1)),
    },
  ]);
  expect(await points("strandwork.job.failures")).toMatchObject([
    { "error.type": type, "strandwork.failure.permanent": true, value: 1 },
  ]);
});

test("a run that continues, or does not fit, is no failure", async () => {
  const { client, runFor, spans, points } = setUp();
  let name = "old";
  const job = mail.withHandler(async (again, ctx) => {
    if (!again) return ctx.continueAs(true);
    await ctx.sleep(name, "1h");
  });
  const { id } = await client.enqueue(job);
  await runFor("30m", { jobs: [job] });
  name = "new";
  await runFor("31m", { jobs: [job] });
  expect(await client.jobs.get(id)).toMatchObject({ continuations: 1, suspendedOn: "misfit" });
  expect(new Set(spans("process mail").map(({ status }) => status.code))).toEqual(new Set([SpanStatusCode.UNSET]));
  expect(await points("strandwork.job.failures")).toEqual([]);
});

test("the span of a handler that ignores its cancel ends when its job begins to unwind", async () => {
  const { client, drain, spans } = setUp();
  const job = mail.withHandler(async (_, ctx) => {
    await ctx.step("charge", () => 1, { undo() {} });
    await ctx.step("hang", () => client.jobs.cancel({ all: true }).then(() => new Promise(() => {})));
  });
  await client.enqueue(job);
  await drain({ jobs: [job], abortGrace: 1 });
  expect(spans("process mail").map(({ attributes }) => attributes["error.type"])).toEqual(["cancelled", "cancelled"]);
});
