// Fills a database with every kind of row that format 1 had, through a release's code, and is killed in the middle of its work.
import { setTimeout as sleep } from "node:timers/promises";
import { awkwardValues, defineApplication } from "../application.js";
import { loadRelease } from "./release.js";

const [checkout, url] = process.argv.slice(2);
const release = await loadRelease(checkout);
const hanging = new Set();

const { task, mail, squares, workerOptions } = defineApplication(release, async (label, ctx) => {
  // A stack would put this machine's paths in the store.
  if (["failed", "backing off", "square 5"].includes(label)) {
    const error = label === "backing off" ? new Error("Not yet") : new release.PermanentError("No good");
    throw Object.assign(error, { stack: `${error}\n    at run (application.js:1:1)` });
  }
  if (!label.endsWith("running") && label !== "square 2") return;
  await ctx.progress({ percent: 40 });
  hanging.add(label);
  await new Promise(() => {});
});

const client = release.connect(url);
const enqueue = async (label, options) => (await client.enqueue(task, { label, ...awkwardValues }, options)).id;

async function until(probe) {
  while (!(await probe())) await sleep(10);
}

const untilStage = (id, stage) => until(() => client.backend.countJobs({ ids: [id], stages: [stage] }));
const leaveAt = async (stage, label, options) => untilStage(await enqueue(label, options), stage);

await client.migrate();
await client.limits.set("crm", 1);
await client.queues.pause("reports");
await client.locks.tryAcquire("nightly report", { ttl: "1h", owner: "reporter" });
await client.startWorker({ ...workerOptions, queues: ["default"], concurrency: 5, prefetch: 1, lease: "1s" });

await leaveAt("completed", "completed", { tag: "größe", priority: -3 });
await leaveAt("failed", "failed");
await client.jobs.cancel({ ids: [await enqueue("cancelled", { delay: "1h" })] });
await client.jobs.hold({ ids: [await enqueue("held", { delay: "1h" })] });
await leaveAt("time", "delayed", { delay: "1h" });
const backingOff = await enqueue("backing off", { backoff: "1h" });
await untilStage(backingOff, "time");

const throttled = { concurrency: { key: "search", performThrottle: { limit: 1, per: "1h" } } };
await leaveAt("completed", "used the throttle", throttled);
await leaveAt("concurrency", "throttled", throttled);
await leaveAt("paused", "paused", { queue: "reports", concurrency: { key: "reports", performLimit: 1 } });

await client.pipelines.wait((await client.pipelines.start(squares, [4, 5])).id);
const halfDone = await client.pipelines.start(squares, [1, 2, 3]);
await until(async () => (await client.pipelines.get(halfDone.id)).steps[1].counts.completed === 2);

await leaveAt("running", "strand running", { strand: "account:1" });
await leaveAt("strand", "strand second", { strand: "account:1" });
await leaveAt("strand", "strand third", { strand: "account:1", priority: -10 });
await leaveAt("running", "singleton running", { singleton: "reindex" });
await leaveAt("singleton", "singleton queued", { singleton: "reindex" });
const limited = { concurrency: { key: "crm", performLimit: 3 } };
await leaveAt("running", "limit running", limited);
await leaveAt("concurrency", "limit second", limited);
await leaveAt("concurrency", "limit third", limited);

// The worker's last slot is still free, so the schedule's first job completes.
await client.schedules.set({
  name: "tick",
  cron: "* * * * * *",
  timezone: "Europe/Paris",
  job: task,
  payload: { label: "tick" },
  options: { tag: "tick" },
});
await until(() => client.jobs.count({ tag: "tick", state: "completed" }));

await leaveAt("running", "running");
await leaveAt("prefetched", "prefetched");
await leaveAt("ready", "ready", { concurrency: { key: "export", totalLimit: 1 } });
await client.enqueueMany(["mail 1", "mail 2"].map((label) => ({ job: mail, payload: { label } })));
await until(() => hanging.size === 5);
process.kill(process.pid, "SIGKILL");
