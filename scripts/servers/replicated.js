// Clusters on the loopback interface that lose no commit when their primary dies. Each gives the `url` of its
// primary, `crash()` and `restart()` for that, the `standbyUrl` of a read-only member, and `promote()` to make that the
// primary and bring the cluster back to its full size.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { unprivileged } from "./engines.js";
import { freePort, startServer, UnavailableError } from "./index.js";
import { query } from "./query.js";

async function postgresWithStandby(options) {
  const settings = { ...options, flags: ["--synchronous_standby_names=*"] };
  const follow = ({ url }) =>
    startServer("postgres", {
      ...settings,
      initialise: ({ bin, data }) => [
        join(bin, "pg_basebackup"),
        ["--dbname", url, "--pgdata", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"],
      ],
    });
  let primary = await startServer("postgres", settings);
  let standby = await follow(primary);
  return {
    get url() {
      return primary.url;
    },
    version: primary.version,
    get standbyUrl() {
      return standby.url;
    },
    crash: () => primary.crash(),
    restart: () => primary.restart(),
    async promote() {
      await query(standby.url, "SELECT pg_promote(true, 120)");
      const dead = primary;
      primary = standby;
      // Until it has a standby of its own, the new primary confirms no commit.
      [standby] = await Promise.all([follow(primary), dead.stop()]);
    },
    stop: () => Promise.all([primary.stop(), standby.stop()]),
  };
}

const galeraLibrary = "/usr/lib/galera/libgalera_smm.so";

function galeraFlags({ group, catchUp, copy }, members) {
  const provider = {
    "gmcast.listen_addr": `tcp://127.0.0.1:${group}`,
    "ist.recv_addr": `127.0.0.1:${catchUp}`,
    "evs.suspect_timeout": "PT3S",
    "gcache.size": "16M",
    "pc.recovery": "false",
  };
  const settings = {
    "binlog-format": "ROW",
    "innodb-autoinc-lock-mode": 2,
    "innodb-log-file-size": "16M",
    "read-only": "ON",
    "wsrep-on": "ON",
    "wsrep-sync-wait": 7,
    "wsrep-provider": galeraLibrary,
    "wsrep-provider-options": Object.entries(provider)
      .map((pair) => pair.join("="))
      .join(";"),
    "wsrep-cluster-address": `gcomm://${members.map((member) => `127.0.0.1:${member.group}`)}`,
    "wsrep-node-address": `127.0.0.1:${group}`,
    "wsrep-sst-method": "rsync",
    "wsrep-sst-receive-address": `127.0.0.1:${copy}`,
  };
  return Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
}

/** Three nodes, of which only one is not `read_only`. */
async function galera(options) {
  if (!existsSync(galeraLibrary)) throw new UnavailableError("mariadb", "Galera is not installed");
  const members = [];
  for (let i = 0; i < 3; i++)
    members.push({ group: await freePort(), catchUp: await freePort(), copy: await freePort() });
  const nodes = [];
  for (const member of members) {
    const firstFlags = nodes.length ? [] : ["--wsrep-new-cluster"];
    // Under root, the rsync daemon that fills a joining node would give up its rights to the data folder.
    const own = { flags: galeraFlags(member, members), firstFlags, user: unprivileged };
    nodes.push(await startServer("mariadb", { ...options, ...own }));
  }
  // Not root, who may write to a node that is read-only.
  const urlOf = ({ url }) => url.replace("root@", "app@");
  const setWriter = ({ url }) => query(url, "SET GLOBAL read_only = OFF");
  for (const host of ["localhost", "127.0.0.1"]) {
    await query(nodes[0].url, `CREATE USER app@'${host}'`);
    await query(nodes[0].url, `GRANT ALL ON strandwork.* TO app@'${host}'`);
  }
  await setWriter(nodes[0]);
  async function untilDropped() {
    while ((await query(nodes[1].url, "SHOW STATUS LIKE 'wsrep_cluster_size'"))[0].Value !== "2") await sleep(100);
  }
  return {
    get url() {
      return urlOf(nodes[0]);
    },
    get adminUrl() {
      return nodes[0].url;
    },
    version: nodes[0].version,
    get standbyUrl() {
      return urlOf(nodes[1]);
    },
    crash: () => nodes[0].crash(),
    async restart() {
      await untilDropped();
      await nodes[0].restart();
      await setWriter(nodes[0]);
    },
    async promote() {
      await untilDropped();
      await setWriter(nodes[1]);
      nodes.push(nodes.shift());
      await nodes[2].restart();
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  };
}

/** For "postgres" or "mariadb", with the options of `startServer`. */
export const startReplicated = (name, options) => ({ postgres: postgresWithStandby, mariadb: galera })[name](options);
