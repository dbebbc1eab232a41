import { type Clue, compareIds, idsOf, type JobQuery, type Page, type SearchStore } from "@strandwork/core/internal";
import type { Run } from "../executor/executor.js";
import { allOf } from "../rows/select.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { endOfRun, inRun } from "./id-runs.js";
import { firstIds, overJobs } from "./job-queries.js";

// Together these bound the bytes that one statement reads. A longer payload is given as a candidate, unread.
const rowsAtOnce = 2000;
const longestRead = 2 ** 14;

function hasClues({ dialect }: Session, clues: Clue[]) {
  const tests = clues.map(({ text, anyCase }) =>
    dialect.contains(anyCase ? dialect.lowered("t.payload") : "t.payload", text),
  );
  return sql`case when octet_length(t.payload) > ${longestRead} then 1 = 1 else ${allOf(tests)} end`;
}

function* scan(db: Session, query: JobQuery, clues: Clue[], page: Page) {
  const end = query.ids ? undefined : yield* endOfRun(db, query, page, rowsAtOnce);
  const ids = yield* firstIds(
    db,
    { ...query, byId: true, where: sql`${inRun(page, end)} and ${hasClues(db, clues)}` },
    page,
  );
  return { ids, reached: (ids.length === page.limit ? ids.at(-1) : end) ?? null };
}

function* byTime(db: Session, query: JobQuery, { limit, after, descending }: Parameters<SearchStore["byTime"]>[1]) {
  const [beyond, direction] = descending ? [raw("<"), raw("desc")] : [raw(">"), raw("asc")];
  const where =
    after &&
    sql`(t.run_at ${beyond} ${after.runAt} or (t.run_at = ${after.runAt} and t.id ${beyond} ${BigInt(after.id)}))`;
  const select = overJobs(
    db,
    { ...query, where },
    sql`${db.id}, t.run_at`,
    sql`order by t.run_at ${direction}, t.id ${direction} limit ${limit}`,
  );
  const jobs = (select ? yield* db.all(select) : []).map((row) => ({ id: String(row.id), runAt: Number(row.run_at) }));
  return idsOf(
    jobs.sort((a, b) => (a.runAt - b.runAt || compareIds(a.id, b.id)) * (descending ? -1 : 1)).slice(0, limit),
  );
}

export const searchStore = (run: Run): SearchStore => ({
  scan: (query, clues, page) => run("lookup", (db) => scan(db, query, clues, page)),
  byTime: (query, page) => run("report", (db) => byTime(db, query, page)),
});
