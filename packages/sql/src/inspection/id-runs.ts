// Runs of consecutive stored ids. A read that keeps to one costs the same whatever its other conditions.
import { compareIds, type Flow, isFinal, type JobQuery, type JobTable, type Page } from "@strandwork/core/internal";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, type Sql, sql } from "../statements/sql.js";

type From = Pick<Page, "after" | "descending">;

const tablesFor = ({ stages }: JobQuery) =>
  (["finished_jobs", "jobs"] as const satisfies JobTable[]).filter(
    (table) => stages?.some((stage) => isFinal(stage) === (table === "finished_jobs")) ?? true,
  );

/** The id at which one of the query's tables has had `length` rows beyond `after`, or `undefined` if none has so many. */
export function* endOfRun(
  db: Session,
  query: JobQuery,
  { after, descending }: From,
  length: number,
): Flow<string | undefined> {
  const beyond = after === undefined ? nothing : raw(`where t.id ${descending ? "<" : ">"} ${BigInt(after)}`);
  const ends = tablesFor(query).map(
    (table) => sql`(select ${raw(db.dialect.asText("t.id"))} from ${db.via(table, "primary")} ${beyond}
      order by t.id ${raw(descending ? "desc" : "asc")} limit 1 offset ${length - 1}) as ${raw(`end_of_${table}`)}`,
  );
  const row = ends.length ? yield* db.first(sql`select ${join(ends)}`) : undefined;
  const ids = Object.values(row ?? {}).flatMap((id) => (id === null ? [] : String(id)));
  return ids.sort(compareIds).at(descending ? -1 : 0);
}

/** Holds for the job `t` if it is beyond `after`, and not beyond `end`. */
export function inRun({ after, descending }: From, end: string | undefined): Sql {
  const [beyond, upTo] = descending ? ["<", ">="] : [">", "<="];
  const bounds = [after && `t.id ${beyond} ${BigInt(after)}`, end && `t.id ${upTo} ${BigInt(end)}`];
  return raw(`(${bounds.filter(Boolean).join(" and ") || "1 = 1"})`);
}

const runsInSample = 12;

/**
 * Runs of about `size` jobs in all: the newest quarter, and the rest evenly spaced among the older ids. Each starts at
 * the next stored id, so a gap in the ids wastes none.
 */
export function* spreadRuns(db: Session, query: JobQuery, size: number): Flow<Sql[]> {
  const newest = yield* endOfRun(db, query, { descending: true }, Math.ceil(size / 4));
  const runs = [inRun({ descending: true }, newest)];
  const older = BigInt(newest ?? 0) - 1n;
  const length = Math.ceil((size * 0.75) / runsInSample);
  for (let left = runsInSample, after = 0n; left > 0 && after < older; left--) {
    const found = BigInt((yield* endOfRun(db, query, { after: String(after) }, length)) ?? older);
    const end = found < older ? found : older;
    runs.push(inRun({ after: String(after) }, String(end)));
    after = end + (older - end) / BigInt(left);
  }
  return runs;
}
