import { mysql } from "@strandwork/adapter-mysql";
import { postgres } from "@strandwork/adapter-postgres";
import { type Client, createClient, defineJob, definePipeline } from "@strandwork/core";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { expectActionsToJoin, expectOthersEnqueuePassedOver } from "../adapters/actions.js";
import { awkwardText, clientOn, note, quiet, until } from "../adapters/support.js";
import { freshStore, onePerAdapter } from "../support/databases.js";
import { defineNeighbourTests } from "./neighbours.js";

const step = defineJob({ name: "step", run: (input) => input });
const flow = definePipeline("flow").start(step);
const payload = { text: awkwardText };
const regret = new Error("changed my mind");

const refusal = (message) => ({ name: "ValidationError", field: "tx", message: expect.stringMatching(message) });

export async function enqueueEveryKind(client, tx) {
  const limited = { concurrency: { key: awkwardText, enqueueLimit: 1 } };
  const results = [
    await client.enqueue(note, payload, { tx: tx() }),
    ...(await client.enqueueMany(Array(3).fill({ job: note, payload }), { tx: tx() })),
    // At once, so that their statements would interleave if two wrappers passed for two transactions.
    ...(await Promise.all([1, 2].map(() => client.enqueue(note, payload, { tx: tx(), strand: awkwardText })))),
    await client.enqueue(note, payload, { tx: tx(), singleton: awkwardText }),
    await client.enqueue(note, payload, { tx: tx(), ...limited }),
    await client.enqueue(note, payload, { tx: tx(), delay: 1, concurrency: { key: "slots", performLimit: 1 } }),
  ];
  const again = (options) => client.enqueue(note, payload, { tx: tx(), ...options });
  const twin = { singleton: awkwardText };
  expect(await again({ ...twin, onConflict: "patient" })).toMatchObject({ id: results[6].id, outcome: "dropped" });
  expect(await again({ ...twin, onConflict: "overwrite" })).toMatchObject({ id: results[6].id });
  expect(await again(limited)).toMatchObject({ outcome: "rejected" });
  return { ids: results.map(({ id }) => id), pipeline: await client.pipelines.start(flow, payload, { tx: tx() }) };
}

const idsFrom = {
  postgres: (id) => `select setval(pg_get_serial_sequence('strandwork.jobs_v3', 'id'), ${id})::text`,
  mysql: (id) => `alter table strandwork_jobs_v3 auto_increment = ${id}`,
  mariadb: (id) => `alter table strandwork_jobs_v3 auto_increment = ${id}`,
  sqlite: (id) => `update sqlite_sequence set seq = ${id} where name = 'strandwork_jobs_v3'`,
};

/**
 * What every wrapper must do. `open(name, url)` gives the library's `roots`, which are no transactions, and its ways to
 * run a `transaction(work)`, one `nested(t, work)`, a statement in one with `execute(t, text)`, and to `close()`. It may
 * give the `backend()` to use. `more` defines the library's own cases.
 */
