import { inspect } from "node:util";
import Database from "better-sqlite3";
import mysql from "mysql2";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../faults/proxy.js";
import { openKnex } from "./libraries.js";
import { adapters, clientOn, note, on, run, servers, storeFor } from "./support.js";

const secret = "hunter2hunter2";
const shown = (error) => inspect(error, { depth: null, showHidden: true });

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe("options", () => {
  const url = "postgres://127.0.0.1/app";
  test.for([
    ["postgres", {}, "url", "give exactly one of url, pool, knex"],
    ["postgres", { url: undefined }, "url", "is undefined"],
    ["postgres", { url, pool: new pg.Pool() }, "pool", "give exactly one"],
    ["postgres", { pool: new pg.Client() }, "pool", "expected a pg Pool"],
    ["postgres", { pool: new pg.Pool(), poolSize: 3 }, "poolSize", "applies only to url"],
    ["postgres", { url, schema: 'a"; drop' }, "schema", "lower-case letters"],
    ["postgres", { url, tablePrefix: "a" }, "tablePrefix", "no such option"],
    ["postgres", { url, listen: "yes" }, "listen", "postgres://"],
    ["postgres", { knex: openKnex("mysql", undefined) }, "knex", "uses mysql2, and the adapter needs pg"],
    ["mysql", { url }, "url", "mysql://"],
    ["mysql", { url: "mysql://127.0.0.1" }, "url", "names no database"],
    ["mysql", { url: "mysql://127.0.0.1/app", tablePrefix: "a`" }, "tablePrefix", "lower-case letters"],
    ["sqlite", { filename: " " }, "filename", "must not be empty"],
    ["sqlite", { database: new Database().close() }, "database", "is closed"],
    ["sqlite", { knex: openKnex("sqlite", "sqlite::memory:") }, "knex", "name a file"],
  ])("%s refuses bad option set %#", ([name, options, field, message]) => {
    expect(thrownBy(() => adapters[name](options))).toMatchObject({ field, message: expect.stringContaining(message) });
  });

  test("a PostgreSQL URL may name a socket, or a user in its query", async () => {
    for (const url of ["postgres://app@/app?host=/run/postgresql", "postgres://127.0.0.1:5432/app?user=a@b"])
      await expect(adapters.postgres({ url }).close()).resolves.toBeUndefined();
  });
});

describe("no error shows a password", () => {
  test.for(["postgres", "mysql"])("in a %s URL that is malformed", (name) => {
    const passwords = [`${secret}#`, `${secret}/`, `12/${secret}`, `12#${secret}`, `12?${secret}`];
    const urls = passwords.map((password) => `${name}://localhost:${password}@127.0.0.1/app`);
    for (const url of [...urls, `http://app:${secret}@127.0.0.1/app`]) {
      const error = thrownBy(() => adapters[name]({ url }));
      expect(error).toMatchObject({ name: "ValidationError", field: "url" });
      expect(shown(error)).not.toContain(secret);
    }
  });

  test.for(servers)("when $name refuses the user, or hangs up", async (database) => {
    const proxy = await startProxy(database.url);
    onTestFinished(() => proxy.close());
    const url = Object.assign(new URL(proxy.url), { username: "nobody_at_all", password: secret }).href;
    const client = clientOn(adapters[database.name]({ url }));
    const refused = await client.enqueue(note, 1).catch((error) => error);
    void proxy.lose("request", { matching: /nobody_at_all/ });
    const cut = await client.migrate().catch((error) => error);
    for (const error of [refused, cut]) {
      expect(error).toMatchObject({ name: "UnavailableError" });
      expect(shown(error)).not.toContain(secret);
    }
  });
});

describe("an old server is refused by name", () => {
  async function expectRefused(backend, message) {
    const client = clientOn(backend);
    const refusal = { name: "UnsupportedError", message: expect.stringContaining(message) };
    await expect(client.migrate()).rejects.toMatchObject(refusal);
    await expect(client.enqueue(note, 1)).rejects.toMatchObject(refusal);
    expect(await backend.diagnose()).toEqual([{ check: "version", level: "error", message: refusal.message }]);
  }

  test.for(on("postgres"))("a server that says it is PostgreSQL 12", async (database) => {
    const store = await storeFor(database);
    await run(
      store.url,
      `create function current_setting(text) returns text language sql as $$ select case $1
        when 'server_version_num' then '120022' when 'server_version' then '12.22' else pg_catalog.current_setting($1) end $$`,
    );
    const url = `${store.url}?options=${encodeURIComponent("-c search_path=public,pg_catalog")}`;
    await expectRefused(adapters.postgres({ url }), "PostgreSQL 12.22 is too old: Strandwork needs PostgreSQL 13");
  });

  test.for(on("mysql", "mariadb"))("$name, when it says it is an old version", async (database) => {
    for (const [version, message] of [
      ["5.7.44-log", "MySQL 5.7.44 is too old: Strandwork needs MySQL 8"],
      ["10.5.27-MariaDB-deb11", "MariaDB 10.5.27 is too old: Strandwork needs MariaDB 10.6"],
      ["5.5.5-10.3.39-MariaDB", "MariaDB 10.3.39 is too old"],
    ]) {
      const queryFormat = (text) => text.replace("version()", `'${version}'`);
      const pool = mysql.createPool({ uri: database.url, queryFormat }).promise();
      onTestFinished(() => pool.end());
      await expectRefused(adapters.mysql({ pool }), message);
    }
  });

  test("a library that says it is SQLite 3.9", async () => {
    const database = new Database().function("sqlite_version", () => "3.9.2");
    await expectRefused(adapters.sqlite({ database }), "SQLite 3.9.2 is too old");
  });
});
