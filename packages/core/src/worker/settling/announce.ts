import type { Claim } from "../../backend/job.js";
import type { AbortedError } from "../../errors.js";
import { dateOf } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import { type Ending, summaryOf } from "./ending.js";
import type { Verdict } from "./verdict.js";

type Failed = Omit<Ending, "result">;

export function callHook(
  { events, chores }: WorkerContext,
  name: "onFailure" | "onPermanentFailure",
  { task, error, payload }: Failed,
  claim: Claim,
): Promise<unknown> | undefined {
  const hook = task.spec[name];
  if (!hook) return undefined;
  const call = events.guard(
    () => hook(error, { ...summaryOf(claim), payload }),
    `A failure hook of job ${claim.id} failed`,
  );
  chores.add(call);
  return call.then(() => chores.delete(call));
}

/** For every way in which a job fails for good. Resolves once `onPermanentFailure` has returned. */
export function announceFailure(worker: WorkerContext, ending: Failed, claim: Claim): Promise<unknown> {
  const { events, logger, activity } = worker;
  const { error, duration } = ending;
  const job = summaryOf(claim);
  activity.failed++;
  logger.error({ job, err: error }, "Job failed");
  events.emit("failed", { job, error, duration });
  void callHook(worker, "onFailure", ending, claim);
  return Promise.resolve(callHook(worker, "onPermanentFailure", ending, claim));
}

/** Tells listeners, hooks and the log how an attempt ended. `verdict` is `undefined` if the claim was stale. */
export function announce(worker: WorkerContext, ending: Ending, claim: Claim, verdict: Verdict | undefined) {
  const { task, duration, result, error } = ending;
  const { events, logger, activity } = worker;
  if (verdict?.kind === "complete") {
    if (task.hidden) return;
    activity.completed++;
    worker.usualRuns.note(claim.name, duration);
    if (logger.verbose) logger.debug({ job: summaryOf(claim), duration }, "Job completed");
    if (events.has("completed")) events.emit("completed", { job: summaryOf(claim), result, duration });
    return;
  }
  const job = summaryOf(claim);
  const { journal } = claim.settings;
  switch (verdict?.kind) {
    case "retry":
      activity.failed++;
      logger.warn({ job, err: error, delay: verdict.delay }, "Job attempt failed");
      events.emit("retrying", { job, error, delay: verdict.delay, duration });
      return void callHook(worker, "onFailure", ending, claim);
    case "fail": {
      ending.error ??= verdict.error;
      const hook = announceFailure(worker, ending, claim);
      return verdict.notice && worker.notices.removeAfter(hook, claim);
    }
    case "snooze":
      if (!verdict.suspension) return events.emit("snoozed", { job, delay: verdict.delay });
      if (verdict.suspension.kind === "misfit") {
        const { step } = verdict.suspension;
        // It is tried again and again, and would fill the log.
        const repeated = Boolean(journal?.misfits);
        if (!repeated) logger.warn({ job, step }, "A job's handler does not ask for its stored step");
        return events.emit("misfit", { job, step, repeated });
      }
      worker.usualRuns.note(claim.name, duration);
      return events.emit("suspended", {
        job,
        step: verdict.suspension.step,
        until: dateOf(verdict.until ?? null),
        duration,
      });
    case "continue":
      return events.emit("continued", { job, duration });
    case "unwind":
      logger.warn({ job, err: error }, "Job failed, and its steps will be undone");
      return events.emit("unwinding", { job, error, duration });
    case "cancel":
      return journal && !journal.unwinding && !journal.forced
        ? events.emit("unwinding", { job, error, duration })
        : events.emit("cancelled", { job });
    case "crash":
    case "interrupt":
    case "release":
      if (verdict.kind !== "release") worker.onUnseenFailure();
      if (verdict.kind === "crash" && verdict.died) {
        logger.warn({ job, err: error }, "Job crashed");
        return events.emit("crashed", { job, error, duration });
      }
      return events.emit("released", { job, reason: (error as AbortedError).code });
    case undefined:
      // It may have been this worker's own unanswered write that ended the claim.
      if (task.spec.onPermanentFailure) worker.notices.doubted.add(claim.token);
      logger.warn({ job }, "Job was taken from this worker");
      return events.emit("lost", { job });
  }
}
