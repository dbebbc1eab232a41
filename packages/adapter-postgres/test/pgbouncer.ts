import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { engines } from "../../../scripts/servers/engines.js";
import { freePort } from "../../../scripts/servers/index.js";
import { run, until } from "../../../test/adapters/support.js";

export const pgbouncer = [...process.env.PATH.split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find((path) => existsSync(path));

/** Starts PgBouncer in front of the database at `url`. */
export async function startPooler(url, { mode = "transaction", roundRobin = true } = {}) {
  const target = new URL(url);
  const password = target.password && `password=${decodeURIComponent(target.password)}`;
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "strandwork-pgbouncer-"));
  const file = join(folder, "pgbouncer.ini");
  chmodSync(folder, 0o755);
  // Round robin, so that one client's consecutive statements really land on different server connections.
  writeFileSync(
    file,
    `[databases]
* = host=${target.hostname} port=${target.port || 5432} user=${target.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
server_round_robin = ${Number(roundRobin)}
default_pool_size = 20
max_client_conn = 500
`,
  );
  const child = spawn(pgbouncer, [file], { ...engines.postgres.user, stdio: "ignore" });
  const exited = once(child, "exit");
  async function stop() {
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  }
  const pooled = Object.assign(new URL(url), { hostname: "127.0.0.1", port }).href;
  await until(() => run(pooled, "select 1")).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url: pooled, stop };
}
