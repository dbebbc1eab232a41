import { fromTypeorm } from "@strandwork/adapter-postgres";
import { DataSource } from "typeorm";
import { expect, onTestFinished, test } from "vitest";
import { note } from "../adapters/support.js";
import { defineWrapperTests } from "./suite.js";

defineWrapperTests({
  wrap: fromTypeorm,
  async open(name, url) {
    const options =
      name === "sqlite" ? { type: "better-sqlite3", database: url.slice("sqlite:".length) } : { type: name, url };
    const source = await new DataSource(options).initialize();
    return {
      roots: [source, source.manager],
      sharesOneRunner: name === "sqlite",
      transaction: (work) => source.transaction(work),
      nested: (manager, work) => manager.transaction(work),
      execute: (manager, text) => manager.query(text),
      close: () => source.destroy(),
    };
  },
  more(context) {
    test("a query runner works while it is in a transaction, and each transaction has its own wrapper", async () => {
      const { orm, client, enqueue, stored } = context;
      const runner = orm.roots[0].createQueryRunner();
      onTestFinished(() => runner.release());
      expect(() => fromTypeorm(runner)).toThrow("has not begun");
      await runner.startTransaction();
      await expect(client.enqueue(note, "bare", { tx: runner })).rejects.toThrow("fromTypeorm");
      const tx = fromTypeorm(runner);
      await enqueue(runner, "undone");
      await enqueue(runner.manager, "undone");
      await runner.rollbackTransaction();
      await runner.startTransaction();
      await expect(client.enqueue(note, "stale", { tx })).rejects.toThrow("already ended");
      await enqueue(runner, "kept");
      await runner.commitTransaction();
      expect(await stored()).toEqual(["kept"]);
    });
  },
});
