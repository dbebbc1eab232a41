import type { Backend } from "@strandwork/core";
import { sqlBackend } from "@strandwork/sql";
import { partsOf } from "./open.js";

export {
  fromDrizzle,
  fromKysely,
  fromMikroOrm,
  fromPrisma,
  fromSequelize,
  fromTypeorm,
  type QueryTransaction,
} from "@strandwork/sql";

/** Give one of `url`, `pool`, `knex`, `sql` and `pglite`. */
export interface PostgresOptions {
  url?: string;
  /** The application's pg `Pool`. Closing the client leaves it open. */
  pool?: { connect(): Promise<unknown>; readonly idleCount: number };
  /** The application's knex instance. Closing the client leaves it open. */
  knex?: { client: unknown };
  /** The application's postgres.js instance. The queue opens connections of its own, with the same options. */
  sql?: { readonly options: object; unsafe(text: string): unknown };
  /** The application's PGlite database, whose one connection the queue shares. Closing the client leaves it open. */
  pglite?: { readonly waitReady: Promise<void>; exec(text: string): Promise<unknown> };
  /** Default `"strandwork"`. */
  schema?: string;
  /** The most connections in the pool that is opened for `url`. Default 10. */
  poolSize?: number;
  /** Whether workers hear of jobs through LISTEN. Behind a transaction pooler, give a direct URL, or they poll. */
  listen?: boolean | string;
}

export const postgres = (options: PostgresOptions): Backend => sqlBackend(partsOf(options));
