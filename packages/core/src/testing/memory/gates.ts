import { type GateStore, isFinal, type Stage } from "@strandwork/core/backend";
import { lineGates } from "./lines.js";
import { pipelineGates } from "./pipelines.js";
import { rosterStore } from "./roster.js";
import { stepGates } from "./steps.js";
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
      const resumed = [...tables.pauses].filter(([, { until }]) => until <= now).map(([key]) => ({ key }));
      for (const { key } of resumed) tables.pauses.delete(key);
      return [...taken, ...[...expired, ...resumed].map(({ key }) => ({ kind: "concurrency" as const, key }))];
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
      keys.flatMap((key) => inClaimOrder(tables.jobs.live("keyAndStage", `${stage} ${key}`), limit)),
    keyedJobsOfQueue: (queue, stage, limit) =>
      inClaimOrder(
        tables.jobs.live("stage", stage).filter((job) => job.queue === queue && job.concurrencyKey !== null),
        limit,
      ).map((job) => job.id),
    usage: (keys) =>
      keys.map((key) => {
        const count = (stage: Stage) => tables.jobs.live("keyAndStage", `${stage} ${key}`).length;
        const admitted = count("ready") + count("prefetched");
        return { key, admitted, running: count("running"), starts: tables.countMarks("start", key, now) };
      }),
    limits: (keys) =>
      keys.flatMap((key) => {
        const limit = Number(tables.pauses.get(key)?.until) > now ? 0 : tables.limits.get(key)?.limit;
        return limit === undefined ? [] : { key, limit };
      }),
    pausedQueues: () => [...tables.paused],
    roster: rosterStore(tables),
    write: (changes) => tables.write(changes),
    nudge: (nudges) => tables.nudge(nudges),
    lines: lineGates(tables),
    pipelines: pipelineGates(tables),
    steps: stepGates(tables),
  };
}
