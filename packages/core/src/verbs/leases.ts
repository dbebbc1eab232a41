import type { Leasing } from "../backend/backend.js";
import { compareBytes } from "../policy/stages.js";
import { crashJob } from "../policy/transitions.js";
import { tryLockJobs } from "./jobs/changes.js";
import { claimedBy, claimsOf } from "./jobs/claim.js";
import { fenced } from "./jobs/settle.js";
import { freeNotices, removeFailures, takeFailures } from "./notices.js";
import type { Transactions } from "./transactions.js";

export function leasing(run: Transactions): Leasing {
  const recorded = async (id?: string) =>
    new Set<unknown>(await run.read("leases", (db) => db.values("workers", "id", { where: { id } })));

  return {
    heartbeat: (id, lease, details) =>
      run.write("heartbeat", function* (db) {
        const now = yield* db.now();
        const worker = { id, details, startedAt: now, seenAt: now, expiresAt: now + lease, silentSince: null };
        const renewed = yield* db.update("workers", [worker], ["details", "seenAt", "expiresAt", "silentSince"], {});
        if (!renewed) yield* db.put("workers", [worker]);
      }),

    async removeWorker(id) {
      await run.write("heartbeat", (db) => db.delete("workers", { id }));
    },

    async listWorkers() {
      const workers = await run.read("leases", (db) => db.find("workers", {}));
      return workers.sort((a, b) => a.startedAt - b.startedAt || compareBytes(a.id, b.id));
    },

    noteSilence: (beats) =>
      run.write("leases", function* (db) {
        const silentSince = yield* db.now();
        for (const { id, seenAt } of beats)
          yield* db.update("workers", [{ id, silentSince }], ["silentSince"], { seenAt, silentSince: null });
      }),

    async recover(lost, only) {
      const [holders, announcers] = await run.read("lookup", function* (db) {
        const notices = { index: "by_owner", where: { owner: only }, distinct: true };
        return [
          new Set(yield* db.values("jobs", "owner", { ...claimedBy(only), distinct: true })),
          new Set(yield* db.values("failure_notices", "owner", notices)),
        ] as [Set<string>, Set<string>];
      });
      for (const { id, seenAt } of lost) await run.write("leases", (db) => db.delete("workers", { id, seenAt }));
      const alive = holders.size || announcers.size ? await recorded(only) : new Set();
      for (const owner of announcers)
        if (!alive.has(owner)) await run.write("transaction", (db) => freeNotices(db, owner));
      let recovered = 0;
      for (const owner of [...holders].filter((holder) => !alive.has(holder))) {
        const claims = await run.read("lookup", (db) => claimsOf(db, owner));
        // Gone after the claims were read: it gave them all up, even if it comes back and claims others.
        if ((await recorded(owner)).size) continue;
        const changes = await run.write("transaction", (db) =>
          fenced(db, claims, (job, _, now) => crashJob(job, now), tryLockJobs),
        );
        recovered += changes.filter(Boolean).length;
      }
      return recovered;
    },

    takeFailures: (request) => takeFailures(run, request),
    removeFailures: (notices) => run.write("transaction", (db) => removeFailures(db, notices)),
  };
}
