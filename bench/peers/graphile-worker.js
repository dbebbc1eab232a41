import { Logger, makeWorkerUtils, run } from "graphile-worker";

export async function open({ url, tuning, onError = console.error }) {
  const logger = new Logger(() => (level, message) => level === "error" && onError(message));
  const options = { logger, preset: { worker: { connectionString: url, ...tuning } } };
  const utils = await makeWorkerUtils(options);
  await utils.migrate();
  let runner;
  return {
    enqueue: (job) => utils.addJob("job", job, { queueName: job.key }),
    enqueueBulk: (jobs) => utils.addJobs(jobs.map((job) => ({ identifier: "job", payload: job, queueName: job.key }))),
    async work(handler) {
      runner = await run({ ...options, noHandleSignals: true, crontab: "", taskList: { job: handler } });
    },
    async unfinished() {
      const sql = "SELECT count(*)::int AS n FROM graphile_worker._private_jobs";
      return (await utils.withPgClient((client) => client.query(sql))).rows[0].n;
    },
    async close() {
      await runner?.stop();
      await utils.release();
    },
  };
}
