import { once } from "node:events";
import { connect, createServer } from "node:net";
import knex from "knex";
import mysql from "mysql2";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { openKnex } from "./libraries.js";
import { adapters, clientOn, migrated, note, on, servers, storeFor, until } from "./support.js";

describe.for(servers)("connections outside the pool, on $name", (database) => {
  const onPostgres = database.name === "postgres";
  const [adapter, client] = [adapters[database.name], onPostgres ? "pg" : "mysql2"];

  function poolFor(url, more = {}) {
    const pool = onPostgres ? new pg.Pool({ connectionString: url, ...more }) : mysql.createPool(url).promise();
    onTestFinished(() => pool.end());
    return pool;
  }

  async function expectHeartbeat(store, options) {
    await (await migrated(adapter(options))).backend.heartbeat("w", 30_000, {});
    expect(await clientOn(store.backend()).backend.listWorkers()).toMatchObject([{ id: "w" }]);
  }

  test("reach the database of knex's connectionPool, be it the driver's or another knex's", async () => {
    const store = await storeFor(database);
    await expectHeartbeat(store, { knex: knex({ client, connectionPool: poolFor(store.url) }) });
    const other = openKnex(database.name, store.url);
    onTestFinished(() => other.destroy());
    await expectHeartbeat(store, { knex: knex({ client, connectionPool: other.client.pool }) });
  });

  test("get fresh settings once knex's have expired", async () => {
    const [before, after] = [await storeFor(database), await storeFor(database)];
    await migrated(after.backend());
    let current = before;
    const connection = () => {
      const given = current;
      return { [onPostgres ? "connectionString" : "uri"]: given.url, expirationChecker: () => given !== current };
    };
    const db = knex({ client, connection });
    onTestFinished(() => db.destroy());
    const { backend } = await migrated(adapter({ knex: db }));
    await backend.now();
    current = after;
    await backend.heartbeat("w", 30_000, {});
    expect(await clientOn(after.backend()).backend.listWorkers()).toMatchObject([{ id: "w" }]);
  });

  test("go through the pool's hooks", async () => {
    const store = await storeFor(database);
    const calls = [];
    const pool = poolFor(store.url, { onConnect: () => calls.push("option") });
    pool.on(onPostgres ? "connect" : "connection", () => calls.push("listener"));
    const { backend } = await migrated(adapter({ pool }));
    await backend.now();
    calls.length = 0;
    await backend.heartbeat("w", 30_000, {});
    expect(calls).toEqual(onPostgres ? ["option", "listener"] : ["listener"]);
  });

  test("a heartbeat does not wait behind reads of the workers", async () => {
    const store = await storeFor(database);
    const db = openKnex(database.name, store.url, { pool: { min: 0, max: 1 } });
    onTestFinished(() => db.destroy());
    const { backend } = await migrated(adapter({ knex: db }));
    await backend.now();
    const trx = await db.transaction();
    const reads = Promise.all(Array.from({ length: 20 }, () => backend.listWorkers()));
    await backend.heartbeat("w", 30_000, {});
    await trx.commit();
    expect((await reads).flat()).toHaveLength(20);
  });
});

describe.for(on("postgres"))("a pg pool", (database) => {
  test("has one error listener for a dozen clients, until the last is closed", async () => {
    const pool = new pg.Pool({ connectionString: database.url });
    const [last, ...others] = Array.from({ length: 12 }, () => adapters.postgres({ pool }));
    expect(pool.listenerCount("error")).toBe(1);
    for (const backend of [...others, ...others]) await backend.close();
    expect(pool.listenerCount("error")).toBe(1);
    await last.close();
    expect(pool.listenerCount("error")).toBe(0);
  });

  test.for(["url", "knex"])("survives a connection that is terminated as it opens, given as %s", async (source) => {
    const store = await storeFor(database);
    await migrated(store.backend());
    const target = new URL(store.url);
    const fields = Buffer.from("SFATAL\0C57P01\0Mterminating connection due to administrator command\0\0");
    const fatal = Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]);
    let doomed = 2;
    // Puts the error in the same packet as the first "ready", where a real one lands only now and then.
    const proxy = createServer((near) => {
      const far = connect(Number(target.port || 5432), target.hostname);
      for (const socket of [near, far]) socket.on("error", () => {});
      near.pipe(far).on("data", (data) => {
        if (data.subarray(-6).toString("latin1") === "Z\0\0\0\x05I" && doomed-- > 0)
          near.end(Buffer.concat([data, fatal]));
        else near.write(data);
      });
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void proxy.close());
    await once(proxy, "listening");
    const url = Object.assign(new URL(store.url), { hostname: "127.0.0.1", port: proxy.address().port }).href;
    const pool = new pg.Pool({ connectionString: url });
    onTestFinished(() => pool.end());
    const client = clientOn(
      adapters.postgres(source === "url" ? { url } : { knex: knex({ client: "pg", connectionPool: pool }) }),
    );
    expect(await client.enqueue(note, 1)).toMatchObject({ outcome: "inserted" });
    expect(doomed).toBeLessThan(0);
  });

  test("whose clients have no socket, like pg-native's, is refused by name and gets its connection back", async () => {
    class Native extends pg.Client {
      connect(done) {
        super.connect((error) => {
          const { connection } = this;
          this.connection = undefined;
          this.end = (ended) => Object.assign(this, { connection }) && super.end(ended);
          done(error);
        });
      }
    }
    const pool = new pg.Pool({ connectionString: database.url, Client: Native });
    await expect(clientOn(adapters.postgres({ pool })).enqueue(note, 1)).rejects.toThrow("pg-native is not supported");
    await until(() => expect(pool.totalCount).toBe(0));
  });
});

test("a mysql2 PoolCluster is refused by name", () => {
  const cluster = mysql.createPoolCluster();
  for (const pool of [cluster, cluster.of("*")]) expect(() => adapters.mysql({ pool })).toThrow("PoolCluster");
});
