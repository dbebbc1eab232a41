import type { KnexLike } from "./callers.js";

/** The driver's own pool, if knex was given one as `connectionPool`. knex then has no settings to connect with. */
export function driverPoolOf<Pool>({ client }: KnexLike): Pool | undefined {
  const given = client.config?.connectionPool;
  return given && given !== client.pool ? given : undefined;
}

/**
 * A connection that is made as knex's pool makes its own, and is no part of it. That renews credentials that have
 * expired and runs `afterCreate`, which `acquireRawConnection` does not.
 */
export function createdByKnex<Connection>({ client }: KnexLike): Promise<Connection> {
  return new Promise((resolve, reject) => {
    if (!client.pool) throw new Error("This knex has been destroyed");
    // The pool's `create` may give a promise or take a callback.
    const created = client.pool.creator((error: unknown, made: Connection) => (error ? reject(error) : resolve(made)));
    Promise.resolve(created).then((made) => made && resolve(made), reject);
  });
}
