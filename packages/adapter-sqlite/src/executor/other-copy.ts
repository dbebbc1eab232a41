import { ValidationError } from "@strandwork/core";
import { type QueryTransaction, resultOf } from "@strandwork/sql";
import type { SqliteConnection } from "./connection.js";

const build = "select sqlite_version() as version, sqlite_source_id() as source";

/** Two copies of SQLite in one process do not see each other's file locks. Copies of one version cannot be told apart. */
export async function refuseOtherCopy(caller: QueryTransaction, own: SqliteConnection): Promise<void> {
  const [ours] = own.query(build).rows;
  const [theirs] = (await resultOf(caller.query(build, []))).rows;
  if (ours?.source === theirs?.source) return;
  throw new ValidationError(
    "tx",
    `this transaction is on its own copy of SQLite (${theirs?.version}), and the queue has opened the file with ` +
      `another (${ours?.version}). Two copies in one process can corrupt the file. Have both use one copy, or only ` +
      "enqueue with { tx } in this process, and migrate and run workers in another.",
  );
}
