import { once } from "node:events";
import { join } from "node:path";
import { postgres } from "@strandwork/adapter-postgres";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startServer } from "../../../scripts/servers/index.js";
import { clientOn, migrated, on, run, storeFor, until } from "../../../test/adapters/support.js";

async function findingAt(url, name) {
  const backend = postgres({ url });
  const findings = await backend.diagnose().finally(() => backend.close());
  const { level, message } = findings.find(({ check }) => check === name);
  return `${level}: ${message}`;
}

async function connect(config) {
  const client = await new pg.Client(config).on("error", () => {}).connect();
  onTestFinished(() => client.end());
  return client;
}

/** Puts a function of this schema in front of PostgreSQL's own. */
const preferring = (url, schema) => `${url}?options=${encodeURIComponent(`-c search_path=${schema},pg_catalog`)}`;

describe.skipIf(!on("postgres").length)("doctor on a PostgreSQL of its own", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  let ordinary: string;
  /** Its commits wait for no standby. */
  const admin = (text) => run(`${server.url}?options=${encodeURIComponent("-c synchronous_commit=local")}`, text);
  const sees = (url, check, pattern) => until(async () => expect(await findingAt(url, check)).toMatch(pattern));

  async function demand(names) {
    await admin(`alter system set synchronous_standby_names = '${names}'`);
    await admin("select pg_reload_conf()");
    await until(async () =>
      expect(await admin("show synchronous_standby_names")).toEqual([{ synchronous_standby_names: names }]),
    );
  }

  beforeAll(async () => {
    server = await startServer("postgres", { flags: ["--wal_level=logical", "--max_prepared_transactions=1"] });
    await admin("create role app login");
    ordinary = server.url.replace("postgres@", "app@");
    await admin("grant create on database postgres to app");
    const backend = postgres({ url: ordinary });
    await backend.migrate().finally(() => backend.close());
  }, 120_000);
  afterAll(() => server?.stop());

  test("counts the standbys that a quorum or a priority list needs", { timeout: 120_000 }, async () => {
    const standby = await startServer("postgres", {
      flags: ["--cluster_name=East 1", "--max_prepared_transactions=1"],
      initialise: ({ bin, data }) => [
        join(bin, "pg_basebackup"),
        ["--dbname", server.url, "--pgdata", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"],
      ],
    });
    onTestFinished(() => demand("").finally(standby.stop));
    await sees(server.url, "replication", /^warning: No standby is synchronous/);
    for (const names of ['ANY 2 ("east 1", b, c)', 'first 2 (b, "East 1")', "2 (*)"]) {
      await demand(names);
      for (const url of [server.url, ordinary]) await sees(url, "replication", /^error: .* needs 2 and has 1/);
    }
    for (const names of ['ANY 1 (b, "east 1")', 'b, "East 1"', "*"]) {
      await demand(names);
      await sees(server.url, "replication", /^ok: Commits wait for a synchronous standby/);
      expect(await findingAt(ordinary, "replication")).toMatch(/^warning: Not checked.*pg_monitor/);
    }
  });

  test("does not take a logical consumer for a standby", async () => {
    const consumer = await connect({ connectionString: server.url, replication: "database", application_name: "cdc" });
    onTestFinished(() => demand(""));
    await consumer.query("CREATE_REPLICATION_SLOT cdc TEMPORARY LOGICAL pgoutput");
    for (const url of [server.url, ordinary]) expect(await findingAt(url, "replication")).toMatch(/^ok: No standby/);
    await demand("east");
    for (const url of [server.url, ordinary]) expect(await findingAt(url, "replication")).toMatch(/^error: .* has 0/);
    await demand("*");
    consumer.query("START_REPLICATION SLOT cdc LOGICAL 0/0 (proto_version '1', publication_names 'p')").catch(() => {});
    await once(consumer.connection, "replicationStart");
    // A status message, since a consumer confirms commits only once it has said how far it has flushed.
    consumer.connection.sendCopyFromChunk(Buffer.from(`72${"0000000000000001".repeat(4)}00`, "hex"));
    await sees(server.url, "replication", /^warning: Consumers that cannot be promoted/);
  });

  test("says that it cannot see the age of another role's transaction", async () => {
    const other = await connect(server.url);
    await sees(ordinary, "old transactions", /^ok/);
    await other.query("begin");
    expect(await findingAt(ordinary, "old transactions")).toMatch(/^warning: Not checked.*pg_monitor/);
    expect(await findingAt(server.url, "old transactions")).toMatch(/^ok/);
  });

  test("lists old transactions, prepared ones too", async () => {
    await admin(`create schema later;
      create function later.now() returns timestamptz language sql as $$ select pg_catalog.now() + '2 min' $$`);
    await admin("begin; prepare transaction 'forgotten'");
    onTestFinished(() => admin("rollback prepared 'forgotten'"));
    const other = await connect(server.url);
    await other.query("begin");
    expect(await findingAt(preferring(server.url, "later"), "old transactions")).toMatch(
      /^warning: .*prepared transaction 'forgotten'; process \d+, idle in transaction, open for 1\d\d s/,
    );
  });

  test("finds a setting that is off only for the queue's role or tables", async () => {
    await admin("create role reports; alter role reports set synchronous_commit = off");
    for (const check of ["synchronous_commit", "autovacuum"]) expect(await findingAt(server.url, check)).toBe("ok: on");
    await admin(`alter role app set synchronous_commit = off;
      alter table strandwork.inbox set (fillfactor = 90, autovacuum_enabled = false)`);
    expect(await findingAt(server.url, "synchronous_commit")).toMatch(/^warning: It is off for the role app:/);
    expect(await findingAt(server.url, "autovacuum")).toMatch(/^warning: It is off for the table inbox:/);
  });
});

test.for(on("postgres"))("a server that says it is CockroachDB is refused by name", async (database) => {
  const store = await storeFor(database);
  await migrated(store.backend());
  const version = "CockroachDB CCL v25.4.0 (x86_64-pc-linux-gnu, built 2025/10/28)";
  await run(store.url, `create function version() returns text language sql as $$ select '${version}' $$`);
  const client = clientOn(postgres({ url: preferring(store.url, "public") }));
  await expect(client.jobs.count()).rejects.toThrow("CockroachDB is not supported");
});
