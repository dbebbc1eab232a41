import {
  fits,
  type Hint,
  indexKeysOf,
  keyOf,
  type Row,
  type Rows,
  type Store,
  select,
  type Table,
  type Work,
} from "@strandwork/core/backend";
import { SortedMap } from "./sorted-map.js";

/** Each write is atomic because it never waits. */
export function memoryStore(now: () => number): Store {
  /** Each row is here under its key, and under its key in each index. */
  const stored = new SortedMap<Row>();
  const lastIds = new Map<Table, bigint>();
  const listeners = new Set<(hint: Hint) => void>();
  let undo: (() => void)[] = [];
  let hints = new Set<Hint>();

  function replace(table: Table, key: string, row: Row | undefined) {
    const old = stored.get(key);
    const entries = row ? [key, ...indexKeysOf(table, row)] : [];
    for (const entry of old ? [key, ...indexKeysOf(table, old)] : [])
      if (!entries.includes(entry)) stored.set(entry, undefined);
    for (const entry of entries) stored.set(entry, row);
    undo.push(() => replace(table, key, old));
  }

  const put = (table: Table, row: Row) => replace(table, keyOf(table, row), { ...row });
  const find: Rows["find"] = (table, selection) => select(table, selection, (span) => stored.scan(span));

  const rows: Rows = {
    now,
    find,
    hint: (hint) => hints.add(hint),
    insert: (table, added) =>
      added.map((row) => {
        const id = (lastIds.get(table) ?? 0n) + 1n;
        lastIds.set(table, id);
        put(table, { ...row, ...Object.fromEntries(table.drawn.map((field) => [field, String(id)])) });
        return String(id);
      }),
    put(table, given) {
      for (const row of given) put(table, row);
    },
    update: (table, given, fields, where) =>
      given.filter((row) => {
        const old = stored.get(keyOf(table, row));
        if (!old || !fits(table, old, where)) return false;
        put(table, { ...old, ...Object.fromEntries(fields.map((field) => [field, row[field]])) });
        return true;
      }).length,
    delete(table, where) {
      const found = find(table, { where }) as Row[];
      for (const row of found) replace(table, keyOf(table, row), undefined);
      return found.length;
    },
    lockKeys: (table, given) =>
      given.map((row) => {
        if (!stored.get(keyOf(table, row))) put(table, row);
        return { ...stored.get(keyOf(table, row)) };
      }),
  };

  function write<T>(work: Work<T>): T {
    [undo, hints] = [[], new Set()];
    try {
      const result = work(rows) as T;
      for (const hint of hints) for (const listener of listeners) queueMicrotask(() => listener(hint));
      return result;
    } catch (error) {
      for (const step of undo.toReversed()) step();
      throw error;
    } finally {
      undo = [];
    }
  }

  return {
    name: "memory",
    migrate: async () => {},
    close: async () => {},
    reopen() {
      return this;
    },
    read: (work) => work(rows),
    write,
    writeSync: write,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
