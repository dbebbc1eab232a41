const among = (count) => (job) => `key ${job.id % count}`;
const own = (job) => `key ${job.id}`;

/** For each feature, the options of a job's definition. */
export const featureOptions = {
  plain: {},
  kept: { keepCompleted: true },
  strands: { strand: among(1000) },
  singletons: { singleton: own },
  limits: { concurrency: { key: among(200), performLimit: 3 } },
  "one-limit": { concurrency: { key: "one", performLimit: 10 } },
  throttles: { concurrency: { key: among(200), performThrottle: { limit: 1_000_000, per: "1m" } } },
  "one-step": {},
  fairness: { fairness: { key: among(200) } },
  "two-limits": {
    concurrency: [
      { key: among(200), performLimit: 3 },
      { key: "all", performLimit: 500 },
    ],
  },
  idempotency: { idempotency: { key: own } },
};
