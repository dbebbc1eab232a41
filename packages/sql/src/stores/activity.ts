import type { ActivityStore } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { sql } from "../statements/sql.js";

export const activityStore = (run: Run): ActivityStore => ({
  // In no transaction: every worker writes this row, and those waiting for a slow one would hold back the cleanup of dead jobs.
  record: ({ completed, failed }) =>
    run("statement", function* (db) {
      const now = yield* db.now();
      const minute = now - (now % 60_000);
      yield* db.upsert("activity", [String(minute)], { id: (id) => id });
      yield* db.run(
        sql`update ${db.t.activity} set completed = completed + ${completed}, failed = failed + ${failed} where id = ${minute}`,
      );
    }),

  list: (since) =>
    run("read", function* (db) {
      const rows = yield* db.all(
        sql`select id, completed, failed from ${db.t.activity} where id >= ${since} order by id`,
      );
      return rows.map((row) => ({ at: Number(row.id), completed: Number(row.completed), failed: Number(row.failed) }));
    }),
});
