import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const host = fileURLToPath(new URL("isolated/host.js", import.meta.url));

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "strandwork-hosts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts a worker in a process of its own. `says` waits for a pattern in its error output. */
function start(args, env) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ["pipe", "ignore", "pipe"] });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stderr.on("data", (text) => (output += text));
  const says = (pattern) =>
    vi.waitFor(() => pattern.exec(output) ?? expect.unreachable(output), { timeout: 55_000, interval: 20 });
  return { child, says, ended: async () => JSON.parse((await says(/Ended: (.*)\n/))[1]) };
}

describe.each(["thread", "process"])("a %s", (kind) => {
  const hosting = (ways, options) => [host, JSON.stringify({ kind, ...options }), ...ways];

  const tooLarge = (what) => expect.stringContaining(`Invalid ${what}: is larger than the limit`);

  test.for([
    ["results", { result: tooLarge("result"), objects: tooLarge("result") }],
    [
      "errors",
      { error: "Vast", joined: expect.stringContaining("too many"), uncaught: expect.stringContaining("Stray") },
    ],
    ["reports", { progress: tooLarge("progress"), log: "completed", output: "completed", messages: "sent" }],
    ["lines", { printed: expect.stringMatching(/completed|handler's process died/) }],
    ["floods", { flood: "flooded", chatter: "cancelled" }],
  ])("cannot harm a worker with a small heap by vast %s", async ([, expected]) => {
    expect(await start(["--max-old-space-size=96", ...hosting(Object.keys(expected))]).ended()).toEqual(expected);
  });

  test("that hangs has all its output shown", async () => {
    const { child, says, ended } = start(hosting(["hang"]));
    await says(/Line 1\nLine 2\nLine 3\nLine 4\nLine 5\n/);
    child.stdin.end("cancel");
    expect(await ended()).toEqual({ hang: "cancelled" });
  });

  test("has its own maxMemory, whatever heap the worker was given", async () => {
    const less = start(["--max-old-space-size=2000", ...hosting(["hoard"], { maxMemory: "32MB" })]);
    const more = start(hosting(["hoard"], { maxMemory: "600MB" }), { NODE_OPTIONS: "--max_old_space_size=96" });
    expect(await less.ended()).toEqual({ hoard: expect.stringContaining("its maxMemory is 32MB") });
    expect(await more.ended()).toEqual({ hoard: 100_000 });
  });

  test("runs under node --watch, which notices a change to the handler", async () => {
    const module = join(scratch(), "handler.mjs");
    writeFileSync(module, "export default () => 'first';");
    const { says } = start(["--watch", ...hosting(["any"], { module })]);
    await says(/"any":"first"/);
    writeFileSync(module, "export default () => 'second';");
    await says(/"any":"second"/);
  });

  test("runs under node --eval, and gets the worker's preloaded modules", async () => {
    const folder = scratch();
    const [module, preload] = [join(folder, "handler.mjs"), join(folder, "preload.cjs")];
    writeFileSync(module, "export default () => globalThis.preloaded;");
    writeFileSync(preload, "globalThis.preloaded = 'yes';");
    const code = `await import(${JSON.stringify(host)})`;
    const { ended } = start(["--input-type=module", "-e", code, "-r", preload, ...hosting(["any"], { module })]);
    expect(await ended()).toEqual({ any: "yes" });
  });
});

test("by default, a handler that takes far more memory than there is at one leap dies alone", async () => {
  const { ended } = start(["--max-old-space-size=96", host, "{}", "leap"]);
  expect(await ended()).toEqual({ leap: expect.stringContaining("probably ran out of memory") });
});

test("a thread that cannot start gives the cause", async () => {
  const preload = join(scratch(), "preload.cjs");
  writeFileSync(preload, `if (!require("node:worker_threads").isMainThread) throw new Error("Not in a thread");`);
  await start(["-r", preload, host, '{"kind":"thread"}']).says(/No thread could be started: Not in a thread/);
});

test("a bundle that has swallowed Strandwork says what to do", async () => {
  const outfile = join(scratch(), "bundle.mjs");
  const banner = { js: `const require = (await import("node:module")).createRequire(import.meta.url);` };
  buildSync({ entryPoints: [host], bundle: true, platform: "node", format: "esm", banner, outfile });
  await start([outfile, "{}"]).says(/main\.js is missing\. In a bundler, mark strandwork as external/);
});
