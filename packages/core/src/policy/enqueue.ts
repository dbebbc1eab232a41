import type {
  Change,
  EnqueueLimit,
  EnqueueResult,
  Job,
  JobLimits,
  JobRow,
  Mark,
  NewJob,
  Nudge,
} from "../backend/job.js";
import { dueAtOf, isLined, keysOf, lineOf } from "./lines.js";
import { needsCare, newRow, newSalt } from "./new-row.js";
import { nudgesFor, nudgesOnInsert } from "./nudges.js";
import { compareBytes, moved, rescheduled } from "./stages.js";
import { expireJob, hasExpired } from "./transitions.js";
import { mergeIntoTwin } from "./twins.js";

const limitsEnqueues = (limits: JobLimits) =>
  (limits.enqueueLimit ?? limits.totalLimit ?? limits.enqueueThrottle) !== undefined;

const none: readonly string[] = [];

/** The concurrency keys on which the job has an enqueue limit. */
export function limitedKeysOf(job: NewJob): readonly string[] {
  if (!job.settings.keys && !limitsEnqueues(job.settings)) return none;
  return keysOf(job)
    .filter(limitsEnqueues)
    .map(({ key }) => key);
}

/**
 * The keys to lock until commit, in this order, before `planEnqueue`. Locking a singleton key also locks its queued
 * job against claims. A key that is also in `loose` needs no lock if its queued job can be seen without one.
 * The `idempotent` keys, if there are any, are to be locked before all the others.
 */
export function guardsOf(jobs: NewJob[]): {
  singletons: string[];
  loose: string[];
  limited: string[];
  idempotent?: string[];
} {
  const loose = new Map<string, boolean>();
  const limited = new Set<string>();
  const idempotent = new Set<string>();
  for (const job of jobs) {
    if (job.singleton !== null) {
      loose.set(job.singleton, job.settings.onConflict === "loose" && loose.get(job.singleton) !== false);
    }
    for (const key of limitedKeysOf(job)) limited.add(key);
    if (job.idempotency) idempotent.add(job.idempotency.key);
  }
  const singletons = [...loose.keys()].sort(compareBytes);
  return {
    singletons,
    loose: singletons.filter((key) => loose.get(key)),
    limited: [...limited].sort(compareBytes),
    ...(idempotent.size > 0 && { idempotent: [...idempotent].sort(compareBytes) }),
  };
}

export interface KeyLoad {
  key: string;
  /** Unfinished jobs that are not claimed. */
  waiting: number;
  unfinished: number;
  /** Unexpired `enqueue` marks. */
  enqueues: number;
}

/** An idempotency key, with the enqueue that first had it. */
export interface UsedKey {
  key: string;
  id: string;
  token: string;
  expiresAt: number;
}

export interface EnqueueFacts {
  now: number;
  /** The queued job of each guarded singleton key that has one. */
  twins: Job[];
  /** The load of each limited key. */
  loads: KeyLoad[];
  /** What is stored for the `idempotent` keys. */
  used?: UsedKey[];
}

export interface EnqueuePlan {
  /** To write before inserting the rows. */
  changes: Change[];
  rows: JobRow[];
  marks: Mark[];
  nudges: Nudge[];
  /** Takes the ids that the rows were given. */
  results(ids: string[]): EnqueueResult[];
  /** The idempotency keys to store, or to replace. */
  usedKeys(ids: string[]): UsedKey[];
}

function limitReached(limits: JobLimits, load: KeyLoad): EnqueueLimit | undefined {
  if (load.waiting >= (limits.enqueueLimit ?? Infinity)) return "enqueueLimit";
  if (load.unfinished >= (limits.totalLimit ?? Infinity)) return "totalLimit";
  if (load.enqueues >= (limits.enqueueThrottle?.limit ?? Infinity)) return "enqueueThrottle";
}

/** A line has one priority. A job that was admitted through its old line must be admitted again. */
function inItsLine(job: Job): Job {
  const concurrencyKey = isLined(job.settings) ? lineOf(job) : job.concurrencyKey;
  if (concurrencyKey === job.concurrencyKey) return job;
  return moved(job, job.stage === "ready" ? "concurrency" : job.stage, { concurrencyKey });
}

