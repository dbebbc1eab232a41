import {
  type Change,
  type ClaimRef,
  doneTopic,
  type Flow,
  type Job,
  newRow,
  nudgesFor,
  nudgesOnInsert,
  type Outcome,
  outputTopic,
  type PipelineRecord,
  type Sequel,
  sequelNudges,
  settleJob,
} from "@strandwork/core/backend";
import type { Completed } from "../dialect/dialect.js";
import { codes } from "../schema/job-rows.js";
import type { Session } from "../statements/session.js";
import { nothing, sql } from "../statements/sql.js";
import { lockJobs, type tryLockJobs, writeChanges } from "./changes.js";
import { type Complete, completeForCaller } from "./complete.js";
import { Insertion } from "./insertion.js";
import { insertRecords } from "./pipelines.js";
import { nudge } from "./signals.js";

/** Writes what `decide` says for each claim that is still good. */
export function* fenced<Ref extends ClaimRef>(
  db: Session,
  claims: Ref[],
  decide: (job: Job, claim: Ref, now: number) => Change,
  lock: typeof tryLockJobs = lockJobs,
): Flow<(Change | undefined)[]> {
  const jobs = new Map(
    (yield* lock(
      db,
      claims.map((claim) => claim.id),
    )).map((job) => [job.id, job]),
  );
  const now = jobs.size ? yield* db.now() : 0;
  const changes = claims.map((claim) => {
    const job = jobs.get(claim.id);
    return job?.token === claim.token && jobs.delete(job.id) ? decide(job, claim, now) : undefined;
  });
  const made = changes.filter((change) => change !== undefined);
  yield* writeChanges(db, made);
  yield* nudge(db, nudgesFor(made));
  return changes;
}

const mayFeedFanIn = ({ topic }: PipelineRecord) => topic !== doneTopic && topic !== outputTopic;

function* storeSequels(db: Session, sequels: Sequel[]): Flow<void> {
  yield* insertRecords(db, sequels);
  yield* db.insert(
    "fan_ins",
    sequels.flatMap((sequel) => sequel.fanIn ?? []),
    {
      pipeline_id: (fanIn) => fanIn.pipelineId,
      topic: (fanIn) => fanIn.topic,
      width: (fanIn) => fanIn.width,
      job: (fanIn) => JSON.stringify(fanIn.job),
    },
  );
  const jobs = sequels.flatMap((sequel) => sequel.jobs);
  const now = jobs.length ? yield* db.now() : 0;
  const rows = jobs.map((job) => newRow(job, now));
  // The end of each step has nudged its pipeline already, so only fan-ins are left to nudge.
  const arrivals = sequels.map((sequel) => ({ ...sequel, records: sequel.records.filter(mayFeedFanIn) }));
  yield* new Insertion(rows, [...nudgesOnInsert(rows), ...sequelNudges(arrivals)]).run(db);
}

const deletes = (outcome: Outcome) => outcome.kind === "complete" && outcome.keep === undefined && !outcome.general;
const sequelOf = (outcome: Outcome) => (outcome.kind === "complete" ? outcome.sequel : undefined);

export const onlyDeletes = (outcomes: Outcome[]) => outcomes.every((outcome) => deletes(outcome) && !sequelOf(outcome));

/** The general path, for the outcomes that no shortcut has `stored`. Says for each whether it is stored now. */
export function* settleRest(db: Session, outcomes: Outcome[], stored: boolean[]): Flow<boolean[]> {
  const rest = outcomes.filter((_, i) => !stored[i]);
  const changes = rest.length ? yield* fenced(db, rest, settleJob) : [];
  let c = 0;
  return stored.map((done) => done || changes[c++] !== undefined);
}

export function* settle(db: Session, outcomes: Outcome[], complete: Complete): Flow<Completed> {
  const deleting = outcomes.filter(deletes);
  const { accepted: deleted, claims } = deleting.length ? yield* complete(db, deleting) : { accepted: [], claims: [] };
  let d = 0;
  const accepted = yield* settleRest(
    db,
    outcomes,
    outcomes.map((outcome) => deletes(outcome) && deleted[d++] === true),
  );
  const sequels = outcomes.flatMap((outcome, i) => (accepted[i] && sequelOf(outcome)) || []);
  if (sequels.length) yield* storeSequels(db, sequels);
  return { accepted, claims };
}

export function* settleForCaller(db: Session, outcome: Outcome, complete = completeForCaller): Flow<boolean> {
  return (yield* settle(db, [outcome], complete)).accepted[0] === true;
}

export function* claimsOf(db: Session, owner: string): Flow<(ClaimRef & { cancelling: boolean })[]> {
  const rows = yield* db.all(sql`select ${db.id}, t.token, t.cancelling ${claimed(db, owner)}`);
  return rows.map((row) => ({
    id: String(row.id),
    token: String(row.token),
    cancelling: Number(row.cancelling) === 1,
  }));
}

export function* owners(db: Session, only: string | undefined): Flow<string[]> {
  return (yield* db.all(sql`select distinct t.owner ${claimed(db, only)}`)).map((row) => row.owner as string);
}

/** Claimed jobs are few, so their range of the stage index saves every claim the upkeep of an index by owner. */
const claimed = (db: Session, owner: string | undefined) =>
  sql`from ${db.via("jobs", "by_stage")} where t.stage in (${codes("prefetched", "running")})
    ${owner === undefined ? nothing : sql`and t.owner = ${owner}`}`;
