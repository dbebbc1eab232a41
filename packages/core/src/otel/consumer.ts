import {
  type Attributes,
  context,
  type Link,
  type Meter,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import type { Telemetry } from "../client/telemetry.js";
import { AbortedError, StrandworkError } from "../errors.js";
import type { JobSummary, MiddlewareContext } from "../job/context.js";
import {
  describeOperation,
  destination,
  errorType,
  fairnessOf,
  jobName,
  markFailed,
  seconds,
  sharedVersion,
  system,
} from "./conventions.js";

type Job = MiddlewareContext["jobs"][number];

const identity = ({ id, attempt }: JobSummary) => ({ "messaging.message.id": id, "strandwork.job.attempt": attempt });

// From the root, or a run would join the trace of whichever call happened to start or wake the worker.
const creationContext = (job: Job) => propagation.extract(ROOT_CONTEXT, job.trace ?? {});

function linkTo(job: Job): Link[] {
  const enqueue = trace.getSpanContext(creationContext(job));
  return enqueue ? [{ context: enqueue, attributes: identity(job) }] : [];
}

const isSnooze = (thrown: unknown) => thrown instanceof StrandworkError && thrown.code === "snoozed";

export function consumerTelemetry(
  tracer: Tracer,
  meter: Meter,
  continueTrace: boolean,
): Pick<Telemetry, "middleware" | "watch" | "currentTrace"> {
  const duration = seconds(meter, "messaging.process.duration", "How long each handler ran", [30, 60, 300, 900, 3600]);
  const consumed = meter.createCounter("messaging.client.consumed.messages", {
    description: "Jobs handed to a handler",
    unit: "{message}",
  });
  const failures = meter.createCounter("strandwork.job.failures", {
    description: "Attempts that failed",
    unit: "{attempt}",
  });
  const crashes = meter.createCounter("strandwork.job.crashes", {
    description: "Runs of isolated handlers whose thread or process died",
    unit: "{run}",
  });
  /** Ends the span of a handler that has not returned, and may never. */
  const abandon = new Map<string, (error: unknown) => void>();

  return {
    // It must not read `signal`: a worker takes that to mean that the handler may cut its work short.
    async middleware({ jobs, version }, next) {
      const first = jobs[0] as Job;
      const single = jobs.length === 1;
      const { name, attributes } = describeOperation("process", jobs);
      const parent = single ? creationContext(first) : ROOT_CONTEXT;
      const own = single ? identity(first) : { "messaging.batch.message_count": jobs.length };
      const span = tracer.startSpan(
        name,
        {
          kind: SpanKind.CONSUMER,
          root: !continueTrace,
          links: jobs.flatMap(linkTo),
          attributes: {
            ...attributes,
            ...own,
            ...sharedVersion([version]),
            ...fairnessOf(jobs.map((job) => job.fairnessKey)),
          },
        },
        parent,
      );
      if (destination in attributes) consumed.add(jobs.length, attributes);
      else for (const job of jobs) consumed.add(1, { ...attributes, [destination]: job.queue });

      const startedAt = performance.now();
      let ended = false;
      const end = (failure?: { error: unknown }) => {
        if (ended) return;
        ended = true;
        // A later run of the job may have begun while this one was still going.
        if (abandon.get(first.id) === giveUp) abandon.delete(first.id);
        const labels: Attributes = { ...attributes, ...(failure && markFailed(span, failure.error)) };
        span.end();
        duration.record((performance.now() - startedAt) / 1000, labels);
      };
      const giveUp = (error: unknown) => end({ error });
      abandon.set(first.id, giveUp);
      try {
        return await context.with(trace.setSpan(parent, span), next);
      } catch (error) {
        if (!isSnooze(error)) end({ error });
        throw error;
      } finally {
        end();
      }
    },

    currentTrace() {
      const headers = {};
      propagation.inject(context.active(), headers);
      return headers;
    },

    // Middleware sees no timeout, no payload that the schema refuses, and no single item of a batch that fails.
    watch(worker) {
      const onFailure = (permanent: boolean) => (event: { job: JobSummary; error: unknown }) => {
        const { job, error } = event;
        abandon.get(job.id)?.(error);
        const labels = { ...system, [destination]: job.queue, [jobName]: job.name, ...errorType(error) };
        failures.add(1, { ...labels, "strandwork.failure.permanent": permanent });
      };
      worker
        .on("retrying", onFailure(false))
        .on("failed", onFailure(true))
        .on("crashed", ({ job }) => crashes.add(1, { ...system, [destination]: job.queue, [jobName]: job.name }))
        // Its failure is counted when it has ended.
        .on("unwinding", ({ job, error }) => abandon.get(job.id)?.(error))
        .on("cancelled", ({ job }) => abandon.get(job.id)?.(new AbortedError("cancelled")))
        .on("released", ({ job, reason }) => reason === "stopping" && abandon.get(job.id)?.(new AbortedError(reason)));
    },
  };
}
