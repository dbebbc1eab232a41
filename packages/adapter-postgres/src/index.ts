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
} from "@strandwork/sql";

/** Give one of `url`, `pool` and `knex`. */
export interface PostgresOptions {
  url?: string;
  /** The application's pg `Pool`. Closing the client leaves it open. */
  pool?: { connect(): Promise<unknown>; readonly idleCount: number };
  /** The application's knex instance. Closing the client leaves it open. */
  knex?: { client: unknown };
  /** Default `"strandwork"`. */
  schema?: string;
  /** The most connections in the pool that is opened for `url`. Default 10. */
  poolSize?: number;
  /** Whether workers hear of jobs through LISTEN. Behind a transaction pooler, give a direct URL, or they poll. */
  listen?: boolean | string;
}

export const postgres = (options: PostgresOptions): Backend => openBackend(options);
