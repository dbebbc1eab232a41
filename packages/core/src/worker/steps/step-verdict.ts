import { UnwindingError } from "../../errors.js";
import { isFromStep } from "../../job/failure.js";
import type { Verdict } from "../settling/verdict.js";
import type { Journal } from "./journal.js";
import type { StepWork } from "./step-work.js";

/** How a run with steps has ended, beyond its verdict. */
interface RunEnd {
  thrown: unknown;
  /** The tries that have given the handler no outcome. */
  tries: StepWork[];
  /** The step whose error ended the run. */
  blamed: string | undefined;
  snoozing: boolean;
}

/** A step's failed try is judged by that step's own limits, and not by the job's. */
function byStepLimits(verdict: Extract<Verdict, { kind: "retry" | "fail" }>, journal: Journal, end: RunEnd): Verdict {
  const { id, token, error } = verdict;
  const { thrown, tries } = end;
  const retried = tries.filter(({ retryDelay }) => retryDelay !== undefined);
  error.step ??= isFromStep(thrown) ? thrown.step : (end.blamed ?? retried[0]?.name);
  if (error.permanent || end.snoozing) return verdict;
  if (retried.length)
    return { id, token, kind: "retry", error, delay: Math.max(...retried.map((work) => Number(work.retryDelay))) };
  // The next run gives the handler the failure of a last try that timed out. And the job's timeout is for one run, so it
  // must not end an unwinding that is getting on.
  const getsOn = journal.execution.abortCode === "timeout" && journal.head?.unwinding && journal.advanced;
  return getsOn || tries.some((work) => work.hasFailed) ? { id, token, kind: "snooze", delay: 0 } : verdict;
}

/** The verdict on a run, once its steps are taken into account. */
export function stepVerdict(given: Verdict, journal: Journal, end: RunEnd): Verdict {
  if (given.kind !== "retry" && given.kind !== "fail") return given;
  const verdict = byStepLimits(given, journal, end);
  if (verdict.kind !== "fail" || journal.head?.unwinding) return verdict;
  // A retry by hand has replayed a cancel that the handler had cleaned up after.
  if (end.thrown instanceof UnwindingError && end.thrown.code === "cancelled")
    return { id: verdict.id, token: verdict.token, kind: "cancel" };
  return journal.children.length ? { ...verdict, kind: "unwind" } : verdict;
}
