import { postgres } from "@strandwork/adapter-postgres";
import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { areas } from "../../../conformance-tests/src/cases/index.js";
import { Runner, timeoutOf } from "../../../conformance-tests/src/runner.js";
import { libraries } from "../../../test/adapters/libraries.js";
import { clientOn, exercise, migrated, note, on, run, until } from "../../../test/adapters/support.js";
import { freshStore } from "../../../test/support/databases.js";
import { pgbouncer, startPooler } from "./pgbouncer.js";

const [database] = on("postgres");
const missing = database && !pgbouncer && process.env.CI !== "true";
if (missing) console.error("SKIPPED: PgBouncer is not installed (apt install pgbouncer, brew install pgbouncer).");

// Every fourth case of each area, unless STRANDWORK_PGBOUNCER=all. The cases with a time limit of their own are the long ones.
const cases = Object.values(areas).flatMap((all) =>
  process.env.STRANDWORK_PGBOUNCER === "all"
    ? all
    : all.filter(({ timeout }) => !timeout).filter((_, i) => i % 4 === 0),
);

describe.skipIf(!database || missing)("behind PgBouncer in transaction mode", () => {
  let store: Awaited<ReturnType<typeof freshStore>>;
  let pooler: Awaited<ReturnType<typeof startPooler>>;
  let runner: Runner;
  beforeAll(async () => {
    store = await freshStore(database);
    pooler = await startPooler(store.url);
    runner = await Runner.open({ subject: () => createSubject(pooler.url) });
  });
  afterAll(async () => {
    await runner?.close();
    await pooler?.stop();
    await store?.destroy();
  });

  test("concurrent migrations, keys and locks work, and leave nothing on the shared connections", async () => {
    const clients = Array.from({ length: 5 }, () => clientOn(postgres({ url: pooler.url, listen: false })));
    await Promise.all(clients.map((client) => client.migrate()));
    await exercise(clients[0]);
    const leftovers = `select name from pg_settings where source = 'session' and name <> 'application_name'
      union all select name from pg_prepared_statements union all select pg_listening_channels()
      union all select 'lock' from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()`;
    for (let i = 0; i < 20; i++) expect(await run(pooler.url, leftovers)).toEqual([]);
  });

  test("a direct URL brings wake-ups back", async () => {
    const options = { url: pooler.url, schema: "direct" };
    const client = await migrated(postgres({ ...options, listen: store.url }));
    const hints = [];
    client.backend.subscribe((hint) => hints.push(hint));
    await until(() => expect(hints).toEqual(["ready", "gates"]));
    await clientOn(postgres({ ...options, url: `${pooler.url}?application_name=producer` })).enqueue(note, 1);
    await until(() => expect(hints.slice(2)).toEqual(["ready"]));
  });

  test.for([true, false])("with listen left on, no LISTEN is left behind (round robin: %s)", async (roundRobin) => {
    const { url, stop } = await startPooler(store.url, { roundRobin });
    onTestFinished(stop);
    // Several server connections, as a pooler in use has.
    await Promise.all([1, 2, 3].map(() => run(url, "select pg_sleep(0.05)")));
    const client = await migrated(postgres({ url, schema: "left_on" }));
    const hints = [];
    client.backend.subscribe((hint) => hints.push(hint));
    const { transaction, close } = await libraries.postgres.pg(url);
    onTestFinished(close);
    // Once it has given up listening, the client tells its own workers of a caller's transaction.
    await until(async () => {
      await transaction((tx) => client.enqueue(note, 1, { tx }));
      expect(hints).toContain("ready");
    });
    expect(hints).not.toContain("gates");
    const channels = "select array(select pg_listening_channels()) as channels, pg_sleep(0.05)";
    for (const [row] of await Promise.all(Array.from({ length: 8 }, () => run(url, channels))))
      expect(row.channels).toEqual([]);
  });

  test("in session mode, LISTEN works through it", async () => {
    const { url, stop } = await startPooler(store.url, { mode: "session" });
    onTestFinished(stop);
    const client = await migrated(postgres({ url, schema: "by_session" }));
    const hints = [];
    client.backend.subscribe((hint) => hints.push(hint));
    await until(() => expect(hints).toEqual(["ready", "gates"]));
    await clientOn(postgres({ url: store.url, schema: "by_session" })).enqueue(note, 1);
    await until(() => expect(hints.slice(2)).toEqual(["ready"]));
  });

  for (const testCase of cases) {
    test(testCase.name, { timeout: timeoutOf(testCase) + 60_000 }, ({ signal, skip }) => {
      skip(runner.unmetNeeds(testCase).length > 0);
      return runner.run(testCase, { signal });
    });
  }
});
