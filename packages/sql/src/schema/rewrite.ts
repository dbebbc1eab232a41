// The last part of an upgrade: what formats 1 and 2 kept inside JSON, or in a sentence, goes into columns. It changes no
// table's form. The row `upgrade` of `state` says how far it has got, and is written with each batch.
import {
  type Db,
  type Flow,
  type HaltCode,
  type Job,
  type JobNote,
  type JobTable,
  keyRowsOf,
  tables,
} from "@strandwork/core/internal";
import { readerOf } from "../rows/columns.js";
import { rowsIn } from "../rows/rows.js";
import { allOf, conditionsOf, sourceOf } from "../rows/select.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { storedName } from "./tables.js";

const [rowsAtOnce, bytesAtOnce] = [1000, 2 ** 22];

type OldJob = Pick<Job, (typeof jobFields)[number]>;
type OldSettings = Job["settings"] & { notes?: JobNote[]; dueAt?: number; general?: true };

/** A `deadLetter` stays as it is: what it has too much is never read, and what it lacks is stored as null. */
function rewritten(job: OldJob): OldJob {
  const { notes = [], dueAt = job.createdAt, general, ...settings } = job.settings as OldSettings;
  const { keys, fairness } = settings;
  // The `run_at` of a fair job that had been admitted was its turn.
  const hadTurn = fairness && ["ready", "prefetched", "running"].includes(job.stage);
  return {
    ...job,
    settings,
    runAt: hadTurn ? dueAt : job.runAt,
    concurrencyKey: keys || fairness ? (keys?.[0]?.key ?? null) : job.concurrencyKey,
    history: [...job.history, ...notes].sort((a, b) => a.at - b.at),
  };
}

const jobFields = ["id", "stage", "createdAt", "runAt", "concurrencyKey", "settings", "history"] as const;

const derived = Object.values(tables.jobs.fields).flatMap(({ derive }) => derive ?? []);

/** Most settings, such as a number of attempts, are only ever read with their job. */
const concernsColumns = (settings: OldSettings) =>
  (settings.notes ?? settings.general) !== undefined ||
  derived.some((derive) => (derive(settings as never) ?? null) !== null);

const nextJobs = (db: Session, table: JobTable, after: string, limit: number) =>
  sourceOf(db, tables[table], { where: { ...rewrites[table], id: { gt: after } }, limit });

/** How many of the next jobs make a batch. One that has often failed has a long history. */
function* batchSize(db: Session, table: JobTable, after: string): Flow<number> {
  const next = nextJobs(db, table, after, rowsAtOnce);
  const sizes = yield* db.all(
    sql`select octet_length(t.settings) + coalesce(octet_length(t.history), 0) as bytes from ${next}`,
  );
  let room = bytesAtOnce;
  return sizes.filter(({ bytes }, i) => {
    room -= Number(bytes);
    return room >= 0 || i === 0;
  }).length;
}

/** On MariaDB, formats 1 and 2 could cut a long list of errors short. What is left of it becomes one error's message. */
function withWholeHistory(row: Row): Row {
  try {
    JSON.parse(String(row.history));
    return row;
  } catch {
    const error = { name: "Error", message: row.history, attempt: 1, at: Number(row.created_at) };
    return { ...row, history: JSON.stringify([error]) };
  }
}

function* rewriteJobs(session: Session, table: JobTable, after: string): Flow<string[]> {
  const { columns, read } = readerOf(session.dialect, tables[table], jobFields);
  const batch = nextJobs(session, table, after, yield* batchSize(session, table, after));
  const rows = yield* session.all(sql`select ${raw(columns.join(", "))} from ${batch}`);
  const found = rows.map((row) => read(withWholeHistory(row)) as OldJob);
  const db = rowsIn(session);
  const jobs = found.filter(({ settings }) => concernsColumns(settings)).map(rewritten);
  yield* db.update(table, jobs, ["runAt", "concurrencyKey", "settings", "history"]);
  const keys = jobs.flatMap((job) => keyRowsOf(job.id, job, table === "finished_jobs"));
  yield* db.put("job_keys", keys);
  return found.map(({ id }) => id);
}

function haltCodeIn(reason: string): HaltCode {
  const cause = reason.replace(/^Step "(?:[^"\\]|\\.)*" \(job \d+\) /, "");
  if (cause === "was cancelled") return "step_cancelled";
  return /^failed: The definition of pipeline ".*" has changed/.test(cause) ? "unknown_shape" : "step_failed";
}

function* rewritePipelines(db: Db, after: string): Flow<string[]> {
  const where = { status: "halted", id: { gt: after } };
  const found = yield* db.find("pipelines", { index: "by_status", where, fields: ["id", "reason"], limit: rowsAtOnce });
  const halted = found.map(({ id, reason }) => ({ id, haltCode: haltCodeIn(reason ?? "") }));
  yield* db.update("pipelines", halted, ["haltCode"]);
  return found.map(({ id }) => id);
}

/** In the order in which they are rewritten, with the rows of each that are looked at. Both formats have these columns. */
export const rewrites = { jobs: { settings: {} }, finished_jobs: { settings: {} }, pipelines: { status: "halted" } };

type Rewritten = keyof typeof rewrites;
const order = Object.keys(rewrites) as Rewritten[];

/** `undefined` until all the rows have been moved, and once they have all been rewritten. */
export function* rewriteProgress(db: Session): Flow<{ from: number; table: Rewritten; after: string } | undefined> {
  if (!(yield* db.dialect.tableExists(db, storedName("state")))) return undefined;
  const row = yield* db.first(sql`select amount, digest, body from ${db.t.state} where name = 'upgrade'`);
  return (
    row && { from: Number(row.amount), table: (row.digest ?? order[0]) as Rewritten, after: String(row.body ?? 0) }
  );
}

/** How many rows are left to look at. `sourcesOf` gives the tables in which one's rows are. */
export function* countRewrites(db: Session, sourcesOf: (table: Rewritten) => Flow<string[]>): Flow<number> {
  const progress = yield* rewriteProgress(db);
  let count = 0;
  for (const table of order.slice(order.indexOf(progress?.table ?? "jobs"))) {
    const where = conditionsOf(db, tables[table], {
      ...rewrites[table],
      id: { gt: table === progress?.table ? progress.after : "0" },
    });
    for (const source of yield* sourcesOf(table))
      count += Number((yield* db.first(sql`select count(*) as n from ${raw(source)} t where ${allOf(where)}`))?.n);
  }
  return count;
}

/** Rewrites a batch, and gives how many rows it looked at. `undefined` if none is left. */
export function* rewriteSome(db: Session): Flow<number | undefined> {
  const progress = yield* rewriteProgress(db);
  if (!progress) return undefined;
  const { table, after } = progress;
  const ids = yield* table === "pipelines" ? rewritePipelines(rowsIn(db), after) : rewriteJobs(db, table, after);
  const [next, last = "0"] = ids.length ? [table, ids.at(-1)] : [order[order.indexOf(table) + 1]];
  if (!next) return undefined;
  yield* db.query(sql`update ${db.t.state} set digest = ${next}, body = ${last} where name = 'upgrade'`);
  return ids.length;
}
