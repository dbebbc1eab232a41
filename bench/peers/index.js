const pgBoss = {
  notify: true,
  batchSize: 500,
  localConcurrency: 2,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: 0.5,
  notifyPollingIntervalSeconds: 0.5,
};

const strandwork = { module: "strandwork", tuning: { concurrency: 100 } };

/** A variant is Strandwork too: another version or driver, which runs only the `workloads` named.
 * `keys`: it can run one job at a time for each key. `module` names its driver here, and its package. */
export const peers = {
  strandwork: { ...strandwork, title: "Strandwork" },
  release: {
    ...strandwork,
    title: "The last release",
    workloads: [
      "drain",
      "enqueue",
      "interleaved",
      "adjacent",
      "blocked",
      "network",
      "payload",
      "hot-strand",
      "hot-key",
      "processes",
    ],
  },
  "postgres-js": { ...strandwork, title: "On postgres.js", database: "postgres", workloads: ["drain", "enqueue"] },
  "node-sqlite": { ...strandwork, title: "On node:sqlite", database: "sqlite", workloads: ["drain", "enqueue"] },
  "graphile-worker": {
    title: "Graphile Worker",
    module: "graphile-worker",
    database: "postgres",
    keys: true,
    // The batched configuration of its "Performance" page.
    tuning: {
      concurrentJobs: 24,
      maxPoolSize: 25,
      localQueue: { size: 500 },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  },
  "pg-boss": {
    title: "pg-boss",
    module: "pg-boss",
    database: "postgres",
    keys: true,
    tuning: { ...pgBoss, keyMode: "fifo" },
  },
  "pg-boss-group": {
    title: "pg-boss (groups)",
    module: "pg-boss",
    database: "postgres",
    keys: true,
    keyedOnly: true,
    tuning: { ...pgBoss, keyMode: "group" },
  },
  bullmq: { title: "BullMQ", module: "bullmq", database: "postgres", tuning: { concurrency: 100 } },
  sidequest: {
    title: "Sidequest",
    module: "sidequest",
    database: "mysql",
    tuning: { concurrency: 100, jobPollingInterval: 10 },
  },
  dbos: {
    title: "DBOS",
    module: "dbos",
    packageName: "@dbos-inc/dbos-sdk",
    database: "postgres",
    stepsOnly: true,
    tuning: { workerConcurrency: 500, minPollingIntervalMs: 20 },
  },
  openworkflow: {
    title: "OpenWorkflow",
    module: "openworkflow",
    database: "postgres",
    stepsOnly: true,
    tuning: { concurrency: 100 },
  },
  plainjob: { title: "plainjob", module: "plainjob", database: "sqlite", tuning: { pollIntervall: 10 } },
};

/**
 * Gives `{ enqueue(job), enqueueBulk(jobs), work(handler), unfinished(), close() }`. It is called in the producer
 * first, which migrates. A queue with no bulk call has `preload(jobs)` instead, whose rate is not reported.
 */
export async function openQueue(context) {
  return (await import(`./${peers[context.peer].module}.js`)).open(context);
}
