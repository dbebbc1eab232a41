import type { Job, NewJob } from "../../backend/job.js";
import type { StepStored, StepWrite } from "../../backend/steps.js";
import { compareIds } from "../../policy/stages.js";
import { planSteps, recalled } from "../../policy/steps.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf } from "../db.js";
import { lockUnsuccessful, retry } from "../jobs/administer.js";
import { createJobs } from "../jobs/create.js";
import { nudge } from "../signals.js";

/** Gives the id of each call's child. */
function* callChildren(db: Db, calls: StepWrite[], locked: Job[]): Flow<string[]> {
  const callOf = new Map(calls.map((call) => [call.details.childId, call]));
  const former = locked.filter(({ id }) => callOf.has(id));
  const again = new Set<unknown>(
    yield* retry(db, former, (job, now) => recalled(job, callOf.get(job.id) as StepWrite, now)),
  );
  const fresh = calls.filter((call) => !again.has(call.details.childId));
  const children = fresh.map((call) => call.child as NewJob);
  const results = yield* createJobs(db, children);
  const ids = new Map(fresh.map((call, i) => [call, results[i]?.id]));
  return calls.map((call) => (ids.get(call) ?? call.details.childId) as string);
}

function* endWaits(db: Db, names: string[]): Flow<void> {
  yield* db.delete("waits", { name: names });
  // InnoDB would wait for an answer that an application's transaction is inserting. That one is left to `prune`.
  yield* db.delete("events", { key: yield* db.values("events", "key", { where: { key: names }, lock: "skip" }) });
}

const stepping = ["id", "position", "token", "cancelling", "attempts", "crashes", "settings"] as const;

export function* writeSteps(db: Db, writes: StepWrite[]): Flow<(StepStored | null)[]> {
  // First, so that no running job is locked while this waits for an application's transaction.
  const children = yield* lockUnsuccessful(
    db,
    writes.flatMap(({ child, details }) => (child && details.childId) ?? []),
  );
  const id = [...new Set(idsOf(writes))].sort(compareIds);
  const jobs = yield* db.find("jobs", { where: { id }, fields: stepping, lock: "wait" });
  const begun = writes.flatMap(({ details }) => (details.order === undefined && details.wait) || []);
  const known = yield* db.find("waits", { where: { name: begun } });
  const plan = planSteps(writes, jobs, known, yield* db.now());
  yield* db.update("jobs", plan.jobs, ["attempts", "crashes", "settings"]);
  yield* endWaits(db, plan.endedWaits);
  const { stored, waits, nudges } = plan.results(
    plan.calls.length ? yield* callChildren(db, plan.calls, children) : [],
  );
  const records = stored.flatMap((one) => (one ? { ...one.record, journal: one.journal } : []));
  yield* db.put("steps", records);
  yield* db.insert("waits", waits);
  yield* nudge(db, nudges);
  return stored;
}
