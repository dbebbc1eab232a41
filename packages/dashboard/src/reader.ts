import { type Client, type JobFilter, type JobState, jobStates, UnsupportedError } from "@strandwork/core";
import { countLimit } from "./count-limit.js";
import { jobRow, jobRows, pipelineRows, scheduleRow, stepPage } from "./rows.js";
import { SharedReads } from "./shared-reads.js";

export const unfinished: JobState[] = ["scheduled", "blocked", "ready", "running", "held"];

const max = countLimit + 1;

/** Every question that a page may ask. */
export function createReader(client: Client) {
  const reads = new SharedReads();
  const shared =
    <Args extends unknown[], T>(name: string, ask: (...args: Args) => Promise<T>) =>
    (...args: Args) =>
      reads.get([name, ...args], () => ask(...args));
  const count = shared("count", (filter: JobFilter) => client.jobs.count(filter, { max }));

  return {
    forget: () => reads.forget(),
    async stateCounts(filter: JobFilter = {}) {
      const counts = await Promise.all(jobStates.map(async (state) => [state, await count({ ...filter, state })]));
      return Object.fromEntries(counts) as Record<JobState, number>;
    },
    count,
    job: shared("job", (id: string) => client.jobs.get(id)),
    steps: shared("steps", stepPage.bind(null, client)),
    jobs: shared("jobs", jobRows.bind(null, client)),
    groups: shared("groups", (field: "tag" | "strand" | "concurrencyKey", filter: JobFilter, limit: number) =>
      client.jobs.countBy(field, filter, { limit, sample: countLimit }),
    ),
    strandHead: shared("strandHead", async (strand: string) => {
      const head = await client.jobs.strandHead(strand);
      return head && jobRow(head);
    }),
    queues: shared("queues", () => client.queues.stats({ max })),
    activity: shared(
      "activity",
      async (period: number) => client.backend.activity && client.queues.activity({ period }),
    ),
    workers: shared("workers", () => client.workers.list()),
    inbox: shared("inbox", () => client.inbox.stats({ max })),
    limits: shared("limits", () => client.limits.list()),
    pauses: shared("pauses", async () => client.backend.pauses && client.limits.paused()),
    tenants: shared("tenants", (limit: number) => client.tenants.list({ limit })),
    locks: shared("locks", () => client.locks.list()),
    schedules: shared("schedules", async () => (await client.schedules.list()).map(scheduleRow)),
    pipeline: shared("pipeline", (id: string) => client.pipelines.get(id)),
    pipelines: shared("pipelines", pipelineRows.bind(null, client)),
  };
}

export type Reader = ReturnType<typeof createReader>;

export function noneIfUnsupported(error: unknown): never[] {
  if (error instanceof UnsupportedError) return [];
  throw error;
}
