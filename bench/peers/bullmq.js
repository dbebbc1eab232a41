import { createPostgresBackend, Queue, Worker } from "bullmq";

export async function open({ url, role, tuning, onError }) {
  const options = { connection: { connectionString: url, migrate: role === "producer" } };
  const queue = new Queue("jobs", options, createPostgresBackend);
  await queue.waitUntilReady();
  let worker;
  return {
    enqueue: (job) => queue.add("job", job),
    enqueueBulk: (jobs) => queue.addBulk(jobs.map((data) => ({ name: "job", data }))),
    async work(handler) {
      worker = new Worker("jobs", (job) => handler(job.data), { ...options, ...tuning }, createPostgresBackend);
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
