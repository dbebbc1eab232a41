import type { JobDetails, JobInfo } from "../admin/job-info.js";
import type { JobStep } from "../admin/step-info.js";
import { nameAndVersion } from "../policy/versions.js";
import { clip, plural, quote, relative, span } from "../support/words.js";
import type { Sources } from "./problem.js";

export function lastError({ errors }: JobInfo, length = 120): string {
  const error = errors.at(-1);
  return error ? clip(`${error.name}: ${error.message}`, length) : "";
}

const causes: Record<NonNullable<JobInfo["unwinding"]>, string> = {
  cancelled: "was cancelled",
  expired: "has expired",
  crashed: "has crashed too often",
  interrupted: "was interrupted too often",
  failed: "has failed",
};

/** A sentence on a job that unwinds, or did. */
export function undoText({ unwinding, undo }: Pick<JobInfo, "unwinding" | "undo">): string | undefined {
  if (unwinding) return `It ${causes[unwinding]}, and ends once its cleanup and undos have run.`;
  if (undo === "done") return "Its steps were undone, so it can only start over.";
  if (undo === "unfinished")
    return "It ended with an undo left, so a step's effect may still stand. A retry runs that undo.";
}

/** The same in a word or two, for a list. */
export const undoLabel = ({ unwinding, undo }: Pick<JobInfo, "unwinding" | "undo">) =>
  unwinding ? "unwinding" : undo === "done" ? "undone" : undo ? "undo left" : undefined;

/** The job's wait, if this is the stored step that its handler does not ask for. */
export const misfitAt = (
  { waitingOn: wait }: Pick<JobDetails, "waitingOn">,
  { name, kind }: Pick<JobStep, "name" | "kind">,
) => (wait?.reason === "misfit" && wait.step === name && kind !== "undo" ? wait : undefined);

const others = (steps: number) => (steps > 1 ? `, and ${plural(steps - 1, "other step")}` : "");

/** Reads on from "It waits for". */
export function waitText(job: JobInfo & Partial<JobDetails>, now: number): string {
  const wait = job.waitingOn;
  switch (wait?.reason) {
    case "strand":
      return `job ${wait.jobId}, the head of strand ${quote(wait.key)}`;
    case "singleton":
      return `job ${wait.jobId}, which has singleton key ${quote(wait.key)}`;
    case "performLimit":
      return `a slot of concurrency key ${quote(wait.key)}, whose limit is ${wait.limit}`;
    case "performThrottle":
      return `the throttle of key ${quote(wait.key)}, which is ${plural(wait.limit, "start")} in ${span(wait.per)}`;
    case "turn":
      return `an earlier job of concurrency key ${quote(wait.key)}`;
    case "keyPaused":
      return `the pause of concurrency key ${quote(wait.key)} to end, ${relative(wait.until, now)}`;
    case "fairness":
      return `its turn under fairness key ${quote(wait.key)}`;
    case "tenantLimit":
      return `a slot of tenant ${quote(wait.key)}, whose limit is ${wait.limit}`;
    case "tenantPaused":
      return `the pause of tenant ${quote(wait.key)} to end, ${relative(wait.until, now)}`;
    case "time":
      return `its ${job.errors.length ? "next attempt" : "time"}, ${relative(wait.until, now)}`;
    case "sleep":
      return `the end of sleep ${quote(wait.step)}, ${relative(wait.until, now)}${others(wait.steps)}`;
    case "event":
      return `event ${quote(wait.key)}${others(wait.steps)}${wait.until ? `, and wakes ${relative(wait.until, now)} at the latest` : ""}`;
    case "child":
      return `job ${wait.jobId}, which it called in step ${quote(wait.step)}${others(wait.steps)}`;
    case "misfit":
      return `code that asks for its stored step ${quote(wait.step)}${wait.asked === null ? "" : `, where its handler now asks for ${quote(wait.asked)}`}`;
    case "paused":
      return `paused queue ${quote(wait.queue)} to be resumed`;
    case "held":
      return "its hold to be lifted";
    case "worker":
      if (wait.workers) return `a free slot in the ${plural(wait.workers, "worker")} that can run it`;
      return `a worker: none that is alive takes ${nameAndVersion(job)} from queue ${quote(job.queue)}`;
    case undefined:
      return "";
  }
}

function situation(job: JobDetails, now: number): string {
  const doing = job.waitingOn
    ? `waits for ${waitText(job, now)}`
    : job.state === "running"
      ? `was started ${relative(job.startedAt, now)} by worker ${job.workerId}`
      : `is ${job.state}`;
  const error = lastError(job);
  return `Job ${job.id} (${job.name}) ${job.unwinding ? "is unwinding, and " : ""}${doing}.${error && ` Its last error: ${error}`}`;
}

/** The job, the job in its way, and so on to the cause. */
export async function blockers(client: Pick<Sources, "jobs">, first: JobDetails): Promise<JobDetails[]> {
  const chain: JobDetails[] = [];
  for (let job: JobDetails | null = first; job && chain.length < 5; ) {
    chain.push(job);
    const id: string | null = job.waitingOn && "jobId" in job.waitingOn ? job.waitingOn.jobId : null;
    job = id === null ? null : await client.jobs.get(id);
  }
  return chain;
}

export const describe = (chain: JobDetails[], now: number) => chain.map((job) => situation(job, now));

export const explain = async (client: Pick<Sources, "jobs">, job: JobDetails, now: number) =>
  describe(await blockers(client, job), now);
