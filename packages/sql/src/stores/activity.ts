import type { ActivityStore } from "@strandwork/core/backend";
import type { Run } from "../driver/driver.js";
import { raw, sql } from "../sql.js";

export const activityStore = (run: Run): ActivityStore => ({
  record: ({ completed, failed }) =>
    run("transaction", function* (db) {
      const now = yield* db.now();
      const minute = now - (now % 60_000);
      yield* db.lockOrMake("activity", "id", [String(minute)], raw("failed"));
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
