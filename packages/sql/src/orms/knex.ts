import { ValidationError } from "@strandwork/core";
import type { AdoptedTransaction } from "../driver.js";
import { hasEndedError, notATransaction } from "./query-transaction.js";

/** The part of knex that lends out the driver's connections. */
export interface KnexLike {
  isTransaction?: boolean;
  isCompleted?(): boolean;
  // biome-ignore lint/suspicious/noExplicitAny: knex types its client as any
  client: any;
}

export const isKnex = (value: unknown): value is KnexLike =>
  typeof (value as KnexLike | null)?.client?.acquireConnection === "function";

export function checkKnex(knex: KnexLike, field: string, ...drivers: string[]): void {
  const { driverName } = knex.client;
  if (field !== "tx" && knex.isTransaction)
    throw new ValidationError(field, "is a transaction; give the knex instance, and pass transactions as { tx }");
  if (!drivers.includes(driverName))
    throw new ValidationError(field, `this knex uses ${driverName}, and the adapter needs ${drivers[0]}`);
}

/** The driver's connection that a knex transaction runs on. */
export async function connectionOfKnex<Handle>(trx: KnexLike): Promise<Handle> {
  if (!trx.isTransaction) throw notATransaction("this is a knex instance and not a transaction");
  if (trx.isCompleted?.()) throw hasEndedError("knex");
  return trx.client.acquireConnection();
}

/** Joins a knex transaction through the driver's connection that it runs on. */
export function adoptKnex<Handle>(trx: KnexLike, adopt: (handle: Handle) => AdoptedTransaction): AdoptedTransaction {
  const pending = connectionOfKnex<Handle>(trx).then(adopt);
  // Its refusal is for the first statement to throw, which may have to wait its turn.
  pending.catch(() => {});
  // Read now, since `trx` may be a proxy that stands for whichever transaction is current.
  const { client, isCompleted } = trx;
  return {
    identity: client,
    guarded: true,
    async query(text, values) {
      const adopted = await pending;
      if (isCompleted?.()) throw hasEndedError("knex");
      return adopted.query(text, values);
    },
  };
}

/** The driver's own pool, if knex was given one as `connectionPool`. knex then has no settings to connect with. */
export function driverPoolOf<Pool>({ client }: KnexLike): Pool | undefined {
  const given = client.config?.connectionPool;
  return given && given !== client.pool ? given : undefined;
}

/**
 * A connection that is made as knex's pool makes its own, and is no part of it. That renews credentials that have
 * expired and runs `afterCreate`, which `acquireRawConnection` does not.
 */
export function createdByKnex<Handle>({ client }: KnexLike): Promise<Handle> {
  return new Promise((resolve, reject) => {
    if (!client.pool) throw new Error("This knex has been destroyed");
    // The pool's `create` may give a promise or take a callback.
    const created = client.pool.creator((error: unknown, made: Handle) => (error ? reject(error) : resolve(made)));
    Promise.resolve(created).then((made) => made && resolve(made), reject);
  });
}
