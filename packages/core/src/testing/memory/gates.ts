import { type GateStore, isFinal } from "@strandwork/core/backend";
import { pipelineGates } from "./pipelines.js";
import { inClaimOrder, type Tables } from "./tables.js";

export function gateStore(tables: Tables): GateStore {
  const now = tables.now();
  return {
    now,
    takeNudges(limit) {
      const expired = tables.marks.filter((mark) => mark.expiresAt <= now);
      tables.marks = tables.marks.filter((mark) => mark.expiresAt > now);
      const taken = tables.nudges.slice(0, limit);
      tables.nudges = tables.nudges.slice(limit);
      return [...taken, ...expired.map(({ key }) => ({ kind: "concurrency" as const, key }))];
    },
    firstWaiters: (queues, stage, limit) =>
      inClaimOrder(
        tables.jobs
          .live("stage", stage)
          .filter((job) => queues.includes(job.queue) && (stage !== "time" || job.runAt <= now)),
        limit,
      ),
    lockDue: (limit) =>
      tables.jobs
        .live("waking")
        .filter((job) => Number(job.wakeAt) <= now)
        .sort((a, b) => Number(a.wakeAt) - Number(b.wakeAt))
        .slice(0, limit),
    lock: (ids) => ids.flatMap((id) => tables.jobs.get(id) ?? []).filter((job) => !isFinal(job.stage)),
    waitingHeads: (strands) =>
      strands.flatMap((strand) => tables.jobs.headOf(strand) ?? []).filter((job) => job.behind),
    singletonJobs: (keys) => keys.flatMap((key) => tables.jobs.live("singleton", key)),
    jobsOfKeys: (keys, stage, limit) =>
      keys.flatMap((key) =>
        inClaimOrder(
          tables.jobs.live("concurrencyKey", key).filter((job) => job.stage === stage),
          limit,
        ),
      ),
    keyedJobsOfQueue: (queue, stage, limit) =>
      inClaimOrder(
        tables.jobs.live("stage", stage).filter((job) => job.queue === queue && job.concurrencyKey !== null),
        limit,
      ).map((job) => job.id),
    usage: (keys) =>
      keys.map((key) => {
        const stages = tables.jobs.live("concurrencyKey", key).map((job) => job.stage);
        const admitted = stages.filter((stage) => stage === "ready" || stage === "prefetched").length;
        const running = stages.filter((stage) => stage === "running").length;
        return { key, admitted, running, starts: tables.countMarks("start", key, now) };
      }),
    limits: (keys) => [...tables.limits].filter(([key]) => keys.includes(key)).map(([key, limit]) => ({ key, limit })),
    pausedQueues: () => [...tables.paused],
    write: (changes) => tables.write(changes),
    nudge: (nudges) => tables.nudge(nudges),
    pipelines: pipelineGates(tables),
  };
}
