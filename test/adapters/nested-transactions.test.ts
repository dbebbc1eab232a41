import { once } from "node:events";
import { PGlite } from "@electric-sql/pglite";
import { fromDrizzle } from "@strandwork/adapter-postgres";
import { createClient, defineJob } from "@strandwork/core";
import { drizzle as drizzleSqlite } from "drizzle-orm/better-sqlite3";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle as drizzlePg } from "drizzle-orm/node-postgres";
import { drizzle as drizzlePglite } from "drizzle-orm/pglite";
import { drizzle as drizzlePostgresJs } from "drizzle-orm/postgres-js";
import knex from "knex";
import { Kysely, MysqlDialect, PostgresDialect, SqliteDialect } from "kysely";
import postgresJs from "postgres";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { freshStore } from "../support/databases.js";
import { createContested, loseDeadlock } from "./deadlock.js";
import { adapters, note, on, quiet, run, until } from "./support.js";

// Each helper runs `work` in a transaction of its own, on the `tx` that it is given.

async function bracket(begin, commit, rollback, work) {
  await begin();
  try {
    await work();
    await commit();
  } catch (error) {
    await rollback();
    throw error;
  }
}

const byHand =
  (send, [begin, commit, rollback] = ["begin", "commit", "rollback"]) =>
  (tx, work) =>
    bracket(
      () => send(tx, begin),
      () => send(tx, commit),
      () => send(tx, rollback),
      work,
    );

const withKysely = (dialectFor) => (tx, work) => new Kysely({ dialect: dialectFor(tx) }).transaction().execute(work);

const withKnex =
  (client, connectionOf = (tx) => tx) =>
  (tx, work) =>
    knex({ client, useNullAsDefault: true }).transaction(work, { connection: connectionOf(tx) });

const query = (tx, text) => tx.query(text);
const exec = (tx, text) => tx.exec(text);
const unsafe = (tx, text) => tx.unsafe(text);

async function onServer(database, backendFor = (store) => [store.backend()]) {
  const store = await freshStore(database);
  const [backend, end] = backendFor(store);
  return {
    backend,
    url: store.url,
    run: (text) => run(store.url, text),
    async close() {
      await end?.();
      await store.destroy();
    },
  };
}

const pgHelpers = {
  "plain statements": byHand(query),
  "other spellings": byHand(query, ["/* pay */ START TRANSACTION READ WRITE;", "END -- paid", "abort work"]),
  "prepared statements": byHand((tx, text) => tx.query({ name: text, text })),
  Drizzle: (tx, work) => drizzlePg(tx).transaction(work),
  knex: withKnex("pg"),
  Kysely: withKysely((tx) => new PostgresDialect({ pool: { connect: async () => tx } })),
};

const postgresJsHelpers = {
  begin: (tx, work) => tx.begin(work),
  savepoint: (tx, work) => tx.savepoint("mine", work),
  "plain statements": byHand(unsafe),
  async "a reserved connection"(tx, work) {
    const sql = await tx.reserve();
    await bracket(
      () => sql`begin`,
      () => sql`commit`,
      () => sql`rollback`,
      work,
    ).finally(sql.release);
  },
  Drizzle: (tx, work) => drizzlePostgresJs(tx).transaction(work),
};

const pgliteHelpers = {
  transaction: (tx, work) => tx.transaction(work),
  "plain statements": byHand(query),
  exec: byHand(exec),
  Drizzle: (tx, work) => drizzlePglite({ client: tx }).transaction(work),
};

const mysqlHelpers = {
  beginTransaction: (tx, work) =>
    bracket(
      () => tx.beginTransaction(),
      () => tx.commit(),
      () => tx.rollback(),
      work,
    ),
  "plain statements": byHand(query),
  "prepared statements": byHand((tx, text) => tx.execute(text), ["start transaction", "commit", "rollback"]),
  Drizzle: (tx, work) => drizzleMysql(tx).transaction(work),
  knex: withKnex("mysql2", (tx) => tx.connection),
  Kysely: withKysely((tx) => new MysqlDialect({ pool: { getConnection: (done) => done(null, tx.connection) } })),
};

