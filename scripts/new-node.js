// Runs `node` of a recent version with these arguments, for the tests of what Node 20 lacks.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const version = 24;
const prefix = fileURLToPath(new URL("../.servers/node", import.meta.url));

function findNode() {
  if (Number.parseInt(process.versions.node, 10) >= version) return process.execPath;
  const node = join(prefix, "bin", "node");
  if (existsSync(node)) return node;
  console.error(`Node ${version} is not installed: asking micromamba for it in ${prefix}`);
  const create = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", `nodejs=${version}`];
  execFileSync("micromamba", create, { stdio: "inherit" });
  return node;
}

try {
  const node = findNode();
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  process.exitCode = spawnSync(node, process.argv.slice(2), { stdio: "inherit", env }).status ?? 1;
} catch (error) {
  console.error(`SKIPPED: these tests need Node ${version}, or micromamba to install it (${error.message})`);
  process.exitCode = process.env.CI === "true" ? 1 : 0;
}
