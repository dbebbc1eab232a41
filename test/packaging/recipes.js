// Runs the code of docs/recipes.md, in an application that has the packed product installed.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { freePort } from "../../scripts/servers/index.js";

/** What the application needs beside Strandwork and its drivers. Bun and Deno are their makers' own packages. */
export const hostPackages = ["bun@1.5.0", "deno@2.9.6", "next@16.5.3", "@nestjs/core@12.6.3", "@nestjs/common@12.6.3"];

const page = readFileSync(new URL("../../docs/recipes.md", import.meta.url), "utf8");

/** Each block that starts with its file's name, and the programs that drive those. */
export function writeApplication(folder) {
  cpSync(join(import.meta.dirname, "hosts"), folder, { recursive: true });
  for (const [, code, path] of page.matchAll(/^```\w+\n(\/\/ (\S+)\n.*?)^```/gms)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), code);
  }
  const allowScripts = { bun: true, deno: true };
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module", allowScripts }));
}

/** Gives the checks by title. The first server is PostgreSQL. */
export function recipes(folder, servers) {
  const quiet = { NEXT_TELEMETRY_DISABLED: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
  const optionsOn = ({ url }) => ({ cwd: folder, env: { ...process.env, ...quiet, DATABASE_URL: url } });
  const attempt = (line, server = servers[0]) =>
    spawnSync(`PATH="node_modules/.bin:$PATH" exec ${line}`, {
      ...optionsOn(server),
      shell: true,
      encoding: "utf8",
      timeout: 900_000,
    });
  function run(line, server) {
    const { status, stdout, stderr } = attempt(line, server);
    assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
    return stdout;
  }
  const enqueue = (email) => run(`strandwork enqueue welcome --direct '${JSON.stringify({ email })}'`);
  const assertNoJobLeft = () => assert.equal(run("strandwork jobs list --name welcome --json").trim(), "[]");

  return {
    "Bun and Deno, on PostgreSQL and MySQL"() {
      const lines = page.match(/^(bun|deno) .*app\.js$/gm).map((line) => line.replace("app.js", "smoke.js"));
      assert.equal(lines.length, 2);
      for (const line of lines) for (const server of servers) assert.equal(run(line, server), "ran\n");
    },
    "a cron job and a function"() {
      for (const line of [/^\* \* .* && (.*)$/m.exec(page)[1], "node invoke.js"]) {
        enqueue("short-lived");
        assert.match(run(line), /Welcome, short-lived/);
      }
    },
    NestJS() {
      const tsconfigRaw = { compilerOptions: { experimentalDecorators: true } };
      buildSync({ entryPoints: [join(folder, "queue.service.ts")], outdir: folder, tsconfigRaw });
      enqueue("nest");
      // The handler signals its own process, and Nest ends with that signal once the job has finished.
      const { signal, stdout, stderr } = attempt("node nest.js");
      assert.deepEqual([signal, stdout], ["SIGTERM", "Mailed nest\n"], stderr);
      assertNoJobLeft();
    },
    async "Next.js"() {
      run("next build");
      const port = await freePort();
      const args = ["node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1", "--port", port];
      const server = spawn(process.execPath, args, optionsOn(servers[0]));
      let output = "";
      for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
      async function says(text) {
        for (let waits = 0; !output.includes(text); await sleep(100)) assert(waits++ < 1200, output);
      }
      try {
        await says("Ready");
        const response = await fetch(`http://127.0.0.1:${port}/api/sign-up`, {
          method: "POST",
          body: '{"email":"next"}',
        });
        assert.equal(response.status, 200, output);
        await says("Welcome, next");
      } finally {
        server.kill("SIGKILL");
      }
    },
  };
}
