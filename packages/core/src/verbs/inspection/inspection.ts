// The reports here read every job that may match. A database that can count and group has its own.
import type { GroupField, Inspection, JobQuery, Page, QueueRecord } from "../../backend/inspection.js";
import type { Job } from "../../backend/job.js";
import { keysOf } from "../../policy/lines.js";
import { compareBytes, compareIds, liveStages } from "../../policy/stages.js";
import { versionOf } from "../../policy/versions.js";
import type { Flow } from "../../support/flow.js";
import { strandHeads } from "../admission/gates.js";
import { pausedQueues } from "../admission/limits.js";
import { type Db, idsOf } from "../db.js";
import { withNotedProgress } from "../jobs/progress.js";
import type { Transactions } from "../transactions.js";
import { eachMatch, findIds, inOrderOf, readJobs } from "./matching.js";

/**
 * A large page after the first is part of a walk through all that match. Any index but that of the ids would have to
 * be read and sorted whole for each page, and a planner with stale statistics takes that to be cheap.
 */
export const isWalk = (query: JobQuery, { after, limit }: Page) => after !== undefined && limit >= 500 && !query.ids;

const largestGroups = (counts: Map<string, number>, limit: number) =>
  Array.from(counts, ([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || compareBytes(a.value, b.value))
    .slice(0, limit);

function labelsOf(job: Job, by: GroupField): string[] {
  if (by === "concurrencyKey") return keysOf(job).map(({ key }) => key);
  const label = by === "version" ? versionOf(job) : job[by];
  return label === null ? [] : [String(label)];
}

/** Takes each queue's jobs of each stage, in any number of parts. */
export function* queueRecords(
  db: Db,
  parts: (Pick<Job, "queue" | "stage"> & { count: number; oldest: number })[],
  max = Infinity,
): Flow<QueueRecord[]> {
  const paused = new Set(yield* pausedQueues(db));
  const names = [...new Set([...paused, ...parts.map(({ queue }) => queue)])].sort(compareBytes);
  const queues = new Map(
    names.map((name): [string, QueueRecord] => [
      name,
      { name, paused: paused.has(name), counts: {}, oldestReadyAt: null },
    ]),
  );
  for (const { queue: name, stage, count, oldest } of parts) {
    const queue = queues.get(name) as QueueRecord;
    if (count) queue.counts[stage] = Math.min(max, (queue.counts[stage] ?? 0) + count);
    if (stage === "ready") queue.oldestReadyAt = Math.min(oldest, queue.oldestReadyAt ?? Infinity);
  }
  return [...queues.values()];
}

export function inspection(run: Transactions): Omit<Inspection, "pausedQueues" | "listLimits"> {
  const purposeOf = (query: JobQuery, page: Page) => (isWalk(query, page) ? "lookup" : "report");
  const collect = <T>(query: JobQuery, partOf: (job: Job) => T) =>
    run.read("report", function* (db) {
      const parts: T[] = [];
      yield* eachMatch(db, query, (job) => parts.push(partOf(job)));
      return parts;
    });

  return {
    findIds: (query, page) => run.read(purposeOf(query, page), (db) => findIds(db, query, page)),

    findJobs: (query, page) =>
      run.read(purposeOf(query, page), function* (db) {
        // Ids first, so that no payload is read only to be sorted out of the page.
        const ids = query.ids?.length === 1 && page.after === undefined ? query.ids : yield* findIds(db, query, page);
        const jobs = yield* withNotedProgress(db, yield* readJobs(db, { ...query, ids }));
        return jobs.sort((a, b) => inOrderOf(page)(a.id, b.id));
      }),

    countJobs: async (query, limit = Infinity) =>
      (await run.read("report", (db) => findIds(db, query, { limit }))).length,

    async groupJobs(query, by, { limit, sample = Infinity }) {
      const labels = (await collect(query, (job) => labelsOf(job, by))).filter((some) => some.length);
      const counts = new Map<string, number>();
      for (let taken = 0; taken < Math.min(sample, labels.length); taken++) {
        for (const label of labels[Math.floor(taken * Math.max(1, labels.length / sample))] ?? [])
          counts.set(label, (counts.get(label) ?? 0) + 1);
      }
      return largestGroups(counts, limit);
    },

    strandHead: async (strand) => (await run.read("lookup", (db) => strandHeads(db, [strand])))[0]?.id ?? null,

    search: {
      // It heeds no clue, since every payload that it gives is checked.
      async scan(query, _, page) {
        const ids = await run.read("report", (db) => findIds(db, query, page));
        return { ids, reached: ids.length === page.limit ? (ids.at(-1) as string) : null };
      },
      async byTime(query, { limit, after, descending }) {
        type Timed = Pick<Job, "id" | "runAt">;
        const compare = (a: Timed, b: Timed) => (a.runAt - b.runAt || compareIds(a.id, b.id)) * (descending ? -1 : 1);
        const jobs = await collect(query, ({ id, runAt }) => ({ id, runAt }));
        return idsOf(
          jobs
            .filter((job) => !after || compare(job, after) > 0)
            .sort(compare)
            .slice(0, limit),
        );
      },
    },

    async listQueues(max) {
      const parts = await collect({ stages: liveStages }, ({ queue, stage, runAt }) => ({
        queue,
        stage,
        count: 1,
        oldest: runAt,
      }));
      return run.read("read", (db) => queueRecords(db, parts, max));
    },
  };
}
