// Installs the product outside the checkout, as its users do, and runs jobs with it. The git install takes HEAD.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { startServer } from "../../scripts/servers/index.js";
import { managerPackages, managers } from "./managers.js";
import { hostPackages, recipes, writeApplication } from "./recipes.js";
import { deployTraced } from "./traced.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const manifest = readJson(root, "package.json");
const scratch = mkdtempSync(join(tmpdir(), "strandwork-packaging-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const env = { ...process.env, npm_config_better_sqlite3_local_prebuilds: scratch };
const tool = (name, folder = root) => join(folder, "node_modules", ".bin", name);
const installed = (name) => `${name}@${readJson(root, "node_modules", name, "package.json").version}`;

function run(cwd, program, ...args) {
  try {
    return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 600_000 });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

function step(title, work) {
  const start = Date.now();
  const result = work();
  console.log(`ok  ${title} (${Math.round((Date.now() - start) / 1000)} s)`);
  return result;
}

/** better-sqlite3 takes minutes to compile, so every install here is offered the checkout's binary as its prebuilt one. */
function offerBuiltSqlite() {
  const folder = join(root, "node_modules", "better-sqlite3");
  const { version } = readJson(folder, "package.json");
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  run(folder, "tar", "-czf", join(scratch, name), "build/Release/better_sqlite3.node");
}

function pack(...options) {
  const output = run(root, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", scratch, ...options);
  return JSON.parse(output).map((packed) => ({ ...packed, tarball: join(scratch, packed.filename) }));
}

function lint({ name, tarball, files }) {
  const paths = files.map((file) => file.path);
  for (const path of ["LICENSE", "README.md"]) assert(paths.includes(path), `${name} has no ${path}`);
  for (const peer of Object.keys(manifest.peerDependencies)) {
    assert(!paths.some((path) => path.includes(`node_modules/${peer}/`)), `${name} bundles ${peer}`);
  }
  // npm bundles a dependency that is nested in a workspace at that path, where nothing would find it.
  const stray = paths.find((path) => path.includes("/node_modules/") && !path.startsWith("node_modules/"));
  assert(!stray, `${name} has ${stray}: hoist that package by adding it to the root's devDependencies`);
  run(root, tool("publint"), "run", tarball, "--strict");
  run(root, tool("attw"), tarball, "--profile", "esm-only", "--no-definitely-typed");
}

/** A new application, whose scripts import from wherever `rename` points each of the root package's entries. */
function createApplication(name, specs, rename = (entry) => entry) {
  const folder = join(scratch, name);
  cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
  for (const path of readdirSync(folder).map((file) => join(folder, file))) {
    writeFileSync(path, readFileSync(path, "utf8").replace(/(?<=")strandwork(\/\w+)?(?=")/g, rename));
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, private: true }));
  install(folder, ...specs, installed("better-sqlite3"), installed("@types/node"));
  return folder;
}

const install = (folder, ...specs) => run(folder, "npm", "install", "--prefer-offline", "--no-audit", ...specs);

function runJobs(folder) {
  for (const script of ["esm.mjs", "commonjs.cjs"]) assert.equal(run(folder, "node", script), "ran\n");
  const command = tool("strandwork", folder);
  const jobs = JSON.parse(run(folder, command, "jobs", "list", "--json", "--url", "sqlite:jobs.db"));
  assert.deepEqual(
    jobs.map((job) => job.result),
    [42, 42],
  );
  run(folder, tool("strandwork-conformance", folder), "sqlite:conformance.db", "--tag", "driver", "--only", "store:");
  run(folder, tool("strandwork-conformance", folder), "sqlite:conformance.db", "--only", "isolated handlers");
  run(folder, tool("tsc"), "--noEmit", "--strict", "--module", "nodenext", "--types", "node", "types.mts");
}

function loadEveryEntry(folder) {
  // The conformance entry needs vitest, so its command stands in for it.
  for (const entry of Object.keys(manifest.exports).filter((entry) => entry !== "./conformance")) {
    const name = JSON.stringify(`strandwork${entry.slice(1)}`);
    assert(Number(run(folder, "node", "-p", `String(Object.keys(require(${name})).length)`)) > 0, `${name} is empty`);
  }
}

/** Run from a folder with no node_modules above it, so that anything loaded by path is missed. */
function runBundle(folder, servers) {
  const bare = mkdtempSync(join(scratch, "bundle-"));
  const entryPoints = [join(folder, "to-bundle.mjs")];
  buildSync({ entryPoints, bundle: true, minify: true, platform: "node", outfile: join(bare, "app.cjs") });
  for (const { url } of servers) assert.equal(run(bare, "node", "app.cjs", url), "ran\n");
}

offerBuiltSqlite();
assert(
  !/"resolved": "https?:/.test(readFileSync(join(root, "package-lock.json"), "utf8")),
  "The lock file names a host",
);

for (const { dependencies } of JSON.parse(run(root, "npm", "query", ".workspace"))) {
  for (const [name, range] of Object.entries(dependencies).filter(([name]) => !name.startsWith("@strandwork/"))) {
    assert.equal(manifest.dependencies[name], range, `The root must depend on ${name}@${range}, as a workspace does`);
  }
}

const workspaces = step("pack the workspaces", () => pack("--workspaces"));
const [whole] = step("pack the root", () => pack());
for (const packed of [...workspaces, whole]) step(`publint and arethetypeswrong: ${packed.name}`, () => lint(packed));

step("with no driver, on a Node that has node:sqlite", () =>
  run(root, "node", "scripts/new-node.js", "test/packaging/without-driver.js", whole.tarball),
);

const servers = await Promise.all([startServer("postgres"), startServer("mysql")]);
const drivers = ["pg", "mysql2", "@opentelemetry/api"].map(installed);

const packed = step("install the packed workspaces", () =>
  createApplication(
    "packed",
    [...workspaces.map(({ tarball }) => tarball), ...drivers],
    (_, adapter) => `@strandwork/${adapter ? `adapter-${adapter.slice(1)}` : "core"}`,
  ),
);
step("  ESM, CommonJS, the commands and the types", () => runJobs(packed));
step("  a minified bundle", () => runBundle(packed, servers));

const fromGit = step("install from a git URL", () => createApplication("from-git", [`git+${pathToFileURL(root)}`]));
step("  ESM, CommonJS, the commands and the types, with one driver", () => {
  // It is a later install that adds whatever peers the bundled packages demand.
  install(fromGit, installed("@opentelemetry/api"));
  for (const driver of ["pg", "mysql2"])
    assert(!existsSync(join(fromGit, "node_modules", driver)), `${driver} came too`);
  runJobs(fromGit);
});
const traced = join(scratch, "traced");
await deployTraced(fromGit, "isolated.mjs", traced);
step("  isolated handlers in a traced deployment", () => assert.equal(run(traced, "node", "isolated.mjs"), "ran\n"));
step("  every entry loads", () => {
  install(fromGit, ...drivers);
  loadEveryEntry(fromGit);
});
step("  a minified bundle", () => runBundle(fromGit, servers));

const hosts = join(scratch, "hosts");
step("install the packed root beside other runtimes and frameworks", () => {
  writeApplication(hosts);
  install(hosts, whole.tarball, ...drivers, ...hostPackages, ...managerPackages);
});
const installs = await managers({ tarball: whole.tarball, tools: hosts, scratch, databaseUrl: servers[0].url });
for (const [title, check] of Object.entries({ ...recipes(hosts, servers), ...installs })) {
  await check();
  console.log(`ok    ${title}`);
}

await Promise.all(servers.map((server) => server.stop()));
