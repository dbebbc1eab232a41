// One process of an application, on the version argv[2] and the database argv[3]. It does as its parent asks.
import { setTimeout as sleep } from "node:timers/promises";
import { loadVersion } from "../release/load.js";

const [version, url] = process.argv.slice(2);
const { connect, defineJob, definePipeline } = await loadVersion(version);

const ignore = () => {};
const error = (fields, message) => process.send({ problem: `${version}: ${message}: ${fields.err}` });
const client = connect(url, { logger: { debug: ignore, info: ignore, warn: ignore, error } });

// Processes of one host share this clock.
const now = () => Number(process.hrtime.bigint() / 1000n);
let openGate;
const opened = new Promise((resolve) => {
  openGate = resolve;
});

async function recorded(labels, work = () => sleep(2)) {
  const start = now();
  await work();
  const end = now();
  for (const label of labels) process.send({ run: { label, version, start, end } });
}

const define = (name, run, options) => defineJob({ name, keepCompleted: true, run, ...options });

const jobs = {
  task: define("task", (label) => recorded([label])),
  // Jobs that are not kept take a path of their own when they complete.
  unkept: define("unkept", (label) => recorded([label]), { keepCompleted: false }),
  gated: define("gated", (label, ctx) => recorded([label], () => ctx.progress(version).then(() => opened))),
  locking: define("locking", (label) => client.locks.withLock("shared", () => recorded([label]), { wait: "30s" })),
  parent: define("parent", (label, ctx) => ctx.transaction((tx) => client.enqueue(jobs.task, label, { tx }))),
  tick: define("tick", (_, ctx) => recorded([`tick ${ctx.id}`])),
  flaky: define("flaky", (label, { attempt }) => {
    if (attempt > 1) return recorded([label]);
    const root = Object.assign(new Error("connect refused"), { code: "ECONNREFUSED" });
    throw Object.assign(new Error("Sync failed", { cause: new Error("fetch failed", { cause: root }) }), {
      code: "E1",
    });
  }),
  batch: defineJob({
    name: "batch",
    batch: { size: 5, exclusive: true },
    runBatch: (items) => recorded(items.map((item) => item.payload)),
  }),
};

const step = (name, queue, work) =>
  defineJob({
    name,
    queue,
    async run(input) {
      await recorded([`${name} ${input}`]);
      return work(input);
    },
  });

// Each step's sequel is written by one version and read by the other.
const relay = definePipeline("relay")
  .start(step("split", "released", (label) => [`${label}.a`, `${label}.b`]))
  .expand(step("left", "current", (label) => label))
  .chain(step("right", "released", (label) => label))
  .collapse(step("join", "current", (labels) => labels.join("+")));

const commands = {
  /** A queue that is named after a version is served by that version alone. */
  async startWorker() {
    const options = { jobs: Object.values(jobs), pipelines: [relay], pollInterval: 25 };
    await client.startWorker({ ...options, queues: ["default", version] });
  },
  enqueue: (name, label, options) => client.enqueue(jobs[name], label, options),
  enqueueMany: (items) =>
    client.enqueueMany(items.map(([name, payload, options]) => ({ job: jobs[name], payload, options }))),
  startRelay: (label) => client.pipelines.start(relay, label),
  setSchedule: () => client.schedules.set({ name: "tick", cron: "* * * * * *", job: jobs.tick }),
  openGate: () => openGate(),
  call(path, ...args) {
    const [part, method] = path.split(".");
    return method ? client[part][method](...args) : client[part](...args);
  },
};

process.on("message", async ({ id, command, args }) => {
  try {
    process.send({ id, result: await commands[command](...args) });
  } catch (error) {
    process.send({ id, error: `${version}: ${command}: ${error.stack}` });
  }
});
process.on("disconnect", () => process.exit());
process.send({ id: 0 });
