import { type Attributes, context, type Meter, type Tracer, trace } from "@opentelemetry/api";
import type { Telemetry } from "../client/telemetry.js";
import { destination, jobName, markFailed, seconds, system } from "./conventions.js";

/** A step's span is a child of its run's. That of a wait covers the whole wait, and is in the run that it woke. */
export function stepTelemetry(tracer: Tracer, meter: Meter): Telemetry["step"] {
  const longer = [60, 900, 3600, 86_400, 604_800];
  const duration = seconds(meter, "strandwork.step.duration", "How long each durable step worked or waited", longer);
  return async ({ job, name, kind, startedAt }, work) => {
    // The step's name may have an id in it, and so is no label for the metric.
    let labels: Attributes = { ...system, [destination]: job.queue, [jobName]: job.name, "strandwork.step.kind": kind };
    const attributes = { ...labels, "messaging.message.id": job.id, "strandwork.step.name": name };
    const span = tracer.startSpan(`${kind === "undo" ? kind : "step"} ${name}`, { startTime: startedAt, attributes });
    const began = performance.now() - (startedAt ? Math.max(0, Date.now() - startedAt.getTime()) : 0);
    try {
      return await context.with(trace.setSpan(context.active(), span), work);
    } catch (error) {
      labels = { ...labels, ...markFailed(span, error) };
      throw error;
    } finally {
      span.end();
      duration.record((performance.now() - began) / 1000, labels);
    }
  };
}
