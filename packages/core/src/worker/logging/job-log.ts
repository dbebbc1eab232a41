import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import { summaryOf } from "../settling/ending.js";
import type { Verdict } from "../settling/verdict.js";
import type { LogEntry } from "./entry.js";
import { RunLog } from "./log-writer.js";

/** One call of `ctx.log`. A handler that no longer has its job is still heard, but nothing of it is stored. */
export function logFor(worker: WorkerContext, held: HeldClaim, entry: LogEntry, attempt: number): void {
  const { events, logger, logWriter, telemetry } = worker;
  if (logger.verbose || events.has("log")) {
    const job = { ...summaryOf(held.claim), attempt };
    const fields = entry.fields === undefined ? undefined : JSON.parse(entry.fields);
    logger.info({ ...fields, job }, entry.message);
    events.emit("log", { job, message: entry.message, fields });
  }
  if (telemetry?.log) void events.guard(() => telemetry.log?.(entry.message, entry.fields), "The telemetry failed");
  const committed = held.log?.token === null;
  if (!logWriter || !(held.execution || committed)) return;
  held.log ??= new RunLog(held.claim);
  logWriter.add(held.log, entry, attempt);
  if (committed) flushAsChore(worker, held.log);
}

function flushAsChore({ logWriter, chores }: WorkerContext, log: RunLog) {
  if (!logWriter) return;
  const chore = logWriter.flush(log).then(() => void chores.delete(chore));
  chores.add(chore);
}

const deletes = (verdict: Verdict) => verdict.kind === "complete" && verdict.keep === undefined;

/** Gives a promise if the run has lines to store, which it must do while it still has its claim. */
export function endLog({ logWriter }: WorkerContext, { log }: HeldClaim, verdict: Verdict): Promise<void> | undefined {
  if (!log) return undefined;
  return deletes(verdict) ? void logWriter?.drop(log) : logWriter?.flush(log);
}

/** For a run whose own transaction has completed its job. Its claim has gone, and its handler may log some more. */
export function endCommittedLog(worker: WorkerContext, held: HeldClaim, verdict: Verdict): void {
  if (deletes(verdict)) return void endLog(worker, held, verdict);
  held.log ??= new RunLog(held.claim);
  held.log.token = null;
  flushAsChore(worker, held.log);
}
