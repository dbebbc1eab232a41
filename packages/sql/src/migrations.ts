import { SchemaError } from "@strandwork/core";
import type { Flow } from "@strandwork/core/backend";
import type { Dialect } from "./dialect.js";
import { firstTables } from "./schema.js";
import type { Session } from "./session.js";
import { raw, sql } from "./sql.js";

const insertOnce = (dialect: Dialect, table: "admission" | "migrations", id: number) => {
  const name = dialect.table(table).text;
  return `insert into ${name} (id) select ${id} from (select 1) one where not exists (select 1 from ${name} where id = ${id})`;
};

/** Every statement can be run twice, since MySQL commits each one and a migrator can die between any two. */
const migrations: ((dialect: Dialect) => string[])[] = [
  (dialect) => [
    ...firstTables.flatMap((table) => dialect.createTable(table)),
    ...dialect.setUp.after,
    insertOnce(dialect, "admission", 1),
  ],
];

export const latestVersion = migrations.length;

const statementsFrom = (dialect: Dialect, from: number) =>
  migrations.flatMap((migration, i) =>
    i < from ? [] : [...migration(dialect), insertOnce(dialect, "migrations", i + 1)],
  );

export const migrationSql = (dialect: Dialect, from: number) => [
  ...(from === 0 ? dialect.setUp.before : []),
  ...statementsFrom(dialect, from),
];

export function* currentVersion(db: Session): Flow<number> {
  if (!(yield* db.dialect.tableExists(db, "migrations"))) return 0;
  return Number((yield* db.first(sql`select max(id) as version from ${db.t.migrations}`))?.version ?? 0);
}

export function schemaError(dialect: Dialect, version: number, options?: ErrorOptions): SchemaError {
  const where = `${dialect.table("jobs").text} and the queue's other tables`;
  const migrate = "Call client.migrate(), or run `strandwork migrate`.";
  if (version === 0) return new SchemaError(`${where} were not found. ${migrate}`, options);
  const advice = version < latestVersion ? migrate : "Upgrade Strandwork in this application.";
  return new SchemaError(
    `${where} are in format ${version}, and this Strandwork uses format ${latestVersion}. ${advice}`,
    options,
  );
}

export function* verify(db: Session): Flow<void> {
  yield* db.dialect.checkServer(db);
  const version = yield* currentVersion(db);
  if (version !== latestVersion) throw schemaError(db.dialect, version);
}

export function* migrate(db: Session): Flow<void> {
  const { dialect } = db;
  yield* dialect.checkServer(db);
  yield* dialect.migrating(db, function* (skipSetUp) {
    const version = yield* currentVersion(db);
    if (version > latestVersion) throw schemaError(dialect, version);
    for (const statement of skipSetUp ? statementsFrom(dialect, version) : migrationSql(dialect, version))
      yield* db.query(raw(statement));
  });
}
