import type { AdoptedTransaction } from "@strandwork/sql";
import { adoptPg } from "./pg/statements.js";
import { adoptPglite } from "./pglite/statements.js";
import { adoptPostgresJs } from "./postgres-js/statements.js";

/** A server's transaction is good whichever library opened it. */
export const adoptAny = (tx: object): AdoptedTransaction | undefined =>
  adoptPostgresJs(tx) ?? adoptPglite(tx) ?? adoptPg(tx);
