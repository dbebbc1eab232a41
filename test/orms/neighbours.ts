import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createClient } from "@strandwork/core";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { note, quiet } from "../adapters/support.js";
import { freshStore, onePerAdapter } from "../support/databases.js";

const regret = new Error("changed my mind");
const refusal = { name: "ValidationError", field: "tx" };

const own = (object, key) => Reflect.getOwnPropertyDescriptor(object, key)?.value;

/** But for those that a proxy makes anew each time that it is asked. */
const methodsOf = (object) =>
  Object.getOwnPropertyNames(object)
    .map((key) => [key, own(object, key)])
    .filter(([key, value]) => typeof value === "function" && value === own(object, key));

/** The methods of these objects, of those that they hold down to `depth`, and of the prototypes of all. */
function methodsNear(objects, depth, found = new Map()) {
  const held = [];
  for (let object of objects) {
    for (; Object(object) === object && !found.has(object); object = Object.getPrototypeOf(object)) {
      found.set(object, methodsOf(object));
      for (const key of Reflect.ownKeys(object)) held.push(own(object, key));
    }
  }
  return depth ? methodsNear(held, depth - 1, found) : found;
}

/** One object that stands for whichever transaction is current, and binds its methods as nestjs-cls does. */
const proxyOf = (root, current) =>
  new Proxy(root, {
    get(_, key) {
      const tx = current() ?? root;
      return typeof tx[key] === "function" ? tx[key].bind(tx) : tx[key];
    },
  });

const slowly = { postgres: "from pg_sleep(0.2)", sqlite: "" };

/**
 * How a wrapper must behave towards the application around it. It takes what `defineWrapperTests` does, and must come
 * first, to see the library before any wrapper has been made.
 */
export function defineNeighbourTests({ wrap, open, databases = onePerAdapter }) {
  describe.for(databases)("beside the application on $name", (database) => {
    let store: Awaited<ReturnType<typeof freshStore>>;
    let orm: Awaited<ReturnType<typeof open>>;
    let client: ReturnType<typeof createClient>;
    const enqueue = (t, value, options = {}) => client.enqueue(note, value, { tx: wrap(t), ...options });
    const stored = async () => (await client.jobs.list({ name: "note" })).map((job) => job.payload).sort();
    const sql = (text) => orm.transaction((t) => orm.execute(t, text));
    const orders = async () => (await sql("select n from orders order by n")).map(({ n }) => Number(n));

    beforeAll(async () => {
      store = await freshStore(database);
      const id = { sqlite: "integer primary key", postgres: "serial" }[database.name] ?? "serial primary key";
      orm = await open(database.name, store.url);
      await sql(`create table orders (id ${id}, n int)`);
      client = createClient({ backend: (orm.backend ?? store.backend)(), logger: quiet });
      await client.migrate();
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

    test("no method of the library is replaced or added", async () => {
      await orm.transaction(async (t) => {
        await orm.execute(t, "select 1 as one");
        const before = methodsNear([t, ...orm.roots], 2);
        await enqueue(t, "plain");
        await enqueue(t, "keyed", { singleton: "a" });
        expect(before.size).toBeGreaterThan(20);
        for (const [object, methods] of before) expect(methodsOf(object)).toEqual(methods);
      });
    });

    test("a nested transaction that fails undoes no write that was sent before it", async ({ skip }) => {
      if (!orm.nested || orm.savepointsOvertake) skip();
      await orm.transaction((t) => enqueue(t, "elsewhere"));
      await orm.transaction(async (t) => {
        const slow = orm.execute(t, `insert into orders (n) select 1 ${slowly[database.name] ?? "+ sleep(0.2)"}`);
        const writes = [Promise.resolve(slow)];
        await nextTurn();
        writes.push(Promise.resolve(orm.execute(t, "insert into orders (n) values (2)")));
        await nextTurn();
        const nested = orm.nested(t, async (inner) => {
          await orm.execute(inner, "insert into orders (n) values (3)");
          throw regret;
        });
        await Promise.all([...writes, expect(nested).rejects.toBe(regret)]);
      });
      expect(await orders()).toEqual([1, 2]);
    });

    test("enqueues and the application's inserts overlap, and neither disturbs the other", async () => {
      await sql("insert into orders values (5000, -1)");
      const limited = { concurrency: { key: "a", enqueueLimit: 5 } };
      const kinds = [{}, { singleton: "a" }, { strand: "a" }, { delay: 1 }, limited, limited, limited];
      const written = [-1];
      const [many, ...single] = await orm.transaction(async (t) => {
        let busy = true;
        const items = [100, 101].map((payload) => ({ job: note, payload }));
        const pending = Promise.all([
          client.enqueueMany(items, { tx: wrap(t) }),
          ...kinds.map((options, n) => enqueue(t, n, options)),
        ]).finally(() => {
          busy = false;
        });
        for (let n = 0; busy; n++) {
          await orm.execute(t, `insert into orders (n) values (${n})`);
          written.push(n);
          // SQLite answers without giving way to the event loop.
          if (database.name === "sqlite" && n % 3 === 2) await nextTurn();
        }
        return pending;
      });
      expect(await orders()).toEqual(written);
      const payloads = await Promise.all(
        [...single, ...many].map(async ({ id }) => (await client.jobs.get(id))?.payload),
      );
      expect(payloads).toEqual([...kinds.keys(), 100, 101]);
    });

    describe("a proxy for whichever transaction is current", () => {
      const requests = new AsyncLocalStorage();
      const current = () => proxyOf(orm.roots[0], () => requests.getStore());
      const request = (work) => orm.transaction((t) => requests.run(t, work));

      test("joins the one that is current at the call, and is refused outside any", async () => {
        const proxy = current();
        const undone = () =>
          request(async () => {
            await enqueue(proxy, "undone");
            await enqueue(proxy, "undone", { singleton: "undone" });
            throw regret;
          });
        await request(async () => {
          await enqueue(proxy, "before");
          // SQLite has one writer at a time.
          if (database.name !== "sqlite") await expect(undone()).rejects.toBe(regret);
          const twins = await Promise.all([1, 2].map(() => enqueue(proxy, "twin", { singleton: "a" })));
          expect(twins[1].id).toBe(twins[0].id);
        });
        await expect(undone()).rejects.toBe(regret);
        await request(() => enqueue(proxy, "later"));
        await expect(async () => enqueue(proxy, "outside")).rejects.toMatchObject(refusal);
        expect(await stored()).toEqual(["before", "later", "twin"]);
      });

      test("does not make one request wait for its turn behind another", async ({ skip }) => {
        if (database.name === "sqlite") skip();
        const proxy = current();
        let waiting: Promise<unknown> | undefined;
        await request(async () => {
          await enqueue(proxy, "holder", { singleton: "a" });
          await new Promise((sent) => {
            waiting = request(() => {
              const pending = enqueue(proxy, "holder", { singleton: "a" });
              sent(undefined);
              return pending;
            });
          });
          await enqueue(proxy, "more");
        });
        await waiting;
        expect(await stored()).toEqual(["holder", "more"]);
      });

      test("gives a wrapper that stays with its transaction", async ({ skip }) => {
        if (orm.needsNoWrapper) skip();
        const proxy = current();
        const tx = await request(async () => wrap(proxy));
        await request(() => expect(client.enqueue(note, "late", { tx })).rejects.toMatchObject(refusal));
        expect(await stored()).toEqual([]);
      });
    });
  });
}
