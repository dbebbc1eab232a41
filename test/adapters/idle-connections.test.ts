import mysql from "mysql2";
import pg from "pg";
import postgresJs from "postgres";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "../faults/proxy.js";
import { openKnex } from "./libraries.js";
import { adapters, clientOn, migrated, note, servers, storeFor } from "./support.js";

function closing(source, close) {
  onTestFinished(() => close(source).catch(() => {}));
  return source;
}

const sourcesFor = (name) => ({
  url: (url) => url,
  pool: (url) =>
    closing(name === "postgres" ? new pg.Pool({ connectionString: url }) : mysql.createPool(url).promise(), (pool) =>
      pool.end(),
    ),
  knex: (url) => closing(openKnex(name, url, { log: { warn() {} } }), (knex) => knex.destroy()),
  ...(name === "postgres" && { sql: (url) => closing(postgresJs(url), (sql) => sql.end()) }),
});

/** As after a freeze: the time has passed, and no timer has fired. */
function skipAhead(ms) {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}

describe.for(servers)("on $name", (database) => {
  const sources = sourcesFor(database.name);

  async function open(source) {
    const store = await storeFor(database);
    const observer = await migrated(store.backend());
    const proxy = await startProxy(store.url);
    const client = clientOn(adapters[database.name]({ [source]: sources[source](proxy.url) }));
    onTestFinished(() => proxy.close());
    await client.enqueue(note, 1);
    await Promise.all([1, 2, 3].map(() => client.jobs.count()));
    return { proxy, client, observer };
  }

  describe.for(Object.keys(sources))("an enqueue through %s is stored once", (source) => {
    test("when the idle connections were dropped", async () => {
      const { proxy, client, observer } = await open(source);
      skipAhead(12_000);
      // The process learns of it only when it next sends something.
      const dropped = proxy.lose("request", { matching: /./s });
      expect(await client.enqueue(note, 2)).toMatchObject({ outcome: "inserted" });
      expect([await dropped, await observer.jobs.count()]).toEqual([true, 2]);
    });

    test.runIf(source === "url" || source === "pool")("when they have gone silent", async () => {
      const { proxy, client, observer } = await open(source);
      skipAhead(12_000);
      proxy.silence();
      expect(await client.enqueue(note, 2)).toMatchObject({ outcome: "inserted" });
      expect(await observer.jobs.count()).toBe(2);
    });
  });

  test("a connection that is in use is not checked", async () => {
    const { proxy, client } = await open("url");
    // The clocks stand still, however busy the machine is.
    vi.useFakeTimers({ toFake: ["Date", "performance"] });
    onTestFinished(() => vi.useRealTimers());
    for (let i = 0; i < 5; i++) await client.enqueue(note, i);
    const checked = proxy.lose("request", { matching: /select 1\0?$/ });
    for (let i = 0; i < 5; i++) await client.enqueue(note, i);
    proxy.disarm();
    expect(await checked).toBe(false);
  });
});
