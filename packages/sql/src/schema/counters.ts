import type { Finding, Flow } from "@strandwork/core/internal";
import type { Queries } from "../statements/queries.js";
import { raw, sql } from "../statements/sql.js";
import type { TableName } from "./tables.js";

/** Each table that draws ids, and the columns where they are kept. */
const drawn: [counter: TableName, ...[TableName, string][]][] = [
  ["jobs", ["jobs", "id"], ["finished_jobs", "id"]],
  ["pipelines", ["pipelines", "id"]],
  ["nudges", ["nudges", "id"], ["locks", "token"]],
  ["deferred_nudges", ["deferred_nudges", "id"]],
  ["marks", ["marks", "id"]],
  ["failure_notices", ["failure_notices", "id"]],
  ["inbox", ["inbox", "id"]],
];

export interface Counters {
  /** The id that the table will draw next, or `undefined` if this user may not read it. */
  next(db: Queries, table: TableName): Flow<bigint | undefined>;
  /** A statement that makes the table's next id this one. */
  raise(table: string, next: bigint): string;
}

/** A copy of the rows alone, as logical replication makes, leaves the counters behind. Ids would then be used twice. */
export function* checkCounters(db: Queries, counters: Counters): Flow<Finding[]> {
  const check = "id counters";
  const remedies: string[] = [];
  for (const [counter, ...columns] of drawn) {
    let highest = 0n;
    // The rows first, so that an id that is drawn meanwhile raises no false alarm.
    for (const [table, column] of columns) {
      const row = yield* db.first(sql`select ${raw(db.dialect.asText(`max(${column})`))} as id from ${db.t[table]}`);
      const id = BigInt(String(row?.id ?? 0));
      if (id > highest) highest = id;
    }
    if (!highest) continue;
    const next = yield* counters.next(db, counter);
    if (next === undefined)
      return [{ check, level: "warning", message: "Not checked: this user may not read the queue's sequences" }];
    if (next <= highest) remedies.push(counters.raise(db.t[counter].text, highest + 1n));
  }
  if (!remedies.length) return [{ check, level: "ok", message: "Ahead of every stored id and lock token" }];
  const message = `Behind the stored ids or lock tokens, which would be used again. Set each as it was on the old server, or at least: ${remedies.join("; ")}`;
  return [{ check, level: "error", message }];
}
