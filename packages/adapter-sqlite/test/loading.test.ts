import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { fromDrizzle, sqlite } from "@strandwork/adapter-sqlite";
import { drizzle } from "drizzle-orm/sqlite-proxy";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { migrated, on, storeFor } from "../../../test/adapters/support.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));

describe.for(on("sqlite"))("finding a driver", (database) => {
  test.for(["cjs", "esm"])("a %s bundle has better-sqlite3 at once", async (format) => {
    const { filename } = (await storeFor(database)).options;
    const client = await migrated(sqlite({ filename }));
    const contents = `
      import { sqlite } from "@strandwork/adapter-sqlite";
      import { createClient, defineJob } from "@strandwork/core";
      const backend = sqlite({ filename: process.argv[2], driver: "better-sqlite3" });
      createClient({ backend }).enqueueSync(defineJob({ name: "note" }));`;
    const outfile = join(dirname(filename), format === "cjs" ? "app.cjs" : "app.mjs");
    const options = { bundle: true, minify: true, platform: "node", external: ["better-sqlite3"] };
    const { warnings } = await build({ ...options, stdin: { contents, resolveDir: root }, format, outfile });
    const run = () => promisify(execFile)(process.execPath, [outfile, filename], { env: {} });
    await expect(run()).rejects.toThrow("better-sqlite3 is not installed");
    symlinkSync(join(root, "node_modules"), join(dirname(filename), "node_modules"));
    await run();
    expect([warnings, await client.jobs.count({ name: "note" })]).toEqual([[], 1]);
  });

  test.skipIf(process.versions.sqlite)("a Node without node:sqlite is told which has it", () => {
    expect(() => sqlite({ filename: ":memory:", driver: "node:sqlite" })).toThrow(/has no node:sqlite.*Node 24.15/);
  });

  test("Drizzle's asynchronous SQLite drivers are refused by name", async () => {
    const transaction = drizzle(async () => ({ rows: [] })).transaction(async (tx) => fromDrizzle(tx));
    await expect(transaction).rejects.toThrow("SQLiteProxyTransaction");
  });
});
