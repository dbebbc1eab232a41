import type { LockStore } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { batchOf } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";

const held = (db: Session, name: string | undefined, token: number | null = null) =>
  sql`where expires_at > ${db.dialect.now} ${name === undefined ? nothing : sql`and name = ${name}`}
    ${token === null ? nothing : sql`and token = ${token}`}`;

export function lockStore(run: Run): LockStore {
  const list: LockStore["list"] = (name) =>
    run("read", function* (db) {
      const rows = yield* db.all(
        sql`select name, owner, token, acquired_at, expires_at from ${db.t.locks} ${held(db, name)} order by name`,
      );
      return rows.map((row) => ({
        name: row.name as string,
        owner: row.owner as string,
        token: Number(row.token),
        acquiredAt: Number(row.acquired_at),
        expiresAt: Number(row.expires_at),
      }));
    });

  return {
    list,
    async acquire(name, owner, ttl) {
      if ((await list(name)).length) return null;
      return run("transaction", function* (db) {
        const [row] = yield* db.lockOrMake("locks", "name", [name], raw("expires_at"));
        const now = yield* db.now();
        if (Number(row?.expires_at) > now) return null;
        // Drawn only with the row locked, so that no later holder can have drawn earlier.
        const ticket = yield* db.dialect.insertOne(db, batchOf("tickets", [name], { name: () => name }));
        yield* db.remove("tickets", "id", [ticket]);
        yield* db.run(sql`update ${db.t.locks} set owner = ${owner}, token = ${BigInt(ticket)}, acquired_at = ${now},
          expires_at = ${now + ttl} where name = ${name}`);
        return Number(ticket);
      });
    },
    renew: (name, token, ttl) =>
      run("statement", function* (db) {
        return (
          (yield* db.run(
            sql`update ${db.t.locks} set expires_at = ${db.dialect.now} + ${ttl} ${held(db, name, token)}`,
          )) > 0
        );
      }),
    release: (name, token) =>
      run("statement", function* (db) {
        return (yield* db.run(sql`delete from ${db.t.locks} ${held(db, name, token)}`)) > 0;
      }),
  };
}
