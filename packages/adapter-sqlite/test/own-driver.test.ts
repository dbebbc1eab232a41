import { sqliteDialect } from "@strandwork/adapter-sqlite/dialect";
import { sqlBackend, sqlSubject } from "@strandwork/sql/public";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { transactionCases } from "../../../conformance-tests/src/cases/client/transactions.js";
import { fencingCases } from "../../../conformance-tests/src/cases/store/fencing.js";
import { leasingCases } from "../../../conformance-tests/src/cases/store/leasing.js";
import { contextCases } from "../../../conformance-tests/src/cases/worker/context.js";
import { Runner } from "../../../conformance-tests/src/runner.js";
import { exercise, migrated, on, storeFor } from "../../../test/adapters/support.js";

const areas = { transactions: transactionCases, fencing: fencingCases, leases: leasingCases, context: contextCases };

function query(db, text, values) {
  const statement = db.prepare(text);
  if (statement.reader) return { rows: statement.all(values) };
  return { rows: [], changes: statement.run(values).changes };
}

const driverFor = (path) => ({
  name: "mine",
  acquire: ({ filename = path }) => new Database(filename),
  query,
  release: (db) => void db.close(),
  adopt: (tx) => (tx instanceof Database ? { query: (text, values) => query(tx, text, values) } : undefined),
  errorCode: (error) => error.code,
  inTransaction: (db) => db.inTransaction,
});

describe.for(on("sqlite"))("a driver of the user's own", (database) => {
  const backendWith = (changes) =>
    sqlBackend({ dialect: sqliteDialect(), driver: { ...driverFor(":memory:"), ...changes } });

  test.for(Object.keys(areas))("passes the conformance cases of %s", async (area, { signal }) => {
    const { filename } = (await storeFor(database)).options;
    const dialect = sqliteDialect({ synchronous: "normal" });
    const runner = await Runner.open({ subject: () => sqlSubject({ dialect, driver: () => driverFor(filename) }) });
    onTestFinished(() => runner.close());
    const cases = areas[area].filter((testCase) => !testCase.long && !runner.unmetNeeds(testCase).length);
    expect(cases).not.toEqual([]);
    for (const testCase of cases) await runner.run(testCase, { signal });
  });

  test("runs jobs in memory", async () => exercise(await migrated(backendWith({}))));

  test("is refused by name if it gives promises, or cannot tell whether a transaction is open", async () => {
    for (const member of ["acquire", "query"]) {
      const backend = backendWith({ [member]: async (...args) => driverFor(":memory:")[member](...args) });
      await expect(backend.migrate()).rejects.toThrow(`driver.${member}: mine gave a promise`);
    }
    expect(() => backendWith({ inTransaction: undefined })).toThrow("driver.inTransaction");
  });
});
