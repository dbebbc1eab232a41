import { createClient } from "@strandwork/core";
import mysql from "mysql2/promise";
import pg from "pg";
import postgresJs from "postgres";
import { test } from "vitest";
import { startServer } from "../../scripts/servers/index.js";
import { openKnex } from "./libraries.js";
import { adapters, note, on, quiet, until } from "./support.js";

// MariaDB goes through the same driver as MySQL, and the fault suite restarts it too.
test.concurrent.for(on("postgres", "mysql"))(
  "when $name restarts, work resumes on our pool, the application's pool and its knex",
  { timeout: 240_000 },
  async ({ name }, { expect, onTestFinished }) => {
    const server = await startServer(name);
    onTestFinished(server.stop, 60_000);
    const { url } = server;
    const pool = name === "postgres" ? new pg.Pool({ connectionString: url }) : mysql.createPool(url);
    const knex = openKnex(name, url, { log: quiet });
    const sources = { url, pool, knex, ...(name === "postgres" && { sql: postgresJs(url) }) };
    const ran = [];
    const clients = [];
    onTestFinished(async () => {
      await Promise.all(clients.map((client) => client.close()));
      await Promise.all([pool.end(), knex.destroy()]);
    }, 60_000);

    let release = () => {};
    const serverIsDown = new Promise((resolve) => {
      release = resolve;
    });
    const job = note.withHandler(async (text) => {
      ran.push(text);
      await serverIsDown;
    });
    for (const [queue, source] of Object.entries(sources)) {
      const client = createClient({ backend: adapters[name]({ [queue]: source }), logger: quiet });
      clients.push(client);
      await client.migrate();
      await client.enqueue(job, `${queue} before`, { queue });
      await client.startWorker({ jobs: [job], queues: [queue], lease: "5m", pollInterval: 50 });
    }
    await until(() => expect(ran).toHaveLength(clients.length));

    await server.crash();
    release();
    for (const client of clients)
      await until(() => expect(client.jobs.get("1")).rejects.toMatchObject({ name: "UnavailableError" }));
    await server.restart();

    for (const [i, queue] of Object.keys(sources).entries()) await clients[i].enqueue(job, `${queue} after`, { queue });
    await until(async () => expect(await clients[0].jobs.count({ name: "note" })).toBe(0));
    expect(ran.sort()).toEqual(
      Object.keys(sources)
        .sort()
        .flatMap((queue) => [`${queue} after`, `${queue} before`]),
    );
  },
);