/** A number stands for a row of this very call. */
type Verdict =
  { id: string | number; outcome: "inserted" | "updated" | "dropped" } | Extract<EnqueueResult, { id: null }>;

/** Decides each job in turn, as if those before it had been stored. */
export function planEnqueue(jobs: NewJob[], { now, twins, loads, used = [] }: EnqueueFacts): EnqueuePlan {
  const rows: JobRow[] = [];
  const salt = newSalt();
  const marks: Mark[] = [];
  const changes = new Map<string, Change>();
  const loadOf = new Map(loads.map((load) => [load.key, { ...load }]));
  const earlier = new Map(used.filter(({ expiresAt }) => expiresAt > now).map((one) => [one.key, one]));
  const newlyUsed = new Map<string, Omit<UsedKey, "id"> & { id: string | number }>();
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
    const change = changes.get(twin.id);
    const current = change?.after ?? twin;
    const update = mergeIntoTwin(job, { ...current, runAt: dueAtOf(current) }, now);
    if (!update) return false;
    const { runAt, payload = change?.payload, ...options } = update;
    // An earlier job of this call may have put the twin off. Nobody saw that, so it has not lost its place.
    const { stage, runAt: placedAt } = current.concurrencyKey === twin.concurrencyKey ? twin : current;
    const after = inItsLine(rescheduled({ ...current, ...options, stage, runAt: placedAt }, runAt, now));
    after.careful ||= needsCare(after);
    changes.set(twin.id, { before: twin, after, payload });
    return true;
  }

  function expire(twin: Job) {
    changes.set(twin.id, expireJob(twin, now));
    queued.delete(twin.singleton);
    for (const { load } of loadsOf(twin)) {
      load.waiting--;
      load.unfinished--;
    }
  }

  function loadsOf(job: NewJob | Job) {
    return (loadOf.size ? keysOf(job) : []).flatMap((limits) => {
      const load = loadOf.get(limits.key);
      return load ? { limits, load } : [];
    });
  }

  function decide(job: NewJob): Verdict {
    const twin = job.singleton === null ? undefined : queued.get(job.singleton);
    if (typeof twin === "object" && hasExpired(changes.get(twin.id)?.after ?? twin, now)) {
      // It will never run, so it must not stand in for this job.
      expire(twin);
    } else if (twin !== undefined) {
      return { id: typeof twin === "number" ? twin : twin.id, outcome: absorb(job, twin) ? "updated" : "dropped" };
    }
    const counted = loadsOf(job);
    const limit = counted.map(({ limits, load }) => limitReached(limits, load)).find(Boolean);
    if (limit) return { id: null, outcome: "rejected", limit };
    for (const { limits, load } of counted) {
      load.waiting++;
      load.unfinished++;
      if (limits.enqueueThrottle) {
        load.enqueues++;
        marks.push({ kind: "enqueue", key: load.key, expiresAt: now + limits.enqueueThrottle.per });
      }
    }
    if (job.singleton !== null) queued.set(job.singleton, rows.length);
    return { id: rows.push(newRow(job, now, salt)) - 1, outcome: "inserted" };
  }

  function decideOnce(job: NewJob): Verdict {
    if (!job.idempotency) return decide(job);
    const { key, window, token } = job.idempotency;
    const first = earlier.get(key) ?? newlyUsed.get(key);
    if (first) return { id: first.id, outcome: first.token === token ? "inserted" : "dropped" };
    const verdict = decide(job);
    // Only an enqueue that made a job keeps its token, so that no repeat of another says that it did.
    const own = verdict.outcome === "inserted" ? token : "0";
    if (verdict.id !== null) newlyUsed.set(key, { key, id: verdict.id, token: own, expiresAt: now + window });
    return verdict;
  }

  const verdicts = jobs.map(decideOnce);
  const withId = <T extends { id: unknown }>(one: T, ids: string[]) =>
    typeof one.id === "number" ? { ...one, id: ids[one.id] } : one;

  return {
    changes: [...changes.values()],
    rows,
    marks,
    nudges: [...nudgesOnInsert(rows), ...nudgesFor([...changes.values()])],
    results: (ids) => verdicts.map((verdict) => withId(verdict, ids) as EnqueueResult),
    usedKeys: (ids) => [...newlyUsed.values()].map((one) => withId(one, ids) as UsedKey),
  };
}
