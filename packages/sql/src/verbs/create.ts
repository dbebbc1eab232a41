import {
  type EnqueueResult,
  type Flow,
  guardsOf,
  type Job,
  type JobRow,
  keysOf,
  type NewJob,
  newRow,
  newSalt,
  nudgesOnInsert,
  planEnqueue,
  standsFor,
  twinKeyOf,
} from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import { liveColumns, toJob } from "../schema/job-rows.js";
import type { Script, Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { applyChanges, lockJobs, writeChanges } from "./changes.js";
import { lockUsedKeys, readUnscopedKeys, storeUsedKeys } from "./idempotency.js";
import { Insertion } from "./insertion.js";
import { type Count, countLoads, latest, lockLoads } from "./loads.js";
import { hintFor, mark } from "./signals.js";

/** The queued jobs of these keys that can be seen without a lock, and that none of the `jobs` would change. */
function* visibleTwins(db: Session, keys: string[], jobs: NewJob[]): Flow<Job[]> {
  const rows = yield* db.all(sql`select ${liveColumns(db.dialect)} from ${db.t.singletons} s
    join ${db.t.jobs} t on t.id = s.job_id where ${db.dialect.among("s.name", "key", keys)}
    and (t.expires_at is null or t.expires_at > ${db.dialect.now})`);
  const twins = new Map(rows.map(toJob).map((twin) => [twinKeyOf(twin), twin]));
  for (const job of jobs) {
    const twin = job.singleton === null ? undefined : twins.get(twinKeyOf(job));
    if (twin && !standsFor(twin, job)) twins.delete(twinKeyOf(job));
  }
  return [...twins.values()];
}

export function* createJobs(db: Session, jobs: NewJob[], count = countLoads): Flow<EnqueueResult[]> {
  const { singletons, loose, limited, idempotent = [] } = guardsOf(jobs);
  const used = yield* lockUsedKeys(db, idempotent);
  const unscoped = idempotent.length ? yield* readUnscopedKeys(db, jobs) : [];
  const seen = loose.length ? yield* latest(db, (view) => visibleTwins(view, loose, jobs)) : [];
  const settled = new Set(seen.map(twinKeyOf));
  const keys = singletons.filter((key) => !settled.has(key));
  const places = yield* db.lockOrMake(
    "singletons",
    "name",
    keys,
    raw(`name, ${db.dialect.asText("job_id")} as job_id`),
  );
  const twins = yield* lockJobs(
    db,
    places.map((row) => String(row.job_id)).filter((id) => id !== "0"),
  );
  const loads = yield* lockLoads(db, limited, jobs, count);
  // A twin that was only seen may have started since, so it must not be written to, whatever the time is by now.
  const unlocked = seen.map((twin) => ({ ...twin, expiresAt: null }));
  // A twin's expiry and a throttle's window are judged by a time that is later than their reading.
  const now = (twins.length || limited.length ? undefined : db.lockedAt) ?? (yield* db.now());
  const plan = planEnqueue(jobs, { now, twins: [...unlocked, ...twins], loads, used: [...unscoped, ...used] });
  // Claims passed over the twins while they were locked.
  for (const twin of twins) hintFor(db, twin);

  yield* writeChanges(db, plan.changes);
  const ids = yield* new Insertion(plan.rows, plan.nudges).run(db);
  yield* mark(db, plan.marks);
  if (idempotent.length) yield* storeUsedKeys(db, plan.usedKeys(ids), idempotent, used);
  const superseded = plan.superseded(ids);
  if (superseded.length) yield* applyChanges(db, superseded);
  const queued = plan.queued(ids);
  yield* db.upsert("singletons", queued, { name: (place) => place.key, job_id: (place) => place.id });
  const taken = new Set([...queued.map((place) => place.key), ...twins.map(twinKeyOf)]);
  yield* db.remove(
    "singletons",
    "name",
    keys.filter((key) => !taken.has(key)),
    raw("and t.job_id = 0"),
  );
  if (db.committed) {
    const inserted = new Map(loads.map((load) => [load.key, load.inserted]));
    for (const { key } of limited.length ? plan.rows.flatMap(keysOf) : [])
      inserted.set(key, (inserted.get(key) ?? 0) + 1);
    yield* db.upsert("guards", limited, { name: (key) => key, inserted: (key) => inserted.get(key) as number });
  }
  return plan.results(ids);
}

export interface Creation {
  kind: "statement" | "transaction" | "guarded";
  script: Script<EnqueueResult[]>;
}

const isBare = (row: JobRow) => row.stage === "ready" && !row.careful && row.route === null && row.pipelineId === null;

/** Most enqueues have no guard and no time of their own, and so need no read before the insert. */
export function creationOf(dialect: Dialect, jobs: NewJob[], count: Count): Creation {
  const { singletons, limited, idempotent } = guardsOf(jobs);
  const guarded = singletons.length + limited.length > 0 || idempotent !== undefined;
  if (guarded || jobs.some((job) => job.runAt !== null || job.delay > 0 || job.settings.general)) {
    return { kind: guarded ? "guarded" : "transaction", script: (db) => createJobs(db, jobs, count) };
  }
  const salt = newSalt();
  const rows = jobs.map((job) => newRow(job, 0, salt));
  const row = rows[0] as JobRow;
  const { insertReady } = dialect;
  if (insertReady && rows.length === 1 && isBare(row)) {
    return {
      kind: "statement",
      *script(db) {
        hintFor(db, row);
        return [{ id: yield* insertReady(db, row), outcome: "inserted" }];
      },
    };
  }
  const insertion = new Insertion(rows, nudgesOnInsert(rows), { created_at: dialect.now, run_at: dialect.now });
  return {
    kind: insertion.isOneStatement(dialect) ? "statement" : "transaction",
    *script(db) {
      return (yield* insertion.run(db)).map((id) => ({ id, outcome: "inserted" }));
    },
  };
}
