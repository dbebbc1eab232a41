import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import sqlite3 from "@appthreat/sqlite3";
import { fromSequelize } from "@strandwork/adapter-postgres";
import Database from "better-sqlite3";
import { Sequelize } from "sequelize";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { awkwardText, clientOn, migrated, note, on, storeFor } from "../adapters/support.js";
import { onePerAdapter } from "../support/databases.js";
import { defineWrapperTests, enqueueEveryKind } from "./suite.js";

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

// Sequelize has its own copy of SQLite, so the queue's own connections must be in another process.
describe.for(on("sqlite"))("$name", (database) => {
  async function inAnotherProcess(url, task) {
    const script = fileURLToPath(new URL("queue-process.js", import.meta.url));
    return JSON.parse((await promisify(execFile)(process.execPath, [script, url, task])).stdout);
  }

  test("a process that only enqueues with tx never opens the file itself, and its jobs run in another", async () => {
    const store = await storeFor(database);
    const prepare = vi.spyOn(Database.prototype, "prepare");
    onTestFinished(() => prepare.mockRestore());
    const orm = open("sqlite", store.url);
    onTestFinished(orm.close);
    const client = clientOn(store.backend());
    const enqueue = (t, value, options) => client.enqueue(note, value, { tx: fromSequelize(t), ...options });
    await expect(orm.transaction((t) => enqueue(t, "early"))).rejects.toMatchObject({ name: "SchemaError" });
    await inAnotherProcess(store.url, "migrate");

    const undo = (t) => enqueueEveryKind(client, () => fromSequelize(t)).then(() => Promise.reject(new Error("undo")));
    await expect(orm.transaction(undo)).rejects.toThrow("undo");
    const { ids, tx } = await orm.transaction(async (t) => {
      await expect(client.enqueue(note, "bare", { tx: t })).rejects.toThrow("fromSequelize");
      await expect(orm.nested(t, undo)).rejects.toThrow("undo");
      await orm.execute(t, `insert into sqlite_sequence values ('strandwork_jobs_v3', ${2n ** 60n})`);
      return {
        ...(await orm.nested(t, (inner) => enqueueEveryKind(client, () => fromSequelize(inner)))),
        tx: fromSequelize(t),
      };
    });
    await expect(client.enqueue(note, "late", { tx })).rejects.toThrow("already ended");
    const blocked = orm.transaction(async (writer) => {
      await enqueue(writer, "undone");
      await orm.transaction(async (t) => {
        await orm.execute(t, "pragma busy_timeout = 0");
        await enqueue(t, "blocked");
      });
    });
    await expect(blocked).rejects.toMatchObject({ name: "ConflictError" });

    expect(prepare).not.toHaveBeenCalled();
    expect(ids[0]).toBe(String(2n ** 60n + 1n));
    expect(await inAnotherProcess(store.url, "work")).toEqual(
      Object.fromEntries(ids.map((id) => [id, { text: awkwardText }])),
    );
  });

  test("a queue that has opened the file with another copy of SQLite refuses the transaction", async () => {
    const client = await migrated((await storeFor(database)).backend());
    // On a file of its own, to keep this test from doing the harm that it is about.
    const orm = open("sqlite", (await storeFor(database)).url);
    onTestFinished(orm.close);
    await expect(orm.transaction((t) => client.enqueue(note, 1, { tx: fromSequelize(t) }))).rejects.toThrow(
      "own copy of SQLite",
    );
  });
});
