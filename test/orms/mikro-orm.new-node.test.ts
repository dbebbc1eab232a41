import { fromMikroOrm, sqlite } from "@strandwork/adapter-sqlite";
import { expect, test } from "vitest";
import { defineWrapperTests } from "./suite.js";

const drivers = {
  postgres: () => import("@mikro-orm/postgresql"),
  mysql: () => import("@mikro-orm/mysql"),
  mariadb: () => import("@mikro-orm/mysql"),
  sqlite: () => import("@mikro-orm/sqlite"),
};

defineWrapperTests({
  wrap: fromMikroOrm,
  async open(name, url) {
    const { MikroORM } = await drivers[name]();
    const source = name === "sqlite" ? { dbName: url.slice("sqlite:".length) } : { clientUrl: url };
    const orm = await MikroORM.init({ ...source, entities: [], discovery: { warnWhenNoEntities: false } });
    const database = name === "sqlite" ? await orm.em.getConnection().getNativeClient() : undefined;
    return {
      roots: [orm.em, orm.em.fork(), orm],
      backend: database && ((more) => sqlite({ database, ...more })),
      // It sends them past the statements that are waiting for the connection, with or without a queue.
      savepointsOvertake: true,
      transaction: (work) => orm.em.fork().transactional(work),
      nested: (em, work) => em.transactional(work),
      execute: (em, text) => em.execute(text),
      close: () => orm.close(),
    };
  },
  more(context) {
    test("em.begin() works, and so does the global manager inside transactional", async () => {
      const { orm, enqueue, stored } = context;
      const [global] = orm.roots;
      const em = global.fork();
      for (const end of ["rollback", "commit"]) {
        await em.begin();
        await enqueue(em, end, { singleton: "a" });
        await em[end]();
        expect(() => fromMikroOrm(em)).toThrow("has already ended");
      }
      await global.transactional(() => enqueue(global, "global"));
      expect(await stored()).toEqual(["commit", "global"]);
    });
  },
});
