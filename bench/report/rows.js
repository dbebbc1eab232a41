const row = (title, workload, metric, charted = [], unit = "jobs/s") => ({ title, workload, metric, charted, unit });

const [postgres, all] = [["postgres"], ["postgres", "mysql", "sqlite"]];

/** `charted` are the databases for which the chart has the row. */
export const comparisons = [
  row("Drain", "drain", "drain", all),
  row("Bulk enqueue", "drain", "bulk", postgres),
  row("Single enqueues, 50 callers", "enqueue", "fiftyCallers", postgres),
  row("Single enqueues, 1 caller", "enqueue", "oneCaller", postgres),
  row("1,000 strands, interleaved", "interleaved", "drain", postgres),
  row("1,000 strands, adjacent", "adjacent", "drain", postgres),
  row("Behind 200,000 blocked jobs", "blocked", "drain", postgres),
  row("Enqueue to start, p50", "latency", "p50", postgres, "ms"),
  row("Drain, 1 ms of round trip added", "network", "drain"),
  row("Drain, 10 KB payloads", "payload", "drain"),
  row("Bulk enqueue, 10 KB payloads", "payload", "bulk"),
  row("A small tenant's wait under a flood, p50", "flood", "wait", [], "ms"),
  row("The flood's jobs meanwhile", "flood", "rate"),
];

/** Beside the comparisons, these are what another version or driver is measured on. */
export const variantRows = [
  ...comparisons,
  row("One strand", "hot-strand", "many"),
  row("One concurrency key", "hot-key", "many"),
  row("2 worker processes", "processes", "two"),
  row("16 worker processes", "processes", "sixteen"),
];

export const featureTitles = {
  plain: "Plain",
  kept: "Kept, with a result",
  strands: "1,000 strands",
  singletons: "Distinct singletons",
  limits: "200 keys, `performLimit: 3`",
  "one-limit": "One key, `performLimit: 10`",
  throttles: "200 keys, a throttle that is never reached",
  "one-step": "One-step pipelines",
  fairness: "`fairness` over 200 keys",
  "two-limits": "Two limits: 200 keys of 3, and one of 500",
  idempotency: "Distinct idempotency keys",
};

const phases = (metric) => ["StaleEmpty", "Stale", "FreshEmpty", "Fresh"].map((phase) => metric + phase);
const backlog = (kind) => ({
  title: `1,000,000 ${kind} jobs`,
  workload: `backlog-${kind}`,
  lines: [
    { what: "drain, jobs/s: none / stale; none / fresh", shows: phases("drain"), paired: true },
    { what: "claim of 100, ms: none / stale; none / fresh", shows: phases("claim"), paired: true },
    ...(["sleeping", "waiting"].includes(kind)
      ? [{ what: "worker's resident MB: none, with them", shows: ["workerMbEmpty", "workerMb"] }]
      : []),
  ],
});
const hot = (title, workload) => ({
  title,
  workload,
  lines: [{ what: "jobs/s: 2,000 behind, 200,000 behind", shows: ["few", "many"] }],
});
const memory = (title, workload) => ({
  title,
  workload,
  lines: [
    { what: "peak MB", shows: ["peakMb"] },
    { what: "MB: second quarter, last quarter", shows: ["secondQuarterMb", "lastQuarterMb"] },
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
    { what: "ms: that size, ten times that", shows: ["small", "large"] },
    { what: "longest block of the event loop, ms", shows: ["blockMs"] },
  ],
});

/** `paired` figures are shown in two sets. */
export const costs = [
  ...["blocked", "scheduled", "sleeping", "waiting", "held", "failed", "kept"].map(backlog),
  hot("One strand", "hot-strand"),
  hot("One concurrency key", "hot-key"),
  {
    title: "500,000 jobs under an old snapshot",
    workload: "snapshot",
    lines: [{ what: "jobs/s: without, with, last fifth", shows: ["usual", "whole", "lastFifth"] }],
  },
  {
    title: "Worker processes",
    workload: "processes",
    lines: [
      { what: "jobs/s: 2, 16", shows: ["two", "sixteen"] },
      { what: "jobs/s: 16 that have just started", shows: ["starting"] },
    ],
  },
  {
    title: "Idle worker",
    workload: "idle",
    lines: [
      { what: "queries/s", shows: ["queries"] },
      { what: "enqueue to start in one process, ms: p50, p99", shows: ["p50", "p99"] },
    ],
  },
  { title: "The SQL inbox", workload: "inbox", lines: [{ what: "rows/s", shows: ["rows"] }] },
  tenfold("1,000 schedules due at once", "schedules"),
  tenfold("100 queues of 30 jobs", "queues"),
  tenfold("3,000 jobs in one queue", "one-queue"),
  tenfold("800 one-step pipelines", "pipelines"),
  tenfold("200 enqueues under a `totalLimit`, 2,000 waiting", "total-limit"),
  tenfold("100 claims with `forcedLatency`, 10,000 too recent", "forced-latency"),
  tenfold("One job of 1,000 steps", "many-steps"),
  tenfold("One job of 100 parallel calls", "many-calls"),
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
