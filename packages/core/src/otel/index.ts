import { type MeterProvider, metrics, type TracerProvider, trace } from "@opentelemetry/api";
import { z } from "zod";
import type { Telemetry } from "../client/telemetry.js";
import { count, parse } from "../support/input.js";
import { consumerTelemetry } from "./consumer.js";
import { producerTelemetry } from "./producer.js";
import { observeQueues } from "./queue-gauges.js";
import { stepTelemetry } from "./steps.js";

export interface OpenTelemetryOptions {
  /** Default: the global one. */
  tracerProvider?: TracerProvider;
  /** Default: the global one, which must be registered before this call. */
  meterProvider?: MeterProvider;
  /** Makes a run's span a child of its enqueue's. Default: it starts a trace of its own. It is linked either way. */
  continueTrace?: boolean;
  /** Whether this process reports the depth of every queue, at a few queries a collection. Default `true`. */
  queueMetrics?: boolean;
  /** Where each count of jobs stops, which bounds the cost of a collection. Default 100,000. */
  maxDepth?: number;
}

const provider = <T>(method: keyof T & string) =>
  z.custom<T>((value) => typeof (value as T | null)?.[method] === "function", `expected an object with ${method}`);

const openTelemetryOptions = z.strictObject({
  tracerProvider: provider<TracerProvider>("getTracer").default(() => trace.getTracerProvider()),
  meterProvider: provider<MeterProvider>("getMeter").default(() => metrics.getMeterProvider()),
  continueTrace: z.boolean().default(false),
  queueMetrics: z.boolean().default(true),
  maxDepth: count.default(100_000),
});

/** Spans and metrics under OpenTelemetry's messaging conventions, for `createClient({ telemetry })`. */
export function openTelemetry(options: OpenTelemetryOptions = {}): Telemetry {
  const { tracerProvider, meterProvider, continueTrace, queueMetrics, maxDepth } = parse(openTelemetryOptions, options);
  const tracer = tracerProvider.getTracer("strandwork");
  const meter = meterProvider.getMeter("strandwork");
  return {
    enqueue: producerTelemetry(tracer, meter),
    ...consumerTelemetry(tracer, meter, continueTrace),
    step: stepTelemetry(tracer, meter),
    log: (message, fields) =>
      void trace.getActiveSpan()?.addEvent(message, fields ? { "strandwork.log.fields": fields } : {}),
    attach: (client) => (queueMetrics ? observeQueues(client, meter, maxDepth) : () => {}),
  };
}
