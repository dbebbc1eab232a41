// Adds every kind of row that format 2 brought, to a database that fill-format-1.js has filled. It too is killed.
import { setTimeout as sleep } from "node:timers/promises";
import { defineDurableApplication, defineSleepers } from "../application.js";
import { loadRelease } from "./release.js";

const [checkout, url] = process.argv.slice(2);
const release = await loadRelease(checkout);
const client = release.connect(url);
const hanging = new Set();

// A stack would put this machine's paths in the store.
const failure = (message, Kind = release.PermanentError) =>
  Object.assign(new Kind(message), {
    stack: `${Kind.name}: ${message}\n    at run (application.js:1:1)`,
  });

const { order, fragile, work, payout, workerOptions } = defineDurableApplication(release, async (label, ctx) => {
  if (label === "broken" || label === "ship failed") throw failure("No good");
  if (label === "logged") ctx.log("naïve 🧵", { n: 1 });
  if (!label.endsWith("running") || label.startsWith("charge")) return;
  if (label === "in a transaction, running")
    await ctx.client.backend.setProgress(await claimOf(ctx.id), '{"percent":70}', true);
  hanging.add(label);
  await new Promise(() => {});
});

async function claimOf(id) {
  const [{ token }] = await client.backend.findJobs({ ids: [id] }, { limit: 1 });
  return { id, token };
}

async function until(probe) {
  while (!(await probe())) await sleep(10);
}

async function leaveAt(stage, job, payload, options) {
  const { id } = await client.enqueue(job, payload, { tag: payload.label ?? payload, ...options });
  await until(() => client.backend.countJobs({ ids: [id], stages: [stage] }));
  return id;
}

let booked = false;
const { sleeper, jobs, ways } = defineSleepers(release, async (label) => {
  booked ||= label.startsWith("book");
  if (label.startsWith("slow")) await until(() => booked);
  if (label.startsWith("doomed")) throw failure("No good");
  if (label.startsWith("flaky")) throw failure("Not yet", Error);
  return label;
});

// Their leases are long enough that they do not get to free the jobs of the worker before them.
const first = await client.startWorker({ jobs, pollInterval: 25, lease: "20s" });
for (const way of ways) await client.enqueue(sleeper, way, { tag: way });
await until(() => client.jobs.count({ tag: "won race", state: "scheduled" }));
await sleep(50);
await first.idle();
await first.stop();

await client.startWorker({ ...workerOptions, queues: ["durable"], concurrency: 4, prefetch: 0, lease: "20s" });

for (const waitsFor of ["sleep", "event", "child"]) await leaveAt("time", order, { label: waitsFor, waitsFor });
await leaveAt("failed", order, { label: "failed", waitsFor: "nothing" });
await client.events.emit("approved early", { by: "mail" }, { keep: "1d" });
await leaveAt("completed", work, "logged");
await leaveAt("failed", fragile, "broken");
await until(() => client.jobs.count({ name: "alert", state: "completed" }));
await leaveAt("completed", work, "once", { idempotency: { key: "event:1" } });
await client.pipelines.wait(
  (await client.pipelines.start(payout, "paid once", { idempotency: { key: "event:2" } })).id,
);
// No worker here takes its name, so its notice stays.
await leaveAt("failed", release.defineJob({ name: "late", queue: "durable" }), "expired", { expiresAt: new Date() });

await client.schedules.set({ name: "yearly", cron: "0 0 1 1 *", job: work, payload: "by hand" });
await client.schedules.runNow("yearly");
await until(async () => (await client.schedules.get("yearly")).runs[0]?.state === "completed");
await client.schedules.pause("yearly");

await client.limits.pause("api", "1h");
await leaveAt("concurrency", work, "key paused", { concurrency: { key: "api", performLimit: 2 } });
const twoKeys = {
  concurrency: [
    { key: "erp", performLimit: 1 },
    { key: "tenant:a", performLimit: 5, totalLimit: 2 },
  ],
};
await leaveAt("running", work, "two keys, running", twoKeys);
await leaveAt("concurrency", work, "two keys, waiting", twoKeys);
await leaveAt("running", order, { label: "running", waitsFor: "nothing" }).then(() => until(() => hanging.size === 2));
await leaveAt("running", work, "in a transaction, running");
await leaveAt("running", work, "fair, running", { fairness: { key: "acme" } });
await until(() => hanging.size === 4);

const fair = (tenant, count) =>
  Array.from({ length: count }, (_, i) => ({
    job: work,
    payload: `fair ${tenant} ${i}`,
    options: { tag: "fair", fairness: { key: tenant } },
  }));
await client.enqueueMany([...fair("acme", 6), ...fair("zenith", 3)]);
await until(() => client.backend.countJobs({ tag: "fair", stages: ["ready"] }));
process.kill(process.pid, "SIGKILL");
