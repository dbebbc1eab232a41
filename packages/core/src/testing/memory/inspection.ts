import {
  compareBytes,
  compareIds,
  type Inspection,
  isFinal,
  type JobQuery,
  keysOf,
  type LineQuery,
  type Page,
  type QueueRecord,
  type StoredJob,
} from "@strandwork/core/backend";
import { hasKey, type Tables } from "./tables.js";

function matches(
  job: StoredJob,
  { ids, stages, key, keyed, concurrencyKey, linePrefix, ...fields }: LineQuery,
): boolean {
  const keys = [job.strand, job.singleton, job.concurrencyKey];
  return (
    (ids?.includes(job.id) ?? true) &&
    (stages?.includes(job.stage) ?? true) &&
    (key === undefined || keys.includes(key) || hasKey(job, key)) &&
    (concurrencyKey === undefined || hasKey(job, concurrencyKey)) &&
    (linePrefix === undefined || String(job.concurrencyKey).startsWith(linePrefix)) &&
    (!keyed || keys.some((one) => one !== null)) &&
    Object.entries(fields).every(([field, value]) => value === undefined || job[field as keyof typeof fields] === value)
  );
}

export function inspection(tables: Tables): Inspection {
  const matching = (query: JobQuery) => tables.jobs.where((job) => matches(job, query));

  function find(query: JobQuery, { limit, after, descending }: Page) {
    const direction = descending ? -1 : 1;
    return matching(query)
      .filter((job) => after === undefined || compareIds(job.id, after) * direction > 0)
      .sort((a, b) => compareIds(a.id, b.id) * direction)
      .slice(0, limit);
  }

  return {
    findJobs: async (query, page) => find(query, page),
    findIds: async (query, page) => find(query, page).map((job) => job.id),
    countJobs: async (query, max = Infinity) => Math.min(max, matching(query).length),
    async groupJobs(query, by, { limit, sample }) {
      const counts = new Map<string, number>();
      for (const job of matching(query)
        .filter((job) => job[by] !== null)
        .slice(0, sample)) {
        for (const value of by === "concurrencyKey" ? keysOf(job).map(({ key }) => key) : [String(job[by])])
          counts.set(value, (counts.get(value) ?? 0) + 1);
      }
      const groups = [...counts].map(([value, count]) => ({ value, count }));
      return groups.sort((a, b) => b.count - a.count || compareBytes(a.value, b.value)).slice(0, limit);
    },
    strandHead: async (strand) => tables.jobs.headOf(strand)?.id ?? null,
    async listQueues(max = Infinity) {
      const live = tables.jobs.where((job) => !isFinal(job.stage));
      return [...new Set([...tables.paused, ...live.map((job) => job.queue)])].sort(compareBytes).map((name) => {
        const queue: QueueRecord = { name, paused: tables.paused.has(name), counts: {}, oldestReadyAt: null };
        for (const { stage, runAt } of live.filter((job) => job.queue === name)) {
          queue.counts[stage] = Math.min(max, (queue.counts[stage] ?? 0) + 1);
          if (stage === "ready") queue.oldestReadyAt = Math.min(runAt, queue.oldestReadyAt ?? runAt);
        }
        return queue;
      });
    },
    pausedQueues: async () => [...tables.paused],
    listLimits: async () =>
      [...tables.limits].map(([key, limit]) => ({ key, limit })).sort((a, b) => compareBytes(a.key, b.key)),
  };
}
