import {
  type Clue,
  compareIds,
  dueAtOf,
  type Flow,
  type Page,
  type SearchQuery,
  type SearchStore,
} from "@strandwork/core/backend";
import { fairLinePrefix } from "@strandwork/core/internal";
import type { Run } from "../executor/executor.js";
import { liveColumns, toJob } from "../schema/job-rows.js";
import type { Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { endOfRun, inRun } from "./id-runs.js";
import { onJobs, overJobs } from "./job-queries.js";

// Together these bound the bytes that one statement reads. A longer payload is given as a candidate, unread.
const rowsAtOnce = 2000;
const longestRead = 2 ** 14;

function hasClues({ dialect }: Session, clues: Clue[]) {
  const tests = clues.map(({ text, anyCase }) =>
    dialect.contains(anyCase ? dialect.lowered("t.payload") : "t.payload", text),
  );
  return sql`case when octet_length(t.payload) > ${longestRead} then 1 = 1 else ${join([raw("1 = 1"), ...tests], " and ")} end`;
}

function* scan(db: Session, query: SearchQuery, clues: Clue[], page: Page) {
  const { descending, limit } = page;
  const end = query.ids ? undefined : yield* endOfRun(db, query, page, rowsAtOnce);
  const select = overJobs(
    db,
    { ...query, byId: true, where: sql`${inRun(page, end)} and ${hasClues(db, clues)}` },
    () => db.id,
    (builder) => builder.orderBy("t.id", descending ? "desc" : "asc").limit(limit),
  );
  const found = select ? yield* db.ids(select) : [];
  const ids = found.sort((a, b) => compareIds(a, b) * (descending ? -1 : 1)).slice(0, limit);
  return { ids, reached: (ids.length === limit ? ids.at(-1) : end) ?? null };
}

type Place = { id: string; runAt: number };

/** The `run_at` of a fair job that is admitted is its place in claim order, and not its time. Few are at once. */
function* admittedFairJobs(db: Session, query: SearchQuery): Flow<Place[]> {
  const stages = (["ready", "prefetched", "running"] as const).filter((stage) => query.stages?.includes(stage) ?? true);
  const select = overJobs(db, { linePrefix: fairLinePrefix, ...query, stages }, () => liveColumns(db.dialect));
  return (select ? yield* db.all(select) : []).map(toJob).map((job) => ({ id: job.id, runAt: dueAtOf(job) }));
}

function* byTime(db: Session, query: SearchQuery, { limit, after, descending }: Parameters<SearchStore["byTime"]>[1]) {
  const compare = (a: Place, b: Place) => (a.runAt - b.runAt || compareIds(a.id, b.id)) * (descending ? -1 : 1);
  const [beyond, direction] = descending ? [raw("<"), "desc"] : [raw(">"), "asc"];
  const where =
    after &&
    sql`(t.run_at ${beyond} ${after.runAt} or (t.run_at = ${after.runAt} and t.id ${beyond} ${BigInt(after.id)}))`;
  const fair = yield* admittedFairJobs(db, query);
  const select = overJobs(
    db,
    { ...query, where },
    () => sql`${db.id}, t.run_at`,
    (builder) => builder.orderByRaw(`t.run_at ${direction}, t.id ${direction}`).limit(limit + fair.length),
  );
  const misplaced = new Set(fair.map(({ id }) => id));
  const others = (select ? yield* db.all(select) : []).map((row) => ({
    id: String(row.id),
    runAt: Number(row.run_at),
  }));
  return [...others.filter(({ id }) => !misplaced.has(id)), ...fair.filter((job) => !after || compare(job, after) > 0)]
    .sort(compare)
    .slice(0, limit)
    .map(({ id }) => id);
}

export const searchStore = (run: Run): SearchStore => ({
  scan: (query, clues, page) => onJobs(run, (db) => scan(db, query, clues, page), true),
  byTime: (query, page) => onJobs(run, (db) => byTime(db, query, page)),
});
