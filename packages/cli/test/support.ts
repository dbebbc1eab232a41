import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createClient } from "@strandwork/core";
import { onTestFinished, vi } from "vitest";
import { freshStore } from "../../../test/support/databases.js";

export const bin = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const app = fixture("app.js");

export const until = (condition) => vi.waitUntil(condition, { timeout: 45_000, interval: 25 });

export async function scratch() {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-cli-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a process in a group of its own, with none of the variables that could name someone's real database. */
export function launch(file, args, env = {}) {
  const child = spawn(file, args, { env: { PATH: process.env.PATH, ...env }, detached: true });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  let over = false;
  const ended = once(child, "close").then(([code]) => {
    over = true;
    return { code, ...seen };
  });
  onTestFinished(async () => {
    if (!over) process.kill(-child.pid, "SIGKILL");
    await ended;
  });
  const says = (text, times = 1) =>
    until(() => {
      const all = seen.stdout + seen.stderr;
      if (all.split(text).length > times) return true;
      if (over) throw new Error(`It ended without saying ${text}:\n${all}`);
    });
  return { child, seen, ended, says };
}

export function strandwork(args, { env = {}, input = "" } = {}) {
  const { child, ended } = launch(process.execPath, [bin, ...args], env);
  child.stdin.end(input);
  return ended;
}

/** A database of the test's own, with a client on it and the command pointed at it. SQLite unless one is given. */
export async function setUp(database?, { migrate = true } = {}) {
  const folder = await scratch();
  const store = await freshStore(database ?? { name: "sqlite", url: `sqlite:${join(folder, "unused")}` });
  onTestFinished(() => store.destroy());
  const env = { DATABASE_URL: store.url };
  const client = migrate ? createClient({ backend: store.backend() }) : undefined;
  onTestFinished(() => client?.close());
  await client?.migrate();
  const run = (...args) => strandwork(args, { env });
  return {
    store,
    client,
    env,
    folder,
    run,
    start: (...args) => launch(process.execPath, [bin, ...args], env),
    async json(...args) {
      const { code, stdout, stderr } = await run(...args, "--json");
      if (code !== 0) throw new Error(`It ended with ${code}: ${stderr}${stdout}`);
      return JSON.parse(stdout);
    },
  };
}

export const hostile = "\u001b]0;title\u0007\u001b[2J\u009b31m\r\nforged\u202e";
export const controls = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
