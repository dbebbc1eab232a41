import type { EnqueueResult, Job, JobRow, NewJob } from "../../backend/job.js";
import type { KeyRow } from "../../backend/tables.js";
import { guardsOf, limitedKeysOf, planEnqueue } from "../../policy/enqueue.js";
import { keysOf } from "../../policy/lines.js";
import { twinKeyOf } from "../../policy/stages.js";
import { hasExpired } from "../../policy/transitions.js";
import { standsFor } from "../../policy/twins.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";
import { hintFor, mark } from "../signals.js";
import { applyChanges, lockJobs, writeChanges } from "./changes.js";
import { fillKeys, lockKeys, usedKeys } from "./enqueue-keys.js";
import { insertJobs, reinsertJobs } from "./insert.js";
import { countLoads } from "./loads.js";

/** Whether an application's transaction can keep these jobs waiting, by holding one of their keys. */
export const mayWait = (jobs: NewJob[]) =>
  jobs.some((job) => job.singleton !== null || job.idempotency !== undefined || limitedKeysOf(job).length > 0);

const jobIdsIn = (rows: Pick<KeyRow, "id">[]) => rows.flatMap(({ id }) => id ?? []);

/** The queued jobs of these keys that can be seen without a lock, and that none of the `jobs` would change. */
function* visibleTwins(db: Db, keys: string[], jobs: NewJob[]): Flow<Job[]> {
  const rows = yield* db.find("enqueue_keys", { where: { key: keys, kind: "singleton" }, fields: ["id"] });
  // One may have started between the two reads.
  const queued = yield* db.jobs("jobs", { where: { id: jobIdsIn(rows), startedAt: null } });
  const now = queued.some((twin) => twin.expiresAt !== null) ? yield* db.now() : 0;
  const twins = new Map(queued.filter((twin) => !hasExpired(twin, now)).map((twin) => [twinKeyOf(twin), twin]));
  for (const job of jobs) {
    const twin = job.singleton === null ? undefined : twins.get(twinKeyOf(job));
    if (twin && !standsFor(twin, job)) twins.delete(twinKeyOf(job));
  }
  return [...twins.values()];
}

/** Another connection counts the keys' jobs for a caller, and learns from this how many it cannot see. */
function* countInserts(db: Db, limited: KeyRow[], inserted: JobRow[]): Flow<void> {
  const rows = new Map(limited.map((row) => [row.key, { ...row }]));
  for (const { key } of inserted.flatMap(keysOf)) {
    const row = rows.get(key);
    if (row) row.inserted++;
  }
  yield* db.put("enqueue_keys", [...rows.values()]);
}

export function* createJobs(db: Db, jobs: NewJob[]): Flow<EnqueueResult[]> {
  if (!jobs.length) return [];
  const { shortcuts } = db;
  const guards = guardsOf(jobs);
  const idempotent = yield* lockKeys(db, "idempotency", guards.idempotent ?? []);
  const used = yield* usedKeys(db, idempotent, jobs);
  const seen = guards.loose.length ? yield* db.latest((view) => visibleTwins(view, guards.loose, jobs)) : [];
  const settled = new Set(seen.map(twinKeyOf));
  const unsettled = guards.singletons.filter((key) => !settled.has(key));
  const singletons = yield* lockKeys(db, "singleton", unsettled);
  const twins = yield* lockJobs(db, jobIdsIn(singletons));
  const limited = yield* lockKeys(db, "limited", guards.limited);
  const loads = limited.length ? yield* shortcuts.countLoads?.(limited, jobs) ?? countLoads(db, limited, jobs) : [];
  // A twin that was only seen may have started since, so it must not be written to, whatever the time is by now.
  const unlocked = seen.map((twin) => ({ ...twin, expiresAt: null }));
  // A twin's expiry and a throttle's window are judged by a time that is later than their reading.
  const now = (twins.length || limited.length ? undefined : shortcuts.lockedAt) ?? (yield* db.now());
  const plan = planEnqueue(jobs, { now, twins: [...unlocked, ...twins], loads, used });
  // Claims passed over the twins while they were locked.
  for (const twin of twins) hintFor(db, twin);

  yield* writeChanges(db, plan.changes);
  const { rows, nudges, formerIds } = plan;
  const ids = yield* formerIds.length ? reinsertJobs(db, rows, nudges, formerIds) : insertJobs(db, rows, nudges);
  yield* mark(db, plan.marks);
  yield* fillKeys(db, idempotent, plan.usedKeys(ids));
  const superseded = plan.superseded(ids);
  if (superseded.length) yield* applyChanges(db, superseded);
  yield* fillKeys(db, singletons, plan.queued(ids));
  if (limited.length && shortcuts.inCallersTransaction) yield* countInserts(db, limited, rows);
  return plan.results(ids);
}
