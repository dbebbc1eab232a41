// Given the root's tarball, installs it with no database driver, and runs jobs and the commands on node:sqlite.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "strandwork-no-driver-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const tool = (name) => join(folder, "node_modules", ".bin", name);
const checkout = (...path) => join(import.meta.dirname, "..", "..", ...path);

cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "no-driver", private: true }));
run("npm", "install", "--prefer-offline", "--no-audit", process.argv[2]);
assert(!existsSync(join(folder, "node_modules", "better-sqlite3")), "better-sqlite3 came too");

for (const script of ["esm.mjs", "commonjs.cjs"]) assert.equal(run(process.execPath, script), "ran\n");
const jobs = JSON.parse(run(tool("strandwork"), "jobs", "list", "--json", "--url", "sqlite:jobs.db"));
assert.deepEqual(
  jobs.map((job) => job.result),
  [42, 42],
);
run(tool("strandwork"), "migrate", "--url", "sqlite:new.db", "--sqlite-driver", "node:sqlite");
run(tool("strandwork-conformance"), "sqlite:conformance.db", "--tag", "driver", "--only", "store:");
run(
  tool("strandwork-conformance"),
  "sqlite:conformance.db",
  "--tag",
  "driver",
  "--only",
  "store:",
  "--sqlite-driver",
  "node:sqlite",
);
const types = ["--types", "node", "--typeRoots", checkout("node_modules", "@types")];
run(checkout("node_modules", ".bin", "tsc"), "--noEmit", "--strict", "--module", "nodenext", ...types, "types.mts");
