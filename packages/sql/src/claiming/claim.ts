import {
  afterClaim,
  type Claim,
  type ClaimRequest,
  compareClaimOrder,
  type Flow,
  idsOf,
  pausedQueues,
  readPayloads,
  tables,
  withinBytes,
  withKeysLocked,
} from "@strandwork/core/internal";
import type { Among, Bookmark, Claimed } from "../dialect/dialect.js";
import { codes, ifSmall } from "../jobs/spelling.js";
import { batchOfRows } from "../rows/columns.js";
import { rowsIn } from "../rows/rows.js";
import { split } from "../statements/batch.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, type Sql, sql } from "../statements/sql.js";
import { ClaimRow } from "./claim-row.js";
import { inStage, type Lineup, lineUp, side, withinPriorities } from "./lineup.js";

/** Whether the job `t` suits the request, but for its queue and its order. */
export function suits({ dialect: { now, among } }: Session, { names, skipShapes = [] }: ClaimRequest): Sql {
  const skipped = skipShapes.map(
    ({ queue, shape }) => sql`and (t.shape is null or t.queue <> ${queue} or t.shape <> ${shape})`,
  );
  return sql`and ${among("coalesce(t.route, t.name)", "key", names)} and (t.expires_at is null or t.expires_at > ${now})
    ${join(skipped, " ")}`;
}

const hasWaited = (db: Session, { forcedLatency }: ClaimRequest, e: Sql) =>
  forcedLatency ? sql`and ${e}.order_at <= ${db.dialect.now} - ${forcedLatency}` : nothing;

/** A scalar subquery, which for one queue is evaluated once: `not exists` may become a join over the whole backlog. */
export const isOpen = (db: Session, queue: Sql) =>
  sql`(select count(*) from ${db.t.limits} p where p.name = ${queue} and p.kind = 'queue') = 0`;

/** `e` is the job's entry in the stage index. */
export const wanted = (db: Session, request: ClaimRequest, e: Sql, after?: Bookmark) =>
  sql`${after ? side(db, e, ">", after) : nothing} ${withinPriorities(e, request)} ${hasWaited(db, request, e)} ${suits(db, request)}`;

/** The jobs of one queue as `t`, in claim order, for a select that locks them. */
function claimable(db: Session, request: ClaimRequest, queue: Sql, after?: Bookmark): Sql {
  const { from, entry: e } = db.dialect.stageScan ?? { from: db.via("jobs", "by_stage"), entry: raw("t") };
  return sql`from ${from} where ${e}.stage = ${codes("ready")} and ${e}.queue = ${queue} ${wanted(db, request, e, after)}
    and ${isOpen(db, queue)} order by ${e}.priority, ${e}.order_at, ${e}.id`;
}

/** The next jobs that the request could claim, whatever the number of its queues. */
export function* nextClaimable(
  db: Session,
  request: ClaimRequest,
  after: Bookmark | undefined,
  limit: number,
): Flow<Lineup> {
  const paused = new Set(yield* pausedQueues(rowsIn(db)));
  const { minPriority, maxPriority, forcedLatency } = request;
  const queues = request.queues.filter((queue) => !paused.has(queue));
  const dueBy = forcedLatency ? (yield* db.now()) - forcedLatency : undefined;
  const condition = suits(db, request);
  return yield* lineUp(db, { stage: "ready", queues, minPriority, maxPriority, dueBy, after, condition }, limit);
}

/** An expression for whether the request could claim a job. */
export function hasClaimable(db: Session, request: ClaimRequest): Sql {
  const condition = wanted(db, request, raw("t"));
  const tests = request.queues.map(
    (queue) =>
      sql`(select 1 ${inStage(db, "ready", sql`${queue}`, sql`${condition} and ${isOpen(db, sql`${queue}`)}`)} limit 1) is not null`,
  );
  return join(tests, " or ");
}

/** A read that takes no lock, so that an idle worker opens no transaction. */
export function* anyClaimable(db: Session, request: ClaimRequest): Flow<boolean> {
  return Number((yield* db.first(sql`select ${hasClaimable(db, request)} as found`))?.found) === 1;
}

/** Most jobs have nothing in these columns, and every column read costs the driver. */
const unusual = raw(`(t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null
  or t.journal is not null or t.pipeline_id is not null or t.singleton is not null)`);

class Candidate extends ClaimRow {
  readonly stage = "ready";
  singleton: string | null = null;
  startedAt: number | null = null;
}

