import { setTimeout as sleep } from "node:timers/promises";
import { createdByKnex, driverPoolOf, eitherSource, eitherWay, type KnexLike } from "@strandwork/sql";
import type pg from "pg";
import { clientFor } from "./checked-client.js";
import { connect, ignore, lent, lentOnce, release, sever } from "./clients.js";
import { loadPg } from "./load.js";
import { declinesWay, type Way } from "./url.js";

/** Where pg's clients come from. */
export interface ClientSource {
  readonly size: number;
  pooled(): Promise<pg.Client>;
  dedicated(): Promise<pg.Client>;
  close(): Promise<void>;
}

export async function connectTo(ways: Way[]): Promise<pg.Client> {
  const { Client } = await loadPg();
  return eitherWay(ways, declinesWay)(({ config, demands }) => connect(clientFor(Client, demands), config));
}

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
  new Promise<pg.Client>((resolve, reject) => {
    pool.connect((error, client) => {
      if (!client) return reject(error);
      try {
        resolve(lent(client as pg.PoolClient & pg.Client, (broken) => client.release(broken)));
      } catch (refusal) {
        reject(refusal);
      }
    });
  });

/** Connects as the pool does, with the hooks in which an application may set a role. */
async function connectBeside(pool: pg.Pool): Promise<pg.Client> {
  const { Client, options } = pool as unknown as { Client: typeof pg.Client; options: pg.PoolConfig };
  const client = await connect(Client, options);
  try {
    await options.onConnect?.(client);
    pool.emit("connect", client);
    return client;
  } catch (error) {
    release(client, true);
    throw error;
  }
}

export function poolSource(pool: pg.Pool, end: () => Promise<void> = async () => {}): ClientSource {
  const stopIgnoring = ignoreIdleErrors(pool);
  return {
    size: pool.options.max ?? 10,
    pooled: () => takeFrom(pool),
    dedicated: () => connectBeside(pool),
    async close() {
      await end();
      stopIgnoring();
    },
  };
}

function ownPoolSource(Pool: typeof pg.Pool, config: pg.PoolConfig, max: number): ClientSource {
  // A listener of its own, since a connection can still break after the client has closed.
  const pool = new Pool({ ...config, max }).on("error", () => {});
  const clients = new Set<pg.Client>();
  pool.on("connect", (given) => {
    const client = given as pg.PoolClient & pg.Client;
    clients.add(client.once("end", () => clients.delete(client)));
  });
  let ending: Promise<void> | undefined;
  return poolSource(pool, () => {
    // A handler that was abandoned may never give its connection back.
    setTimeout(() => clients.forEach(sever), 1000).unref();
    ending ??= Promise.race([pool.end(), sleep(1000, undefined, { ref: false })]);
    return ending;
  });
}

function lazySource({ config, demands }: Way, max: number): ClientSource {
  let opening: Promise<ClientSource> | undefined;
  const source = () => {
    opening ??= loadPg().then(({ Pool, Client }) =>
      ownPoolSource(Pool, { ...config, Client: clientFor(Client, demands) }, max),
    );
    return opening;
  };
  return {
    size: max,
    pooled: async () => (await source()).pooled(),
    dedicated: async () => (await source()).dedicated(),
    close: async () => opening?.then((opened) => opened.close(), ignore),
  };
}

export function urlSource(ways: Way[], size: number): ClientSource {
  const sources = ways.map((way) => lazySource(way, size));
  return eitherSource(sources, size, declinesWay);
}

export function knexSource(knex: KnexLike): ClientSource {
  const pool = driverPoolOf<pg.Pool>(knex);
  if (pool) return poolSource(pool);
  return {
    size: knex.client.pool?.max ?? 10,
    async pooled() {
      const client = await knex.client.acquireConnection();
      return lent(client, (broken) => {
        if (broken) client.__knex__disposed = true;
        knex.client.releaseConnection(client);
      });
    },
    dedicated: async () => lentOnce(await createdByKnex(knex)),
    close: async () => {},
  };
}
