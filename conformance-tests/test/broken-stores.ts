import { tables } from "@strandwork/core/backend";

// Each takes a sound store and gives members with a single fault. `caughtBy` is part of the name of the case that must fail.
const withRows = (change) => (store) => {
  const on = (work) => (rows) => work({ ...rows, ...change(rows) });
  return {
    read: (work, ...rest) => store.read(on(work), ...rest),
    write: (work, ...rest) => store.write(on(work), ...rest),
  };
};
const finding = (change) =>
  withRows((rows) => ({ find: (table, selection) => rows.find(table, { ...selection, ...change(selection) }) }));

export const brokenStores = [
  {
    fault: "tells the time in seconds",
    caughtBy: "Rows.now gives whole milliseconds",
    break: withRows((rows) => ({ now: () => Math.floor(rows.now() / 1000) })),
  },
  {
    fault: "gives ids as numbers",
    caughtBy: "Rows.insert gives each row the next id",
    break: withRows((rows) => ({ insert: (...args) => rows.insert(...args).map(Number) })),
  },
  {
    fault: "draws the id after the highest that is stored",
    caughtBy: "Rows.insert never draws an id twice",
    break: withRows((rows) => ({
      insert: (table, added) =>
        added.map((row) => {
          const id = String(Number(rows.find(table, { descending: true, limit: 1 })[0]?.id ?? 0) + 1);
          rows.put(table, [{ ...row, id }]);
          return id;
        }),
    })),
  },
  {
    fault: "gives flags as numbers",
    caughtBy: "Rows.find gives each field as it was stored",
    break: withRows((rows) => ({
      find: (table, selection) =>
        JSON.parse(JSON.stringify(rows.find(table, selection)), (_, value) => (value === true ? 1 : value)),
    })),
  },
  {
    fault: "takes null for no condition",
    caughtBy: "Rows.find tells null from every value",
    break: finding(({ where = {} }) => ({
      where: Object.fromEntries(Object.entries(where).filter(([, wanted]) => wanted !== null)),
    })),
  },
  {
    fault: "reads only forwards",
    caughtBy: "Rows.find gives the first rows in the order",
    break: finding(() => ({ descending: false })),
  },
  {
    fault: "shares one limit among the values of `per`",
    caughtBy: "Rows.find applies the limit to each value",
    break: finding(() => ({ per: undefined })),
  },
  {
    fault: "gives a bulk field of any size",
    caughtBy: "Rows.find gives a bulk field only within maxBytes",
    break: finding(({ maxBytes }) => ({ maxBytes: maxBytes && Infinity })),
  },
  {
    fault: "keeps the old row at a put",
    caughtBy: "Rows.put replaces the row",
    break: withRows((rows) => ({ put: rows.lockKeys })),
  },
  {
    fault: "updates rows that do not fit",
    caughtBy: "Rows.update copies only the fields named",
    break: withRows((rows) => ({ update: (table, given, fields) => rows.update(table, given, fields) })),
  },
  {
    fault: "replaces the rows that it is to lock",
    caughtBy: "Rows.lockKeys stores only the rows that are missing",
    break: withRows((rows) => ({
      lockKeys(table, given) {
        rows.put(table, given);
        return rows.lockKeys(table, given);
      },
    })),
  },
  {
    fault: "commits work that has thrown",
    caughtBy: "Store.write undoes all its writes",
    break: (store) => ({ write: (work, ...rest) => store.write(async (rows) => work(rows), ...rest) }),
  },
  {
    fault: "lets writes overlap, and takes no locks",
    caughtBy: "Store.write lets no two writes have one locked row",
    break: withRows((rows) => ({ lockKeys: async (...args) => rows.lockKeys(...args) })),
  },
  {
    fault: "empties its tables at each migration",
    caughtBy: "Store.migrate keeps the rows",
    break: (store) => ({ migrate: async () => void store.write((rows) => rows.delete(tables.history, {})) }),
  },
];
