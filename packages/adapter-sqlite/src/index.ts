import type { Backend } from "@strandwork/core";
import { openBackend } from "./open.js";

export {
  fromDrizzle,
  fromKysely,
  fromMikroOrm,
  fromPrisma,
  fromSequelize,
  fromTypeorm,
  type QueryTransaction,
  queueTables,
} from "@strandwork/sql";

/** Give one of `filename`, `url`, `database` and `knex`. The file is put in WAL mode. */
export interface SqliteOptions {
  filename?: string;
  /** Such as `sqlite:jobs.db` or `file:///var/lib/jobs.db`. */
  url?: string;
  /** The application's better-sqlite3 `Database` or node:sqlite `DatabaseSync`. Closing the client leaves it open. */
  database?:
    | { readonly name: string; readonly inTransaction: boolean }
    | { open(): void; prepare(sql: string): unknown };
  /** The library that opens `filename` or `url`. Default: better-sqlite3 if it is installed, and otherwise node:sqlite. */
  driver?: "better-sqlite3" | "node:sqlite";
  /** The application's knex instance, on better-sqlite3. Closing the client leaves it open. */
  knex?: { client: unknown };
  /** Default `"strandwork_"`. */
  tablePrefix?: string;
  /** `"normal"` is faster, and can lose the latest commits in a power cut. Default `"full"`. */
  synchronous?: "full" | "normal";
  /** How many milliseconds an enqueue waits for the write lock. Default 30,000. */
  busyTimeout?: number;
}

export const sqlite = (options: SqliteOptions): Backend => openBackend(options);