const sqliteHelpers = {
  "plain statements": byHand(exec, ["begin immediate", "end transaction", "rollback"]),
  "prepared statements"(tx, work) {
    const [begin, commit, rollback] = ["BEGIN", "COMMIT", "ROLLBACK"].map((text) => tx.prepare(text));
    return bracket(
      () => begin.run(),
      () => commit.run(),
      () => rollback.run(),
      work,
    );
  },
  "Drizzle's statements": byHand((tx, text) => drizzleSqlite(tx).run(text)),
  knex: withKnex("better-sqlite3"),
  Kysely: withKysely((tx) => new SqliteDialect({ database: tx })),
};

const drivers = [
  ...on("postgres").flatMap((database) => [
    { name: "pg", open: () => onServer(database), send: query, helpers: pgHelpers },
    {
      name: "postgres.js",
      open: () =>
        onServer(database, ({ url }) => {
          const sql = postgresJs(url);
          return [adapters.postgres({ sql }), () => sql.end()];
        }),
      send: unsafe,
      helpers: postgresJsHelpers,
    },
    {
      name: "PGlite",
      async open() {
        const pglite = await PGlite.create();
        const run = async (text) => (await pglite.query(text)).rows;
        return { backend: adapters.postgres({ pglite }), run, close: () => pglite.close() };
      },
      send: exec,
      helpers: pgliteHelpers,
    },
  ]),
  ...on("mysql", "mariadb").map((database) => ({
    name: database.name,
    open: () => onServer(database, (store) => [store.backend({ url: `${store.url}?multipleStatements=true` })]),
    send: query,
    helpers: mysqlHelpers,
  })),
  ...on("sqlite").map((database) => ({
    name: "sqlite",
    open: () => onServer(database),
    send: exec,
    helpers: sqliteHelpers,
  })),
];

