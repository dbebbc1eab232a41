import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { fromKysely, sqlite } from "@strandwork/adapter-sqlite";
import { AbortedError, defineJob } from "@strandwork/core";
import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { openKnex } from "../../../test/adapters/libraries.js";
import { migrated, note, on, storeFor, until } from "../../../test/adapters/support.js";

const never = new Promise(() => {});

describe.for(on("sqlite"))("ctx.transaction", (database) => {
  async function open(place = "a file") {
    const store = await storeFor(database);
    const db = new Database(place === "memory" ? ":memory:" : store.options.filename, { timeout: 40_000 });
    onTestFinished(() => db.close());
    db.exec("create table credits (id int primary key)");
    const client = await migrated(sqlite({ database: db }));

    async function attempt(work, options = {}) {
      const run = (_, ctx) => ctx.transaction(work);
      const job = defineJob({ name: "credit", maxAttempts: 1, keepCompleted: true, run });
      const { id } = await client.enqueue(job);
      const worker = await client.startWorker({ jobs: [job], ...options });
      await until(async () => expect((await client.jobs.get(id)).finishedAt).not.toBeNull());
      await worker.stop();
      const { state, errors } = await client.jobs.get(id);
      return errors[0]?.message ?? state;
    }
    return { store, db, client, attempt, credits: () => db.prepare("select id from credits").pluck().all() };
  }

  describe.for(["a file", "memory"])("in %s", (place) => {
    const enders = {
      "a conflict that rolls back": (tx) =>
        expect(() => tx.exec("insert or rollback into credits values (1)")).toThrow(),
      "a trigger that rolls back"(tx) {
        tx.exec("create trigger refuse before delete on credits begin select raise(rollback, 'no'); end;");
        expect(() => tx.exec("delete from credits")).toThrow("no");
      },
    };
    const sequels = {
      nothing() {},
      "a write": (tx) => tx.exec("insert into credits values (2)"),
      "a new transaction": (tx) => tx.exec("begin; insert into credits values (2)"),
    };

    test.for(Object.keys(enders).flatMap((ender) => Object.keys(sequels).map((sequel) => [ender, sequel])))(
      "fails when it is ended by %s, and %s follows",
      async ([ender, sequel]) => {
        const { client, attempt, credits } = await open(place);
        const outcome = await attempt(async (tx) => {
          tx.exec("insert into credits values (1)");
          enders[ender](tx);
          await expect(client.enqueue(note, 1, { tx })).rejects.toThrow("in no transaction");
          sequels[sequel](tx);
        });
        expect([outcome, credits()]).toEqual([
          "The transaction was ended inside ctx.transaction, and was rolled back",
          [],
        ]);
      },
    );

    test("fails when one call ends it and begins another", async () => {
      const { attempt, credits } = await open(place);
      const outcome = await attempt((tx) => void tx.exec("select 1; rollback; begin; insert into credits values (1)"));
      expect([outcome, credits()]).toEqual([expect.stringContaining("ended inside ctx.transaction"), []]);
    });

    test("frees the write lock although its callback hangs with a query half read", async () => {
      const { attempt, credits } = await open(place);
      const hang = async (tx) => {
        tx.exec("insert into credits values (1), (2)");
        for (const _ of tx.prepare("select * from credits").iterate()) await never;
      };
      expect(await attempt(hang, { lease: 1500 })).toContain("was rolled back");
      const next = await attempt((tx) => void tx.exec("insert into credits values (4)"));
      expect([next, credits()]).toEqual(["completed", [4]]);
    });

    test("serves as the database of Drizzle and of Kysely", async () => {
      const { attempt, credits } = await open(place);
      const outcome = await attempt(async (tx) => {
        expect(tx).toBeInstanceOf(Database);
        drizzle(tx).transaction((inner) => inner.run("insert into credits values (1)"));
        await new Kysely({ dialect: new SqliteDialect({ database: tx }) })
          .insertInto("credits")
          .values({ id: 2 })
          .execute();
      });
      expect([outcome, credits()]).toEqual(["completed", [1, 2]]);
    });

    test("takes an enqueue in a transaction that Kysely opens on it", async () => {
      const { client, attempt } = await open(place);
      const outcome = await attempt(async (tx) => {
        const db = new Kysely({ dialect: new SqliteDialect({ database: tx }) });
        await db.transaction().execute((trx) => client.enqueue(note, 1, { tx: fromKysely(trx) }));
      });
      expect([outcome, await client.jobs.count({ name: "note" })]).toEqual(["completed", 1]);
    });

    test("commits with nested transactions, of which one is rolled back", async () => {
      const { client, attempt, credits } = await open(place);
      const outcome = await attempt((tx) => {
        const add = tx.transaction((...ids) => ids.map((id) => tx.prepare("insert into credits values (?)").run(id)));
        add(1);
        expect(() => add(2, 1)).toThrow("UNIQUE");
        client.enqueueSync(note, 1, { tx });
      });
      expect([outcome, credits(), await client.jobs.count({ name: "note" })]).toEqual(["completed", [1], 1]);
    });

    const endings = {
      throws: ({ attempt }, keep) => attempt((tx) => Promise.reject(keep(tx) ?? new Error("gave up"))),
      "is overdue": ({ attempt }, keep) => attempt((tx) => keep(tx) ?? never, { lease: 1500 }),
      "is abandoned": ({ client }, keep) =>
        client.backend.transact((tx) => Promise.reject(keep(tx) ?? new AbortedError("timeout")), 30_000).catch(String),
    };

    test.for(Object.keys(endings))("a callback that %s cannot write later, even into the next job's", async (how) => {
      const context = await open(place);
      let late: () => void;
      const outcome = await endings[how](context, (tx) => {
        const insert = tx.prepare("insert into credits values (?)");
        insert.run(1);
        late = () => {
          expect(() => insert.run(2)).toThrow("not open");
          expect(() => tx.exec("insert into credits values (3)")).toThrow("not open");
          expect(tx.inTransaction).toBe(false);
        };
      });
      expect(outcome).not.toBe("completed");
      late();
      const next = await context.attempt((tx) => {
        late();
        tx.exec("insert into credits values (4)");
      });
      expect([next, context.credits()]).toEqual(["completed", [4]]);
    });
  });

  test("makes the application's write fail at once, and not block, while it waits", async () => {
    const { store, db, attempt, credits } = await open();
    const timeout = () => db.pragma("busy_timeout", { simple: true });
    const outcome = await attempt(async () => {
      await null;
      expect(timeout()).toBe(0);
      expect(() => db.exec("insert into credits values (1)")).toThrow("locked");
    });
    expect([outcome, timeout(), credits()]).toEqual(["completed", 40_000, []]);

    const knex = openKnex("sqlite", store.url);
    onTestFinished(() => knex.destroy());
    const { backend } = await migrated(sqlite({ knex }));
    await knex.raw("select 1");
    const peek = async () => Promise.reject(await knex.raw("pragma busy_timeout"));
    await expect(backend.transact(peek, 30_000)).rejects.toEqual([{ timeout: 0 }]);
    expect(await knex.raw("pragma busy_timeout")).toEqual([{ timeout: 5000 }]);
  });

  test.for([
    ["a timer", "new Promise((resolve) => setTimeout(resolve, 20))", 1],
    ["only an enqueue", "client.enqueue(defineJob({ name: 'note' }), 1, { tx })", 0],
  ])("that awaits %s in two jobs", async ([, awaited, warnings]) => {
    const program = `
      import { sqlite } from "@strandwork/adapter-sqlite";
      import { createClient, defineJob } from "@strandwork/core";
      const client = createClient({ backend: sqlite({ filename: process.argv[1] }) });
      await client.migrate();
      const job = defineJob({ name: "job", run: (_, ctx) => ctx.transaction(async (tx) => void (await ${awaited})) });
      await client.enqueueMany([{ job }, { job }]);
      await (await client.startWorker({ jobs: [job] })).idle();
      console.log(await client.jobs.count({ name: "job" }));
      await client.close();`;
    const args = ["--input-type=module", "-e", program, (await storeFor(database)).options.filename];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args);
    expect([stdout.trim(), stderr.split("Await slow work before").length - 1]).toEqual(["0", warnings]);
  });
});
