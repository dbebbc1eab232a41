import { Job, Sidequest } from "sidequest";

/** In one of its threads, this module has no handler, so it passes each job on to be counted. */
const counting = new BroadcastChannel("jobs");
counting.unref();
let handle = (job) => counting.postMessage(job);

export class BenchJob extends Job {
  run(job) {
    return handle(job);
  }
}

export async function open({ url, isolate, tuning: { concurrency, jobPollingInterval } }) {
  const config = {
    backend: { driver: "@sidequest/mysql-backend", config: url },
    dashboard: { enabled: false },
    logger: { level: "error" },
    gracefulShutdown: false,
    fork: false,
    runner: isolate ? "thread" : "inline",
    maxConcurrentJobs: concurrency,
    queues: [{ name: "default", concurrency }],
    jobPollingInterval,
  };
  await Sidequest.configure(config);
  const { knex } = Sidequest.getBackend().backend;
  const table = "sidequest_jobs";
  const enqueue = (job) => Sidequest.build(BenchJob).enqueue(job);
  return {
    enqueue,
    // It has no bulk call, so one job is enqueued and its row copied.
    async preload([first, ...rest]) {
      const { id } = await enqueue(first);
      const { id: _, ...row } = await knex(table).where({ id }).first();
      const copy = (job) => ({ ...row, constructor_args: "[]", args: JSON.stringify([job]) });
      await knex.batchInsert(table, rest.map(copy), 500);
    },
    async work(handler) {
      handle = handler;
      counting.onmessage = ({ data }) => handler(data);
      await Sidequest.start(config);
    },
    unfinished: async () => Number((await knex(table).whereNot({ state: "completed" }).count({ n: "*" }))[0].n),
    close: () => Sidequest.stop(),
  };
}
