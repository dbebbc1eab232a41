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
import { keysOf, lineOf } from "./lines.js";
import { needsCare, newRow } from "./new-row.js";
import { nudgesFor, nudgesOnInsert } from "./nudges.js";
import { newSalt } from "./random.js";
import { compareBytes, moved, requeued, rescheduled, twinKeyOf } from "./stages.js";
import { ended, expireJob, hasExpired } from "./transitions.js";
import { endingFor, haveSameKeys, type Merge, mergeIntoTwin } from "./twins.js";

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
 * The keys to lock until commit, in this order, before `planEnqueue`. Each of `singletons` is a `twinKeyOf`, and locking
 * it also locks its queued job against claims. One that is also in `loose` needs no lock if its queued job can be seen
 * without one, and `standsFor` each of its jobs. The `idempotent` keys, if any, are to be locked before all the others.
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
      const key = twinKeyOf(job);
      loose.set(key, job.settings.onConflict === "loose" && loose.get(key) !== false);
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
  /** The queued job of each of the guarded `singletons` that has one. */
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
  /** For retries by hand, the id that each row has again. */
  formerIds: string[];
  marks: Mark[];
  nudges: Nudge[];
  /** Takes the ids that the rows were given. */
  results(ids: string[]): EnqueueResult[];
  /** To write, with their nudges, once the rows are inserted. They end the queued jobs that new ones stand in for. */
  superseded(ids: string[]): Change[];
  /** The rows that are then the queued jobs of `singletons`. */
  queued(ids: string[]): { key: string; id: string }[];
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
  const line = lineOf(job);
  return line === job.line ? job : moved(job, job.stage === "ready" ? "concurrency" : job.stage, { line });
}

/** The gates let a job through, or set it aside, for its queue and priority. */
const isForSameWorkers = (a: Job, b: Job) => a.queue === b.queue && a.priority === b.priority;

/** The twin once it is merged, where it has to wait from then on. */
function merged(twin: Job, { runAt, payload, ...fields }: Merge, now: number): Job {
  const job = { ...twin, ...fields };
  const after = inItsLine(runAt === job.runAt ? moved(job, job.stage) : rescheduled(job, runAt, now));
  after.careful ||= needsCare(after);
  return isForSameWorkers(after, twin) || after.stage === "held" ? after : requeued(moved(after, "held"), now);
}

const heldIf = (held: boolean, row: JobRow): JobRow => (held ? { ...row, stage: "held", wakeAt: row.expiresAt } : row);

/** A number stands for a row of this very call. */
type Verdict =
  { id: string | number; outcome: "inserted" | "updated" | "dropped" } | Extract<EnqueueResult, { id: null }>;

