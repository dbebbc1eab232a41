import { crashJob, type Leasing } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { nothing, sql } from "../statements/sql.js";
import { tryLockJobs } from "../verbs/changes.js";
import { freeNotices, noticeOwners, removeFailures, takeFailures } from "../verbs/notices.js";
import { claimsOf, fenced, owners } from "../verbs/settle.js";

export function leasing(run: Run, onLease: (lease: number) => void): Leasing {
  /** The workers that have a lease. It deletes those that have run out, each only if it has not been renewed since. */
  const living: (...args: Parameters<Leasing["recover"]>) => Promise<Set<unknown>> = (only, silent) =>
    run("leases", function* (db) {
      const rows =
        yield* db.all(sql`select name, seen_at, expires_at - ${db.dialect.now} as remaining from ${db.t.workers}
        ${only === undefined ? nothing : sql`where name = ${only}`}`);
      const names = new Set(rows.map((row) => row.name));
      for (const { name, seen_at, remaining } of rows) {
        const seenAt = Number(seen_at);
        const ranOut =
          silent?.some((worker) => worker.id === name && worker.seenAt === seenAt) ?? Number(remaining) <= 0;
        const unchanged = sql`where name = ${name as string} and seen_at = ${seenAt}`;
        if (ranOut && (yield* db.run(sql`delete from ${db.t.workers} ${unchanged}`))) names.delete(name);
      }
      return names;
    });

  return {
    heartbeat(id, lease, details) {
      onLease(lease);
      return run("heartbeat", (db) => {
        const { now } = db.dialect;
        const times = { started_at: now, seen_at: now, expires_at: sql`${now} + ${lease}` };
        return db.upsert("workers", [id], { name: () => id, details: () => JSON.stringify(details), ...times }, [
          "started_at",
        ]);
      });
    },

    removeWorker: (id) => run("heartbeat", (db) => db.remove("workers", "name", [id])),

    listWorkers: () =>
      run("leases", function* (db) {
        return (yield* db.all(sql`select * from ${db.t.workers} order by started_at, name`)).map((row) => ({
          id: row.name as string,
          details: JSON.parse(row.details as string),
          startedAt: Number(row.started_at),
          seenAt: Number(row.seen_at),
          expiresAt: Number(row.expires_at),
        }));
      }),

    async recover(only, silent) {
      const [holders, announcers] = await run("lookup", function* (db) {
        return [yield* owners(db, only), yield* noticeOwners(db, only)] as const;
      });
      const alive = await living(only, silent);
      for (const owner of announcers.filter((announcer) => !alive.has(announcer)))
        await run("transaction", (db) => freeNotices(db, owner));
      let recovered = 0;
      for (const owner of holders.filter((holder) => !alive.has(holder))) {
        const claims = await run("lookup", (db) => claimsOf(db, owner));
        // Dead after the claims were read: it gave them all up, even if it comes back and claims others.
        if ((await living(owner, silent)).has(owner)) continue;
        const changes = await run("transaction", (db) =>
          fenced(db, claims, (job, _, now) => crashJob(job, now), tryLockJobs),
        );
        recovered += changes.filter(Boolean).length;
      }
      return recovered;
    },

    takeFailures: (request) => takeFailures(run, request),
    removeFailures: (notices) => run("transaction", (db) => removeFailures(db, notices)),
  };
}
