import { type Attributes, type Meter, type Span, SpanStatusCode } from "@opentelemetry/api";
import { describeFailure } from "../job/failure.js";

export const system = { "messaging.system": "strandwork" };
export const destination = "messaging.destination.name";
export const jobName = "strandwork.job.name";

type Jobs = readonly { name: string; queue: string }[];

const shared = (jobs: Jobs, field: "name" | "queue") =>
  jobs.every((job) => job[field] === jobs[0]?.[field]) ? jobs[0]?.[field] : undefined;

/** The span's name, and those of its attributes that are few enough in value for a metric too. */
export function describeOperation(operation: "send" | "process", jobs: Jobs) {
  const queue = shared(jobs, "queue");
  const name = shared(jobs, "name");
  const attributes: Attributes = {
    ...system,
    "messaging.operation.name": operation,
    "messaging.operation.type": operation,
    ...(queue !== undefined && { [destination]: queue }),
    ...(name !== undefined && { [jobName]: name }),
  };
  return { name: queue === undefined ? operation : `${operation} ${queue}`, attributes };
}

/** For a span only: as a metric's label, it would make a series for each tenant. */
export const fairnessOf = ([first, ...others]: (string | undefined)[]): Attributes =>
  first !== undefined && others.every((key) => key === first) ? { "strandwork.job.fairness_key": first } : {};

export const sharedVersion = ([first = 1, ...others]: (number | undefined)[]): Attributes =>
  first > 1 && others.every((version) => version === first) ? { "strandwork.job.version": first } : {};

export function errorType(error: unknown): Attributes {
  const { name } = describeFailure(error);
  return { "error.type": name === "AbortedError" ? String((error as { code?: unknown }).code) : name };
}

/** Gives the attribute that the operation's metrics take. */
export function markFailed(span: Span, error: unknown): Attributes {
  // Given a code, the SDK would record that as the exception's type.
  const { code: _, ...failure } = describeFailure(error);
  const type = errorType(error);
  span.recordException(failure);
  span.setAttributes(type).setStatus({ code: SpanStatusCode.ERROR, message: failure.message });
  return type;
}

/** The boundaries that the conventions advise, in seconds. */
const advised = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10];

export const seconds = (meter: Meter, name: string, description: string, longer: number[] = []) =>
  meter.createHistogram(name, {
    description,
    unit: "s",
    advice: { explicitBucketBoundaries: [...advised, ...longer] },
  });
