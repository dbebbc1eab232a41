import type { Activity, ActivityStore } from "../backend/activity.js";
import type { Transactions } from "./transactions.js";

export const activityStore = (run: Transactions): ActivityStore => ({
  // In no transaction: every worker writes this row, and those waiting for a slow one would hold back the cleanup of dead jobs.
  record: (added) =>
    run.write("statement", function* (db) {
      const now = yield* db.now();
      const at = now - (now % 60_000);
      for (;;) {
        const [{ completed, failed }] = (yield* db.lockKeys("activity", [{ at, completed: 0, failed: 0 }])) as [
          Activity,
        ];
        const sum = { at, completed: completed + added.completed, failed: failed + added.failed };
        if (yield* db.update("activity", [sum], ["completed", "failed"], { completed, failed })) return;
      }
    }),

  list: async (since) =>
    (await run.read("read", (db) => db.find("activity", { where: { at: { gte: since } } }))).sort(
      (a, b) => a.at - b.at,
    ),
});
