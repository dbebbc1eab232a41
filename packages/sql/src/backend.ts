import { type Backend, backendFrom, tables } from "@strandwork/core/internal";
import { Claimer, withDistinctQueues } from "./claiming/claimer.js";
import type { WholeDialect } from "./dialect/sql-dialect.js";
import type { Driver } from "./driver.js";
import { Lookout } from "./executor/lookout.js";
import { backlogs } from "./inspection/backlogs.js";
import { countRecords, reports } from "./inspection/inspection.js";
import { creating } from "./jobs/create.js";
import { settling } from "./jobs/settle.js";
import { insertionOf } from "./rows/columns.js";
import { diagnose } from "./schema/diagnose.js";
import { statusOf } from "./schema/format.js";
import { migrationSql } from "./schema/statements.js";
import { sql } from "./statements/sql.js";
import { writingSteps } from "./steps/write.js";
import { type SqlStore, sqlStore } from "./store.js";

/** The verbs that SQL has a quicker way to, and those that concern its own tables. */
function overrides(usual: Backend, store: SqlStore): Partial<Backend> {
  const { executor, runner } = store;
  const [{ dialect }, { run }] = [executor, runner];
  const claimer = new Claimer(dialect, run, () => runner.hints.send(["ready"]));

  return {
    migrationStatus: () => executor.run("read", statusOf),
    migrationSql: (from) => migrationSql(dialect, from),
    diagnose: () => diagnose(executor),

    ...creating(usual, store),
    async getAndLockNextAvailable(given) {
      const request = withDistinctQueues(given);
      const claims = await claimer.claim(request);
      Lookout.of(executor)?.onClaim(request, claims);
      return claims;
    },
    settle: settling(store),
    steps: { ...usual.steps, write: writingSteps(usual.steps, store) },

    async heartbeat(id, lease, details) {
      executor.noteLease(lease);
      const { now } = dialect;
      const times = { startedAt: now, seenAt: now, expiresAt: sql`${now} + ${lease}` };
      const worker = insertionOf(tables.workers, [{ id, details }], false, times);
      const renewed = ["details", "seen_at", "expires_at", "silent_since"];
      await run("heartbeat", (db) => db.query(dialect.upsert(worker, ["name"], renewed)));
    },

    ...reports(run),
    pipelines: { ...usual.pipelines, countRecords: (id) => run("report", (db) => countRecords(db, id)) },
    lines: { ...usual.lines, backlogs: (query) => run("report", (db) => backlogs(db, query)) },
  };
}

/** The backend that every SQL adapter is. */
export const backendOver = (whole: WholeDialect, driver: Driver): Backend =>
  backendFrom(sqlStore(whole, driver), overrides);