const rest = [
  "id",
  "attempts",
  "crashes",
  "careful",
  "settings",
  "pipelineId",
  "pipelineStep",
  "singleton",
  "startedAt",
] as const;

/** Locks the jobs that may be claimed, and gives each one's row and queue. */
function* lockCandidates(
  db: Session,
  request: ClaimRequest,
  { after, ids }: Among,
): Flow<[Row[], (row: Row) => string][]> {
  const { dialect } = db;
  const { queues, limit, maxBytes = Infinity } = request;
  const payload = ifSmall("payload", maxBytes / (ids ? ids.size : limit * queues.length));
  const columns = sql`${db.id}, t.priority, t.order_at, t.name, ${payload} as payload, ${unusual} + 2 * (t.strand is not null) + 4 * t.salt as traits`;
  if (ids) {
    const lock = sql`and ${raw(dialect.unindexed("t.stage"))} = ${codes("ready")} ${suits(db, request)} ${hasWaited(db, request, raw("t"))}
      and ${isOpen(db, raw("t.queue"))} ${dialect.skipLocked}`;
    return [[yield* db.pick("jobs", "id", [...ids.keys()], columns, lock), (row) => ids.get(String(row.id)) as string]];
  }
  const found: [Row[], () => string][] = [];
  for (const queue of queues) {
    const select = sql`select ${columns} ${claimable(db, request, sql`${queue}`, after)} limit ${limit} ${dialect.skipLocked}`;
    found.push([yield* db.all(select), () => queue]);
  }
  return found;
}

/** As many of the jobs as fit in `maxBytes`, with the payloads that were too large to read before that was known. */
function* withLargePayloads(db: Session, jobs: Candidate[], maxBytes: number): Flow<Candidate[]> {
  const unread = (some: Candidate[]) => idsOf(some.filter((job) => job.payload === null));
  if (!unread(jobs).length) return jobs;
  const sizes = yield* readPayloads(rowsIn(db), "jobs", unread(jobs), 0);
  const [taken = []] = withinBytes(jobs, (job) => sizes.get(job.id)?.bytes ?? Buffer.byteLength(job.payload), maxBytes);
  const large = yield* readPayloads(rowsIn(db), "jobs", unread(taken));
  return taken.map((job) => Object.assign(job, { payload: large.get(job.id)?.payload ?? job.payload }));
}

export function* writeClaims(db: Session, claims: Claim[], { owner, prefetch }: ClaimRequest): Flow<void> {
  if (!claims.length) return;
  const stageOf = (careful: boolean) => (prefetch || careful ? "prefetched" : "running");
  const rows = claims.map(({ id, token, careful }) => ({ id, stage: stageOf(careful), owner, token, behind: false }));
  const fields = [...Object.keys(rows[0] as Row), "startedAt", "wakeAt"];
  const batch = batchOfRows(tables.jobs, rows, fields, { startedAt: db.dialect.now });
  for (const part of split(batch)) yield* db.dialect.update(db, part);
}

/** The claim for a database that cannot lock, update and return in one statement: read, then write by primary key. */
export function* readThenClaim(db: Session, request: ClaimRequest, token: string, among: Among): Flow<Claimed> {
  const found: Candidate[] = [];
  const incomplete = new Map<string, Candidate>();
  for (const [rows, queueOf] of yield* lockCandidates(db, request, among)) {
    for (const row of rows) {
      const { id, name, payload, priority, order_at } = row;
      const traits = Number(row.traits);
      const job = new Candidate(
        String(id),
        token,
        name as string,
        queueOf(row),
        payload as string,
        Number(priority),
        Number(order_at),
        Math.floor(traits / 4),
      );
      found.push(job);
      job.stranded = traits % 4 >= 2;
      if (traits % 2 === 1) incomplete.set(job.id, job);
    }
  }
  const core = rowsIn(db);
  for (const row of yield* core.find("jobs", { where: { id: [...incomplete.keys()] }, fields: rest }))
    Object.assign(incomplete.get(row.id) as Candidate, row);
  const first = request.queues.length > 1 ? found.sort(compareClaimOrder).slice(0, request.limit) : found;
  const claims = yield* withLargePayloads(db, yield* withKeysLocked(core, first), request.maxBytes ?? Infinity);
  yield* writeClaims(db, claims, request);
  if (incomplete.size) yield* afterClaim(core, claims);
  return claims;
}
