import type { HistoryStore } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { sql } from "../statements/sql.js";
import { appendLogs, readLog } from "../verbs/logs.js";
import { recordCells } from "../verbs/records.js";

export const historyStore = (run: Run): HistoryStore => ({
  add: (record) => run("statement", (db) => db.upsert("records", [record], recordCells, Object.keys(recordCells))),

  list: (topic, limit) =>
    run("read", function* (db) {
      const rows =
        yield* db.all(sql`select t.name, t.happened_at, t.remove_at, t.body from ${db.via("records", "by_topic")}
        where t.topic = ${topic} and t.remove_at > ${db.dialect.now} order by t.happened_at desc limit ${limit}`);
      return rows.map((row) => ({
        name: row.name as string,
        topic,
        at: Number(row.happened_at),
        removeAt: Number(row.remove_at),
        body: row.body as string,
      }));
    }),

  appendLogs: (writes) => run("transaction", (db) => appendLogs(db, writes)),
  readLog: (id) => run("read", (db) => readLog(db, id)),
});
