import { setTimeout as sleep } from "node:timers/promises";
import { type KnexLike, type Link, type LinkSource, notATransaction, type Result, type Value } from "@strandwork/sql";
import pg from "pg";

export function numbered(text: string, values: readonly Value[]): [text: string, values: unknown[]] {
  let n = 0;
  return [
    values.length ? text.replace(/\?/g, () => `$${++n}`) : text,
    values.map((value) => (typeof value === "bigint" ? String(value) : value)),
  ];
}

/** Marks what the driver threw, to tell it from what a script did. */
export const driverErrors = new WeakSet<object>();

const ignore = () => {};

async function query(client: pg.ClientBase, text: string, values: readonly Value[]): Promise<Result> {
  try {
    // With a callback: V8 puts the one that pg would make in the old generation, from where it keeps every row alive.
    const result = await new Promise<pg.QueryResult>((resolve, reject) => {
      client.query(...numbered(text, values), (error, answer) => (error ? reject(error) : resolve(answer)));
    });
    const last: pg.QueryResult = Array.isArray(result) ? result.at(-1) : result;
    // The server answers a commit this way, and with no error, if a statement of the transaction had failed.
    if (last.command === "ROLLBACK" && text.endsWith("commit"))
      throw Object.assign(new Error("The transaction was rolled back"), { code: "25P02", severity: "ERROR" });
    return { rows: last.rows, changes: last.rowCount ?? 0 };
  } catch (error) {
    driverErrors.add(error as object);
    throw error;
  }
}

/** `end` would wait for a server that has gone silent. */
export const sever = (client: pg.ClientBase) => (client as pg.Client).connection?.stream?.destroy();

function linkOf(client: pg.ClientBase, giveBack: (broken: boolean) => void): Link {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  client.on("error", ignore);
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

const configFor = (url: string) => ({
  connectionString: url,
  connectionTimeoutMillis: 10_000,
  keepAlive: true,
  fallback_application_name: "strandwork",
});

export const connectTo = (url: string) => connect(pg.Client, configFor(url));

export function poolSource(pool: pg.Pool, end: () => Promise<void> = async () => {}): LinkSource {
  // An idle connection that the server closes is reported here, and the pool drops it.
  pool.on("error", ignore);
  return {
    size: pool.options.max ?? 10,
    async pooled() {
      const client = await pool.connect();
      return linkOf(client, (broken) => client.release(broken));
    },
    dedicated: () => connect((pool as unknown as { Client: typeof pg.Client }).Client, pool.options as pg.ClientConfig),
    async close() {
      await end();
      pool.off("error", ignore);
    },
  };
}

export function urlSource(url: string, max: number): LinkSource {
  const pool = new pg.Pool({ ...configFor(url), max }).on("error", ignore);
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

export function knexSource({ client: knex }: KnexLike): LinkSource {
  return {
    size: knex.pool?.max ?? 10,
    async pooled() {
      const client = await knex.acquireConnection();
      return linkOf(client, (broken) => {
        if (broken) client.__knex__disposed = true;
        knex.releaseConnection(client);
      });
    },
    dedicated: async () => dedicatedLink(await knex.acquireRawConnection()),
    close: async () => {},
  };
}

export const connectionOf = (client: pg.ClientBase | Promise<pg.ClientBase>) => ({
  query: async (text: string, values: readonly Value[]) => query(await client, text, values),
});

/** Refuses to write through a client that is in no transaction, where each statement would commit at once. */
export function callersConnection(client: pg.ClientBase) {
  const idle = () => client.getTransactionStatus?.() === "I";
  return {
    async query(text: string, values: readonly Value[]) {
      // The status is that of the last reply, and a `begin` may still be on its way.
      if (idle()) await query(client, "select 1", []);
      if (idle()) throw notATransaction("this connection is in no transaction");
      return query(client, text, values);
    },
  };
}
