// When a sleep, an event or a call is over.
import type { Suspension } from "../../backend/job.js";
import type { EventRecord, StepDetails, StepRecord } from "../../backend/steps.js";
import { deadlineOf, isWait } from "../../policy/steps.js";

export const isWaiting = ({ details }: StepRecord) => details.order === undefined && isWait(details.kind);

/** The time until a step's next try, as the sleep that it is to the job. */
export const backoffOf = ({ details, ...record }: StepRecord): StepRecord => ({
  ...record,
  details: { ...details, kind: "sleep", duration: details.retryAfter },
});

/** How a wait has ended, and when. */
export interface Answer extends Pick<StepDetails, "timedOut" | "stopped"> {
  record: StepRecord;
  at: number;
  event?: EventRecord & { bytes: number };
}

/** Goes by when the event was emitted, so that the outcome is the same however late a worker looks. */
export function answerTo(
  record: StepRecord,
  event: Answer["event"],
  now: number,
  hurried: boolean,
): Answer | undefined {
  const deadline = deadlineOf(record);
  if (record.details.kind === "sleep") return hurried || deadline <= now ? { record, at: deadline } : undefined;
  // One that was there when the wait began counts, even if the timeout had passed by then.
  if (event && event.emittedAt <= Math.max(deadline, record.startedAt)) return { record, at: event.emittedAt, event };
  return event || deadline <= now ? { record, at: deadline, timedOut: true } : undefined;
}

/** Describes an event if it can, since someone may have to emit that. `until` is when the first of the waits is over. */
export function suspensionOf(waiting: StepRecord[], size: number): { suspension: Suspension; until?: number } {
  const first = waiting.reduce((a, b) => (deadlineOf(b) < deadlineOf(a) ? b : a));
  const ofKind = (kind: string) => waiting.find(({ details }) => details.kind === kind);
  const { kind, name: step, event, childId } = (ofKind("event") ?? ofKind("call") ?? first).details;
  const timed = deadlineOf(first) < Infinity;
  const awaited = kind === "call" ? { childId } : { event };
  return {
    suspension: { kind: kind as Suspension["kind"], step, ...awaited, waiting: waiting.length, size, timed },
    ...(timed && { until: deadlineOf(first) }),
  };
}
