import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chownSync, closeSync, existsSync, mkdtempSync, openSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { findBinaries } from "./binaries.js";
import { engines } from "./engines.js";
import { killFamily } from "./processes.js";
import { query, withDatabase } from "./query.js";

export { UnavailableError } from "./binaries.js";

const startTimeout = 120_000;

/** libfaketime, where Debian puts it. */
export const faketime = (existsSync("/usr/lib") ? readdirSync("/usr/lib") : [])
  .map((folder) => join("/usr/lib", folder, "faketime/libfaketimeMT.so.1"))
  .find((path) => existsSync(path));

const fakeClock = (file) => ({
  LD_PRELOAD: faketime,
  FAKETIME_TIMESTAMP_FILE: file,
  // The file is read at the start of each second. Reading it for every look at the clock would take a whole core.
  FAKETIME_CACHE_DURATION: "0",
  FAKETIME_DONT_FAKE_MONOTONIC: "1",
  // Or MySQL's timed waits never end, and it does not start.
  FAKETIME_FORCE_MONOTONIC_FIX: "0",
});

/**
 * A server binds its port seconds after it is chosen, and again after a crash. So the port is below those that the
 * system gives to outgoing connections, and its UDP twin stays bound, which keeps other test processes from it.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    const twin = createSocket("udp4").bind(port, "127.0.0.1").unref();
    try {
      await once(twin, "listening");
      const probe = createServer().listen(port, "127.0.0.1");
      await once(probe, "listening");
      await once(probe.close(), "close");
      return port;
    } catch (error) {
      twin.close();
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
}

/**
 * Starts a throwaway "postgres", "mysql" or "mariadb" on a free loopback port. `durable` keeps the server's own flush
 * settings. `bin` (or STRANDWORK_<NAME>_BIN) is the folder of the binaries to use. With `clockFile`, the
 * server's clock is off by what that file says at the moment, such as "+60" for seconds. For a member of a cluster,
 * `flags` are added to its command line, `firstFlags` only at its first start, and `initialise` gives the command that
 * fills its data folder.
 */
export async function startServer(name, options = {}) {
  const engine = engines[name];
  if (!engine) throw new Error(`Unknown server "${name}": expected one of ${Object.keys(engines).join(", ")}`);
  const { durable = false, bin, clockFile, flags = [], user = engine.user } = options;
  const binaries = await findBinaries(name, bin);
  const port = await freePort();
  const url = engine.url(port);
  const folder = mkdtempSync(join(tmpdir(), `strandwork-${name}-`));
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const log = join(folder, "log");
  const layout = { ...binaries, folder, data: join(folder, "data"), port, durable, user };

  const reaper = spawn(
    process.execPath,
    [fileURLToPath(new URL("reaper.js", import.meta.url)), folder, engine.stopSignal],
    { detached: true, stdio: ["pipe", "ignore", "ignore"] },
  );
  const reaped = once(reaper, "exit");
  let running;

  const failure = (what) => new Error(`${engine.title} ${what}:\n${readFileSync(log, "utf8").slice(-3000)}`);

  async function launch(program, args, env = {}) {
    const output = openSync(log, "a");
    const child = spawn(program, args, {
      ...user,
      env: { ...process.env, ...env },
      cwd: folder,
      detached: true,
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    await once(child, "spawn");
    const announce = (pid) => reaper.stdin.writable && reaper.stdin.write(`${pid}\n`);
    running = child;
    announce(child.pid);
    return child.once("exit", () => {
      running = undefined;
      announce(0);
    });
  }

  async function serve(extra = []) {
    await launch(binaries.program, [...engine.serve(layout), ...flags, ...extra], clockFile && fakeClock(clockFile));
    const deadline = Date.now() + startTimeout;
    for (;;) {
      try {
        if (!engine.database) return void (await query(url, "SELECT 1"));
        return void (await query(withDatabase(url, ""), `CREATE DATABASE IF NOT EXISTS ${engine.database}`));
      } catch (error) {
        if (!running || Date.now() > deadline) throw failure(`did not start (${error.message})`);
        await sleep(100);
      }
    }
  }

  async function crash() {
    if (running) await Promise.all([once(running, "exit"), killFamily(running.pid)]);
  }

  async function restart(extra) {
    await crash();
    await serve(extra);
  }

  async function stop() {
    reaper.stdin.end();
    await reaped;
  }

  try {
    const [code] = await once(await launch(...(options.initialise ?? engine.initialise)(layout)), "exit");
    if (code !== 0) throw failure("could not create its data folder");
    await serve(options.firstFlags);
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, port, version: binaries.version, stop, crash, restart };
}
