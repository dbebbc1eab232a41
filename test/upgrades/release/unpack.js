// Unpacks and builds the release into `.release/` on first import. It comes from an archive, since a clone may have no history.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const archive = join(import.meta.dirname, "0.1.0.tar.gz");
const archiveSha256 = "1cec12815def879657beffdf0dfdc388403c2f9aefa816cc2d31d2222b47c050";

/** In the order in which they depend on each other. */
const packages = ["core", "sql", "adapter-postgres", "adapter-mysql", "adapter-sqlite", "dashboard", "cli"];

const sha256 = (path) => createHash("sha256").update(fs.readFileSync(path)).digest("hex");

function build(folder) {
  execFileSync("tar", ["-xzf", archive, "-C", folder]);
  const scope = join(folder, "node_modules/@strandwork");
  fs.mkdirSync(scope, { recursive: true });
  for (const name of packages) {
    fs.symlinkSync(`../../packages/${name}`, join(scope, name));
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--noCheck", "--declaration", "false"];
    execFileSync(process.execPath, tsc, { cwd: join(folder, "packages", name), stdio: "inherit" });
  }
}

function copyPrograms(from, to) {
  const copy = (path, target = path) => fs.cpSync(join(from, path), join(to, target), { recursive: true });
  for (const path of ["README.md", "docs", "examples", "conformance-tests"]) copy(path);
  copy("packages/core/test/types/jobs.ts", "types/jobs.ts");
  copy("packages/core/src/testing/memory", "own-backend");
  for (const name of fs.readdirSync(join(to, "own-backend"))) {
    const path = join(to, "own-backend", name);
    fs.writeFileSync(path, fs.readFileSync(path, "utf8").replaceAll("@strandwork/core/backend", "strandwork/backend"));
  }
}

function unpack() {
  assert.equal(sha256(archive), archiveSha256, `${archive} is not the release's source`);
  // Named after this file, so that a change here is not hidden by an earlier build.
  const folder = join(root, ".release", sha256(import.meta.filename).slice(0, 12));
  if (fs.existsSync(folder)) return folder;
  const draft = `${folder}-${process.pid}`;
  try {
    fs.mkdirSync(join(draft, "build"), { recursive: true });
    build(join(draft, "build"));
    copyPrograms(join(draft, "build"), join(draft, "programs"));
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another test file has built it meanwhile.
    if (error.code !== "ENOTEMPTY") throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

const folder = unpack();

/** The root of each version's tree. The release takes only its third-party packages from the checkout. */
export const builds = { released: join(folder, "build"), current: root };

/** Code written for the release. It has no package.json or node_modules, so what it imports is the checkout's code. */
export const releasedPrograms = join(folder, "programs");
