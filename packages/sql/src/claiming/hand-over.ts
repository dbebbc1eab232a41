// For a database that has no function of its own for this. One job takes the place of one, so admission's lock is not
// needed: whoever looks at a strand or counts a key's jobs sees the old holder until it sees the new one.
import {
  type Claim,
  type ClaimRequest,
  compareClaimOrder,
  type Flow,
  linePrefix,
  type Nudge,
  newToken,
  type nudgesOnEnding,
  strandHeads,
} from "@strandwork/core/internal";
import type { Bookmark } from "../dialect/dialect.js";
import { codes, ifSmall, settingsOf } from "../jobs/spelling.js";
import { rowsIn } from "../rows/rows.js";
import type { Row } from "../statements/queries.js";
import { numberOrNull, type Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { isOpen, suits, wanted, writeClaims } from "./claim.js";
import { ClaimRow } from "./claim-row.js";
import { inStage, withinPriorities } from "./lineup.js";

type Ended = Parameters<typeof nudgesOnEnding>[0];

export interface HandOver {
  claims: Claim[];
  /** The nudges that these claims have made needless. */
  spent: Nudge[];
}

const bookmarkOf = (row: Row): Bookmark => ({
  id: String(row.id),
  priority: Number(row.priority),
  orderAt: Number(row.order_at),
});

/** Locks those of the jobs that the request could claim next if they were ready, in claim order. */
function* lockClaimable(
  db: Session,
  ids: string[],
  stage: "strand" | "concurrency",
  request: ClaimRequest,
): Flow<Row[]> {
  const { dialect } = db;
  const { queues, limit, maxBytes = Infinity } = request;
  const t = raw("t");
  const nextReady = queues.map((queue, i) => {
    const first = inStage(db, "ready", sql`${queue}`, sql`${wanted(db, request, t)} and ${isOpen(db, sql`${queue}`)}`);
    return sql`(select concat_ws(',', t.id, t.priority, t.order_at) ${first} limit 1) as ${raw(`next_${i}`)}`;
  });
  const columns = sql`${db.id}, t.priority, t.order_at, t.salt, t.name, t.queue, t.attempts, t.crashes, t.careful, t.settings, t.strand,
    ${raw(dialect.asText(dialect.position.text))} as strand_position, ${ifSmall("payload", maxBytes / limit)} as payload, ${join(nextReady)}`;
  const lock = sql`and ${raw(dialect.unindexed("t.stage"))} = ${codes(stage)} and t.singleton is null and t.pipeline_id is null
    ${stage === "strand" ? sql`and t.line is null and t.run_at <= ${dialect.now}` : raw("and t.careful = 0")}
    and t.needs_policy is null and ${dialect.among("t.queue", "key", queues)} ${withinPriorities(t, request)}
    ${suits(db, request)} and ${isOpen(db, raw("t.queue"))} ${dialect.skipLocked}`;
  const rows = yield* db.pick("jobs", "id", ids, columns, lock);
  const rivals = queues.flatMap((_, i) => {
    const [id, priority, order_at] = String(rows[0]?.[`next_${i}`] ?? "").split(",");
    return id ? bookmarkOf({ id, priority, order_at }) : [];
  });
  return rows
    .filter((row) => row.payload !== null && rivals.every((rival) => compareClaimOrder(bookmarkOf(row), rival) < 0))
    .sort((a, b) => compareClaimOrder(bookmarkOf(a), bookmarkOf(b)));
}

function* claimRows(db: Session, rows: Row[], request: ClaimRequest): Flow<Claim[]> {
  const token = newToken();
  const claims = rows.map((row) => {
    const { id, priority, orderAt } = bookmarkOf(row);
    const claim = new ClaimRow(
      id,
      token,
      row.name as string,
      row.queue as string,
      row.payload as string,
      priority,
      orderAt,
      Number(row.salt),
    );
    claim.attempts = Number(row.attempts);
    claim.crashes = Number(row.crashes);
    claim.careful = Number(row.careful) === 1;
    claim.settings = settingsOf(row.settings, null);
    claim.stranded = row.strand !== null;
    return claim;
  });
  yield* writeClaims(db, claims, request);
  return claims;
}

function* handOverStrands(db: Session, strands: string[], request: ClaimRequest): Flow<HandOver> {
  const positions = new Map((yield* strandHeads(rowsIn(db), strands)).map(({ id, position }) => [id, position]));
  const rows = (yield* lockClaimable(db, [...positions.keys()], "strand", request))
    // A different position means that it was cancelled and retried since the read, and is now last.
    .filter((row) => positions.get(String(row.id)) === String(row.strand_position))
    .slice(0, request.limit);
  return {
    claims: yield* claimRows(db, rows, request),
    spent: rows.map((row) => ({ kind: "strand", key: row.strand as string })),
  };
}

/** How many jobs hold each key, leaving out the keys that have an override, a pause or a line. */
function* countHolders(db: Session, keys: string[]): Flow<Map<string, number>> {
  const { among } = db.dialect;
  const rows = yield* db.all(sql`select t.line as name, count(*) as n from ${db.via("jobs", "by_line")}
      where ${among("t.line", "key", keys)} and t.line is not null and t.stage in (${codes("ready", "prefetched", "running")}) group by t.line
    union all select t.name, -1 from ${db.t.limits} t where ${among("t.name", "key", keys)} and t.kind = 'key'
    union all select t.place, -1 from ${db.via("stakes", "by_place")} where ${among("t.place", "key", keys)}
    union all select t.place, -1 from ${db.via("turns", "by_place")} where ${among("t.place", "key", keys)}
    union all select t.party, -1 from ${db.via("job_lines", "by_party")} where ${among("t.party", "key", keys)} and t.party is not null`);
  const holders = new Map(keys.map((key) => [key, 0]));
  for (const { name, n } of rows) {
    if (Number(n) < 0) holders.delete(name as string);
    else if (holders.has(name as string)) holders.set(name as string, Number(n));
  }
  return holders;
}

function* handOverSlots(db: Session, freed: Map<string, number>, request: ClaimRequest): Flow<HandOver> {
  const holders = yield* countHolders(db, [...freed.keys()]);
  const lines = new Map([...holders.keys()].map((key) => [key, [] as Row[]]));
  const depth = Math.max(...freed.values()) + 1;
  const waiters = yield* db.dialect.forEach(
    db,
    [...holders.keys()],
    (key) => sql`select ${db.id}, t.line, t.priority, t.order_at, t.perform_limit,
    ${isOpen(db, raw("t.queue"))} as is_open from ${db.via("jobs", "by_line")}
    where t.line = ${key} and t.stage = ${codes("concurrency")} order by t.priority, t.order_at, t.id limit ${depth}`,
  );
  for (const row of waiters.sort((a, b) => compareClaimOrder(bookmarkOf(a), bookmarkOf(b))))
    lines.get(row.line as string)?.push(row);
  const fits = (key: string, row: Row, ahead: number) =>
    Number(holders.get(key)) + ahead < (numberOrNull(row.perform_limit) ?? Infinity);
  const firsts = [...lines].flatMap(([key, line]) => line.slice(0, freed.get(key)).map((row) => String(row.id)));
  const claimable = new Map(
    (yield* lockClaimable(db, firsts, "concurrency", request)).map((row) => [String(row.id), row]),
  );
  // A waiter that cannot go is not overtaken.
  for (const [key, line] of lines) {
    const stop = line.findIndex((row, i) => !claimable.has(String(row.id)) || !fits(key, row, i));
    if (stop >= 0) for (const row of line.slice(stop)) claimable.delete(String(row.id));
  }
  const rows = [...claimable.values()].slice(0, request.limit);
  const taken = new Set(rows.map((row) => String(row.id)));
  const full = [...lines].filter(([key, line]) => {
    const count = freed.get(key) as number;
    const next = line[count];
    return taken.has(String(line[count - 1]?.id)) && (!next || (Number(next.is_open) === 1 && !fits(key, next, count)));
  });
  return { claims: yield* claimRows(db, rows, request), spent: full.map(([key]) => ({ kind: "concurrency", key })) };
}

/** Claims the jobs that come next on the strands of jobs that were just deleted, or else in their slots. */
export function* handOver(db: Session, ended: Ended, request: ClaimRequest): Flow<HandOver> {
  const strands = ended.flatMap(({ strand }) => strand ?? []);
  if (strands.length) return yield* handOverStrands(db, strands, request);
  const freed = new Map<string, number>();
  for (const { line: key } of ended)
    if (key !== null && !key.startsWith(linePrefix)) freed.set(key, (freed.get(key) ?? 0) + 1);
  // A job that a singleton key lets go may be the first to want the slot.
  if (!freed.size || ended.some(({ singleton }) => singleton !== null)) return { claims: [], spent: [] };
  return yield* handOverSlots(db, freed, request);
}
