import {
  acceptedOf,
  compareBytes,
  compareIds,
  type InboxRow,
  type InboxStore,
  type InboxText,
  inboxExcerpt,
  refusalsOf,
} from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

const whole = (text?: string | null) => (typeof text === "string" ? { text, bytes: Buffer.byteLength(text) } : null);

const bounded = (column: InboxText | null, limit: number) =>
  column && column.bytes > limit ? { ...column, text: column.text.slice(0, inboxExcerpt) } : column;

/** `byName` has each name's rows by id, and no name that has none. */
export function inboxStore(tables: Tables, byName: Map<string, Map<string, InboxRow>>): InboxStore {
  let lastId = 0;

  function firstOf(name: string, except: Set<string>, limit: number): InboxRow[] {
    const rows: InboxRow[] = [];
    for (const row of byName.get(name)?.values() ?? []) if (!except.has(row.id) && rows.push(row) === limit) break;
    return rows;
  }

  function remove({ id, name }: InboxRow) {
    const rows = byName.get(name);
    if (rows?.delete(id) && !rows.size) byName.delete(name);
  }

  return {
    async add(rows) {
      for (const { name, payload, options } of rows) {
        const row = { id: String(++lastId), name, payload: whole(payload), options: whole(options) };
        byName.set(name, (byName.get(name) ?? new Map()).set(row.id, row));
      }
      tables.hint("inbox");
    },
    async read({ names, except, limit, maxBytes, limits }) {
      const passed = new Set(except);
      const rows = names.flatMap((name) => firstOf(name, passed, limit)).sort((a, b) => compareIds(a.id, b.id));
      let room = maxBytes;
      return rows.slice(0, limit).flatMap((row) => {
        if (room <= 0) return [];
        const [payload, options] = [bounded(row.payload, limits.payload), bounded(row.options, limits.options)];
        room -= Buffer.byteLength(payload?.text ?? "") + Buffer.byteLength(options?.text ?? "");
        return { ...row, payload, options };
      });
    },
    async move(all) {
      const entries = all.filter(({ row }) => byName.get(row.name)?.has(row.id));
      for (const { row, change } of refusalsOf(entries, tables.create(acceptedOf(entries)), tables.now()))
        tables.apply(tables.insert([row]).map(change));
      for (const { row } of entries) remove(row);
      return "moved";
    },
    count: async (limit, max) =>
      [...byName]
        .map(([name, rows]) => ({ name, count: Math.min(rows.size, max) }))
        .sort((a, b) => compareBytes(a.name, b.name))
        .slice(0, limit),
  };
}
