import {
  compareIds,
  type Flow,
  type Job,
  type NewJob,
  planSteps,
  recalled,
  type SteppingJob,
  type StepStored,
  type StepWrite,
} from "@strandwork/core/backend";
import { settingsOf, settingsText } from "../schema/job-rows.js";
import { stepCells, toWait, waitCells, waitColumns } from "../schema/step-rows.js";
import { batchOf, split } from "../statements/batch.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { lockUnsuccessful, retry } from "./administer.js";
import { createJobs } from "./create.js";
import { nudge } from "./signals.js";

const toStepping = (row: Row): SteppingJob => ({
  id: String(row.id),
  position: String(row.place ?? row.id),
  token: row.token === null ? null : String(row.token),
  cancelling: Number(row.cancelling) === 1,
  attempts: Number(row.attempts),
  crashes: Number(row.crashes),
  settings: settingsOf(row.settings),
});

/** Gives the id of each call's child. */
function* callChildren(db: Session, calls: StepWrite[], locked: Job[]): Flow<string[]> {
  const callOf = new Map(calls.map((call) => [call.details.childId, call]));
  const former = locked.filter(({ id }) => callOf.has(id));
  const retried = yield* retry(db, former, (job, now) => recalled(job, callOf.get(job.id) as StepWrite, now));
  const again = new Set<unknown>(retried.map(({ id }) => id));
  const fresh = calls.filter((call) => !again.has(call.details.childId));
  const results = fresh.length
    ? yield* createJobs(
        db,
        fresh.map((call) => call.child as NewJob),
      )
    : [];
  const ids = new Map(fresh.map((call, i) => [call, results[i]?.id]));
  return calls.map((call) => (ids.get(call) ?? call.details.childId) as string);
}

function* endWaits(db: Session, names: string[]): Flow<void> {
  yield* db.remove("waits", "name", names);
  // InnoDB would wait for an answer that an application's transaction is inserting. That one is left to `prune`.
  const free = db.dialect.gapLocking && (yield* db.pick("events", "name", names, raw("t.name"), db.dialect.skipLocked));
  yield* db.remove("events", "name", free?.map(({ name }) => name as string) ?? names);
}

export function* writeSteps(db: Session, writes: StepWrite[]): Flow<(StepStored | null)[]> {
  const { dialect } = db;
  // First, so that no running job is locked while this waits for an application's transaction.
  const children = yield* lockUnsuccessful(
    db,
    writes.flatMap(({ child, details }) => (child && details.childId) ?? []),
  );
  const ids = [...new Set(writes.map(({ id }) => id))].sort(compareIds);
  const columns = sql`${db.id}, ${raw(dialect.asText("t.place"))} as place, t.token, t.cancelling, t.attempts, t.crashes, t.settings, ${dialect.now} as now_ms`;
  const rows = yield* db.pick("jobs", "id", ids, columns, dialect.forUpdate);
  const begun = writes.flatMap(({ details }) => (details.order === undefined && details.wait) || []);
  const known = (yield* db.pick("waits", "name", begun, waitColumns(dialect))).map(toWait);
  const plan = planSteps(writes, rows.map(toStepping), known, Number(rows[0]?.now_ms));
  yield* db.update("jobs", plan.jobs, {
    id: (job) => job.id,
    attempts: (job) => job.attempts,
    crashes: (job) => job.crashes,
    settings: (job) => settingsText(job.settings),
  });
  yield* endWaits(db, plan.endedWaits);
  const { stored, waits, nudges } = plan.results(
    plan.calls.length ? yield* callChildren(db, plan.calls, children) : [],
  );
  const records = stored.filter((one) => one !== null);
  for (const part of records.length ? split(batchOf("steps", records, stepCells)) : [])
    yield* db.query(dialect.upsert(part, ["name", "slot"], ["started_at", "finished_at", "details", "body"]));
  yield* db.insert("waits", waits, waitCells);
  yield* nudge(db, nudges);
  return stored;
}
