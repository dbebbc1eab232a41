// The idempotency keys of format 2 count for every scope until they expire. The upgrade keeps them as history records.
import type { Flow, Idempotency, UsedKey } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import { rowsIn } from "../rows/rows.js";
import type { Session } from "../statements/session.js";
import { latest } from "./caller-locks.js";

/** Also starts each record's name. Its body is the job's id and the enqueue's token, with a space between. */
export const unscopedTopic = "unscoped key:";

/** Only the upgrade writes them, so a store that has none will never have any. */
const hasAny = new WeakMap<Dialect, boolean>();

export function* unscopedKeys(db: Session, wanted: Idempotency[]): Flow<UsedKey[]> {
  if (hasAny.get(db.dialect) === false) return [];
  // Not in the caller's own transaction, where a serializable read would lock the gap that it finds.
  const records = yield* latest(db, function* (view) {
    const first = { index: "by_topic", where: { topic: unscopedTopic }, limit: 1 };
    if (!hasAny.has(db.dialect))
      hasAny.set(db.dialect, (yield* rowsIn(view).values("history", "name", first)).length > 0);
    const name = hasAny.get(db.dialect) ? [...new Set(wanted.map(({ unscoped }) => unscopedTopic + unscoped))] : [];
    return new Map((yield* rowsIn(view).find("history", { where: { name } })).map((record) => [record.name, record]));
  });
  return wanted.flatMap(({ key, unscoped }) => {
    const record = records.get(unscopedTopic + unscoped);
    const [id = "", token = ""] = record?.body.split(" ") ?? [];
    return record ? { key, id, token, expiresAt: record.removeAt } : [];
  });
}
