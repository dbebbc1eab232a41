import { createRequire } from "node:module";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { PrismaMariaDb } from "@prisma/adapter-mariadb";
import { PrismaPg } from "@prisma/adapter-pg";
import { getPrismaClient } from "@prisma/client/runtime/client";
import { fromPrisma } from "@strandwork/adapter-postgres";
import { expect, onTestFinished, test } from "vitest";
import { awkwardText, note, run } from "../adapters/support.js";
import { defineWrapperTests, enqueueEveryKind } from "./suite.js";

const require = createRequire(import.meta.url);

/** What `prisma generate` writes for a schema with no models. That command is left out, since it downloads a binary. */
function generated(provider) {
  const compiler = `@prisma/client/runtime/query_compiler_small_bg.${provider}`;
  return getPrismaClient({
    previewFeatures: [],
    clientVersion: require("@prisma/client/package.json").version,
    activeProvider: provider,
    inlineSchema: `datasource db {\n  provider = "${provider}"\n}\n`,
    runtimeDataModel: { models: {}, enums: {}, types: {} },
    parameterizationSchema: { strings: [], graph: "AAAA" },
    compilerWasm: {
      getRuntime: async () => require(`${compiler}.js`),
      getQueryCompilerWasmModule: async () =>
        new WebAssembly.Module(Buffer.from(require(`${compiler}.wasm-base64.js`).wasm, "base64")),
      importName: "./query_compiler_small_bg.js",
    },
  });
}

function connect(name, url, options = { useTextProtocol: name === "mysql" }) {
  const [provider, adapter] =
    name === "postgres"
      ? ["postgresql", new PrismaPg({ connectionString: url })]
      : name === "sqlite"
        ? ["sqlite", new PrismaBetterSqlite3({ url: url.replace("sqlite:", "file:") })]
        : ["mysql", new PrismaMariaDb(url.replace(/^mysql:/, "mariadb:"), options)];
  return new (generated(provider))({ adapter, transactionOptions: { maxWait: 30_000, timeout: 30_000 } });
}

defineWrapperTests({
  wrap: fromPrisma,
  open(name, url) {
    const prisma = connect(name, url);
    return {
      roots: [prisma, prisma.$extends({})],
      transaction: (work) => prisma.$transaction(work),
      nested: (tx, work) => tx.$transaction(work),
      execute: (tx, text) => tx.$queryRawUnsafe(text),
      close: () => prisma.$disconnect(),
    };
  },
  more(context, { name }) {
    test("an extended client works, and its extensions do not see the queue's statements", async () => {
      const { orm, enqueue, stored } = context;
      const refusing = { query: { $allOperations: () => Promise.reject(new Error("seen")) } };
      const extended = orm.roots[0].$extends(refusing).$extends({}).$extends(refusing);
      await extended.$transaction((tx) => enqueue(tx, "kept", { singleton: "a" }));
      const undone = extended.$transaction((tx) => enqueue(tx, "undone").then(() => tx.$queryRawUnsafe("select 1")));
      await expect(undone).rejects.toThrow("seen");
      expect(await stored()).toEqual(["kept"]);
    });

    test.runIf(name === "postgres")("with no driver adapter, values go as literals and stay text", async () => {
      const { store, client, stored } = context;
      const prisma = connect(name, store.url);
      onTestFinished(() => prisma.$disconnect());
      // The native engine cannot be installed without a download, so the client only looks as if it had that.
      prisma._engineConfig = { ...prisma._engineConfig, adapter: undefined };
      const { ids } = await prisma.$transaction((tx) => enqueueEveryKind(client, () => fromPrisma(tx)));
      expect(await stored()).toEqual(ids.map(() => ({ text: awkwardText })));
      expect(await client.jobs.get(ids[4])).toMatchObject({ strand: awkwardText });
    });

    test.runIf(name === "mysql")("a client that prepares every statement is refused, and can go on", async () => {
      const { store, orm, enqueue, stored } = context;
      const prisma = connect(name, store.url, {});
      onTestFinished(() => prisma.$disconnect());
      await prisma.$transaction(async (tx) => {
        for (const options of [{}, { singleton: "a" }]) {
          const refusal = { name: "ValidationError", message: expect.stringContaining("useTextProtocol") };
          const attempt = expect(enqueue(tx, "refused", options)).rejects.toMatchObject(refusal);
          // Prisma would drop this if it were in one batch with the statement that fails.
          await Promise.all([attempt, orm.execute(tx, `insert into orders values (${options.singleton ? 2 : 1}, 0)`)]);
        }
      });
      expect(await stored()).toEqual([]);
      expect(await run(store.url, "select id from orders order by id")).toEqual([{ id: 1 }, { id: 2 }]);
    });

    test.runIf(name === "mysql" || name === "mariadb")("a call that fails half done leaves nothing", async () => {
      const { store, orm, client, enqueue, stored } = context;
      await run(
        store.url,
        "create trigger spoil before insert on strandwork_nudges_v3 for each row signal sqlstate '45000' set message_text = 'spoiled'",
      );
      onTestFinished(() => run(store.url, "drop trigger spoil"));
      await orm.transaction(async (tx) => {
        await enqueue(tx, "earlier");
        const items = [{ singleton: "a" }, { strand: "b" }].map((options) => ({ job: note, payload: "half", options }));
        await expect(client.enqueueMany(items, { tx: fromPrisma(tx) })).rejects.toThrow("spoiled");
      });
      expect(await stored()).toEqual(["earlier"]);
    });
  },
});
