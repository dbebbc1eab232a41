import { type Flow, newToken } from "@strandwork/core/internal";
import {
  type Batch,
  type Column,
  codeOf,
  type Dialect,
  join,
  keyTypeOf,
  type Queries,
  type Row,
  raw,
  Sql,
  split,
  sql,
  storedName,
  type TableName,
} from "@strandwork/sql";
import { autoIncrements, checkServer, diagnose } from "./diagnose.js";
import { digits, hex, inline, literal, typed } from "./literals.js";
import { commit, rollback } from "./rules.js";
import { mysqlSchema } from "./schema/statements.js";

/** Gives the column's cell for each row, spelling a constant only once. */
function cellsOf({ type, constant, values }: Column): (row: number) => string {
  if (values) return (row) => typed(values[row] ?? null, type);
  const text = constant instanceof Sql ? inline(constant.text, constant.values) : typed(constant, type);
  return () => text;
}

function tuples({ size }: Batch, columns: Column[]): string[] {
  const cells = columns.map(cellsOf);
  return Array.from({ length: size }, (_, row) => cells.map((cell) => cell(row)).join(","));
}

/** An expression is parsed and computed again for each cell, unless the cell names an earlier column that has it. */
function spelledOnce(column: Column, i: number, columns: Column[]): Column {
  const first = columns.findIndex(({ constant }) => constant instanceof Sql && constant === column.constant);
  return first < 0 || first === i ? column : ({ ...column, constant: raw(columns[first]?.name as string) } as Column);
}

/** Ids or names as a table, and the expression for each. */
function listOf(kind: "id" | "key", values: readonly string[]) {
  const [list, type, key] =
    kind === "id"
      ? [values.map(digits).join(","), "bigint", "k.v"]
      : [values.map((value) => `"${hex(value)}"`).join(","), "varchar(1600)", "unhex(k.v)"];
  return { from: `json_table('[${list}]', '$[*]' columns (v ${type} path '$')) k`, key };
}

const hasStrand = (jobs: Batch) => jobs.columns.some((column) => column.name === "strand");

