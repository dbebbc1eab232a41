import { execFileSync } from "node:child_process";
import { chownSync, statSync } from "node:fs";
import { join } from "node:path";
import { postgres } from "@strandwork/adapter-postgres";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startServer } from "../../../scripts/servers/index.js";
import { clientOn, migrated, note, on, run } from "../../../test/adapters/support.js";

/** What the query gives inside one of the backend's transactions. */
const readInside = (backend, query) =>
  backend
    .transact(async (tx) => Promise.reject((await tx.query(query)).rows[0]), 30_000)
    .catch((thrown) => (thrown instanceof Error ? Promise.reject(thrown) : thrown));

describe.skipIf(!on("postgres").length)("a PostgreSQL with TLS and prepared transactions", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  let certificate: string;
  beforeAll(async () => {
    server = await startServer("postgres");
    const [{ data_directory: folder }] = await run(server.url, "show data_directory");
    const key = join(folder, "server.key");
    certificate = join(folder, "server.crt");
    const request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=elsewhere".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });
    chownSync(key, statSync(folder).uid, statSync(folder).gid);
    await run(server.url, "alter system set ssl = on");
    await run(server.url, "alter system set max_prepared_transactions = 1");
    await server.restart();
  }, 120_000);
  afterAll(() => server?.stop());

  async function encrypts(query) {
    const { backend } = clientOn(postgres({ url: `${server.url}?${query}` }));
    return (await readInside(backend, "select ssl from pg_stat_ssl where pid = pg_backend_pid()")).ssl;
  }

  test.for([
    "sslmode=no-verify",
    "sslMode=require",
    "ssl-mode=REQUIRED",
    "ssl=require",
    "requiressl=1",
    'ssl={"rejectUnauthorized":false}',
  ])("%s is encrypted", async (query) => expect(await encrypts(query)).toBe(true));

  test.for(["sslmode=verify-full", "ssl=true", "ssl=TRUE", "tls=true", "sslaccept=strict", "sslmode=disable&tls=1"])(
    "%s refuses a certificate from an unknown authority",
    (query) => expect(encrypts(query)).rejects.toThrow(/certificate/),
  );

  test.for(["", "sslmode=disable", "ssl=false"])("'%s' is not encrypted", async (query) => {
    expect(await encrypts(query)).toBe(false);
  });

  test("the authority that a URL names is trusted, and the host is checked if it says so", async () => {
    expect(await encrypts(`ssl-ca=${certificate}`)).toBe(true);
    await expect(encrypts(`ssl-mode=verify-full&ssl-ca=${certificate}`)).rejects.toThrow(/does not match/);
    expect(() => postgres({ url: server.url, listen: `${server.url}?tls=maybe` })).toThrow("Invalid listen: its tls");
  });

  test("with listen: false, a transaction that has enqueued can be prepared", async () => {
    const client = await migrated(postgres({ url: server.url, listen: false }));
    const tx = await new pg.Client(server.url).connect();
    onTestFinished(() => tx.end());
    await tx.query("begin");
    for (const options of [{}, { strand: "s" }, { singleton: "k" }]) await client.enqueue(note, 1, { tx, ...options });
    await tx.query("prepare transaction 'order'");
    await tx.query("commit prepared 'order'");
    expect(await client.jobs.count()).toBe(3);
  });

  test("tcp_user_timeout is set in the queue's transactions only on Linux", async () => {
    await run(
      server.url,
      "create schema mac; create function mac.version() returns text language sql as $$ select 'apple-darwin' $$",
    );
    const timeoutWith = async (query) => {
      const { backend } = await migrated(postgres({ url: `${server.url}?${query}` }));
      return (await readInside(backend, "show tcp_user_timeout")).tcp_user_timeout;
    };
    expect(await timeoutWith("options=-c search_path=mac,pg_catalog")).toBe("0");
    expect(await timeoutWith("")).toBe(process.platform === "linux" ? "30000" : "0");
  });
});
