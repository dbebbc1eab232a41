import { sql as drizzleSql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/mysql2";
import { Kysely, PostgresDialect } from "kysely";
import mysql from "mysql2/promise";
import pg from "pg";
import postgresJs from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { decode, encodeResult } from "../../packages/core/dist/support/json.js";
import { databases } from "../support/databases.js";
import { openKnex } from "./libraries.js";

const urlOf = (name) => databases.find((database) => database.name === name)?.url;
const [onPostgres, onMysql] = ["postgres", "mysql"].map((name) => test.runIf(urlOf(name)));

// Twice, as when a job returns what its step gave.
const stored = (result) => [1, 2].reduce((value) => decode(encodeResult(value, 2 ** 20)), result);
const stock = "create temporary table stock as select 1 as id, 5 as n";

onPostgres("a result of postgres.js keeps its count and columns, and not its connection's secret", async () => {
  const sql = postgresJs(urlOf("postgres"), { max: 1 });
  onTestFinished(() => sql.end());
  await sql.unsafe(stock);
  const { count, command, length } = stored(await sql`update stock set n = 4`);
  expect({ count, command, length }).toEqual({ count: 1, command: "UPDATE", length: 0 });
  const rows = await sql`select n from stock`;
  expect([stored(rows), stored(rows).columns[0].name]).toEqual([[{ n: 4 }], "n"]);
  expect(encodeResult(rows, Infinity)).not.toContain("secret");
});

onPostgres("the results of pg, and of knex and Kysely over it, keep their data", async () => {
  const pool = new pg.Pool({ connectionString: urlOf("postgres"), max: 1 });
  const knex = openKnex("postgres", urlOf("postgres"));
  onTestFinished(() => Promise.all([pool.end(), knex.destroy()]).then(() => {}));
  await pool.query(stock);
  const selected = { command: "SELECT", rowCount: 1, rows: [{ n: 5 }], fields: [{ name: "n" }] };
  expect(stored(await pool.query("select n from stock"))).toMatchObject(selected);
  expect(stored(await knex.raw("select 5 as n"))).toMatchObject(selected);
  const kysely = new Kysely({ dialect: new PostgresDialect({ pool }) });
  expect(stored(await kysely.updateTable("stock").set({ n: 4 }).execute())).toEqual([{ numUpdatedRows: 1n }]);
});

onMysql("the results of mysql2, and of Drizzle over it, keep their data", async () => {
  const connection = await mysql.createConnection(urlOf("mysql"));
  onTestFinished(() => connection.end());
  await connection.query(stock);
  expect(stored(await connection.query("update stock set n = 4"))).toMatchObject([{ affectedRows: 1 }, undefined]);
  for (const method of ["query", "execute"]) {
    const result = await connection[method]("select n from stock");
    expect(stored(result)).toMatchObject([[{ n: 4 }], [{ name: "n", table: "stock" }]]);
  }
  expect(stored(await drizzle(connection).execute(drizzleSql`delete from stock`))[0].affectedRows).toBe(1);
});
