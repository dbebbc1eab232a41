import sqlite3 from "@appthreat/sqlite3";
import { fromSequelize } from "@strandwork/adapter-postgres";
import { Sequelize } from "sequelize";
import { expect, test } from "vitest";
import { onePerAdapter } from "../support/databases.js";
import { defineWrapperTests } from "./suite.js";

function open(name, url) {
  // The options rename and reshape the results of every query.
  const options = { logging: false, query: { nest: true, fieldMap: { id: "renamed" } } };
  const sequelize =
    name === "sqlite"
      ? new Sequelize({ ...options, dialect: "sqlite", dialectModule: sqlite3, storage: url.slice("sqlite:".length) })
      : new Sequelize(url.replace(/^\w+/, name), options);
  return {
    roots: [sequelize],
    transaction: (work) => sequelize.transaction(work),
    nested: (transaction, work) => sequelize.transaction({ transaction }, work),
    execute: async (transaction, text) =>
      (await sequelize.query(text, { transaction, nest: false, fieldMap: undefined }))[0],
    close: () => sequelize.close(),
  };
}

defineWrapperTests({
  wrap: fromSequelize,
  open,
  databases: onePerAdapter.filter(({ name }) => name !== "sqlite"),
  more(context) {
    test("an unmanaged transaction works", async () => {
      const { orm, enqueue, stored } = context;
      for (const end of ["rollback", "commit"]) {
        const transaction = await orm.roots[0].transaction();
        await enqueue(transaction, end, { singleton: "a" });
        await transaction[end]();
      }
      expect(await stored()).toEqual(["commit"]);
    });
  },
});
