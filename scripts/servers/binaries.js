import { execFile } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { engines, variable } from "./engines.js";

const run = promisify(execFile);
const installed = fileURLToPath(new URL("../../.servers", import.meta.url));

export class UnavailableError extends Error {
  constructor(name, reason) {
    const { title, advice } = engines[name];
    super(`${title} is not available (${reason}). To get it, ${advice}, or set ${variable(name, "URL")}.`);
  }
}

function usualFolders(name) {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  return [
    ...(process.env.PATH ?? "").split(delimiter),
    ...versions.map((version) => join(debian, version, "bin")),
    "/usr/sbin",
    join(installed, name, "bin"),
  ];
}

async function search(name, folders) {
  const { programs, recognises } = engines[name];
  const candidates = folders.flatMap((folder) => programs.map((program) => join(folder, program)));
  for (const candidate of candidates.filter((path) => existsSync(path))) {
    const program = realpathSync(candidate);
    const { stdout } = await run(program, ["--version"]);
    if (recognises(stdout)) return { program, bin: dirname(program), version: stdout.trim() };
  }
}

async function install(name) {
  const { title, conda } = engines[name];
  if (!conda) throw new UnavailableError(name, "not installed");
  const prefix = join(installed, name);
  console.error(`${title} is not installed: asking micromamba for ${conda} in ${prefix}`);
  try {
    await run("micromamba", ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", conda]);
  } catch (error) {
    throw new UnavailableError(name, error.code === "ENOENT" ? "not installed, nor is micromamba" : error.message);
  }
  return search(name, [join(prefix, "bin")]);
}

/** The server's program: from the chosen folder, else from this machine, else from conda-forge. */
export async function findBinaries(name, bin = process.env[variable(name, "BIN")]) {
  const found = bin ? await search(name, [bin]) : ((await search(name, usualFolders(name))) ?? (await install(name)));
  if (!found) throw new UnavailableError(name, `not found in ${bin ?? installed}`);
  return found;
}
