import type { HistoryStore } from "../backend/history.js";
import { appendLogs, readLog } from "./jobs/logs.js";
import type { Transactions } from "./transactions.js";

export const historyStore = (run: Transactions): HistoryStore => ({
  async add(record) {
    await run.write("statement", (db) => db.lockKeys("history", [record]));
  },
  list: (topic, limit) =>
    run.read("read", function* (db) {
      const where = { topic, removeAt: { gt: yield* db.now() } };
      return yield* db.find("history", { index: "by_topic", where, descending: true, limit });
    }),
  appendLogs: (writes) => run.write("transaction", (db) => appendLogs(db, writes)),
  readLog: (id) => run.read("read", (db) => readLog(db, id)),
});
