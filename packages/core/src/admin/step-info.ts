import type { StepRecord } from "../backend/steps.js";
import { readFailure } from "../job/failure.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";

/** One of a job's durable steps. */
export interface JobStep {
  /** Rises in the order in which the steps began. */
  index: number;
  name: string;
  kind: "step" | "sleep" | "event" | "call";
  state: "waiting" | "completed" | "timedOut" | "failed";
  /** What the step or the child returned, or the event's payload. */
  result: unknown;
  error: { name: string; message: string; code?: string; stack?: string; fields?: Record<string, unknown> } | null;
  /** The key that it waits for, or did. */
  event: string | null;
  childId: string | null;
  startedAt: Date;
  /** The end of a sleep, or the timeout of a wait. */
  until: Date | null;
  finishedAt: Date | null;
}

export function stepInfo({ slot, startedAt, finishedAt, details, value }: StepRecord): JobStep {
  const { name, kind, error = null, event = null, childId = null, duration, timedOut } = details;
  return {
    index: slot,
    name,
    kind,
    state: finishedAt === null ? "waiting" : error ? "failed" : timedOut ? "timedOut" : "completed",
    result: decode(value),
    error: error && readFailure(error),
    event: kind === "event" ? event : null,
    childId,
    startedAt: new Date(startedAt),
    until: duration === undefined ? null : new Date(startedAt + duration),
    finishedAt: dateOf(finishedAt),
  };
}
