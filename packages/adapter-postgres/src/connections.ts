import { setTimeout as sleep } from "node:timers/promises";
import { UnsupportedError } from "@strandwork/core";
import { createdByKnex, driverPoolOf, type KnexLike, type Link, type LinkSource } from "@strandwork/sql";
import pg from "pg";
import { query } from "./statements.js";

const ignore = () => {};

/** `end` would wait for a server that has gone silent. */
export const sever = (client: pg.ClientBase) => (client as pg.Client).connection?.stream?.destroy();

function linkOf(client: pg.ClientBase, giveBack: (broken: boolean) => void): Link {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  client.on("error", ignore);
  // Without the socket, a connection that has gone silent could be neither noticed nor closed.
  if (!(client as pg.Client).connection) {
    giveBack(true);
    throw new UnsupportedError("pg-native", "pg-native is not supported: use a pool of pg's own JavaScript client");
  }
  return {
    handle: client,
    query: (text, values) => query(client, text, values),
    release(broken) {
      if (broken) sever(client);
      else client.off("error", ignore);
      giveBack(broken);
    },
  };
}

function dedicatedLink(client: pg.Client): Link {
  return linkOf(client, () => {
    client.on("error", ignore).end().catch(ignore);
    setTimeout(() => sever(client), 1000).unref();
  });
}

async function connect(Client: typeof pg.Client, config: pg.ClientConfig): Promise<Link> {
  const client = new Client(config).on("error", ignore);
  await client.connect();
  return dedicatedLink(client);
}

export const connectTo = (config: pg.ClientConfig) => connect(pg.Client, config);

/** How many open clients share each pool. They share one listener too, since Node warns of more than ten. */
const sharers = new WeakMap<pg.Pool, number>();

/** An idle connection that the server closes is reported on the pool, which drops it. Gives the way to stop listening. */
function ignoreIdleErrors(pool: pg.Pool): () => void {
  const count = (change: number) => sharers.set(pool, (sharers.get(pool) ?? 0) + change).get(pool);
  if (count(1) === 1) pool.on("error", ignore);
  let listening = true;
  return () => {
    if (listening && count(-1) === 0) pool.off("error", ignore);
    listening = false;
  };
}

/** With a callback: an error that arrives with the connection is emitted before a promise's reaction could listen. */
const takeFrom = (pool: pg.Pool) =>
  new Promise<Link>((resolve, reject) => {
    pool.connect((error, client) => {
      if (!client) return reject(error);
      try {
        resolve(linkOf(client, (broken) => client.release(broken)));
      } catch (refusal) {
        reject(refusal);
      }
    });
  });

/** In a transaction that the application left open, a write would be acknowledged and might never be committed. */
function outsideTransaction(link: Link): Link {
  const status = (link.handle as pg.Client).getTransactionStatus?.();
  if (status !== "T" && status !== "E") return link;
  let rolledBack: Promise<unknown> | undefined;
  return {
    ...link,
    async query(text, values) {
      rolledBack ??= link.query("rollback", []);
      await rolledBack;
      return link.query(text, values);
    },
  };
}

/** Connects as the pool does, with the hooks in which an application may set a role. */
async function connectBeside(pool: pg.Pool): Promise<Link> {
  const { Client, options } = pool as unknown as { Client: typeof pg.Client; options: pg.PoolConfig };
  const link = await connect(Client, options);
  try {
    await options.onConnect?.(link.handle as pg.Client);
    pool.emit("connect", link.handle);
    return link;
  } catch (error) {
    link.release(true);
    throw error;
  }
}

export function poolSource(pool: pg.Pool, end: () => Promise<void> = async () => {}): LinkSource {
  const stopIgnoring = ignoreIdleErrors(pool);
  return {
    size: pool.options.max ?? 10,
    pooled: () => takeFrom(pool).then(outsideTransaction),
    dedicated: () => connectBeside(pool),
    async close() {
      await end();
      stopIgnoring();
    },
  };
}

export function urlSource(config: pg.ClientConfig, max: number): LinkSource {
  // A listener of its own, since a connection can still break after the client has closed.
  const pool = new pg.Pool({ ...config, max }).on("error", () => {});
  const clients = new Set<pg.PoolClient>();
  pool.on("connect", (client) => clients.add(client.once("end", () => clients.delete(client))));
  let ending: Promise<void> | undefined;
  return poolSource(pool, () => {
    // A handler that was abandoned may never give its connection back.
    setTimeout(() => clients.forEach(sever), 1000).unref();
    ending ??= Promise.race([pool.end(), sleep(1000, undefined, { ref: false })]);
    return ending;
  });
}

export function knexSource(knex: KnexLike): LinkSource {
  const pool = driverPoolOf<pg.Pool>(knex);
  if (pool) return poolSource(pool);
  return {
    size: knex.client.pool?.max ?? 10,
    async pooled() {
      const client = await knex.client.acquireConnection();
      const link = linkOf(client, (broken) => {
        if (broken) client.__knex__disposed = true;
        knex.client.releaseConnection(client);
      });
      return outsideTransaction(link);
    },
    dedicated: async () => dedicatedLink(await createdByKnex(knex)),
    close: async () => {},
  };
}
