import { label } from "../format.js";
import { isUndoRetry, type JobAction } from "../job-actions.js";
import { type JobRow, jobRows } from "../rows.js";
import type { Source } from "../source.js";

/** A page of jobs, and one more for a row that has the focus. */
export const mostNamed = 26;

/** Why the action would pass over this job, if that can be told beforehand. */
export function obstacle(action: JobAction, job: JobRow | undefined): string | undefined {
  if (!job) return "No longer stored (completed or destroyed)";
  if (!action.states.includes(job.state)) return `${label(job.state)} now`;
  if (isUndoRetry(action, job)) return undefined;
  if (action.skipsSteps && job.pipelineId !== null) return "Part of a pipeline, so revive or cancel that instead";
  if (action.name === "retry" && job.undo === "done") return "Undone, so it can only start over, from its page";
  if (action.name === "cancel" && job.unwinding) return "Already unwinding";
  if (action.name === "cancel" && job.cancelling) return "Already told to abort";
}

/** Reads like "Running now: #3, #4. Held now: #7." */
export function listReasons(reasons: [id: string, reason: string][]): string {
  const idsOf = new Map<string, string[]>();
  for (const [id, reason] of reasons) idsOf.set(reason, [...(idsOf.get(reason) ?? []), `#${id}`]);
  return [...idsOf].map(([reason, ids]) => `${reason}: ${ids.join(", ")}.`).join(" ");
}

function afterwards(action: JobAction, job: JobRow | undefined, state: string | undefined): string {
  const known = obstacle(action, job);
  if (known) return known;
  if (job && state && job.state !== state) return `${label(job.state)} now`;
  if (action.name === "retry" && job?.parentId) return `Called by #${job.parentId}, so retry that instead`;
  if (action.name === "retry" && job?.singleton) return "Another job with the same name and singleton key is queued";
  if (action.name === "retry" && job?.concurrencyKey) return "Refused by an enqueue limit or throttle";
  return "Changed at that moment, or outside the filter";
}

/** A fresh retry of a job that was undone is judged as that of a job with no undos. */
export async function explainRestart(source: Source, retry: JobAction, id: string): Promise<string> {
  const [job] = await jobRows(source, { ids: [id] }, { limit: 1 });
  if (job?.undo === "unfinished") return listReasons([[id, "Has an undo left, so retry that first"]]);
  return listReasons([[id, afterwards(retry, job && { ...job, undo: null }, undefined)]]);
}

/** Why the action has passed over these jobs. `state` is the one that they were asked to be in. */
export async function explain(source: Source, action: JobAction, ids: string[], state?: string): Promise<string> {
  const named = ids.slice(0, mostNamed);
  if (!named.length) return "";
  const jobs = new Map((await jobRows(source, { ids: named }, { limit: mostNamed })).map((job) => [job.id, job]));
  return listReasons(named.map((id) => [id, afterwards(action, jobs.get(id), state)]));
}
