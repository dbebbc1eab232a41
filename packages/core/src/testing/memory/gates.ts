import { compareIds, type GateStore, isFinal, type StoredJob } from "@strandwork/core/backend";
import { pipelineGates } from "./pipelines.js";
import type { Tables } from "./tables.js";

export function headOf(tables: Tables, strand: string): StoredJob | undefined {
  return tables
    .live((job) => job.strand === strand)
    .sort((a, b) => Number(a.behind) - Number(b.behind) || compareIds(a.position, b.position))[0];
}

export function gateStore(tables: Tables): GateStore {
  const now = tables.now();
  return {
    now,
    takeNudges(limit) {
      const expired = tables.marks.filter((mark) => mark.expiresAt <= now);
      tables.marks = tables.marks.filter((mark) => mark.expiresAt > now);
      return [...tables.nudges.splice(0, limit), ...expired.map(({ key }) => ({ kind: "concurrency" as const, key }))];
    },
    lockDue: (limit) =>
      tables
        .live((job) => job.wakeAt !== null && job.wakeAt <= now)
        .sort((a, b) => Number(a.wakeAt) - Number(b.wakeAt))
        .slice(0, limit),
    lock: (ids) => ids.flatMap((id) => tables.jobs.get(id) ?? []).filter((job) => !isFinal(job.stage)),
    waitingHeads: (strands) => strands.flatMap((strand) => headOf(tables, strand) ?? []).filter((job) => job.behind),
    singletonJobs: (keys) => tables.live((job) => job.singleton !== null && keys.includes(job.singleton)),
    jobsOfKeys: (keys, stage, limit) =>
      keys.flatMap((key) => tables.inClaimOrder((job) => job.concurrencyKey === key && job.stage === stage, limit)),
    keyedJobsOfQueue: (queue, stage, limit) =>
      tables
        .inClaimOrder((job) => job.queue === queue && job.stage === stage && job.concurrencyKey !== null, limit)
        .map((job) => job.id),
    usage: (keys) =>
      keys.map((key) => {
        const stages = tables.live((job) => job.concurrencyKey === key).map((job) => job.stage);
        const admitted = stages.filter((stage) => stage === "ready" || stage === "prefetched").length;
        const running = stages.filter((stage) => stage === "running").length;
        return { key, admitted, running, starts: tables.countMarks("start", key) };
      }),
    limits: (keys) => [...tables.limits].filter(([key]) => keys.includes(key)).map(([key, limit]) => ({ key, limit })),
    pausedQueues: () => [...tables.paused],
    write: (changes) => tables.write(changes),
    nudge: (nudges) => tables.nudge(nudges),
    pipelines: pipelineGates(tables),
  };
}
