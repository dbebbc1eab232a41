import {
  type EnqueueResult,
  type Flow,
  guardsOf,
  type Job,
  type JobRow,
  keysOf,
  type NewJob,
  type Nudge,
  newRow,
  nudgesOnInsert,
  planEnqueue,
} from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import { liveColumns, rowCells, toJob } from "../schema/job-rows.js";
import { type Batch, batchOf, split } from "../statements/batch.js";
import type { Script, Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { hintFor, lockJobs, mark, nudge, nudgeCells, writeChanges } from "./changes.js";
import { lockUsedKeys, storeUsedKeys } from "./idempotency.js";
import { type Count, countLoads, latest, lockLoads } from "./loads.js";

const zeroByDefault = new Set(["priority", "attempts", "crashes", "behind", "careful", "cancelling"]);

function jobBatches(rows: JobRow[], times: object): Batch[] {
  const batch = batchOf("jobs", rows, { ...rowCells, ...times });
  const columns = batch.columns.filter(({ name, constant }) => constant !== (zeroByDefault.has(name) ? 0 : null));
  return split({ ...batch, columns });
}

/** Jobs to insert with their nudges. `times` replaces the cells that hold the present moment. */
export class Insertion {
  readonly #batches: Batch[];
  readonly #nudges: Batch | undefined;

  constructor(
    private readonly rows: JobRow[],
    private readonly nudges: Nudge[],
    times: object = {},
  ) {
    this.#batches = rows.length ? jobBatches(rows, times) : [];
    const [some, more] = nudges.length ? split(batchOf("nudges", nudges, nudgeCells)) : [];
    this.#nudges = more || this.#batches.length !== 1 ? undefined : some;
  }

  get #nudgesApart() {
    return this.nudges.length > 0 && !this.#nudges;
  }

  isOneStatement(dialect: Dialect): boolean {
    return (
      this.#batches.length === 1 && !this.#nudgesApart && dialect.insertsAtOnce(this.#batches[0] as Batch, this.#nudges)
    );
  }

  *run(db: Session): Flow<string[]> {
    for (const row of this.rows) hintFor(db, row);
    if (this.nudges.length) db.hints.add("gates");
    let ids: string[] = [];
    for (const batch of this.#batches) ids = ids.concat(yield* db.dialect.insertJobs(db, batch, this.#nudges));
    const keys = this.rows.flatMap(
      ({ settings }, i) => settings.keys?.map(({ key }) => ({ key, id: ids[i] as string })) ?? [],
    );
    yield* db.insert("job_keys", keys, { id: (one) => one.id, name: (one) => one.key });
    if (this.#nudgesApart) yield* nudge(db, this.nudges);
    return ids;
  }
}

function* visibleTwins(db: Session, keys: string[]): Flow<Job[]> {
  const rows = yield* db.all(sql`select ${liveColumns(db.dialect)} from ${db.t.singletons} s
    join ${db.t.jobs} t on t.id = s.job_id where ${db.dialect.among("s.name", "key", keys)}
    and (t.expires_at is null or t.expires_at > ${db.dialect.now})`);
  return rows.map(toJob);
}

export function* createJobs(db: Session, jobs: NewJob[], count = countLoads): Flow<EnqueueResult[]> {
  const { singletons, loose, limited, idempotent = [] } = guardsOf(jobs);
  const used = yield* lockUsedKeys(db, idempotent);
  const seen = loose.length ? yield* latest(db, (view) => visibleTwins(view, loose)) : [];
  const settled = new Set(seen.map((twin) => twin.singleton));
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
  const plan = planEnqueue(jobs, { now, twins: [...unlocked, ...twins], loads, used });
  // Claims passed over the twins while they were locked.
  for (const twin of twins) hintFor(db, twin);

  yield* writeChanges(db, plan.changes);
  const ids = yield* new Insertion(plan.rows, plan.nudges).run(db);
  yield* mark(db, plan.marks);
  if (idempotent.length) yield* storeUsedKeys(db, plan.usedKeys(ids), idempotent, used);
  const queued = plan.rows.flatMap((row, i) =>
    row.singleton === null ? [] : [{ key: row.singleton, id: ids[i] as string }],
  );
  yield* db.upsert("singletons", queued, { name: (place) => place.key, job_id: (place) => place.id });
  const taken = new Set([...queued.map((place) => place.key), ...twins.map((twin) => twin.singleton)]);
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
  const rows = jobs.map((job) => newRow(job, 0));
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
