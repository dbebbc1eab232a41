import { wait } from "@strandwork/core/internal";
import { type SchemaStatements, storedName } from "@strandwork/sql";
import { tables } from "./tables.js";

const oldLeases = "name, details, started_at, seen_at, expires_at";

export const sqliteSchema = (prefix: string): SchemaStatements => ({
  setUp: [],
  isSetUp: () => wait(true),
  tables: tables(prefix),
  functions: [],
  random: "abs(random() >> 16)",
  rename: (pairs) => pairs.map(([from, to]) => `alter table ${prefix}${from} rename to ${prefix}${to}`),
  takeOver: () => [],
  unlessStored: () => "on conflict do nothing",
  carryCounter: (old, table) => [
    `delete from sqlite_sequence where name = '${prefix}${storedName(table)}'`,
    `insert into sqlite_sequence (name, seq) select '${prefix}${storedName(table)}', seq from sqlite_sequence where name = '${prefix}${old}'`,
  ],
  // An older worker makes its table of leases if that is missing, so the table stays, and refuses it.
  leasesApart: [
    `create table if not exists ${prefix}workers (${oldLeases}, primary key (name))`,
    `create trigger if not exists ${prefix}workers_closed before insert on ${prefix}workers
    begin select raise(abort, 'The queue''s tables are in format 3. Upgrade Strandwork in this application.'); end`,
    `insert or ignore into ${prefix}${storedName("workers")} (${oldLeases}) select ${oldLeases} from ${prefix}workers`,
    `delete from ${prefix}workers`,
  ],
});