export function mysqlSyntax(prefix: string): Dialect {
  const qualified = (name: string) => `\`${prefix}${name}\``;
  const table = (name: TableName) => raw(qualified(storedName(name)));

  const insertion = (batch: Batch) =>
    `insert into ${table(batch.table).text} (${batch.columns.map((column) => column.name).join(", ")})
      values (${tuples(batch, batch.columns.map(spelledOnce)).join("),(")})`;

  /**
   * `where id in (…)` may scan a small table, and then waits for rows that another transaction has only inserted.
   * A join that is driven by the list reads each row by its primary key, and no other.
   */
  function byKeys(name: TableName, key: string, values: readonly string[]): string {
    const list = listOf(keyTypeOf(name), values);
    return `${list.from} straight_join ${table(name).text} t force index (primary) on t.${key} = ${list.key}`;
  }

  /** In a caller's transaction, an insert of the application's could come before the question for the last id. */
  const asksForId = (db: Queries, batch: Batch) => batch.size === 1 && !db.inCallersTransaction;

  function* insertOne(db: Queries, batch: Batch): Flow<string> {
    const { insertId } = yield* db.query(raw(insertion(batch)));
    return String(insertId ?? (yield* db.first(sql`select cast(last_insert_id() as char) as id`))?.id);
  }

  /** The ids of one insert need not be consecutive, so the rows are marked in the column `mark` and read back. */
  function* insertMarked(db: Queries, batch: Batch, mark: string): Flow<string[]> {
    // No claim's token and no time can be this, since it is negative.
    const marker = -Number(newToken());
    const others = batch.columns.filter((column) => column.name !== mark);
    const columns: Column[] = [...others, { name: mark, type: "long", constant: marker }];
    const { insertId } = yield* db.query(raw(insertion({ ...batch, columns })));
    if (insertId !== undefined && batch.size === 1) return [String(insertId)];
    const marked = (from: Sql, order: string) =>
      db.ids(sql`select ${db.id} from ${table(batch.table)} t force index (primary)
        where t.id >= ${from} and t.${raw(mark)} = ${marker} order by t.id ${raw(order)} limit ${batch.size}`);
    const ids = yield* marked(insertId === undefined ? raw("last_insert_id()") : sql`${BigInt(insertId)}`, "asc");
    // Some are missing if the last id was the application's.
    return ids.length === batch.size ? ids : (yield* marked(raw("0"), "desc")).reverse();
  }

  const storeName = raw("hex(concat(amount, ' ', database()))");
  const storeRow = sql`from ${table("state")} where name = 'store'`;

  /** In another store the job has no time, and is refused for that. */
  function onlyInStore(jobs: Batch, name: string): Batch {
    const time = (now: Sql) => sql`(select ${now} ${storeRow} and ${storeName} = ${name} lock in share mode)`;
    const columns = jobs.columns.map((column) =>
      column.name === "created_at"
        ? { name: column.name, type: column.type, constant: time(column.constant as Sql) }
        : column,
    );
    return { ...jobs, columns };
  }

  function* insertJobs(db: Queries, given: Batch): Flow<string[]> {
    const jobs = db.requiredStore === undefined ? given : onlyInStore(given, db.requiredStore);
    const ids = asksForId(db, jobs) ? [yield* insertOne(db, jobs)] : yield* insertMarked(db, jobs, "token");
    // An index cannot have an expression on an auto-increment column, so the position is written out.
    if (hasStrand(jobs))
      yield* db.query(
        raw(`update ${byKeys("jobs", "id", ids)} set t.strand_position = t.id where t.strand is not null`),
      );
    return ids;
  }

  function* insertOthers(db: Queries, rows: Batch): Flow<string[]> {
    const ids: string[] = [];
    if (rows.table !== "pipelines" || asksForId(db, rows)) {
      for (const row of split(rows, 1)) ids.push(yield* insertOne(db, row));
      return ids;
    }
    const marked = yield* insertMarked(db, rows, "finished_at");
    yield* db.query(raw(`update ${byKeys("pipelines", "id", marked)} set t.finished_at = null`));
    return marked;
  }

  return {
    name: "MySQL",
    // From UTC, since a session's time zone has an ambiguous hour every year.
    now: raw("(timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000)"),
    position: raw("t.strand_position"),
    // MySQL refuses to lock a json_table, so it must be told which table is meant. MariaDB cannot be, and skips the comment.
    forUpdate: raw("for update /*!80000 of t */"),
    skipLocked: raw("for update /*!80000 of t */ skip locked"),
    gapLocking: {
      // Each server refuses the other's spelling, and skips the other's comment.
      shared: raw("/*!80000 for share of t */ /*M! lock in share mode */ skip locked"),
      wouldWait: (error) => codeOf(error) === 3572 || codeOf(error) === 1205,
    },
    lookUp(name, index, condition) {
      return sql`straight_join ${table(name)} t ${this.index(name, index)} on ${condition}`;
    },
    deleteFrom: raw("delete t from"),
    returns: false,
    seeksByRow: false,
    reusesIds: false,
    keepsDeadRows: true,
    table,
    index: (_, name) => raw(`force index (${name})`),
    unindexed: (column) => column,
    asUtf8: (expression) => `cast(${expression} as binary)`,
    asText: (expression) => `cast(${expression} as char)`,
    among: (column, type, values) => raw(`${column} in (${values.map(type === "id" ? digits : literal).join(",")})`),
    pick: (name, key, values) => raw(`${byKeys(name, key, values)} where true`),
    // A locking scan would look up the history of each entry that another claim has taken. This locks only live rows.
    stageScan: {
      from: sql`${table("jobs")} s force index (by_stage) straight_join ${table("jobs")} t force index (primary)
        on t.id = s.id and t.stage = s.stage and t.queue = s.queue and t.priority = s.priority and t.order_at = s.order_at`,
      entry: raw("s"),
    },
    keyTable(keys, type = "key") {
      const { from, key } = listOf(type, keys);
      return { from: raw(from), key: raw(key) };
    },
    contains: (column, text) => sql`instr(${raw(column)}, ${text}) > 0`,
    lowered: (column) => `cast(lower(convert(${column} using utf8mb4)) as binary)`,
    *forEach(db, keys, query, type) {
      let rows: Row[] = [];
      for (let i = 0; i < keys.length; i += 100) {
        const selects = keys.slice(i, i + 100).map((key) => sql`(${query(sql`${type === "id" ? BigInt(key) : key}`)})`);
        rows = rows.concat(yield* db.all(join(selects, " union all ")));
      }
      return rows;
    },

    *insert(db, batch) {
      yield* db.query(raw(insertion(batch)));
    },
    *insertDrawing(db, rows, nudges) {
      const ids = yield* rows.table === "jobs" ? insertJobs(db, rows) : insertOthers(db, rows);
      if (nudges) yield* db.query(raw(insertion(nudges)));
      return ids;
    },
    insertsAtOnce: (jobs, nudges) => jobs.size === 1 && !nudges && !hasStrand(jobs),
    *update(db, batch) {
      const [id, ...columns] = batch.columns as [Column, ...Column[]];
      const varying = columns.filter((column) => column.values);
      const set = columns
        .map((column) => `t.${column.name} = ${column.values ? `u.${column.name}` : cellsOf(column)(0)}`)
        .join(", ");
      if (!varying.length) {
        yield* db.query(
          raw(`update ${byKeys(batch.table, "id", (id.values ?? [id.constant]).map(String))} set ${set}`),
        );
        return;
      }
      const names = [id, ...varying].map((column) => `null as ${column.name}`).join(", ");
      // In a union, MariaDB cuts a hexadecimal literal to its length modulo 65,536, unless it has a character set.
      const selects = tuples(batch, [id, ...varying]).map((tuple) => tuple.replaceAll("x'", "_binary x'"));
      const rows = `select ${names} from dual where false union all select ${selects.join(" union all select ")}`;
      yield* db.query(
        raw(
          `update (${rows}) u straight_join ${table(batch.table).text} t force index (primary) on t.id = u.id set ${set}`,
        ),
      );
    },
    upsert(batch, [key], replace) {
      const set = replace.length ? replace.map((column) => `${column} = values(${column})`) : [`${key} = ${key}`];
      return raw(`${insertion(batch)} on duplicate key update ${set.join(", ")}`);
    },

    schema: mysqlSchema(prefix, qualified),
    qualified,
    *storeName(db) {
      // With a lock, since a plain read would fix the snapshot of a caller's transaction before the caller meant to.
      return String((yield* db.first(sql`select ${storeName} as name ${storeRow} lock in share mode`))?.name);
    },
    insertChecksStore: { refused: (error) => /created_at.? cannot be null/.test(String(error)) },
    changesDatabase: true,
    *tableExists(db, name) {
      try {
        yield* db.query(raw(`select 1 from ${qualified(name)} limit 0`));
        return true;
      } catch (error) {
        if (codeOf(error) === 1146) return false;
        throw error;
      }
    },
    *migrating(db, step) {
      // A lock's name is global to the server, and at most 64 characters long.
      const lock = raw(`concat('strandwork:', hex(crc32(concat(database(), '.${prefix}'))))`);
      while (Number((yield* db.first(sql`select get_lock(${lock}, 5) as got`))?.got ?? 1) === 0);
      try {
        // Within the lock, so that the next step sees all of this one.
        yield* db.query(raw("start transaction"));
        const result = yield* step();
        yield* db.query(raw(commit));
        return result;
      } catch (error) {
        yield* db.query(raw(rollback));
        throw error;
      } finally {
        yield* db.query(sql`select release_lock(${lock})`);
      }
    },
    checkServer,
    diagnose,
    counters: autoIncrements,
  };
}
