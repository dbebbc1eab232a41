// Installs the root's tarball with each package manager, through a registry that notes what it is asked for.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";

/** Each is its makers' own package. Bun is among the recipes' hosts. */
export const managerPackages = ["pnpm@10.34.11", "yarn@1.22.22", "@yarnpkg/cli-dist@4.19.0"];

/** Answers for no name of ours, which anyone could publish, and passes on the rest. */
async function startRegistry() {
  const upstream = (await promisify(execFile)("npm", ["config", "get", "registry"])).stdout.trim().replace(/\/$/, "");
  const asked = [];
  const server = createServer(async ({ url, headers: { accept = "*/*" } }, response) => {
    asked.push(decodeURIComponent(url));
    if (url.includes("strandwork")) return response.writeHead(404).end();
    const answer = await fetch(upstream + url, { headers: { accept } });
    const body = Buffer.from(await answer.arrayBuffer());
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") ?? "" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, asked };
}

/** Gives the checks by title. `tools` has `managerPackages` installed, and `databaseUrl` is PostgreSQL's. */
export async function managers({ tarball, tools, scratch, databaseUrl }) {
  const registry = await startRegistry();
  const at = (path) => join(tools, "node_modules", path);
  const [yarn1, yarn] = [at("yarn/bin/yarn.js"), at("@yarnpkg/cli-dist/bin/yarn.js")];
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name));

  /** `prefix` is what runs a program where there is no node_modules. */
  const check = (name, add, prefix) => async () => {
    const cwd = join(scratch, name);
    const env = {
      ...Object.fromEntries(inherited),
      npm_config_registry: registry.url,
      npm_config_update_notifier: "false",
      YARN_REGISTRY: name === "yarn-1" ? registry.url : undefined,
      YARN_NPM_REGISTRY_SERVER: registry.url,
      YARN_UNSAFE_HTTP_WHITELIST: "127.0.0.1",
      YARN_ENABLE_TELEMETRY: "0",
      // With caches of their own, they have to ask for all that they need.
      npm_config_cache: join(cwd, ".cache"),
      YARN_CACHE_FOLDER: join(cwd, ".cache"),
      YARN_GLOBAL_FOLDER: join(cwd, ".cache"),
      BUN_INSTALL_CACHE_DIR: join(cwd, ".cache"),
      XDG_CACHE_HOME: join(cwd, ".cache"),
      XDG_DATA_HOME: join(cwd, ".cache"),
      DO_NOT_TRACK: "1",
    };
    const run = (program, ...args) =>
      promisify(execFile)(program, args, { cwd, env, timeout: 600_000 }).then(
        ({ stdout }) => stdout,
        (error) => assert.fail(`${error.message}\n${error.stdout}`),
      );
    mkdirSync(cwd);
    cpSync(join(import.meta.dirname, "consumer"), cwd, { recursive: true });
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ name: "application", private: true }));
    registry.asked.length = 0;
    await run(...add, tarball);
    // A later install may drop or look for what the first one left alone.
    await run(...add, "pg");
    assert(registry.asked.includes("/pg"), "It did not use the registry that it was given");
    assert.deepEqual(
      registry.asked.filter((path) => path.includes("strandwork")),
      [],
    );
    assert.equal(await run(...(prefix ?? []), "node", "isolated.mjs"), "ran\n");
    const command = prefix ? [...prefix, "strandwork"] : [join(cwd, "node_modules", ".bin", "strandwork")];
    await run(...command, "migrate", "--url", databaseUrl, "--schema", name.replace("-", "_"));
  };

  return {
    npm: check("npm", ["npm", "install", "--no-audit"]),
    pnpm: check("pnpm", [at(".bin/pnpm"), "add"]),
    "Yarn 1": check("yarn-1", ["node", yarn1, "add"]),
    "Yarn, with Plug'n'Play": check("yarn", ["node", yarn, "add"], ["node", yarn]),
    Bun: check("bun", [at(".bin/bun"), "add"]),
  };
}
