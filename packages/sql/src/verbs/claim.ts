import { type ClaimRequest, compareClaimOrder, type Flow, isQueuedSingleton } from "@strandwork/core/backend";
import { ClaimRow } from "../claim-row.js";
import type { Bookmark, Claimed } from "../dialect.js";
import { codes, settingsOf, stageCodes } from "../job-rows.js";
import { numberOrNull, type Session, textOrNull } from "../session.js";
import { join, nothing, raw, type Sql, sql } from "../sql.js";
import { withKeysLocked } from "./changes.js";

/**
 * The jobs as `t`, in claim order. The pause is a scalar subquery, which is evaluated once: `not exists` may become a
 * join over the whole backlog.
 */
function claimable(db: Session, request: ClaimRequest, queue: Sql, after?: Bookmark): Sql {
  const { now, among, stageScan = { from: db.via("jobs", "by_stage"), entry: raw("t") } } = db.dialect;
  const { from, entry: e } = stageScan;
  const { minPriority, maxPriority, forcedLatency } = request;
  const beyond =
    after &&
    sql`and (${e}.priority > ${after.priority} or ${e}.priority = ${after.priority} and ${e}.run_at > ${after.runAt}
      or ${e}.priority = ${after.priority} and ${e}.run_at = ${after.runAt} and ${e}.id > ${BigInt(after.id)})`;
  return sql`from ${from} where ${e}.stage = ${codes("ready")} and ${e}.queue = ${queue} ${beyond ?? nothing}
    ${minPriority === undefined ? nothing : sql`and ${e}.priority >= ${minPriority}`}
    ${maxPriority === undefined ? nothing : sql`and ${e}.priority <= ${maxPriority}`}
    ${forcedLatency ? sql`and ${e}.run_at <= ${now} - ${forcedLatency}` : nothing}
    and ${among("coalesce(t.route, t.name)", "key", request.names)} and (t.expires_at is null or t.expires_at > ${now})
    and (select count(*) from ${db.t.paused_queues} p where p.name = ${queue}) = 0
    order by ${e}.priority, ${e}.run_at, ${e}.id`;
}

/** A read that takes no lock, so that an idle worker opens no transaction. */
export function* anyClaimable(db: Session, request: ClaimRequest): Flow<boolean> {
  const tests = request.queues.map((queue) => sql`exists (select 1 ${claimable(db, request, sql`${queue}`)})`);
  return Number((yield* db.first(sql`select ${join(tests, " or ")} as found`))?.found) === 1;
}

/** Run and pipeline rows are shared by every step. They are read first, because even an update that matches nothing can lock. */
function* markInProgress(db: Session, ids: string[]): Flow<void> {
  const pending = sql`${db.dialect.among("t.id", "id", ids)} and t.status = 'pending'`;
  for (const id of yield* db.ids(sql`select ${db.id} from ${db.t.pipelines} t where ${pending} order by t.id`)) {
    yield* db.run(sql`update ${db.t.pipelines} set status = 'in_progress', started_at = ${db.dialect.now}
      where id = ${BigInt(id)} and status = 'pending'`);
  }
}

/** Most jobs have nothing in these columns, and every column read costs the driver. */
const unusual = raw(`(t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null
  or t.pipeline_id is not null or t.singleton is not null)`);

class Candidate extends ClaimRow {
  readonly stage = "ready";
  singleton: string | null = null;
  startedAt: number | null = null;
}

function* readRest(db: Session, jobs: Map<string, Candidate>): Flow<void> {
  const columns = sql`${db.id}, t.attempts, t.crashes, t.careful, t.settings, t.step, t.singleton, t.started_at,
    ${raw(db.dialect.asText("t.pipeline_id"))} as pipeline_id`;
  for (const row of yield* db.pick("jobs", "id", [...jobs.keys()], columns)) {
    Object.assign(jobs.get(String(row.id)) as Candidate, {
      attempts: Number(row.attempts),
      crashes: Number(row.crashes),
      careful: Number(row.careful) === 1,
      settings: settingsOf(row.settings),
      pipelineId: textOrNull(row.pipeline_id),
      step: numberOrNull(row.step),
      singleton: row.singleton,
      startedAt: numberOrNull(row.started_at),
    });
  }
}

/** The claim for a database that cannot lock, update and return in one statement: read, then write by primary key. */
export function* readThenClaim(
  db: Session,
  request: ClaimRequest,
  token: string,
  after: Bookmark | undefined,
): Flow<Claimed> {
  const { dialect } = db;
  const found: Candidate[] = [];
  const incomplete = new Map<string, Candidate>();
  for (const queue of new Set(request.queues)) {
    const rows = yield* db.all(sql`select ${db.id}, t.priority, t.run_at, t.name, t.payload, ${unusual} as unusual
      ${claimable(db, request, sql`${queue}`, after)} limit ${request.limit} ${dialect.skipLocked}`);
    for (const row of rows) {
      const { id, name, payload, priority, run_at } = row;
      const job = new Candidate(
        String(id),
        token,
        name as string,
        queue,
        payload as string,
        Number(priority),
        Number(run_at),
      );
      found.push(job);
      if (Number(row.unusual) === 1) incomplete.set(job.id, job);
    }
  }
  yield* readRest(db, incomplete);
  const first = request.queues.length > 1 ? found.sort(compareClaimOrder).slice(0, request.limit) : found;
  const claims = yield* withKeysLocked(db, first);
  yield* db.update("jobs", claims, {
    id: (claim) => claim.id,
    stage: (claim) => (request.prefetch || claim.careful ? stageCodes.prefetched : stageCodes.running),
    owner: () => request.owner,
    token: () => Number(token),
    started_at: dialect.now,
    wake_at: () => null,
  });
  yield* db.remove(
    "singletons",
    "name",
    claims.filter(isQueuedSingleton).map((claim) => claim.singleton as string),
  );
  const pipelines = new Set(claims.flatMap((claim) => claim.pipelineId ?? []));
  if (pipelines.size) yield* markInProgress(db, [...pipelines]);
  return { claims, last: claims.at(-1) };
}
