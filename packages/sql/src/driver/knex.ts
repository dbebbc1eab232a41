import type { Connection } from "../session.js";
import { connectionOfKnex, type KnexLike } from "./callers.js";
import type { Adopted } from "./engine.js";

/** Joins a knex transaction through the driver's connection that it runs on. */
export function adoptKnex<Handle>(trx: KnexLike, wrap: (handle: Handle) => Connection): Adopted {
  const pending = connectionOfKnex<Handle>(trx).then(wrap);
  // Its refusal is for the first statement to throw, which may have to wait its turn.
  pending.catch(() => {});
  return {
    identity: trx,
    guarded: true,
    connection: { query: async (text, values) => (await pending).query(text, values) },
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
