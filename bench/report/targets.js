const row = (title, workload, metric, targets = {}, unit = "jobs/s") => ({ title, workload, metric, targets, unit });

/** A target is how many times better than the best other queue Strandwork is to be. */
export const comparisons = [
  row("Drain", "drain", "drain", { postgres: 2, mysql: 30, sqlite: 10 }),
  row("Bulk enqueue", "drain", "bulk", { postgres: 1.5 }),
  row("Single enqueues, 50 callers", "enqueue", "fiftyCallers", { postgres: 10 }),
  row("Single enqueues, 1 caller", "enqueue", "oneCaller", { postgres: 1 }),
  row("1,000 strands, interleaved", "interleaved", "drain", { postgres: 1.5 }),
  row("1,000 strands, adjacent", "adjacent", "drain", { postgres: 1.5 }),
  row("Behind 200,000 blocked jobs", "blocked", "drain", { postgres: 3 }),
  row("Enqueue to start, p50", "latency", "p50", { postgres: 1 }, "ms"),
  row("Drain, 1 ms of round trip added", "network", "drain"),
  row("Drain, 10 KB payloads", "payload", "drain"),
  row("Bulk enqueue, 10 KB payloads", "payload", "bulk"),
];

const phases = (metric) => ["StaleEmpty", "Stale", "FreshEmpty", "Fresh"].map((phase) => metric + phase);
const backlog = (kind) => ({
  title: `1,000,000 ${kind} jobs`,
  workload: `backlog-${kind}`,
  lines: [
    { what: "drain, jobs/s: none / stale; none / fresh", shows: phases("drain"), paired: true, least: 1 / 1.25 },
    { what: "claim of 100, ms: none / stale; none / fresh", shows: phases("claim"), paired: true, most: 1.25 },
  ],
});
const hot = (title, workload) => ({
  title,
  workload,
  lines: [{ what: "jobs/s: 2,000 behind, 200,000 behind", shows: ["few", "many"], least: 1 / 1.25 }],
});
const memory = (title, workload) => ({
  title,
  workload,
  lines: [
    { what: "peak MB", shows: ["peakMb"], under: 150 },
    { what: "MB: second quarter, last quarter", shows: ["secondQuarterMb", "lastQuarterMb"], most: 1.1 },
  ],
});
const pipeline = (title, workload) => ({
  title,
  workload,
  lines: [{ what: "seconds, branches/s, peak MB", shows: ["seconds", "rate", "peakMb"] }],
});

const tenfold = (title, workload) => ({
  title,
  workload,
  lines: [
    { what: "ms: that size, ten times that", shows: ["small", "large"], most: 12 },
    { what: "longest block of the event loop, ms", shows: ["blockMs"], under: 100 },
  ],
});

/**
 * `least` and `most` bound each later figure as a share of the first, or if `paired` of the one before it.
 * `under` bounds the figures themselves.
 */
export const costs = [
  ...["blocked", "scheduled", "held", "failed", "kept"].map(backlog),
  hot("One strand", "hot-strand"),
  hot("One concurrency key", "hot-key"),
  {
    title: "500,000 jobs under an old snapshot",
    workload: "snapshot",
    lines: [{ what: "jobs/s: without, with, last fifth", shows: ["usual", "whole", "lastFifth"], least: 0.5 }],
  },
  {
    title: "Worker processes",
    workload: "processes",
    lines: [
      { what: "jobs/s: 2, 16", shows: ["two", "sixteen"], least: 2 / 3 },
      { what: "jobs/s: 16 that have just started", shows: ["starting"] },
    ],
  },
  {
    title: "Idle worker",
    workload: "idle",
    lines: [
      { what: "queries/s", shows: ["queries"], under: 10 },
      { what: "enqueue to start in one process, ms: p50, p99", shows: ["p50", "p99"], under: 100 },
    ],
  },
  tenfold("1,000 schedules due at once", "schedules"),
  tenfold("100 queues of 30 jobs", "queues"),
  tenfold("3,000 jobs in one queue", "one-queue"),
  tenfold("800 one-step pipelines", "pipelines"),
  tenfold("200 enqueues under a `totalLimit`, 2,000 waiting", "total-limit"),
  tenfold("100 claims with `forcedLatency`, 10,000 too recent", "forced-latency"),
  tenfold("Holding 10,000 jobs, stale statistics", "hold"),
  {
    title: "An urgent job behind 16,000 other keys",
    workload: "urgent",
    lines: [{ what: "jobs that started before it", shows: ["before"] }],
  },
  {
    title: "1,000 payloads of 1 MB, 256 MB heap",
    workload: "large-payloads",
    lines: [{ what: "peak resident MB", shows: ["peakMb"] }],
  },
  memory("Worker over 1,000,000 jobs, 16 MB semi-space", "memory"),
  memory("Worker over 1,000,000 jobs, Node's default heap", "memory-default"),
  pipeline("Pipeline 100,000 wide", "pipeline-100k"),
  pipeline("Pipeline 1,000,000 wide", "pipeline-1m"),
];
