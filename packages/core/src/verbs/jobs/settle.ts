import type { Outcome, Settled } from "../../backend/backend.js";
import type { Change, ClaimRef, Job } from "../../backend/job.js";
import type { PipelineRecord, Sequel } from "../../backend/pipelines.js";
import { newRow } from "../../policy/new-row.js";
import { nudgesOnInsert } from "../../policy/nudges.js";
import { doneTopic, outputTopic, sequelNudges } from "../../policy/pipeline.js";
import { settleJob } from "../../policy/transitions.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf } from "../db.js";
import type { Complete } from "../shortcuts.js";
import { applyChanges, lockJobs } from "./changes.js";
import { insertJobs } from "./insert.js";

/** Writes what `decide` says for each claim that is still good. */
export function* fenced<Ref extends ClaimRef>(
  db: Db,
  claims: Ref[],
  decide: (job: Job, claim: Ref, now: number) => Change,
  lock = lockJobs,
): Flow<(Change | undefined)[]> {
  const jobs = new Map((yield* lock(db, idsOf(claims))).map((job) => [job.id, job]));
  const now = jobs.size ? yield* db.now() : 0;
  const changes = claims.map((claim) => {
    const job = jobs.get(claim.id);
    return job?.token === claim.token && jobs.delete(job.id) ? decide(job, claim, now) : undefined;
  });
  const made = changes.filter((change) => change !== undefined);
  yield* applyChanges(db, made);
  return changes;
}

const mayFeedFanIn = ({ topic }: PipelineRecord) => topic !== doneTopic && topic !== outputTopic;

function* storeSequels(db: Db, sequels: Sequel[]): Flow<void> {
  const records = sequels.flatMap(({ pipelineId, records }) => records.map((record) => ({ ...record, pipelineId })));
  const [fanIns, jobs] = [sequels.flatMap(({ fanIn }) => fanIn ?? []), sequels.flatMap(({ jobs }) => jobs)];
  yield* db.insert("pipeline_records", records);
  yield* db.insert("fan_ins", fanIns);
  const now = jobs.length ? yield* db.now() : 0;
  const rows = jobs.map((job) => newRow(job, now));
  // The end of each step has nudged its pipeline already, so only fan-ins are left to nudge.
  const arrivals = sequels.map((sequel) => ({ ...sequel, records: sequel.records.filter(mayFeedFanIn) }));
  yield* insertJobs(db, rows, [...nudgesOnInsert(rows), ...sequelNudges(arrivals)]);
}

const deletes = (outcome: Outcome) => outcome.kind === "complete" && outcome.keep === undefined && !outcome.needsPolicy;
const sequelOf = (outcome: Outcome) => (outcome.kind === "complete" ? outcome.sequel : undefined);

export const onlyDeletes = (outcomes: Outcome[]) => outcomes.every((outcome) => deletes(outcome) && !sequelOf(outcome));

/** For the outcomes that no shortcut has `stored`. Says for each whether it is stored now. */
export function* settleRest(db: Db, outcomes: Outcome[], stored: boolean[]): Flow<boolean[]> {
  const rest = outcomes.filter((_, i) => !stored[i]);
  const changes = rest.length ? yield* fenced(db, rest, settleJob) : [];
  let next = 0;
  return stored.map((done) => done || changes[next++] !== undefined);
}

export function* settle(db: Db, outcomes: Outcome[], complete?: Complete): Flow<Settled> {
  const deleting = outcomes.filter(deletes);
  const shortcut = deleting.length ? (complete?.(deleting) ?? db.shortcuts.complete?.(deleting)) : undefined;
  const { accepted: deleted, claims }: Settled = shortcut ? yield* shortcut : { accepted: [], claims: [] };
  let next = 0;
  const stored = outcomes.map((outcome) => deletes(outcome) && deleted[next++] === true);
  const accepted = yield* settleRest(db, outcomes, stored);
  const sequels = outcomes.flatMap((outcome, i) => (accepted[i] && sequelOf(outcome)) || []);
  if (sequels.length) yield* storeSequels(db, sequels);
  return { accepted, claims };
}
