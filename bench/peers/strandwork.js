import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { featureOptions } from "../lib/features.js";
import { fiveSteps } from "../lib/five-steps.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

async function loader({ peer }) {
  const root = peer === "release" ? process.env.STRANDWORK_RELEASE : checkout;
  return (name) => import(pathToFileURL(join(root, "packages", name, "dist/index.js")).href);
}

/** The checkout's copy, which the adapter loads too. One of the other queues brings an older one. */
const postgresJs = () => import(pathToFileURL(createRequire(checkout).resolve("postgres")).href);

async function backendFor(load, { database, url, peer, countStatements }, onStatement) {
  if (database === "postgres") {
    const source = peer === "postgres-js" ? { sql: (await postgresJs()).default(url) } : { url };
    return (await load("adapter-postgres")).postgres(source);
  }
  if (database !== "sqlite") return (await load("adapter-mysql")).mysql({ url });
  const { sqlite } = await load("adapter-sqlite");
  if (peer === "node-sqlite") return sqlite({ filename: url, driver: "node:sqlite" });
  const { Database } = await import("./sqlite.js");
  const connection = new Database(url);
  // The adapter opens connections of its own, and their statements are of this same class.
  const statements = Object.getPrototypeOf(connection.prepare("select 1"));
  for (const method of countStatements ? ["run", "all"] : []) {
    const uncounted = statements[method];
    statements[method] = function (...values) {
      onStatement();
      return uncounted.apply(this, values);
    };
  }
  return sqlite({ database: connection });
}

function widePipeline({ defineJob, definePipeline }, handler) {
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
  const { role, tuning, keyed, feature, isolate, events, pipelines, onStored, onError } = context;
  let statements = 0;
  const load = await loader(context);
  const core = await load("core");
  const client = core.createClient({ backend: await backendFor(load, context, () => statements++) });
  // In the last release, the first count loads a query builder, which would delay it past the moment that it is taken to reflect.
  if (role === "producer") await client.migrate().then(() => client.jobs.count());
  const job = core.defineJob({
    name: "job",
    ...featureOptions[feature],
    ...(isolate && { isolate: { module: new URL("empty-handler.js", import.meta.url), kind: isolate } }),
    ...(keyed === "tenant" && { fairness: { key: ({ tenant }) => tenant } }),
  });
  const oneStep = (step) => core.definePipeline("one step").start(step);
  const toStart = feature === "one-step" && oneStep(job);

  function workFor(handler) {
    if (pipelines) return { pipelines: [widePipeline(core, handler)] };
    if (isolate) return { jobs: [job], concurrency: 10 };
    if (toStart) return { pipelines: [oneStep(job.withHandler(handler))] };
    const run = {
      kept: (payload) => handler(payload).then(() => payload),
      transaction: (payload, ctx) => handler(payload).then(() => ctx.transaction(() => {})),
      steps: (payload, ctx) => fiveSteps(ctx.step, payload, handler),
    };
    return { jobs: [job.withHandler(run[feature] ?? handler)] };
  }

  const keyOptions = (key) => (keyed === "limit" ? { concurrency: { key, performLimit: 1 } } : { strand: key });
  const optionsOf = ({ key }) => (key === undefined ? undefined : keyOptions(key));
  let worker;
  return {
    client,
    job,
    pipeline: widePipeline(core),
    enqueue: (payload) =>
      toStart ? client.pipelines.start(toStart, payload) : client.enqueue(job, payload, optionsOf(payload)),
    enqueueBulk: (jobs) => client.enqueueMany(jobs.map((payload) => ({ job, payload, options: optionsOf(payload) }))),
    async work(handler) {
      worker = await client.startWorker({ ...tuning, ...workFor(handler) });
      if (isolate) worker.on("completed", ({ result }) => handler({ id: result }));
      worker.on("error", ({ error }) => onError(error));
      if (events) worker.on("completed", onStored);
    },
    pause: () => worker.stop(),
    statements: () => statements,
    unfinished: () => client.jobs.count(),
    close: () => client.close(),
  };
}
