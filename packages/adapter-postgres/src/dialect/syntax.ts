import { randomBytes } from "node:crypto";
import type { Flow, Hint } from "@strandwork/core/internal";
import {
  type Batch,
  type Column,
  type Dialect,
  join,
  keyTypeOf,
  nothing,
  OtherStoreError,
  onConflict,
  type Queries,
  type Row,
  raw,
  Sql,
  sql,
  storedName,
  type TableName,
} from "@strandwork/sql";
import { checkServer, diagnose, sequences } from "./diagnose.js";
import { claim, complete, enqueueCall, storeSteps } from "./hot.js";
import { now, sameId } from "./planner.js";
import { postgresSchema } from "./schema/statements.js";

const casts = { key: "text", text: "text", id: "bigint", long: "bigint", int: "int", small: "smallint" };

const idleLimit = "idle_in_transaction_session_timeout";

function cellOf({ name, type, constant, values }: Column): Sql {
  if (values) return raw(`u.${name}`);
  return constant instanceof Sql ? constant : sql`${constant}::${raw(casts[type])}`;
}

/** The rows as `u`. An array a column keeps the statement far below the limit on parameters. */
function rowsOf({ size, columns }: Batch): Sql {
  const varying = columns.filter((column) => column.values);
  if (!varying.length) return size === 1 ? nothing : sql`from generate_series(1, ${size}::int)`;
  const arrays = varying.map(({ values = [], type }) => sql`${values}::${raw(casts[type])}[]`);
  return sql`from unnest(${join(arrays)}) u(${raw(varying.map((column) => column.name).join(", "))})`;
}

function drawn(row: Row | undefined): string {
  if (!row?.id) throw new OtherStoreError();
  return String(row.id);
}

export interface PostgresSyntax extends Dialect {
  readonly channel: string;
  /** Marks this adapter's notifications, which it has already acted on by the time that they come back. */
  readonly sender: string;
  /** An expression that sends those of the session's hints that have not been sent. */
  notify(db: Queries): string | undefined;
}

