import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { type Database, freshStore } from "./databases.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Starts a script of the checkout, with DATABASE_URL naming a new empty database if one is given. */
export async function startScript(args: string[], database?: Database) {
  const store = database && (await freshStore(database));
  const child = spawn(process.execPath, args, { cwd: root, env: { ...process.env, DATABASE_URL: store?.url } });
  const script = { child, output: "", exitCode: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      script.output += text;
    });
  }
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await script.exitCode;
    await store?.destroy();
  });
  return script;
}

export async function runScript(args: string[], database?: Database) {
  const script = await startScript(args, database);
  return { code: await script.exitCode, output: script.output };
}
