// Fills a database with jobs in mixed states, then prints how long each page of the dashboard takes, and how much
// open tabs slow a worker.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createClient, defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { serveDashboard } from "@strandwork/dashboard";
import { backendFor } from "../examples/backend.js";
import { median, repeat } from "./lib/numbers.js";

const usage = `Usage: node bench/dashboard.js DATABASE_URL [--jobs 1000000] [--runs 5] [--reuse]

The database must hold no jobs, and is left full. --reuse measures one that an earlier run filled.`;

const signedIn = { authorization: "Bearer bench" };
const refreshing = { ...signedIn, "x-strandwork": "refresh" };
const queues = ["default", "mail", "payments", "reports", "webhooks"];
const define = (name, options) => defineJob({ name: `bench-${name}`, keepCompleted: true, ...options });
const succeeding = define("succeeding", { run() {} });
const failing = define("failing", {
  run() {
    throw new PermanentError("The card was declined");
  },
});
const waiting = define("waiting");
const rare = define("rare");

/** Each kind's share of the jobs in percent, its definition, and the options of its nth job. */
const kinds = {
  completed: [25, succeeding, () => ({})],
  failed: [3, failing, () => ({})],
  ready: [35, waiting, () => ({})],
  scheduled: [15, waiting, (n) => ({ delay: `${1000 + (n % 1000)}h` })],
  stranded: [13, waiting, (n) => ({ strand: `account:${n % 2 ? 0 : n % 2000}` })],
  limited: [5, waiting, (n) => ({ concurrency: { key: `host:${n % 50}`, performLimit: 5 } })],
  held: [2, waiting, () => ({ tag: "to-hold" })],
  cancelled: [2, waiting, () => ({ tag: "to-cancel" })],
};

async function enqueueShare(client, total, [percent, job, optionsOf]) {
  const count = Math.ceil((total * percent) / 100);
  for (let from = 0; from < count; from += 5000) {
    const batch = Array.from({ length: Math.min(5000, count - from) }, (_, i) => from + i).map((n) => ({
      job,
      payload: { orderId: n, email: `customer${n}@example.com`, note: "x".repeat(80) },
      options: { queue: queues[n % queues.length], tag: `tag-${n % 40}`, ...optionsOf(n) },
    }));
    await client.enqueueMany(batch);
  }
}

async function fill(client, total) {
  // The oldest job is the hardest to find for a list that starts from the newest.
  await client.enqueue(rare, {}, { tag: "rare", singleton: "rare" });
  const fanOut = definePipeline("bench-fan-out")
    .start(define("split", { run: (length) => Array.from({ length }, (_, i) => i) }))
    .expand(define("branch", { run: (n, ctx) => (n % 2 ? ctx.snooze("1000h") : n) }))
    .collapse(define("join", { run() {} }));
  await client.pipelines.start(fanOut, Math.min(50_000, Math.ceil(total / 100)));
  for (const [name, kind] of Object.entries(kinds)) {
    console.error(`Enqueuing ${name} jobs`);
    await enqueueShare(client, total, kind);
  }
  console.error("Running, holding and cancelling");
  const worker = await client.startWorker({
    jobs: [succeeding, failing],
    pipelines: [fanOut],
    queues,
    concurrency: 500,
  });
  await worker.idle();
  await worker.stop();
  await client.jobs.hold({ tag: "to-hold" });
  await client.jobs.cancel({ tag: "to-cancel" });
}

async function pathsFor(client) {
  const newest = async (filter) => (await client.jobs.list(filter, { limit: 1, order: "desc" }))[0].id;
  const [pipeline] = await client.pipelines.list();
  const states = ["scheduled", "blocked", "ready", "running", "held", "completed", "failed", "cancelled"];
  return [
    "/",
    "/?period=24h",
    "/jobs",
    ...states.map((state) => `/jobs?state=${state}`),
    `/jobs?before=${await newest({ state: "completed" })}`,
    "/jobs?state=ready&after=0",
    "/jobs?queue=mail",
    "/jobs?queue=mail&state=failed",
    "/jobs?name=bench-waiting",
    "/jobs?name=bench-rare",
    "/jobs?tag=tag-7",
    "/jobs?tag=rare",
    "/jobs?strand=account:0",
    "/jobs?key=account:2",
    "/jobs?key=host:3",
    `/jobs?pipelineId=${pipeline.id}`,
    `/jobs/${await newest({ strand: "account:0" })}`,
    `/jobs/${await newest({ key: "host:3" })}`,
    "/jobs?search=customer349999@",
    `/jobs?search=${encodeURIComponent('{"orderId":7}')}`,
    "/jobs?search=absent",
    "/jobs?when=future",
    "/jobs?sort=runAt",
    "/jobs?state=scheduled&sort=runAt",
    "/keys",
    "/tags",
    "/tags?state=failed",
    "/pipelines",
    `/pipelines/${pipeline.id}`,
    "/schedules",
    "/workers",
    "/locks",
  ];
}

/**
 * The time to the page, and to the update that brings what it left out. Each request has a new dashboard, so that no
 * answer comes from a cache.
 */
async function timePage(client, path) {
  const dashboard = await serveDashboard({ client, token: "bench" });
  try {
    const began = performance.now();
    const times = [];
    for (const headers of [signedIn, refreshing]) {
      const response = await fetch(new URL(path, dashboard.url), { headers });
      await response.text();
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      times.push(performance.now() - began);
    }
    return times;
  } finally {
    await dashboard.close();
  }
}

/** Jobs a second that a worker in another process enqueues and runs, while a tab keeps each of `paths` up to date. */
async function rateBeside(client, url, paths) {
  const dashboard = await serveDashboard({ client, token: "bench" });
  const child = fork(new URL("lib/busy-worker.js", import.meta.url), [url]);
  const tabs = paths.map(async (path) => {
    while (child.connected)
      await fetch(new URL(path, dashboard.url), { headers: refreshing })
        .then((page) => page.text())
        .then(() => sleep(3000));
  });
  const [rate] = await once(child, "message");
  await Promise.all(tabs);
  await dashboard.close();
  return rate;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      jobs: { type: "string", default: "1000000" },
      runs: { type: "string", default: "5" },
      reuse: { type: "boolean" },
    },
  });
  if (positionals.length !== 1 || ![values.jobs, values.runs].every((n) => /^[1-9]\d*$/.test(n)))
    throw new Error(usage);
  if (Number(values.jobs) < 1000) throw new Error("--jobs must be at least 1000");
  const client = createClient({ backend: backendFor(positionals[0]) });
  try {
    await client.migrate();
    if (!values.reuse) {
      if (await client.jobs.count({}, { max: 1 })) throw new Error(`The database already holds jobs.\n\n${usage}`);
      await fill(client, Number(values.jobs));
    }
    console.log(
      `${client.backend.name}: ${await client.jobs.count()} jobs, the median of ${values.runs} uncached request(s) a page`,
    );
    console.log(" first ms  complete ms  page");
    for (const path of await pathsFor(client)) {
      const times = await repeat(Number(values.runs), () => timePage(client, path));
      const [first, complete] = [0, 1].map((i) => median(times.map((pair) => pair[i])).toFixed(0));
      console.log(`${first.padStart(9)}  ${complete.padStart(11)}  ${path}`);
    }
    for (const paths of [[], ["/", "/jobs?state=failed", "/keys"], ["/jobs?tag=rare"], ["/jobs?search=absent"], []]) {
      const rate = await rateBeside(client, positionals[0], paths);
      console.log(`${rate} jobs/s in a worker beside ${paths.join(" ") || "no tab"}`);
    }
  } finally {
    await client.close();
  }
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
