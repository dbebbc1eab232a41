import { better, defineQueue, defineWorker, JobStatus } from "plainjob";
import { sum } from "../lib/numbers.js";
import { Database } from "./sqlite.js";

const unfinishedStatuses = [JobStatus.Pending, JobStatus.Processing, JobStatus.Failed];

export async function open({ url, tuning, onError = console.error }) {
  const logger = { debug() {}, info() {}, warn: onError, error: onError };
  const queue = defineQueue({ connection: better(new Database(url)), logger });
  let worker, running;
  return {
    enqueue: async (job) => queue.add("job", job),
    enqueueBulk: async (jobs) => queue.addMany("job", jobs),
    async work(handler) {
      worker = defineWorker("job", (job) => handler(JSON.parse(job.data)), { queue, logger, ...tuning });
      running = worker.start();
    },
    unfinished: async () => sum(unfinishedStatuses.map((status) => queue.countJobs({ status }))),
    async close() {
      await worker?.stop();
      // Its stop does not wait for the job in hand.
      await running;
      queue.close();
    },
  };
}
