import { createPostgresBackend, Queue, Worker } from "bullmq";

export async function open({ url, role, tuning, isolate, onError }) {
  const options = { connection: { connectionString: url, migrate: role === "producer" } };
  const queue = new Queue("jobs", options, createPostgresBackend);
  await queue.waitUntilReady();
  let worker;
  return {
    enqueue: (job) => queue.add("job", job),
    enqueueBulk: (jobs) => queue.addBulk(jobs.map((data) => ({ name: "job", data }))),
    async work(handler) {
      const processor = isolate ? new URL("empty-handler.js", import.meta.url) : (job) => handler(job.data);
      const sandbox = isolate && { concurrency: 10, useWorkerThreads: isolate === "thread" };
      worker = new Worker("jobs", processor, { ...options, ...tuning, ...sandbox }, createPostgresBackend);
      if (isolate) worker.on("completed", (_, id) => handler({ id }));
      worker.on("error", onError);
    },
    unfinished: () => queue.getJobCountByTypes("waiting", "active", "delayed", "failed"),
    async close() {
      await worker?.close();
      // Its connections outlive `close`, and each would print an error when the database is dropped.
      await queue.on("error", () => {}).close();
    },
  };
}
