import type { Change, EnqueueLimit, EnqueueResult, Job, JobRow, Mark, NewJob, Nudge } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { maxCrashesOf } from "./defaults.js";
import { nudgesFor, nudgesOnInsert } from "./nudges.js";
import { compareBytes, firstGate, rescheduled, wakeTime } from "./stages.js";
import { expireJob, hasExpired, newToken } from "./transitions.js";
import { mergeIntoTwin } from "./twins.js";

/** For these jobs the very moment of the start matters, so it is recorded before the handler is called. */
const needsCare = ({ expiresAt, settings }: Pick<Job, "expiresAt" | "settings">) =>
  expiresAt !== null || settings.performThrottle !== undefined || maxCrashesOf(settings) === 1;

export function newRow(job: NewJob, now: number): JobRow {
  const { settings } = job;
  const row: JobRow = {
    name: job.name,
    route: job.route,
    queue: job.queue,
    tag: job.tag,
    priority: job.priority,
    payload: job.payload,
    strand: job.strand,
    singleton: job.singleton,
    concurrencyKey: job.concurrencyKey,
    pipelineId: job.pipelineId,
    step: job.step,
    settings,
    stage: "ready",
    behind: job.strand !== null,
    careful: needsCare(job),
    cancelling: false,
    attempts: 0,
    crashes: 0,
    owner: null,
    token: null,
    createdAt: now,
    runAt: job.runAt ?? now + job.delay,
    expiresAt: job.expiresAt,
    wakeAt: null,
    startedAt: null,
    finishedAt: null,
    removeAt: null,
    supersededBy: null,
    errors: [],
    progress: null,
    result: null,
  };
  row.stage = firstGate(row, now);
  row.wakeAt = wakeTime(row);
  return row;
}

/** A new job that `owner` is already running. It passes no gate, so it may have no key. */
export function claimedRow(job: NewJob, owner: string, now: number): JobRow & { token: string } {
  if ((job.strand ?? job.singleton ?? job.concurrencyKey) !== null) {
    throw new ValidationError("job", "a job that is created already running cannot have a key");
  }
  return { ...newRow(job, now), stage: "running", owner, token: newToken(), startedAt: now, wakeAt: null };
}

export const isLimited = ({ settings }: NewJob) =>
  (settings.enqueueLimit ?? settings.totalLimit ?? settings.enqueueThrottle) !== undefined;

/**
 * The keys to lock until commit, in this order, before `planEnqueue`. Locking a singleton key also locks its queued
 * job against claims. A key that is also in `loose` needs no lock if its queued job can be seen without one.
 */
export function guardsOf(jobs: NewJob[]): { singletons: string[]; loose: string[]; limited: string[] } {
  const loose = new Map<string, boolean>();
  const limited = new Set<string>();
  for (const job of jobs) {
    if (job.singleton !== null) {
      loose.set(job.singleton, job.settings.onConflict === "loose" && loose.get(job.singleton) !== false);
    }
    if (job.concurrencyKey !== null && isLimited(job)) limited.add(job.concurrencyKey);
  }
  const singletons = [...loose.keys()].sort(compareBytes);
  return { singletons, loose: singletons.filter((key) => loose.get(key)), limited: [...limited].sort(compareBytes) };
}

export interface KeyLoad {
  key: string;
  /** Unfinished jobs that are not claimed. */
  waiting: number;
  unfinished: number;
  /** Unexpired `enqueue` marks. */
  enqueues: number;
}

export interface EnqueueFacts {
  now: number;
  /** The queued job of each guarded singleton key that has one. */
  twins: Job[];
  /** The load of each limited key. */
  loads: KeyLoad[];
}

export interface EnqueuePlan {
  /** To write before inserting the rows. */
  changes: Change[];
  rows: JobRow[];
  marks: Mark[];
  nudges: Nudge[];
  /** Takes the ids that the rows were given. */
  results(ids: string[]): EnqueueResult[];
}

function limitReached({ settings }: NewJob, load: KeyLoad): EnqueueLimit | undefined {
  if (load.waiting >= (settings.enqueueLimit ?? Infinity)) return "enqueueLimit";
  if (load.unfinished >= (settings.totalLimit ?? Infinity)) return "totalLimit";
  if (load.enqueues >= (settings.enqueueThrottle?.limit ?? Infinity)) return "enqueueThrottle";
}

/** Decides each job in turn, as if those before it had been stored. */
export function planEnqueue(jobs: NewJob[], { now, twins, loads }: EnqueueFacts): EnqueuePlan {
  const rows: JobRow[] = [];
  const marks: Mark[] = [];
  const changes = new Map<string, Change>();
  const loadOf = new Map(loads.map((load) => [load.key, { ...load }]));
  // A number stands for a row of this very call.
  const queued = new Map<string | null, Job | number>(twins.map((twin) => [twin.singleton, twin]));

  function absorb(job: NewJob, twin: Job | number): boolean {
    if (typeof twin === "number") {
      const row = rows[twin] as JobRow;
      // A row that is born expired will never run, so it gives its place to this job.
      const update = hasExpired(row, now)
        ? { ...job, runAt: job.runAt ?? now + job.delay }
        : mergeIntoTwin(job, row, now);
      if (update) rows[twin] = newRow({ ...row, ...update, delay: 0 }, now);
      return update !== undefined;
    }
    const earlier = changes.get(twin.id);
    const current = earlier?.after ?? twin;
    const update = mergeIntoTwin(job, current, now);
    if (!update) return false;
    const { runAt, payload = earlier?.payload, ...options } = update;
    const after = rescheduled({ ...current, ...options, stage: twin.stage }, runAt, now);
    after.careful ||= needsCare(after);
    changes.set(twin.id, { before: twin, after, payload });
    return true;
  }

  function expire(twin: Job) {
    changes.set(twin.id, expireJob(twin, now));
    queued.delete(twin.singleton);
    const load = twin.concurrencyKey === null ? undefined : loadOf.get(twin.concurrencyKey);
    if (!load) return;
    load.waiting--;
    load.unfinished--;
  }

  const verdicts = jobs.map((job): number | EnqueueResult | { row: number; outcome: "updated" | "dropped" } => {
    const twin = job.singleton === null ? undefined : queued.get(job.singleton);
    if (typeof twin === "object" && hasExpired(changes.get(twin.id)?.after ?? twin, now)) {
      // It will never run, so it must not stand in for this job.
      expire(twin);
    } else if (twin !== undefined) {
      const outcome = absorb(job, twin) ? "updated" : "dropped";
      return typeof twin === "number" ? { row: twin, outcome } : { id: twin.id, outcome };
    }
    const load = job.concurrencyKey === null ? undefined : loadOf.get(job.concurrencyKey);
    if (load) {
      const limit = limitReached(job, load);
      if (limit) return { id: null, outcome: "rejected", limit };
      load.waiting++;
      load.unfinished++;
      if (job.settings.enqueueThrottle) {
        load.enqueues++;
        marks.push({ kind: "enqueue", key: load.key, expiresAt: now + job.settings.enqueueThrottle.per });
      }
    }
    if (job.singleton !== null) queued.set(job.singleton, rows.length);
    return rows.push(newRow(job, now)) - 1;
  });

  return {
    changes: [...changes.values()],
    rows,
    marks,
    nudges: [...nudgesOnInsert(rows), ...nudgesFor([...changes.values()])],
    results: (ids) =>
      verdicts.map((verdict) => {
        if (typeof verdict === "number") return { id: ids[verdict] as string, outcome: "inserted" };
        return "row" in verdict ? { id: ids[verdict.row] as string, outcome: verdict.outcome } : verdict;
      }),
  };
}
