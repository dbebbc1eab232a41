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

/** Give one of `url`, `pool` and `knex`. */
export interface MysqlOptions {
  url?: string;
  /** The application's mysql2 pool, with callbacks or promises. Closing the client leaves it open. */
  pool?: { getConnection(...args: never[]): unknown };
  /** The application's knex instance, on mysql2. Closing the client leaves it open. */
  knex?: { client: unknown };
  /** Default `"strandwork_"`. */
  tablePrefix?: string;
  /** The most connections in the pool that is opened for `url`. Default 10. */
  poolSize?: number;
}

/** For MySQL and MariaDB. */
export const mysql = (options: MysqlOptions): Backend => openBackend(options);
