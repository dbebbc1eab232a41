import assert from "node:assert/strict";
import { createClient, defineJob, definePipeline } from "@strandwork/core";

async function backendFor({ database, url, countStatements }, onStatement) {
  if (database === "postgres") return (await import("@strandwork/adapter-postgres")).postgres({ url });
  if (database !== "sqlite") return (await import("@strandwork/adapter-mysql")).mysql({ url });
  const [{ sqlite }, { Database }] = await Promise.all([import("@strandwork/adapter-sqlite"), import("./sqlite.js")]);
  // The adapter opens its own connections with the class of the one that it is given.
  class Counted extends Database {
    constructor(filename, options) {
      super(filename, { ...options, verbose: onStatement });
    }
  }
  return sqlite({ database: new (countStatements ? Counted : Database)(url) });
}

function widePipeline(handler) {
  const list = defineJob({
    name: "list",
    async *run(width) {
      for (let done = 0; done < width; done += 1000) {
        yield Array.from({ length: Math.min(1000, width - done) }, (_, i) => ({ id: done + i }));
      }
    },
  });
  const branch = defineJob({ name: "branch", run: (job) => handler(job).then(() => job.id) });
  const count = defineJob({
    name: "count",
    maxAttempts: 1,
    async run(ids) {
      let seen = 0;
      for await (const id of ids) assert.equal(id, seen++);
      return seen;
    },
  });
  return definePipeline("wide").start(list).expand(branch).collapse(count, { stream: true });
}

export async function open(context) {
  const { role, tuning, keyed, events, pipelines, onStored, onError } = context;
  let statements = 0;
  const client = createClient({ backend: await backendFor(context, () => statements++) });
  // The first count loads the query builder, which would delay it past the moment that it is taken to reflect.
  if (role === "producer") await client.migrate().then(() => client.jobs.count());
  const job = defineJob({ name: "job" });
  const keyOptions = (key) => (keyed === "limit" ? { concurrency: { key, performLimit: 1 } } : { strand: key });
  const optionsOf = ({ key }) => (key === undefined ? undefined : keyOptions(key));
  let worker;
  return {
    client,
    job,
    pipeline: widePipeline(),
    enqueue: (payload) => client.enqueue(job, payload, optionsOf(payload)),
    enqueueBulk: (jobs) => client.enqueueMany(jobs.map((payload) => ({ job, payload, options: optionsOf(payload) }))),
    async work(handler) {
      const work = pipelines ? { pipelines: [widePipeline(handler)] } : { jobs: [job.withHandler(handler)] };
      worker = await client.startWorker({ ...work, ...tuning });
      worker.on("error", ({ error }) => onError(error));
      if (events) worker.on("completed", onStored);
    },
    pause: () => worker.stop(),
    statements: () => statements,
    unfinished: () => client.jobs.count(),
    close: () => client.close(),
  };
}
