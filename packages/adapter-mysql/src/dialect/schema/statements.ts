import { wait } from "@strandwork/core/internal";
import { type SchemaStatements, storedName } from "@strandwork/sql";
import { tables } from "./tables.js";

export const mysqlSchema = (prefix: string, qualified: (name: string) => string): SchemaStatements => ({
  setUp: [],
  isSetUp: () => wait(true),
  tables: tables(prefix),
  functions: [],
  random: "floor(rand() * pow(2, 48))",
  // In one statement, so that an older process never finds some of its tables and not the others.
  rename: (pairs) => [`rename table ${pairs.map(([from, to]) => `${qualified(from)} to ${qualified(to)}`).join(", ")}`],
  takeOver: () => [],
  unlessStored: (column) => `on duplicate key update ${column} = ${column}`,
  // Through a row, since a counter can be altered only to a literal. `ignore` fills in the other columns.
  carryCounter(old, table) {
    const [from, to] = [qualified(old), qualified(storedName(table))];
    return [
      // So that no kill leaves the rows behind. Dropping the old table commits it.
      "start transaction",
      `insert ignore into ${from} (id) values (null)`,
      `insert ignore into ${to} (id) values (last_insert_id())`,
      ...[from, to].map((name) => `delete from ${name} where id = last_insert_id()`),
    ];
  },
});
