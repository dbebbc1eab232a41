import { PooledExecutor, raw, sql, type WholeDialect } from "@strandwork/sql";
import { Listener } from "./listener.js";
import { postgresRules } from "./rules.js";
import { postgresSyntax } from "./syntax.js";

const isolationLevels = ["read committed", "repeatable read", "serializable"];

/** Without `notifications`, it neither listens nor sends NOTIFY in a caller's transaction. */
export const wholeDialect = (schema: string, notifications: boolean): WholeDialect => ({
  name: "PostgreSQL",
  executor(driver) {
    const syntax = postgresSyntax(schema, notifications);
    const listens = notifications && driver.listen !== undefined;
    return new PooledExecutor(
      syntax,
      postgresRules(syntax, driver.embedded === true),
      driver,
      listens ? (connections) => new Listener(syntax, connections) : undefined,
    );
  },
  renamed: (name) => wholeDialect(name, notifications),
  testing: {
    isolationLevels,
    async begin(run, isolation = "read committed") {
      await run(`begin isolation level ${isolationLevels.find((level) => level === isolation)}; select 1`);
    },
    *raiseIds(db, id) {
      const sequence = sql`pg_get_serial_sequence(${db.t.jobs.text}, 'id')`;
      yield* db.query(sql`select setval(${sequence}, greatest(nextval(${sequence}), ${id}::bigint), false)`);
    },
    *countLockWaits(db) {
      // A wait for a row names no table, but the waiter also has a lock on the row's table.
      const waits = yield* db.all(sql`select distinct w.pid from pg_locks w
        join pg_locks l on l.pid = w.pid join pg_database d on d.oid = l.database
        join pg_class c on c.oid = l.relation join pg_namespace n on n.oid = c.relnamespace
        where not w.granted and d.datname = current_database() and n.nspname = ${schema}`);
      return waits.length;
    },
    *drop(db) {
      yield* db.query(raw(`drop schema if exists "${schema}" cascade`));
    },
  },
});
