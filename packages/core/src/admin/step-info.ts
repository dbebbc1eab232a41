import type { StepDetails, StepRecord } from "../backend/steps.js";
import { readFailure } from "../job/failure.js";
import { deadlineOf, isWait } from "../policy/steps.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";

/** One of a job's durable steps. */
export interface JobStep {
  /** Rises in the order in which the steps began. */
  index: number;
  name: string;
  /** An `undo` has the name of the step that it undoes, and a `patch` has the id that `ctx.patched` was given. */
  kind: "step" | "sleep" | "event" | "call" | "undo" | "patch";
  /** `started`: a try has begun. `retrying`: another is to follow. `stopped`: a cancel or the like ended it. */
  state: "waiting" | "started" | "retrying" | "completed" | "timedOut" | "failed" | "stopped";
  /** The tries of its work that have failed or succeeded, and the one that has started. 0 for a wait. */
  attempts: number;
  /** How often its worker was lost during its work. */
  crashes: number;
  /** It was given an `undo`. */
  undoable: boolean;
  /** What the step or the child returned, or the event's payload. */
  result: unknown;
  /** Its final failure, or that of its last try. */
  error: { name: string; message: string; code?: string; stack?: string; fields?: Record<string, unknown> } | null;
  /** The key that it waits for, or did. */
  event: string | null;
  childId: string | null;
  startedAt: Date;
  /** The end of a sleep, or the timeout of a wait. */
  until: Date | null;
  finishedAt: Date | null;
}

function stateOf({ kind, order, error, stopped, timedOut, atWork }: StepDetails): JobStep["state"] {
  if (order !== undefined) return stopped ? "stopped" : error ? "failed" : timedOut ? "timedOut" : "completed";
  return kind === "patch" ? "completed" : isWait(kind) ? "waiting" : atWork ? "started" : "retrying";
}

/** What was waiting when its job ended, such as the loser of a race, no longer waits. */
export function stepInfo(record: StepRecord, jobHasEnded: boolean): JobStep {
  const { slot, startedAt, finishedAt, details, value } = record;
  const { name, kind, lastError = null, error = lastError, event = null, childId = null, failures = 0 } = details;
  const state = stateOf(details);
  const tried = state === "started" || state === "completed" || (state === "failed" && !failures && !details.crashes);
  const until = deadlineOf(record);
  return {
    index: slot,
    name,
    kind: kind as JobStep["kind"],
    state: jobHasEnded && (state === "waiting" || state === "retrying") ? "stopped" : state,
    attempts: kind === "step" || kind === "undo" ? failures + Number(tried) : 0,
    crashes: details.crashes ?? 0,
    undoable: details.undo === true,
    result: decode(value),
    error: error && readFailure(error),
    event: kind === "event" ? event : null,
    childId,
    startedAt: new Date(startedAt),
    until: until === Infinity ? null : new Date(until),
    finishedAt: dateOf(kind === "patch" ? startedAt : finishedAt),
  };
}
