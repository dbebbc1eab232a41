// The manual's settings that keep an application's schema tool off the queue's tables, with the real tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { queueTables } from "@strandwork/adapter-sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrated, note, run, storeFor } from "../adapters/support.js";
import { onePerAdapter } from "../support/databases.js";

const modules = fileURLToPath(new URL("../../node_modules", import.meta.url));

async function projectWith(files) {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-schema-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  await symlink(modules, join(folder, "node_modules"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  return folder;
}

/** Gives what the tool printed. `done` matches the last words of one that does not exit by itself. */
async function runTool(cwd, script, args, done = /(?!)/) {
  // Otherwise Prisma asks its makers for news.
  const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
  const child = spawn(process.execPath, [join(modules, script), ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
      if (done.test(output)) child.kill();
    });
  }
  await once(child, "close");
  return output;
}

const listings = {
  postgres: "select tablename as name from pg_tables where schemaname in ('public', 'strandwork')",
  mysql: "select table_name as name from information_schema.tables where table_schema = database()",
  sqlite: "select name from sqlite_schema where type = 'table' and name not like 'sqlite%'",
};

describe.for(onePerAdapter)("$name", (database) => {
  const kind = database.name === "mariadb" ? "mysql" : database.name;
  const tablesOf = async (url) => (await run(url, listings[kind])).map(({ name }) => name).sort();

  async function storeWithJob() {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const { id } = await client.enqueue(note, "kept");
    const before = await tablesOf(store.url);
    return {
      url: store.url.replace(/^sqlite:/, "file:"),
      async expectOnlyOrdersAdded(output) {
        expect(await tablesOf(store.url), output).toEqual([...before, "orders"].sort());
        expect(await client.jobs.get(id)).toMatchObject({ payload: "kept" });
      },
    };
  }

  test.runIf(kind !== "postgres")("queueTables names every table of the queue", async () => {
    const store = await storeFor(database);
    await migrated(store.backend({ tablePrefix: "jobs_" }));
    expect(queueTables({ tablePrefix: "jobs_" }).sort()).toEqual(await tablesOf(store.url));
    expect(() => queueTables({ tablePrefix: "no good" })).toThrow("tablePrefix");
  });

  describe("drizzle-kit", () => {
    const [dialect, core, integer] = {
      postgres: ["postgresql", "pg", "integer"],
      mysql: ["mysql", "mysql", "int"],
      sqlite: ["sqlite", "sqlite", "integer"],
    }[kind];
    const project = (url, setting) =>
      projectWith({
        "schema.ts": `import { ${core}Table, ${integer} } from "drizzle-orm/${core}-core";
          export const orders = ${core}Table("orders", { id: ${integer}("id") });`,
        "drizzle.config.json": JSON.stringify({ dialect, schema: "./schema.ts", dbCredentials: { url }, ...setting }),
      });
    const kit = (folder, ...args) => runTool(folder, "drizzle-kit/bin.cjs", args);
    const setting = { tablesFilter: ["!strandwork_*"], schemaFilter: ["public"] };

    test("push leaves the queue's tables alone", async () => {
      const { url, expectOnlyOrdersAdded } = await storeWithJob();
      await expectOnlyOrdersAdded(await kit(await project(url, setting), "push", "--force"));
    });

    test("so do generate and migrate", async () => {
      const { url, expectOnlyOrdersAdded } = await storeWithJob();
      const folder = await project(url, { ...setting, out: "migrations" });
      await kit(folder, "generate");
      const file = (await readdir(join(folder, "migrations"))).find((name) => name.endsWith(".sql"));
      expect(await readFile(join(folder, "migrations", file), "utf8")).not.toContain("strandwork");
      const output = await kit(folder, "migrate");
      if (kind !== "postgres") await run(url.replace(/^file:/, "sqlite:"), "drop table __drizzle_migrations");
      await expectOnlyOrdersAdded(output);
    });
  });

  // Prisma 7 downloads its schema engine. Prisma 6 has one in WebAssembly, which here can only push, and only to SQLite.
  test.runIf(kind === "sqlite")("prisma db push leaves the queue's tables alone", async () => {
    const { url, expectOnlyOrdersAdded } = await storeWithJob();
    const folder = await projectWith({
      "schema.prisma": `generator client {\n provider = "prisma-client"\n output = "client"\n engineType = "client"\n}
        datasource db {\n provider = "sqlite"\n url = "${url}"\n}
        model orders {\n id Int @id\n}\n`,
      "prisma.config.mjs": `import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
        import { queueTables } from "@strandwork/adapter-sqlite";
        export default {
          experimental: { adapter: true, externalTables: true },
          tables: { external: queueTables() },
          engine: "js",
          adapter: async () => new PrismaBetterSqlite3({ url: "${url}" }),
        };`,
    });
    const push = ["db", "push", "--skip-generate", "--accept-data-loss"];
    await expectOnlyOrdersAdded(await runTool(folder, "prisma-6/build/index.js", push, /now in sync/));
  });
});
