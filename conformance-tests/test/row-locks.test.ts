// The usual verbs on a store that has row locks and many writers, as a user's own would be: PostgreSQL's rows, with
// none of its fast paths or shortcuts.
import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { backendFrom } from "@strandwork/core/backend";
import { defineSuiteOn } from "./on-database.js";

const methods = ["now", "find", "insert", "put", "update", "delete", "lockKeys", "hint"];
const bare = (rows) => Object.fromEntries(methods.map((name) => [name, rows[name].bind(rows)]));

const withoutShortcuts = (store) => ({
  ...store,
  reopen: () => withoutShortcuts(store.reopen()),
  read: (work, ...rest) => store.read((rows) => work(bare(rows)), ...rest),
  write: (work, ...rest) => store.write((rows) => work(bare(rows)), ...rest),
  join: (tx, work, lease) => store.join(tx, (rows) => work(bare(rows)), lease),
  lend: (use, finish, lease) => store.lend(use, (result, rows) => finish(result, bare(rows)), lease),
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
