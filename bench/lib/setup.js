import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { refuse } from "./options.js";

const folder = fileURLToPath(new URL("../peers", import.meta.url));
const tooOld = `The other queues need Node 22 or later, and this is ${process.version}`;

function fetchNode() {
  const prefix = fileURLToPath(new URL("../../.servers/node", import.meta.url));
  const node = join(prefix, "bin/node");
  if (existsSync(node)) return node;
  console.error(`${tooOld}: asking micromamba for Node 24 in ${prefix}`);
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=24"];
  if (spawnSync("micromamba", args, { stdio: "inherit" }).status !== 0) {
    refuse("That failed. Run this under a newer Node, or name one with --node.");
  }
  return node;
}

/** Every queue is measured under the same Node. Never returns. */
export function rerunUnderNewerNode(node = fetchNode()) {
  const version = spawnSync(node, ["-p", "process.versions.node"], { encoding: "utf8" }).stdout;
  if (!(Number.parseInt(version, 10) >= 22)) refuse(`${tooOld}. Nor is ${node} such a Node.`);
  process.exit(spawnSync(node, process.argv.slice(1), { stdio: "inherit" }).status ?? 1);
}

export function installPeers() {
  const bin = dirname(process.execPath);
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, npm_config_nodedir: dirname(bin) };
  const succeeds = (program, args, stdio = "ignore") =>
    spawnSync(program, args, { cwd: folder, env, stdio }).status === 0;
  const nativeLoads = succeeds(process.execPath, ["-e", 'new (require("./node_modules/better-sqlite3"))(":memory:")']);
  if (nativeLoads && succeeds("npm", ["ls"])) return;
  console.error(`Installing the other queues in ${folder}. Compiling SQLite can take a few minutes.`);
  if (!nativeLoads) rmSync(join(folder, "node_modules/better-sqlite3"), { recursive: true, force: true });
  if (!succeeds("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], "inherit")) {
    refuse("The other queues could not be installed.");
  }
}
