import {
  type Change,
  type ClaimRef,
  compareIds,
  type Flow,
  type Job,
  newRow,
  nudgesFor,
  nudgesOnEnding,
  nudgesOnInsert,
  type Outcome,
  type Sequel,
  sequelNudges,
  settleJob,
} from "@strandwork/core/backend";
import { codes } from "../job-rows.js";
import { type Session, textOrNull } from "../session.js";
import { nothing, raw, sql } from "../sql.js";
import { lockJobs, nudge, type tryLockJobs, writeChanges } from "./changes.js";
import { Insertion } from "./create.js";
import { insertRecords } from "./pipelines.js";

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

/**
 * Deletes a large batch of unkeyed jobs without reading them first. If any turns out to be stale or keyed there is
 * no telling which, so the deletion is undone.
 */
function* deletedBlindly(db: Session, claims: ClaimRef[]): Flow<boolean> {
  const idsOf = new Map<string, string[]>();
  for (const { id, token } of claims) idsOf.get(token)?.push(id) ?? idsOf.set(token, [id]);
  if (claims.length < 50 * idsOf.size) return false;
  yield* db.query(raw("savepoint blind"));
  let deleted = 0;
  for (const [token, ids] of idsOf) {
    deleted += yield* db.run(sql`${db.dialect.deleteFrom} ${db.dialect.pick("jobs", "id", ids.sort(compareIds))}
      and t.token = ${BigInt(token)} and coalesce(t.strand, t.singleton, t.concurrency_key) is null and t.pipeline_id is null`);
  }
  if (deleted < claims.length) yield* db.query(raw("rollback to savepoint blind"));
  return deleted === claims.length;
}

/** What a backend remembers from one of its own settlements to the next. An application's transaction has none. */
export interface Settling {
  /** The last batch of completions had a keyed job, as the next then probably has. */
  keyedLately: boolean;
}

/** A completion that is not kept, which is nearly every outcome, needs only the job's token and keys. */
function* deleteCompleted(db: Session, claims: ClaimRef[], own: Settling | undefined): Flow<boolean[]> {
  const { dialect } = db;
  if (dialect.complete) return yield* dialect.complete(db, claims, own !== undefined);
  if (own && !own.keyedLately && (yield* deletedBlindly(db, claims))) return claims.map(() => true);
  const columns = sql`${db.id}, t.token, t.strand, t.singleton, t.concurrency_key, ${raw(dialect.asText("t.pipeline_id"))} as pipeline_id`;
  const rows = yield* db.pick(
    "jobs",
    "id",
    claims.map((claim) => claim.id).sort(compareIds),
    columns,
    dialect.forUpdate,
  );
  const rowOf = new Map(rows.map((row) => [String(row.id), row]));
  const ids: string[] = [];
  const keyed: Parameters<typeof nudgesOnEnding>[0] = [];
  const accepted = claims.map(({ id, token }) => {
    const row = rowOf.get(id);
    if (!row || String(row.token) !== token) return false;
    rowOf.delete(id);
    ids.push(id);
    if ((row.strand ?? row.singleton ?? row.concurrency_key ?? row.pipeline_id) !== null) {
      const [strand = null, singleton = null, concurrencyKey = null, pipelineId = null] = [
        row.strand,
        row.singleton,
        row.concurrency_key,
        row.pipeline_id,
      ].map(textOrNull);
      keyed.push({ strand, singleton, concurrencyKey, pipelineId });
    }
    return true;
  });
  if (own) own.keyedLately = keyed.length > 0;
  yield* db.remove("jobs", "id", ids);
  yield* nudge(db, nudgesOnEnding(keyed));
  return accepted;
}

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
  yield* new Insertion(rows, [...nudgesOnInsert(rows), ...sequelNudges(sequels)]).run(db);
}

const deletes = (outcome: Outcome) => outcome.kind === "complete" && outcome.keep === undefined;
const sequelOf = (outcome: Outcome) => (outcome.kind === "complete" ? outcome.sequel : undefined);

export const onlyDeletes = (outcomes: Outcome[]) => outcomes.every((outcome) => deletes(outcome) && !sequelOf(outcome));

export function* settle(db: Session, outcomes: Outcome[], own?: Settling): Flow<boolean[]> {
  const deleting = outcomes.filter(deletes);
  const others = outcomes.filter((outcome) => !deletes(outcome));
  const deleted = deleting.length ? yield* deleteCompleted(db, deleting, own) : [];
  const changed = others.length ? yield* fenced(db, others, settleJob) : [];
  let [d, c] = [0, 0];
  const accepted = outcomes.map((outcome) => Boolean(deletes(outcome) ? deleted[d++] : changed[c++]));
  const sequels = outcomes.flatMap((outcome, i) => (accepted[i] && sequelOf(outcome)) || []);
  if (sequels.length) yield* storeSequels(db, sequels);
  return accepted;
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
