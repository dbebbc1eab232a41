import type { Flow, HistoryRecord } from "@strandwork/core/backend";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

export const recordCells = {
  name: (record: HistoryRecord) => record.name,
  topic: (record: HistoryRecord) => record.topic,
  happened_at: (record: HistoryRecord) => record.at,
  remove_at: (record: HistoryRecord) => record.removeAt,
  body: (record: HistoryRecord) => record.body,
};

/** More than one firing can add. */
const mostTrimmed = 2000;

/** Deletes all but the latest `keep`. It leaves any that an application's transaction is writing, for the next time. */
export function* trimRecords(db: Session, topic: string, keep: number): Flow<void> {
  const old = yield* db.ids(sql`select t.name as id from ${db.via("records", "by_topic")} where t.topic = ${topic}
    order by t.happened_at desc limit ${mostTrimmed} offset ${keep}`);
  const free = yield* db.pick("records", "name", old, raw("t.name"), db.dialect.skipLocked);
  yield* db.remove(
    "records",
    "name",
    free.map((row) => row.name as string),
  );
}
