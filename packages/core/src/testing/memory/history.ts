import { appendedLog, type HistoryStore } from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

const latestFirst = (tables: Tables, topic: string) => tables.history.with(topic).sort((a, b) => b.at - a.at);

export function trimRecords(tables: Tables, topic: string, keep: number): void {
  for (const { name } of latestFirst(tables, topic).slice(keep)) tables.history.remove(name);
}

export function pruneHistory(tables: Tables, now: number): void {
  for (const { name, removeAt } of [...tables.history.values()]) if (removeAt <= now) tables.history.remove(name);
  for (const id of tables.logs.keys()) if (!tables.jobs.get(id)) tables.logs.delete(id);
}

export const historyStore = (tables: Tables): HistoryStore => ({
  async add(record) {
    if (!tables.history.get(record.name)) tables.history.put(record.name, record);
  },
  list: async (topic, limit) =>
    latestFirst(tables, topic)
      .filter(({ removeAt }) => removeAt > tables.now())
      .slice(0, limit),
  appendLogs: async (writes) =>
    writes.map(({ id, token, lines }) => {
      if (token !== null && !tables.claimed({ id, token })) return false;
      tables.logs.set(id, appendedLog(tables.logs.get(id) ?? null, lines, tables.now()));
      return true;
    }),
  readLog: async (id) => (tables.jobs.get(id) && tables.logs.get(id)) ?? null,
});