export function defineWrapperTests({ wrap, open, more = (_context, _database) => {}, databases = onePerAdapter }) {
  defineNeighbourTests({ wrap, open, databases });
  describe.for(databases)("$name", (database) => {
    const context = {};
    let store: Awaited<ReturnType<typeof freshStore>>;
    let orm: Awaited<ReturnType<typeof open>>;
    let client: Client;
    const sql = (text) => orm.transaction((t) => orm.execute(t, text));
    const enqueue = (t, value, options = {}) => client.enqueue(note, value, { tx: wrap(t), ...options });
    const stored = async () => (await client.jobs.list({ name: "note" })).map((job) => job.payload).sort();

    beforeAll(async () => {
      store = await freshStore(database);
      orm = await open(database.name, store.url);
      client = createClient({ backend: (orm.backend ?? store.backend)(), logger: quiet });
      await client.migrate();
      await sql("create table orders (id int primary key, n int)");
      Object.assign(context, { store, orm, client, enqueue, stored });
    });
    afterAll(async () => {
      await client?.close();
      await orm?.close();
      await store?.destroy();
    });
    beforeEach(async () => {
      await sql("delete from orders");
      await client.jobs.destroy({ name: "note" });
    });

    async function expectRefused(tx, message) {
      const before = await stored();
      for (const options of [{}, { singleton: "a" }]) {
        const attempt = async () => client.enqueue(note, "refused", { tx: tx(), ...options });
        await expect(attempt()).rejects.toMatchObject(refusal(message));
      }
      expect(await stored()).toEqual(before);
    }

    async function expectEveryKindToRun() {
      const { ids, pipeline } = await orm.transaction(async (t) => {
        const written = await enqueueEveryKind(client, () => wrap(t));
        await orm.execute(t, "insert into orders values (2, 0)");
        expect(await stored()).toEqual([]);
        return written;
      });
      const ran = {};
      const record = note.withHandler((given, ctx) => {
        ran[ctx.id] = given;
      });
      const worker = await client.startWorker({ jobs: [record], pipelines: [flow], pollInterval: 20 });
      onTestFinished(() => worker.stop());
      expect(await client.pipelines.wait(pipeline.id)).toMatchObject({ status: "completed", output: payload });
      await until(async () => expect(await stored()).toEqual([]));
      expect(ran).toEqual(Object.fromEntries(ids.map((id) => [id, payload])));
      return ids;
    }

    test("jobs of every kind exist if and only if the transaction commits", async () => {
      const undone = orm.transaction(async (t) => {
        await orm.execute(t, "insert into orders values (1, 0)");
        await enqueueEveryKind(client, () => wrap(t));
        throw regret;
      });
      await expect(undone).rejects.toBe(regret);
      expect(await stored()).toEqual([]);
      expect(await client.pipelines.list()).toEqual([]);
      await expectEveryKindToRun();
      expect(await sql("select id from orders")).toEqual([{ id: 2 }]);
    });

    test("actions on jobs take effect if and only if the transaction commits", async () => {
      const transaction = (work) => orm.transaction((t) => work(() => wrap(t)));
      await expectActionsToJoin(client, transaction);
      if (database.name === "sqlite") return;
      const other = await open(database.name, store.url);
      onTestFinished(() => other.close());
      await expectOthersEnqueuePassedOver(client, transaction, (work) => other.transaction((t) => work(() => wrap(t))));
    });

    test("a nested transaction's jobs go with it", async ({ skip }) => {
      if (!orm.nested) skip();
      await orm.transaction(async (t) => {
        await enqueue(t, "before");
        const undone = orm.nested(t, async (inner) => {
          await enqueue(inner, "undone", { singleton: "a" });
          throw regret;
        });
        await expect(undone).rejects.toBe(regret);
        await orm.nested(t, async (inner) => {
          await enqueue(inner, "nested", { singleton: "a" });
        });
        await enqueue(t, "after", { strand: "a" });
      });
      expect(await stored()).toEqual(["after", "before", "nested"]);
    });

    test("what is no transaction is refused, and a bare one is told its wrapper", async () => {
      for (const value of [null, undefined, {}, ...orm.roots]) await expectRefused(() => wrap(value), /transaction/);
      await expectRefused(() => orm.roots[0], wrap.name);
      await orm.transaction((t) => expectRefused(() => t, wrap.name));
      expect(await stored()).toEqual([]);
    });

    test.for(["commit", "rollback"])("after a %s it is refused, though its connection is in use again", async (end) => {
      let [kept, inner, wrapper] = [];
      const first = orm.transaction(async (t) => {
        [kept, wrapper] = [t, wrap(t)];
        inner = orm.nested ? await orm.nested(t, async (nested) => ({ nested, wrapper: wrap(nested) })) : { nested: t };
        if (end === "rollback") throw regret;
      });
      await first.catch((error) => expect(error).toBe(regret));
      for (const tx of [() => wrapper, () => wrap(kept), () => wrap(inner.nested)]) await expectRefused(tx, /ended/);
      await orm.transaction(async (t) => {
        await enqueue(t, "next");
        await expectRefused(() => wrapper, /ended/);
        if (!orm.sharesOneRunner) for (const old of [kept, inner.nested]) await expectRefused(() => wrap(old), /ended/);
      });
      expect(await stored()).toEqual(["next"]);
    });

    test("an enqueue that is overtaken by a rollback stores nothing, wherever it has got to", async () => {
      for (let statements = 0; statements < 6; statements++) {
        let pending = Promise.resolve([]);
        const undone = orm.transaction(async (t) => {
          pending = Promise.allSettled([enqueue(t, "late"), enqueue(t, "late", { strand: "a" })]);
          for (let i = 0; i < statements; i++) await orm.execute(t, "select 1 as one");
          throw regret;
        });
        await expect(undone).rejects.toBe(regret);
        await pending;
      }
      expect(await stored()).toEqual([]);
    });

    test("a transaction on another kind of database is refused", async () => {
      // Its pool is never asked for a connection.
      const pool = {
        connect() {},
        getConnection() {},
        idleCount: 0,
        on() {},
        off() {},
        options: {},
        config: { connectionConfig: {} },
      };
      const other = clientOn((database.name === "postgres" ? mysql : postgres)({ pool }));
      await orm.transaction((t) =>
        expect(other.enqueue(note, 1, { tx: wrap(t) })).rejects.toMatchObject(
          refusal(/is on \w+, and the queue is on/),
        ),
      );
    });

    test("missing tables give a SchemaError", async () => {
      const elsewhere = database.name === "postgres" ? { schema: "absent" } : { tablePrefix: "absent_" };
      const other = clientOn((orm.backend ?? store.backend)(elsewhere));
      const attempt = orm.transaction((t) => other.enqueue(note, 1, { tx: wrap(t) }));
      await expect(attempt).rejects.toMatchObject({ name: "SchemaError" });
    });

    test.runIf(database.name === "sqlite")("a snapshot that is too old gives a ConflictError", async () => {
      const attempt = orm.transaction(async (t) => {
        await orm.execute(t, "select id from orders");
        await client.enqueue(note, "outside");
        await enqueue(t, "inside");
      });
      await expect(attempt).rejects.toMatchObject({ name: "ConflictError" });
      expect(await stored()).toEqual(["outside"]);
    });

    test.runIf(database.name !== "sqlite")("a deadlock's victim gets a ConflictError, and stores nothing", async () => {
      const holding = [];
      const bothHold = new Promise((resolve) => holding.push(resolve));
      const cross = (first, second) =>
        orm.transaction(async (t) => {
          await enqueue(t, first, { singleton: first });
          if (holding.push(first) === 3) holding[0]();
          await bothHold;
          try {
            await enqueue(t, first, { singleton: second });
          } catch (error) {
            // MySQL has ended the transaction, so this would commit by itself.
            if (database.name !== "postgres") await expect(enqueue(t, "stray")).rejects.toMatchObject(refusal(/./));
            throw error;
          }
          return first;
        });
      const outcomes = await Promise.allSettled([cross("a", "b"), cross("b", "a")]);
      expect(outcomes.filter(({ reason }) => reason)).toMatchObject([
        { reason: { name: "ConflictError", message: expect.stringMatching(/deadlock/i) } },
      ]);
      const winner = outcomes.find(({ value }) => value).value;
      expect(await stored()).toEqual([winner, winner]);
    });

    test("ctx.completeIn completes the job if and only if the transaction commits", async () => {
      const order = defineJob({
        name: "order",
        keepCompleted: true,
        backoff: 1,
        run: (_, ctx) =>
          orm.transaction(async (t) => {
            await orm.execute(t, `insert into orders values (${ctx.attempt}, 0)`);
            await ctx.completeIn(wrap(t), payload);
            if (ctx.attempt === 1) throw regret;
          }),
      });
      const { id } = await client.enqueue(order, undefined, { strand: awkwardText });
      const worker = await client.startWorker({ jobs: [order], pollInterval: 20 });
      onTestFinished(() => worker.stop());
      await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state: "completed" }));
      expect(await client.jobs.get(id)).toMatchObject({ result: payload, errors: [{ message: regret.message }] });
      expect(await sql("select id from orders")).toEqual([{ id: 2 }]);
    });

    more(context, database);

    test("ids above 2⁵³ keep every digit", async () => {
      await sql(idsFrom[database.name](2n ** 60n + 1n));
      for (const id of await expectEveryKindToRun()) expect(BigInt(id)).toBeGreaterThan(2n ** 60n);
    });
  });
}
