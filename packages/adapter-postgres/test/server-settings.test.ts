import { postgres } from "@strandwork/adapter-postgres";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startServer } from "../../../scripts/servers/index.js";
import { migrated, note, on, run } from "../../../test/adapters/support.js";

/** What the query gives inside one of the backend's transactions. */
const readInside = (backend, query) =>
  backend
    .transact(async (tx) => Promise.reject((await tx.query(query)).rows[0]), 30_000)
    .catch((thrown) => (thrown instanceof Error ? Promise.reject(thrown) : thrown));

describe.skipIf(!on("postgres").length)("a PostgreSQL with prepared transactions", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer("postgres", { flags: ["--max_prepared_transactions=1"] });
  }, 120_000);
  afterAll(() => server?.stop());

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
