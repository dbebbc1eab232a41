// The usual verbs on a store that has row locks and many writers, as a user's own would be: PostgreSQL's rows, with
// none of its fast paths or shortcuts.
import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { createClient, defineJob } from "@strandwork/core";
import { backendFrom } from "@strandwork/core/backend";
import { expect, onTestFinished, test } from "vitest";
import { databases } from "../../test/support/databases.js";
import { defineSuiteOn } from "./on-database.js";

const methods = ["now", "find", "insert", "put", "update", "delete", "lockKeys", "hint"];
const bare = (rows) => Object.fromEntries(methods.map((name) => [name, rows[name].bind(rows)]));

/** PostgreSQL keeps its lock on a row that changes under a select and then no longer fits, as a store must not. */
const lockingExactly = (rows) => ({
  ...bare(rows),
  shortcuts: { tryForCaller: (...args) => rows.shortcuts.tryForCaller(...args) },
});

const withoutShortcuts = (store, joined = lockingExactly) => ({
  ...store,
  reopen: () => withoutShortcuts(store.reopen()),
  read: (work, ...rest) => store.read((rows) => work(bare(rows)), ...rest),
  write: (work, ...rest) => store.write((rows) => work(bare(rows)), ...rest),
  join: (tx, work, lease) => store.join(tx, (rows) => work(joined(rows)), lease),
  lend: (use, finish, lease) => store.lend(use, (result, rows) => finish(result, joined(rows)), lease),
});

defineSuiteOn("postgres", async (url) => {
  const whole = await createSubject(url);
  return {
    ...whole,
    connect: () => backendFrom(withoutShortcuts(whole.connect().store)),
    isolationLevels: ["read committed"],
    handsOver: false,
  };
});

const postgres = databases.find(({ name }) => name === "postgres");

test.skipIf(!postgres)("an action in a transaction does not lock a job that was claimed as it looked", async () => {
  const subject = await createSubject(postgres.url);
  const worker = subject.connect();
  let claims = [];
  const claimingFirst = (rows) => ({
    ...bare(rows),
    async find(table, selection) {
      if (selection.lock && !claims.length)
        claims = await worker.getAndLockNextAvailable({ owner: "w", queues: ["default"], names: ["job"], limit: 1 });
      return rows.find(table, selection);
    },
  });
  const client = createClient({ backend: backendFrom(withoutShortcuts(subject.connect().store, claimingFirst)) });
  await client.migrate();
  const { id } = await client.enqueue(defineJob({ name: "job" }));
  const { tx, rollback } = await subject.begin("read committed");
  onTestFinished(async () => {
    await rollback();
    await Promise.all([client.close(), worker.close()]);
    await subject.destroy();
  });

  expect(await client.jobs.hold({ ids: [id] }, { tx })).toBe(0);
  expect(claims).toMatchObject([{ id }]);
  expect(await worker.administer([id], { kind: "cancel" })).toEqual({ changed: 1, busy: [] });
});