/** Decides each job in turn, as if those before it had been stored. */
export function planEnqueue(jobs: NewJob[], { now, twins, loads, used = [] }: EnqueueFacts): EnqueuePlan {
  const rows: JobRow[] = [];
  const formerIds: string[] = [];
  const salt = newSalt();
  const marks: Mark[] = [];
  const changes = new Map<string, Change>();
  const loadOf = new Map(loads.map((load) => [load.key, { ...load }]));
  const earlier = new Map(used.filter(({ expiresAt }) => expiresAt > now).map((one) => [one.key, one]));
  const newlyUsed = new Map<string, Omit<UsedKey, "id"> & { id: string | number }>();
  const queued = new Map<string, Job | number>(twins.map((twin) => [twinKeyOf(twin), twin]));
  const regated = new Set<string>();
  const superseded: { twin: Job | number; by: number }[] = [];

  const current = (twin: Job | number) =>
    typeof twin === "number" ? (rows[twin] as JobRow) : (changes.get(twin.id)?.after ?? twin);

  function absorb(twin: Job | number, merge: Merge) {
    if (typeof twin === "number") {
      const row = rows[twin] as JobRow;
      rows[twin] = heldIf(row.stage === "held", newRow({ ...row, ...merge, delay: 0 }, now));
      return;
    }
    const before = current(twin) as Job;
    // An earlier job of this call may have put the twin off. Nobody saw that, so it has not lost its place.
    const { stage, runAt, orderAt } = regated.has(twin.id) ? before : twin;
    const after = merged({ ...before, stage, runAt, orderAt }, merge, now);
    if (!isForSameWorkers(after, before) || after.line !== before.line) regated.add(twin.id);
    changes.set(twin.id, { before: twin, after, payload: merge.payload ?? changes.get(twin.id)?.payload });
  }

  function count(job: NewJob | JobRow | Job, by: 1 | -1) {
    for (const { load } of loadsOf(job)) {
      load.waiting += by;
      load.unfinished += by;
    }
  }

  function loadsOf(job: NewJob | JobRow | Job) {
    return (loadOf.size ? keysOf(job) : []).flatMap((limits) => {
      const load = loadOf.get(limits.key);
      return load ? { limits, load } : [];
    });
  }

  function insert(job: NewJob, held = false): Verdict {
    const counted = loadsOf(job);
    const limit = counted.map(({ limits, load }) => limitReached(limits, load)).find(Boolean);
    if (limit) return { id: null, outcome: "rejected", limit };
    count(job, 1);
    for (const { key, enqueueThrottle } of counted.map(({ limits }) => limits)) {
      if (!enqueueThrottle) continue;
      (loadOf.get(key) as KeyLoad).enqueues++;
      marks.push({ kind: "enqueue", key, expiresAt: now + enqueueThrottle.per });
    }
    if (job.former) formerIds.push(job.former.id);
    if (job.singleton !== null) queued.set(twinKeyOf(job), rows.length);
    return { id: rows.push(heldIf(held, newRow(job, now, salt))) - 1, outcome: "inserted" };
  }

  /** A job cannot change its place in a strand or under a limit, so a payload with other keys gets a job of its own. */
  function supersede(twin: Job | number, job: NewJob, { runAt, expiresAt, priority }: Merge): Verdict {
    const old = current(twin);
    const settings = { ...job.settings, ...endingFor(job.settings, old.settings) };
    count(old, -1);
    const verdict = insert({ ...job, runAt, expiresAt, priority, settings }, old.stage === "held");
    if (verdict.id === null) count(old, 1);
    else superseded.push({ twin, by: verdict.id as number });
    return verdict;
  }

  /** A twin that was retried by hand would skip its stored steps. It goes on as a started job, and this one follows it. */
  function follow(twin: Job, job: NewJob): Verdict {
    const verdict = insert(job);
    if (verdict.id !== null) changes.set(twin.id, { before: twin, after: { ...twin, startedAt: now } });
    return verdict;
  }

  function decide(job: NewJob): Verdict {
    const twin = job.singleton === null ? undefined : queued.get(twinKeyOf(job));
    if (twin === undefined) return insert(job);
    const old = current(twin);
    const id = typeof twin === "number" ? twin : twin.id;
    if (typeof twin === "object" && twin.settings.journal && (!job.former || hasExpired(old, now)))
      return follow(twin, job);
    // One that has expired will never run, so it must not stand in for this job.
    if (hasExpired(old, now)) {
      if (typeof twin === "number") {
        rows[twin] = newRow(job, now);
        return { id, outcome: "updated" };
      }
      changes.set(twin.id, expireJob(twin, now));
      queued.delete(twinKeyOf(twin));
      count(twin, -1);
      return insert(job);
    }
    const merge = mergeIntoTwin(job, old, now);
    if (!merge) return { id, outcome: "dropped" };
    if (merge.payload !== undefined && !haveSameKeys(job, old)) return supersede(twin, job, merge);
    absorb(twin, merge);
    return { id, outcome: merge.payload !== undefined || merge.runAt !== old.runAt ? "updated" : "dropped" };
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
    formerIds,
    marks,
    nudges: [...nudgesOnInsert(rows), ...nudgesFor([...changes.values()])],
    results: (ids) => verdicts.map((verdict) => withId(verdict, ids) as EnqueueResult),
    superseded: (ids) =>
      superseded.map(({ twin, by }) => {
        const stored = typeof twin === "number" ? { id: ids[twin], position: ids[twin] } : {};
        return ended({ ...current(twin), ...stored } as Job, "cancelled", now, { supersededBy: ids[by] as string });
      }),
    queued: (ids) =>
      [...queued].flatMap(([key, twin]) => (typeof twin === "number" ? { key, id: ids[twin] as string } : [])),
    usedKeys: (ids) => [...newlyUsed.values()].map((one) => withId(one, ids) as UsedKey),
  };
}
