import { type JobState, stateOf } from "../admin/filter.js";
import type { Backend } from "../backend/backend.js";
import type { HistoryRecord, HistoryStore } from "../backend/history.js";
import type { EnqueueLimit, EnqueueResult, Job, NewJob, ScheduledRun } from "../backend/job.js";
import type { Schedule, ScheduleStore } from "../backend/schedules.js";
import { lastErrorOf } from "../policy/history.js";
import { newToken } from "../policy/random.js";
import { type RunFacts, runRecord, runsTopic } from "../policy/schedule-runs.js";
import { dateOf } from "../support/time.js";

export interface ScheduleRun {
  scheduledFor: Date;
  /**
   * The state of its job, which is remembered after the job has gone, or else why it has no job of its own.
   * `merged`: a job with its singleton key was already queued. `rejected`: by an enqueue limit. `skipped`: by
   * `skipIfUnfinished`. `missed`: no worker fired it in time, and `catchUp` passed over it and perhaps later ones.
   * `unserved`: no worker takes its job, and too many of its earlier jobs were waiting for one.
   * `unknown`: a worker of the first release ended its job.
   */
  state: JobState | "merged" | "rejected" | "skipped" | "missed" | "unserved" | "unknown";
  jobId: string | null;
  /** It came from `runNow`. */
  manual: boolean;
  /** The limit that rejected it. */
  limit: EnqueueLimit | null;
  finishedAt: Date | null;
  /** Its latest error, unless it has completed. */
  error: { name: string; message: string } | null;
}

/** What one firing does: it enqueues a job for each of the `slots`, and may pass over another. */
export interface Firing {
  job: NewJob;
  slots: number[];
  passed?: { slot: number; state: "skipped" | "missed" | "unserved" };
  manual?: true;
}

function factsOf(result: EnqueueResult): RunFacts {
  if (result.outcome === "rejected") return { state: "rejected", limit: result.limit };
  return { state: result.outcome === "inserted" ? "enqueued" : "merged", jobId: result.id };
}

/** Stores `next` in place of `schedule`, with the firing's jobs. Gives the records of its runs, or `null` if it lost. */
export async function saveFiring(
  backend: Backend,
  schedule: Schedule,
  next: Partial<Schedule>,
  { job, slots, passed, manual }: Firing,
): Promise<HistoryRecord[] | null> {
  const revision = newToken();
  const runOf = (slot: number): ScheduledRun => ({
    schedule: schedule.name,
    slot,
    record: `run:${revision}:${slot}`,
    ...(manual && { manual }),
  });
  const jobs = slots.map((slot) => ({
    ...job,
    runAt: manual ? null : slot + job.delay,
    delay: 0,
    settings: { ...job.settings, run: runOf(slot) },
  }));
  let records: HistoryRecord[] = [];
  const runs = (results: EnqueueResult[]) => {
    records = results.map((result, i) => runRecord(runOf(slots[i] as number), factsOf(result)));
    if (passed) records.unshift(runRecord(runOf(passed.slot), { state: passed.state }));
    return records;
  };
  const store = backend.schedules as ScheduleStore;
  return (await store.save({ ...schedule, ...next, revision }, schedule.revision, jobs, runs)) ? records : null;
}

const factsIn = ({ body }: HistoryRecord): RunFacts => JSON.parse(body);

/** A stored job knows better than the record, since it may have been retried by hand. */
function runInfo(record: HistoryRecord, job: Job | undefined): ScheduleRun {
  const { state, jobId = null, manual = false, limit = null, finishedAt = null, error = null } = factsIn(record);
  const run = { scheduledFor: new Date(record.at), jobId, manual, limit };
  if (!job) return { ...run, state: state === "enqueued" ? "unknown" : state, finishedAt: dateOf(finishedAt), error };
  const last = job.stage === "completed" ? undefined : lastErrorOf(job);
  return {
    ...run,
    state: stateOf(job.stage),
    finishedAt: dateOf(job.finishedAt),
    error: last ? { name: last.name, message: last.message } : null,
  };
}

/** `reread` gives the records as they are now. A job may have ended since they were first read. */
export async function runsOf(backend: Backend, records: HistoryRecord[], reread: () => Promise<HistoryRecord[]>) {
  const ownJob = (record: HistoryRecord) => {
    const { state, jobId } = factsIn(record);
    return state === "merged" || state === "completed" ? undefined : jobId;
  };
  const ids = records.flatMap((record) => ownJob(record) ?? []);
  const found = ids.length ? await backend.findJobs({ ids }, { limit: ids.length }) : [];
  const jobs = new Map<string | undefined, Job>(found.map((job) => [job.id, job]));
  const latest = new Map((found.length < ids.length ? await reread() : []).map((record) => [record.name, record]));
  return records.map((record) => runInfo(latest.get(record.name) ?? record, jobs.get(ownJob(record))));
}

export const runReader = (history: HistoryStore, schedule: string, limit: number) => () =>
  history.list(runsTopic(schedule), limit);
