import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, definePipeline, PermanentError } from "@strandwork/core";

export async function until(condition) {
  while (!(await condition())) await sleep(20);
}

const step = (name, run, options) => defineJob({ name, queue: "imports", run, ...options });

/** Fills a store with a shop's jobs, in every state and waiting for every reason. Its worker runs until `stop`. */
export async function openShop(client) {
  const faults = { crm: true };
  const charge = defineJob({
    name: "charge-card",
    queue: "payments",
    maxAttempts: 3,
    backoff: { delay: 1, jitter: 0 },
    keepCompleted: true,
    run({ orderId, amount }, ctx) {
      ctx.log("Charging the card", { orderId, amount });
      if (orderId % 8 === 0) throw new PermanentError("The card was declined: insufficient funds");
      if (orderId % 7 === 0) throw new Error(`The gateway answered ${501 + ctx.attempt} for order ${orderId}`);
      return { chargeId: `ch_${(orderId * 7919).toString(36)}` };
    },
  });
  const importCatalog = defineJob({
    name: "import-catalog",
    queue: "imports",
    strand: ({ store }) => `store:${store}`,
    async run(_, ctx) {
      await ctx.progress({ done: 1840, total: 5200 });
      if (!ctx.signal.aborted) await once(ctx.signal, "abort");
      ctx.signal.throwIfAborted();
    },
  });
  const webhook = defineJob({
    name: "deliver-webhook",
    queue: "webhooks",
    concurrency: { key: ({ host }) => `host:${host}`, performLimit: 2 },
    run: (_, ctx) => (ctx.signal.aborted ? undefined : once(ctx.signal, "abort").then(() => {})),
  });
  const receipt = defineJob({ name: "send-receipt", queue: "mail", run() {} });
  const report = defineJob({ name: "build-report", queue: "reports" });
  const enrich = definePipeline("enrich-customers")
    .start(step("find-customers", () => Array.from({ length: 12 }, (_, i) => i + 1)))
    .expand(step("load-customer", (id) => id))
    .divide([
      step("from-crm", (id) => {
        if (id === 12 && faults.crm) throw new PermanentError("The CRM has no account 12");
        return id;
      }),
      step("from-billing", (id) => id),
      step("from-support", (id) => id),
    ])
    .combine(step("merge-profile", ([id]) => id))
    .collapse(step("write-summary", (ids) => ({ customers: ids.length })));

  const many = async (length, item) =>
    (await client.enqueueMany(Array.from({ length }, (_, i) => item(i)))).map(({ id }) => id);
  await client.queues.pause("mail");
  await client.limits.set("host:hooks.example.org", 1);
  const receipts = await many(34, (i) => ({
    job: receipt,
    payload: { orderId: 48_200 + i, to: `customer${i}@example.com` },
    options: i % 3 === 2 ? { delay: `${i}h`, tag: "reminder" } : {},
  }));
  const reports = await many(5, (i) => ({ job: report, payload: { month: `2026-0${i + 1}`, format: "pdf" } }));
  const hooks = await many(18, (i) => ({
    job: webhook,
    payload: { host: i % 3 ? "api.example.com" : "hooks.example.org", event: "order.paid", orderId: 48_100 + i },
  }));
  const imports = await many(9, (i) => ({
    job: importCatalog,
    payload: { store: i < 6 ? 17 : 42, file: `catalog-${i + 1}.csv` },
  }));
  const charges = await many(16, (i) => ({
    job: charge,
    payload: { orderId: 48_210 + i, amount: 1999 + i * 350, currency: "EUR" },
  }));
  await client.jobs.hold({ ids: [reports[0]] });
  await client.jobs.cancel({ ids: [reports[1]] });
  await client.schedules.set({ name: "yearly-report", cron: "30 2 1 7 *", timezone: "Europe/Berlin", job: report });
  await client.schedules.set({ name: "leap-day-offer", cron: "0 9 29 2 *", job: receipt, payload: { list: "all" } });
  await client.locks.tryAcquire("ledger:close-books", { ttl: "20m", owner: "billing-1:4121" });

  const lost = "billing-2:3310:9f2c41aa";
  const details = { host: "billing-2", pid: 3310, queues: ["payments"], names: [charge.name], pipelines: [] };
  await client.backend.heartbeat(lost, 30_000, { ...details, concurrency: 10, running: 2 });
  await client.backend.getAndLockNextAvailable({ owner: lost, queues: details.queues, names: details.names, limit: 2 });
  await client.workers.declareDead(lost);

  const worker = await client.startWorker({ jobs: [charge, importCatalog, webhook, receipt], pipelines: [enrich] });
  const pipeline = await client.pipelines.start(enrich, { segment: "new-this-week" });
  await client.pipelines.wait(pipeline.id);
  await until(async () => (await client.jobs.count({ ids: charges, state: ["completed", "failed"] })) === 16);
  await until(async () => (await client.jobs.get(imports[0])).progress);
  await until(async () => (await client.jobs.count({ ids: hooks, state: "running" })) === 3);
  return {
    faults,
    pipelineId: pipeline.id,
    workerIds: [worker.id, lost],
    ids: { receipts, reports, hooks, imports, charges },
    stop: () => worker.stop({ grace: 0 }),
  };
}