/** `notifiesForCallers`: whether a caller's transaction may send NOTIFY, after which it cannot be prepared. */
export function postgresSyntax(schemaName: string, notifiesForCallers = true): PostgresSyntax {
  const schema = raw(`"${schemaName}"`);
  const qualified = (name: string) => `${schema.text}.${name}`;
  const table = (name: TableName) => raw(qualified(storedName(name)));
  const channel = `strandwork:${schemaName}`;
  const sender = randomBytes(6).toString("hex");
  const notified = new WeakMap<Queries, number>();

  const insertion = (batch: Batch) =>
    sql`insert into ${table(batch.table)} (${raw(batch.columns.map((column) => column.name).join(", "))})
      select ${join(batch.columns.map(cellOf))} ${rowsOf(batch)}`;

  const among: Dialect["among"] = (column, type, values) => sql`${raw(column)} = any(${values}::${raw(casts[type])}[])`;

  const message = (from: string, hints: Hint[]) => `'${channel}', '${from} ${hints.join(" ")}'`;
  const ready = raw(message(sender, ["ready"]));

  function notify(db: Queries) {
    if (db.inCallersTransaction && !notifiesForCallers) return undefined;
    if (db.hints.size === (notified.get(db) ?? 0)) return undefined;
    notified.set(db, db.hints.size);
    // Only the notification tells this process that a caller's transaction has committed.
    return `pg_notify(${message(db.inCallersTransaction ? "" : sender, [...db.hints])})`;
  }

  function alsoNotify(db: Queries): Sql {
    const hints = notify(db);
    return hints ? raw(`, ${hints}::text as notified`) : nothing;
  }

  const storeName = sql`concat((select amount from ${table("state")} where name = 'store'), ' ', current_database())`;
  const inStore = (db: Queries) =>
    db.requiredStore === undefined ? nothing : sql`where ${storeName} = ${db.requiredStore}`;

  function* insertDrawing(db: Queries, rows: Batch, nudges?: Batch): Flow<string[]> {
    const [also, where] = [alsoNotify(db), inStore(db)];
    // Ids are drawn in the order of the arrays.
    const statement =
      rows.size === 1 && !nudges
        ? sql`${insertion(rows)} ${where} returning id::text ${also}`
        : sql`with j as (${insertion(rows)} ${where} returning id) ${nudges ? sql`, n as (${insertion(nudges)} ${where})` : nothing}
            select string_agg(id::text, ',' order by id) as id ${also} from j`;
    return drawn(yield* db.first(statement)).split(",");
  }

  return {
    name: "PostgreSQL",
    channel,
    sender,
    notify,
    now: raw(`(select ${now})`),
    position: raw("coalesce(t.strand_position, t.id)"),
    forUpdate: raw("for update"),
    skipLocked: raw("for update skip locked"),
    // The offset keeps the planner from merging the subquery into the join, whose order it would then choose.
    lookUp: (name, _, condition) =>
      sql`cross join lateral (select * from ${table(name)} t where ${condition} offset 0) t`,
    deleteFrom: raw("delete from"),
    returns: true,
    seeksByRow: true,
    reusesIds: false,
    keepsDeadRows: true,
    table,
    index: () => nothing,
    unindexed: (column) => column,
    asUtf8: (expression) => expression,
    asText: (expression) => `${expression}::text`,
    among,
    pick: (name, column, values) => sql`${table(name)} t where ${among(`t.${column}`, keyTypeOf(name), values)}`,
    keyTable: (keys, type = "key") => ({
      from: sql`unnest(${keys}::${raw(casts[type])}[]) k(name)`,
      key: raw("k.name"),
    }),
    contains: (column, text) => sql`strpos(${raw(column)}, ${text}) > 0`,
    lowered: (column) => `lower(${column} collate "C")`,
    forEach: (db, keys, query, type = "key") =>
      db.all(
        sql`select r.* from unnest(${keys}::${raw(casts[type])}[]) each_key(name) cross join lateral (${query(raw("each_key.name"))}) r`,
      ),

    *insert(db, batch) {
      yield* db.query(insertion(batch));
    },
    insertDrawing,
    *insertReady(db, row) {
      return drawn(yield* db.first(sql`select ${enqueueCall(schema, row)} as id ${alsoNotify(db)} ${inStore(db)}`));
    },
    insertsAtOnce: () => true,
    *update(db, batch) {
      const [id, ...columns] = batch.columns as [Column, ...Column[]];
      const assignments = columns.map((column) => sql`${raw(column.name)} = ${cellOf(column)}`);
      const match = id.values ? raw(sameId("u.id")) : sql`t.id = ${cellOf(id)}`;
      yield* db.query(sql`update ${table(batch.table)} t set ${join(assignments)} ${rowsOf(batch)} where ${match}`);
    },
    upsert: (batch, primaryKey, replace) => sql`${insertion(batch)} ${raw(onConflict(primaryKey, replace))}`,
    deleteFirst: (name, ids) => sql`delete from ${table(name)} where id = any(array(${ids}))`,
    claim: (db, request, token, among) => claim(schema, db, request, token, among),
    complete: (db, claims, successors) => complete(schema, db, claims, successors, ready),
    storeSteps: (db, writes) => storeSteps(schema, db, writes),
    *deleteIfPlain(db, { id, token }) {
      const call = raw(`select ${schema.text}.delete_if_plain_v3(${BigInt(id)}, ${BigInt(token)})::text as deleted`);
      return (yield* db.first(call))?.deleted === "true";
    },
    *lockUnclaimed(db, ids) {
      const list = ids.map(BigInt).join(",");
      const row = yield* db.first(raw(`select ${schema.text}.lock_unclaimed_v3('{${list}}') as id`));
      return row?.id ? String(row.id).split(",") : [];
    },
    endIfStalled: (ms) =>
      raw(`select set_config('${idleLimit}', '${ms}', true) as setting where current_setting('${idleLimit}') = '0'`),

    schema: postgresSchema(schemaName),
    qualified,
    *storeName(db) {
      return String((yield* db.first(sql`select ${storeName} as name`))?.name);
    },
    insertChecksStore: { refused: (error) => error instanceof OtherStoreError },
    // From the catalogue itself: a name lookup can be stale in a transaction that has waited for another migrator.
    *tableExists(db, name) {
      return Boolean(
        yield* db.first(
          sql`select 1 as found from pg_catalog.pg_tables where schemaname = ${schemaName} and tablename = ${name}`,
        ),
      );
    },
    *migrating(db, step) {
      yield* db.query(sql`select pg_advisory_xact_lock(hashtext(${channel}))::text`);
      return yield* step();
    },
    checkServer,
    diagnose,
    counters: sequences,
  };
}
