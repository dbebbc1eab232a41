import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { describe, expect, onTestFinished, test } from "vitest";
import { on, storeFor } from "./support.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const setUps = {
  "version 4 is bundled and minified, and Strandwork is not": { library: "postgres", external: ["@strandwork/*"] },
  // Version 3 has one copy for `require` and another for `import`.
  "version 3 is loaded by require": {
    library: "postgres-3",
    alias: { postgres: "postgres-3" },
    external: ["postgres-3", "pg", "@strandwork/core"],
  },
};

describe.for(on("postgres"))("shared fragments of postgres.js work in ctx.transaction", (database) => {
  test.for(Object.keys(setUps))("when %s", async (name) => {
    const { library, ...options } = setUps[name];
    // Where the program finds the packages that are left out of it.
    const folder = await mkdtemp(path("../../node_modules/.bundle-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const outfile = join(folder, "program.cjs");
    const entryPoints = [path("programs/shared-fragments.cjs")];
    await build({ entryPoints, outfile, bundle: true, minify: true, platform: "node", logLevel: "error", ...options });
    const { stdout } = await promisify(execFile)(process.execPath, [outfile, (await storeFor(database)).url, library]);
    expect(JSON.parse(stdout)).toEqual({
      copies: 2,
      notes: ["a", "B?", "C", "D", "e", "fg", '{"h": 1}', "i", "jK"],
      errors: [expect.stringContaining("is a promise")],
    });
  });
});
