import {
  compareBytes,
  compareIds,
  dueAtOf,
  type Inspection,
  isDue,
  isFinal,
  keysOf,
  type Page,
  type QueueRecord,
  type SearchQuery,
  type SearchStore,
  type StoredJob,
} from "@strandwork/core/backend";
import { hasKey, type Tables } from "./tables.js";

function matches(
  job: StoredJob,
  {
    stages,
    key,
    keyed,
    concurrencyKey,
    linePrefix,
    due,
    retried,
    startedBefore,
    version,
    parentId,
    ...fields
  }: Omit<SearchQuery, "ids">,
  now: number,
): boolean {
  const keys = [job.strand, job.singleton, job.concurrencyKey];
  return (
    (stages?.includes(job.stage) ?? true) &&
    (version === undefined || (job.settings.version ?? 1) === version) &&
    (parentId === undefined || job.settings.caller?.id === parentId) &&
    (key === undefined || keys.includes(key) || hasKey(job, key)) &&
    (concurrencyKey === undefined || hasKey(job, concurrencyKey)) &&
    (linePrefix === undefined || String(job.concurrencyKey).startsWith(linePrefix)) &&
    (due === undefined || (!isFinal(job.stage) && isDue(job, now) === due)) &&
    (!retried || (job.attempts > 0 && !job.settings.suspension)) &&
    (startedBefore === undefined || (job.startedAt ?? Infinity) < startedBefore) &&
    (!keyed || keys.some((one) => one !== null)) &&
    Object.entries(fields).every(([field, value]) => value === undefined || job[field as keyof typeof fields] === value)
  );
}

export function matching(tables: Tables, query: SearchQuery): StoredJob[] {
  const now = tables.now();
  const { ids, ...rest } = query;
  const test = (job: StoredJob) => matches(job, rest, now);
  return ids ? [...new Set(ids)].flatMap((id) => tables.jobs.get(id) ?? []).filter(test) : tables.jobs.where(test);
}

function pageOf<T>(items: T[], compare: (a: T, b: T) => number, page: Omit<Page, "after">, after: T | undefined): T[] {
  const inOrder = (a: T, b: T) => compare(a, b) * (page.descending ? -1 : 1);
  return items
    .filter((item) => after === undefined || inOrder(item, after) > 0)
    .sort(inOrder)
    .slice(0, page.limit);
}

const findIds = (tables: Tables, query: SearchQuery, page: Page) =>
  pageOf(
    matching(tables, query).map((job) => job.id),
    compareIds,
    page,
    page.after,
  );

/** Up to `size` of the items, evenly spaced. */
function sampleOf<T>(items: T[], size = Infinity): T[] {
  if (items.length <= size) return items;
  return Array.from({ length: size }, (_, i) => items[Math.floor((i * items.length) / size)] as T);
}

/** It heeds no clue, since core checks every payload that it is given. */
export const searchStore = (tables: Tables): SearchStore => ({
  async scan(query, _, page) {
    const ids = findIds(tables, query, page);
    return { ids, reached: ids.length === page.limit ? (ids.at(-1) as string) : null };
  },
  async byTime(query, page) {
    const places = matching(tables, query).map((job) => ({ id: job.id, runAt: dueAtOf(job) }));
    return pageOf(places, (a, b) => a.runAt - b.runAt || compareIds(a.id, b.id), page, page.after).map(({ id }) => id);
  },
});

export function inspection(tables: Tables): Inspection {
  return {
    findJobs: async (query, page) => findIds(tables, query, page).map((id) => tables.jobs.get(id) as StoredJob),
    findIds: async (query, page) => findIds(tables, query, page),
    countJobs: async (query, max = Infinity) => Math.min(max, matching(tables, query).length),
    async groupJobs(query, by, { limit, sample }) {
      const counts = new Map<string, number>();
      const labelOf = (job: StoredJob) => (by === "version" ? (job.settings.version ?? 1) : job[by]);
      const jobs = matching(tables, query).filter((job) => labelOf(job) !== null);
      for (const job of sampleOf(jobs, sample)) {
        for (const value of by === "concurrencyKey" ? keysOf(job).map(({ key }) => key) : [String(labelOf(job))])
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
        for (const job of live.filter((job) => job.queue === name)) {
          const { stage } = job;
          queue.counts[stage] = Math.min(max, (queue.counts[stage] ?? 0) + 1);
          if (stage === "ready") queue.oldestReadyAt = Math.min(dueAtOf(job), queue.oldestReadyAt ?? Infinity);
        }
        return queue;
      });
    },
    pausedQueues: async () => [...tables.paused],
    listLimits: async () =>
      [...tables.limits].map(([key, set]) => ({ key, ...set })).sort((a, b) => compareBytes(a.key, b.key)),
  };
}
