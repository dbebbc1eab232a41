// An upgrade sets the old tables aside, makes new ones, moves the rows over, and rewrites some. Each step commits by
// itself and begins by reading where the store is, so that a process may be killed anywhere, and several may migrate at once.
import { setTimeout as sleep } from "node:timers/promises";
import { SchemaError } from "@strandwork/core";
import { type Flow, type MigrateOptions, storeFormat } from "@strandwork/core/internal";
import type { Executor } from "../executor/executor.js";
import type { Script, Session } from "../statements/session.js";
import { raw, sql, type Value } from "../statements/sql.js";
import { entries, formatOf, lastEntry, schemaError } from "./format.js";
import { asideName, type OldTable, tablesOfFormat } from "./old-formats.js";
import { countRewrites, rewriteProgress, rewriteSome } from "./rewrite.js";
import {
  closing,
  copying,
  creation,
  droppingAdditions,
  finishing,
  opening,
  retiring,
  settingAside,
  takingOver,
} from "./statements.js";

const rowsAtOnce = 2000;

/** In milliseconds. A writer that waits for SQLite's one lock asks for it only every 100, so it would miss a shorter rest. */
const [longestWork, rest] = [1000, 110];

function* runAll(db: Session, statements: string[]): Flow<void> {
  for (const statement of statements) yield* db.query(raw(statement));
}

function* refuseUnderWorkers(db: Session): Flow<void> {
  const { qualified, now } = db.dialect;
  if (!(yield* db.dialect.tableExists(db, "workers"))) return;
  const live = yield* db.all(
    sql`select name from ${raw(qualified("workers"))} where expires_at > ${now} order by name`,
  );
  if (!live.length) return;
  const names = live.slice(0, 10).map(({ name }) => JSON.stringify(name));
  const others = live.length > names.length ? ` and ${live.length - names.length} more` : "";
  throw new SchemaError(
    `Nothing was migrated, because a worker of an older Strandwork is running: ${names.join(", ")}${others}. ` +
      "Stop it, or wait for the lease of one that was killed to run out, and migrate again.",
  );
}

/** Gives the format that the store's rows are still in. */
function* begin(db: Session): Flow<number> {
  const { dialect } = db;
  const from = yield* formatOf(db);
  if (from > storeFormat) throw schemaError(dialect, from);
  // A user whose own tool has run the SQL needs no right to change tables for the rest.
  if (from === storeFormat || (yield* rewriteProgress(db))) return from;
  if (from === 0) {
    if (!(yield* dialect.schema.isSetUp(db))) yield* runAll(db, dialect.schema.setUp);
    yield* runAll(db, [...creation(dialect, from), ...closing(dialect, from)]);
    return storeFormat;
  }
  if ((yield* lastEntry(db)) === entries.old) yield* refuseUnderWorkers(db);
  const inPlace: OldTable[] = [];
  for (const table of tablesOfFormat(from)) if (yield* dialect.tableExists(db, table.name)) inPlace.push(table);
  yield* runAll(db, [opening(dialect), ...settingAside(dialect, inPlace), ...creation(dialect, from)]);
  yield* runAll(db, takingOver(dialect, from));
  return from;
}

/** The table's name in SQL, if it is still there. */
function* setAside(db: Session, table: Pick<OldTable, "name">): Flow<string[]> {
  return (yield* db.dialect.tableExists(db, asideName(table))) ? [db.dialect.qualified(asideName(table))] : [];
}

function* countRows(db: Session, tables: OldTable[]): Flow<number> {
  let rows = yield* countRewrites(db, function* (name) {
    return [db.t[name].text, ...(yield* setAside(db, { name }))];
  });
  for (const table of tables.filter(({ into }) => into)) {
    for (const old of yield* setAside(db, table))
      rows += Number((yield* db.first(raw(`select count(*) as n from ${old}`)))?.n);
  }
  return rows;
}

/** Moves the table's next rows, and gives the key of the last. With none left, it drops the table and gives no key. */
function* moveSome(db: Session, from: number, table: OldTable, after?: Value): Flow<{ rows: number; last?: Value }> {
  const { dialect } = db;
  if (!(yield* dialect.tableExists(db, asideName(table)))) return { rows: 0 };
  const { by: column, into } = table;
  const [key, old] = [raw(column), raw(dialect.qualified(asideName(table)))];
  const isText = column === "name";
  // Beyond the last batch, so that the rows which that deleted are not walked again.
  const beyond = after === undefined ? raw("1 = 1") : sql`${key} > ${after}`;
  const next = sql`select ${key} from ${old} where ${beyond} order by ${key} limit ${rowsAtOnce}`;
  const found =
    yield* db.first(sql`select ${raw(isText ? `max(${column})` : dialect.asText(`max(${column})`))} as last_key
    from (${next}) batch`);
  if (!into || found?.last_key === null) {
    yield* runAll(db, retiring(dialect, table));
    return { rows: 0 };
  }
  const last = isText ? String(found?.last_key) : BigInt(String(found?.last_key));
  const batch = sql`${beyond} and ${key} <= ${last}`;
  yield* db.query(copying(dialect, from, table, batch));
  return { rows: yield* db.run(sql`delete from ${old} where ${batch}`), last };
}

function* close(db: Session, from: number): Flow<void> {
  const { dialect } = db;
  // Another process may be further on.
  if ((yield* lastEntry(db)) === entries.current) return;
  if (!(yield* rewriteProgress(db))) yield* runAll(db, closing(dialect, from));
  if (from === 2 && (yield* dialect.tableExists(db, "additions"))) yield* runAll(db, [droppingAdditions(dialect)]);
}

export async function migrate(executor: Executor, { onProgress }: MigrateOptions = {}): Promise<void> {
  const { dialect } = executor;
  let restedAt = performance.now();
  async function alone<T>(script: Script<T>): Promise<T> {
    if (executor.singleWriter && performance.now() - restedAt > longestWork) {
      await sleep(rest);
      restedAt = performance.now();
    }
    return executor.run("migration", (db) => dialect.migrating(db, () => script(db)));
  }
  const entry = await executor.run("read", function* (db) {
    yield* dialect.checkServer(db);
    return yield* lastEntry(db);
  });
  // A process that only needs to know that the tables are there should need no right to create them.
  if (entry === entries.current) return;
  const { leasesApart } = dialect.schema;
  if (leasesApart && entry === entries.old) await executor.run("leases", refuseUnderWorkers);
  const from = await alone(begin);
  if (from === storeFormat) return;
  if (leasesApart) await executor.run("leases", (db) => runAll(db, leasesApart));

  const tables = tablesOfFormat(from);
  const total = await alone((db) => countRows(db, tables));
  let moved = 0;
  function report(rows: number) {
    moved += rows;
    if (rows) onProgress?.({ moved, total });
  }
  for (const table of tables) {
    let after: Value | undefined;
    do {
      const { rows, last } = await alone((db) => moveSome(db, from, table, after));
      after = last;
      report(rows);
    } while (after !== undefined);
  }
  await alone((db) => close(db, from));
  for (let rows = await alone(rewriteSome); rows !== undefined; rows = await alone(rewriteSome)) report(rows);
  await alone((db) => runAll(db, finishing(dialect)));
  // What other processes have moved.
  report(total - moved);
}
