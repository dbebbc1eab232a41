// An upgrade sets the old tables aside, makes new ones, and moves the rows over. Each step commits by itself and
// begins by reading where the store is, so that a process may be killed anywhere, and several may migrate at once.
import { SchemaError } from "@strandwork/core";
import { type Flow, type MigrateOptions, storeFormat } from "@strandwork/core/backend";
import type { Executor } from "../executor/executor.js";
import type { Script, Session } from "../statements/session.js";
import { raw, sql, type Value } from "../statements/sql.js";
import { entries, formatOf, lastEntry, schemaError } from "./format.js";
import { asideName, type OldTable, tablesOfFormat } from "./old-formats.js";
import { closing, copying, creation, opening, retiring, settingAside } from "./statements.js";
import { typeOf } from "./tables.js";

const rowsAtOnce = 2000;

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
  if (from === storeFormat) return from;
  if (from === 0) {
    if (!(yield* dialect.schema.isSetUp(db))) yield* runAll(db, dialect.schema.setUp);
    yield* runAll(db, [...creation(dialect, from), ...closing(dialect, from)]);
    return storeFormat;
  }
  if ((yield* lastEntry(db)) === entries.old) yield* refuseUnderWorkers(db);
  const inPlace: OldTable[] = [];
  for (const table of tablesOfFormat(from)) if (yield* dialect.tableExists(db, table.name)) inPlace.push(table);
  yield* runAll(db, [opening(dialect), ...settingAside(dialect, inPlace), ...creation(dialect, from)]);
  if (inPlace.length) yield* runAll(db, dialect.schema.takeOver);
  return from;
}

function* countRows(db: Session, tables: OldTable[]): Flow<number> {
  let rows = 0;
  for (const name of tables.map(asideName)) {
    if (yield* db.dialect.tableExists(db, name))
      rows += Number((yield* db.first(raw(`select count(*) as n from ${db.dialect.qualified(name)}`)))?.n);
  }
  return rows;
}

/** Moves the table's next rows, and gives the key of the last. With none left, it drops the table and gives no key. */
function* moveSome(db: Session, table: OldTable, after?: Value): Flow<{ rows: number; last?: Value }> {
  const { dialect } = db;
  if (!(yield* dialect.tableExists(db, asideName(table)))) return { rows: 0 };
  const [column] = table.columns.split(",") as [string];
  const [key, old] = [raw(column), raw(dialect.qualified(asideName(table)))];
  const isText = typeOf(table.name, column) === "key";
  // Beyond the last batch, so that the rows which that deleted are not walked again.
  const beyond = after === undefined ? raw("1 = 1") : sql`${key} > ${after}`;
  const next = sql`select ${key} from ${old} where ${beyond} order by ${key} limit ${rowsAtOnce}`;
  const found =
    yield* db.first(sql`select ${raw(isText ? `max(${column})` : dialect.asText(`max(${column})`))} as last_key
    from (${next}) batch`);
  if (found?.last_key === null) {
    yield* runAll(db, retiring(dialect, table));
    return { rows: 0 };
  }
  const last = isText ? String(found?.last_key) : BigInt(String(found?.last_key));
  const batch = sql`where ${beyond} and ${key} <= ${last}`;
  yield* db.query(sql`${raw(copying(dialect, table))} ${batch}`);
  return { rows: yield* db.run(sql`delete from ${old} ${batch}`), last };
}

export async function migrate(executor: Executor, { onProgress }: MigrateOptions = {}): Promise<void> {
  const { dialect } = executor;
  const alone = <T>(script: Script<T>) => executor.run("migration", (db) => dialect.migrating(db, () => script(db)));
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
  for (const table of tables) {
    let after: Value | undefined;
    do {
      const { rows, last } = await alone((db) => moveSome(db, table, after));
      [moved, after] = [moved + rows, last];
      if (rows) onProgress?.({ moved, total });
    } while (after !== undefined);
  }
  await alone((db) => runAll(db, closing(dialect, from)));
}
