import { type JobFilter, type JobState, jobStates } from "@strandwork/core";
import { keyMistake } from "@strandwork/core/internal";
import { countLimit } from "./count-limit.js";
import { redactJob } from "./redaction.js";
import { jobList, jobRow, jobRows, pipelineRows, scheduleRow, searchRows, stepPage } from "./rows.js";
import { SharedReads } from "./shared-reads.js";
import type { Source } from "./source.js";

export const unfinished: JobState[] = ["scheduled", "blocked", "ready", "running", "held"];

const max = countLimit + 1;

/** Every question that a page may ask. */
export function createReader(source: Source) {
  const { client, redact } = source;
  const reads = new SharedReads();
  const shared =
    <Args extends unknown[], T>(name: string, ask: (...args: Args) => Promise<T>) =>
    (...args: Args) =>
      reads.get([name, ...args], () => ask(...args));
  const count = shared("count", (filter: JobFilter) => client.jobs.count(filter, { max }));

  return {
    supports: (part: "history" | "search" | "edit") => client.backend[part] !== undefined,
    forget: () => reads.forget(),
    async stateCounts(filter: JobFilter = {}) {
      const counts = await Promise.all(jobStates.map(async (state) => [state, await count({ ...filter, state })]));
      return Object.fromEntries(counts) as Record<JobState, number>;
    },
    count,
    problems: shared("problems", () => client.diagnose()),
    versions: shared("versions", () => client.jobs.versions()),
    job: shared("job", async (id: string) => {
      const job = await client.jobs.get(id);
      return job && redactJob(redact, job);
    }),
    logs: shared("logs", async (id: string, name: string) =>
      (await client.jobs.logs(id)).map((line) => ({ ...line, fields: redact(line.fields, { kind: "log", name }) })),
    ),
    steps: shared("steps", stepPage.bind(null, source)),
    jobs: shared("jobs", jobRows.bind(null, source)),
    ids: shared("ids", (filter: JobFilter) => client.jobs.ids(filter)),
    jobList: shared("jobList", jobList.bind(null, source)),
    search: shared("search", searchRows.bind(null, source)),
    groups: shared("groups", (field: "tag" | "strand" | "concurrencyKey", filter: JobFilter, limit: number) =>
      client.jobs.countBy(field, filter, { limit, sample: countLimit }),
    ),
    strandHead: shared("strandHead", async (strand: string) => {
      const head = await client.jobs.strandHead(strand);
      return head && jobRow(redact, head);
    }),
    queues: shared("queues", () => client.queues.stats({ max })),
    activity: shared("activity", async (period: number) => client.queues.activity({ period })),
    workers: shared("workers", () => client.workers.list()),
    lostWorkers: shared("lostWorkers", () => client.workers.list({ lost: true })),
    pausedQueues: shared("pausedQueues", () => client.backend.pausedQueues()),
    keyMistake: shared("keyMistake", (key: string) => keyMistake(client.backend, key)),
    limits: shared("limits", () => client.limits.list()),
    pauses: shared("pauses", async () => client.limits.paused()),
    tenants: shared("tenants", (limit: number) => client.tenants.list({ limit })),
    tenantLimits: shared("tenantLimits", () => client.tenants.limits()),
    tenantPauses: shared("tenantPauses", async () => client.tenants.paused()),
    locks: shared("locks", () => client.locks.list()),
    schedules: shared("schedules", async () => (await client.schedules.list()).map((one) => scheduleRow(redact, one))),
    schedule: shared("schedule", async (name: string, limit?: number) => {
      const found = await client.schedules.get(name, { runs: limit });
      if (!found) return null;
      const { runs, ...schedule } = found;
      return { ...scheduleRow(redact, schedule), runs };
    }),
    pipeline: shared("pipeline", async (id: string) => {
      const found = await client.pipelines.get(id);
      if (!found) return null;
      const { name } = found;
      return {
        ...found,
        input: redact(found.input, { kind: "input", name }),
        output: redact(found.output, { kind: "output", name }),
      };
    }),
    pipelines: shared("pipelines", pipelineRows.bind(null, source)),
  };
}

export type Reader = ReturnType<typeof createReader>;