describe.for(drivers)("inside ctx.transaction on $name", ({ name, open, send, helpers }) => {
  const onMysql = helpers === mysqlHelpers;
  const onPostgres = !onMysql && name !== "sqlite";
  const [usual] = Object.values(helpers);
  let store: Awaited<ReturnType<typeof open>>;
  let client: ReturnType<typeof createClient>;
  let handler: (ctx) => unknown;
  const job = defineJob({
    name: "credit",
    maxAttempts: 2,
    backoff: 0,
    keepCompleted: true,
    run: (_, ctx) => handler(ctx),
  });

  beforeAll(async () => {
    store = await open();
    client = createClient({ backend: store.backend, logger: quiet });
    await client.migrate();
    await store.run("create table credits (id int)");
    await client.startWorker({ jobs: [job], pollInterval: 20 });
  }, 120_000);
  beforeEach(() => store.run("delete from credits"));
  afterAll(async () => {
    await client?.close();
    await store?.close();
  });

  const credit = async (tx, id) => void (await send(tx, `insert into credits values (${id})`));
  const decline = () => Promise.reject(new Error("declined"));

  async function outcomeOf(run, options = {}) {
    handler = run;
    const { id } = await client.enqueue(job, undefined, options);
    await until(async () => expect((await client.jobs.get(id)).finishedAt).not.toBeNull());
    const { state, errors } = await client.jobs.get(id);
    const credits = (await store.run("select id from credits order by id")).map(({ id }) => id);
    return { state, errors: errors.map(({ message }) => message), credits };
  }

  const inTransaction = (work) => outcomeOf((ctx) => ctx.transaction((tx) => work(tx, ctx.attempt)));
  const completed = (credits, errors = []) => ({ state: "completed", errors, credits });
  const failed = (credits, ...errors) => ({
    state: "failed",
    errors: errors.map((text) => expect.stringContaining(text)),
    credits,
  });

  describe.for(Object.keys(helpers))("a helper's transaction through %s", (how) => {
    const helper = helpers[how];

    test("commits only with the job, and rolls back only its own writes", async () => {
      const outcome = await inTransaction(async (tx, attempt) => {
        await credit(tx, 1);
        await helper(tx, async () => {
          await credit(tx, 2);
          await expect(helper(tx, () => credit(tx, 3).then(decline))).rejects.toThrow("declined");
        });
        const undone = helper(tx, async () => {
          await helper(tx, () => credit(tx, 4));
          await client.enqueue(note, 1, { tx });
          await send(tx, "select * from missing");
        });
        await expect(undone).rejects.toThrow("missing");
        await credit(tx, 5);
        if (attempt === 1) await decline();
      });
      expect(outcome).toEqual(completed([1, 2, 5], ["declined"]));
      expect(await client.jobs.count({ name: "note" })).toBe(0);
    });
  });

  test("a helper's transaction commits only with its step", async () => {
    const outcome = await outcomeOf((ctx) =>
      ctx.step(
        "credit",
        async (tx) => {
          await usual(tx, () => credit(tx, 1));
          if (ctx.attempt === 1) await decline();
        },
        { transaction: true },
      ),
    );
    expect(outcome).toEqual(completed([1], ["declined"]));
  });

  test("so does a whole transaction in one text, and quoted text is left alone", async () => {
    const outcome = await inTransaction(async (tx, attempt) => {
      await send(tx, "begin; insert into credits values (length('; commit;')); commit;\n");
      if (attempt === 1) await decline();
    });
    expect(outcome).toEqual(completed([9], ["declined"]));
  });

  const commits = ["commit", "select 1; commit; select 1", "commit; begin"];
  if (onMysql) commits.push("create table made (id int)", "set autocommit = 1");
  const sequels = {
    returns() {},
    throws: decline,
    "fails a statement": (tx) => send(tx, "select * from missing"),
  };

  describe.for(commits)("after `%s`, the job is not retried", (text) => {
    test.for(Object.keys(sequels))("if the handler %s", async (sequel) => {
      const outcome = await inTransaction(async (tx) => {
        await credit(tx, 1);
        await (async () => send(tx, text))().catch(() => {});
        await sequels[sequel](tx);
      });
      expect(outcome).toEqual(failed([1], "may have been committed"));
    });
  });

  test("nor is it after a commit in a step", async () => {
    const work = (tx) =>
      credit(tx, 1)
        .then(() => send(tx, "commit"))
        .then(decline);
    const outcome = await outcomeOf((ctx) => ctx.step("credit", work, { transaction: true }));
    expect(outcome).toEqual(failed([1], "may have been committed"));
  });

  test("nor if the handler throws another error in that one's place", async () => {
    const work = (tx) => credit(tx, 1).then(() => send(tx, "commit"));
    const outcome = await outcomeOf((ctx) => ctx.transaction(work).catch(decline));
    expect(outcome).toEqual(failed([1], "may have been committed"));
  });

  test("nor if its timeout then aborts it", async () => {
    const work = async (tx, signal) => {
      await credit(tx, 1);
      await send(tx, "commit");
      if (!signal.aborted) await once(signal, "abort");
      signal.throwIfAborted();
    };
    const outcome = await outcomeOf((ctx) => ctx.transaction((tx) => work(tx, ctx.signal)), {
      timeout: 500,
      maxAttempts: 20,
    });
    expect(outcome).toMatchObject({ state: "failed", credits: [1] });
  });

  test("after a rollback of the whole, nothing that follows is committed, and the job is retried", async () => {
    const outcome = await inTransaction(async (tx, attempt) => {
      if (attempt === 1) await send(tx, "rollback");
      await credit(tx, attempt);
      if (attempt === 1) await send(tx, "commit");
    });
    expect(outcome).toEqual(completed([2], [expect.stringContaining("was rolled back")]));
  });

  test("a rollback after a failed statement does not hide that statement's error", async () => {
    const outcome = await inTransaction((tx) =>
      bracket(
        () => {},
        () => {},
        () => send(tx, "rollback"),
        () => send(tx, "select * from missing"),
      ),
    );
    expect(outcome).toEqual(failed([], "missing", "missing"));
  });

  test("a transaction that was left open is not committed", async () => {
    const outcome = await inTransaction(async (tx) => {
      await send(tx, "begin");
      await credit(tx, 1);
    });
    expect(outcome).toEqual(failed([], "neither committed", "neither committed"));
  });

  test("work that outlives a failed attempt writes nothing", async () => {
    let kept: unknown;
    const outcome = await inTransaction(async (tx, attempt) => {
      kept ??= tx;
      if (attempt === 1) await decline();
      await expect(credit(kept, 1)).rejects.toThrow(/has ended|not open/);
    });
    expect(outcome).toEqual(completed([], ["declined"]));
  });

  test.skipIf(name === "sqlite")(
    "of two transactions at once, one's rollback never silently undoes the other",
    async () => {
      const outcome = await inTransaction(async (tx) => {
        await Promise.allSettled([usual(tx, () => credit(tx, 1)), usual(tx, () => credit(tx, 2).then(decline))]);
      });
      const takesTurns = name === "postgres.js" || name === "PGlite";
      expect(outcome).toEqual(takesTurns ? completed([1]) : failed([], "other work", "other work"));
    },
  );

  test.runIf(name === "postgres.js" || name === "PGlite")(
    "nor does it undo a write that was made beside it",
    async () => {
      const outcome = await inTransaction(async (tx) => {
        let begun: () => void;
        const beside = new Promise<void>((resolve) => {
          begun = resolve;
        }).then(() => client.enqueue(note, 1, { tx }));
        await usual(tx, async () => {
          begun();
          await beside;
          await decline();
        }).catch(() => {});
      });
      expect(outcome).toEqual(failed([], "other work", "other work"));
    },
  );

  test.runIf(name === "postgres.js" || name === "PGlite")(
    "a nested transaction's rollback() undoes it alone",
    async () => {
      const outcome = await inTransaction(async (tx) => {
        await credit(tx, 1);
        await usual(tx, (inner) => credit(inner, 2).then(() => inner.rollback()));
      });
      expect(outcome).toEqual(completed([1]));
    },
  );

  test.skipIf(name === "sqlite")("nor one that follows a plain `begin` without waiting for it", async () => {
    const outcome = await inTransaction((tx) =>
      Promise.allSettled([byHand(send)(tx, decline), credit(tx, 1)]).then(() => {}),
    );
    expect(outcome).toEqual(failed([], "other work", "other work"));
  });

  const drizzles = { pg: drizzlePg, "postgres.js": drizzlePostgresJs, PGlite: (client) => drizzlePglite({ client }) };

  test.runIf(onPostgres)("a helper gets the isolation level that it asks for, or an error", async () => {
    const outcome = await inTransaction(async (tx, attempt) => {
      if (attempt === 1) await credit(tx, 1);
      const check = "insert into credits select 2 where current_setting('transaction_isolation') = 'serializable'";
      await drizzles[name](tx).transaction(
        async (inner) => {
          await inner.transaction((innermost) => innermost.execute(check));
          await client.enqueue(note, 1, { tx: fromDrizzle(inner) });
        },
        { isolationLevel: "serializable" },
      );
    });
    expect(outcome).toEqual(completed([2], [expect.stringMatching(/isolation level/i)]));
    expect(await client.jobs.destroy({ name: "note" })).toBe(1);
  });

  test.runIf(onPostgres)("a helper's read-only transaction is that, and only while it lasts", async () => {
    const outcome = await inTransaction(async (tx) => {
      const readOnly = byHand(send, ["begin read only", "commit", "rollback"]);
      await expect(readOnly(tx, () => credit(tx, 1))).rejects.toThrow("read-only");
      await readOnly(tx, () => send(tx, "select 1"));
      await credit(tx, 2);
    });
    expect(outcome).toEqual(completed([2]));
  });

  test.runIf(onMysql)("a deadlock in a helper's transaction is no commit, so the job is retried", async () => {
    await createContested(store.url);
    const outcome = await inTransaction(async (tx, attempt) => {
      await tx.query("set @account = 1");
      await usual(tx, async () => {
        await credit(tx, attempt);
        if (attempt === 1) await loseDeadlock(store.url, (text) => tx.query(text));
      });
    });
    expect(outcome).toEqual(completed([2], [expect.stringContaining("was rolled back")]));
  });
});
