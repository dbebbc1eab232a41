import { type Attributes, context, type Meter, propagation, SpanKind, type Tracer, trace } from "@opentelemetry/api";
import type { EnqueueResult } from "../backend/job.js";
import type { Telemetry } from "../client/telemetry.js";
import { isThenable } from "../support/flow.js";
import {
  describeOperation,
  destination,
  fairnessOf,
  jobName,
  markFailed,
  seconds,
  sharedVersion,
} from "./conventions.js";

function resultAttributes(stored: unknown): Attributes {
  // A pipeline's start gives the pipeline's id, with a token if it had an idempotency key.
  if (typeof stored === "string") return { "strandwork.pipeline.id": stored };
  if ("token" in (stored as object)) return { "strandwork.pipeline.id": (stored as { id: string }).id };
  const results = [stored].flat() as EnqueueResult[];
  const [{ id, outcome }] = results as [EnqueueResult];
  if (results.length > 1) return {};
  return { "strandwork.enqueue.outcome": outcome, ...(id !== null && { "messaging.message.id": id }) };
}

export function producerTelemetry(tracer: Tracer, meter: Meter): Telemetry["enqueue"] {
  const duration = seconds(meter, "messaging.client.operation.duration", "How long each enqueue call took");
  const sent = meter.createCounter("messaging.client.sent.messages", {
    description: "Jobs that a producer tried to store",
    unit: "{message}",
  });

  return (jobs, store) => {
    const { name, attributes } = describeOperation("send", jobs);
    const batch = jobs.length > 1 && { "messaging.batch.message_count": jobs.length };
    const tenant = fairnessOf(jobs.map((job) => job.settings?.fairness?.tenant));
    const span = tracer.startSpan(name, {
      kind: SpanKind.PRODUCER,
      attributes: { ...attributes, ...batch, ...tenant, ...sharedVersion(jobs.map((job) => job.settings?.version)) },
    });
    const active = trace.setSpan(context.active(), span);
    const carrier: Record<string, string> = {};
    propagation.inject(active, carrier);

    const startedAt = performance.now();
    const end = (failure?: Attributes) => {
      span.end();
      const labels = { ...attributes, ...failure };
      duration.record((performance.now() - startedAt) / 1000, labels);
      if (destination in labels && jobName in labels) sent.add(jobs.length, labels);
      else for (const job of jobs) sent.add(1, { ...labels, [destination]: job.queue, [jobName]: job.name });
    };
    const succeed = (stored: unknown) => {
      span.setAttributes(resultAttributes(stored));
      end();
    };
    const fail = (error: unknown) => end(markFailed(span, error));

    try {
      const stored = context.with(active, () => store(Object.keys(carrier).length ? carrier : undefined));
      if (isThenable(stored)) stored.then(succeed, fail);
      else succeed(stored);
      return stored;
    } catch (error) {
      fail(error);
      throw error;
    }
  };
}
