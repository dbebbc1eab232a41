import assert from "node:assert/strict";
import { admit } from "@strandwork/core/internal";
import { median, repeat, rounded, timed } from "../lib/numbers.js";
import { tablesOf } from "../lib/tables.js";

const year = 365 * 86_400_000;
const claim = ({ backend }, limit) =>
  backend.getAndLockNextAvailable({ owner: "bench", queues: ["default"], names: ["job"], limit });

async function end(client, outcome) {
  const [{ id, token }] = await claim(client, 1);
  await client.backend.settle([{ id, token, ...outcome }]);
}

const suspended = (wait) => ({
  state: "scheduled",
  after: (client, _, job) => client.drain({ jobs: [job.withHandler((_, ctx) => wait(ctx))] }),
  hasJournal: true,
});

/** How to bring one job into each state, and the table that it is then in. */
const kinds = {
  blocked: { options: { strand: "stuck" }, before: { strand: "stuck", delay: year } },
  scheduled: { options: { delay: year } },
  sleeping: suspended((ctx) => ctx.sleep("sleep", year)),
  waiting: suspended((ctx) => ctx.waitForEvent("never")),
  held: { after: (client, id) => client.jobs.hold({ ids: [id] }) },
  failed: {
    table: "finished_jobs",
    after: (client) => end(client, { kind: "fail", error: { name: "Error", message: "failed" } }),
  },
  kept: {
    state: "completed",
    table: "finished_jobs",
    options: { keepCompleted: year },
    after: (client) => end(client, { kind: "complete", keep: year }),
  },
};

async function prepare(bench) {
  const tables = tablesOf(bench.context.database, bench.store);
  await tables.stopAutomaticStatistics();
  await bench.spawn({ events: true });
  await bench.load(bench.size(5000), { analyze: false });
  await bench.drainByEvents();
  await tables.refresh();
  return tables;
}

/** The two stores take turns, so that a drift in the machine's speed touches both alike. */
async function compare(benches, phase) {
  const samples = benches.map(() => ({ claims: [], drains: [] }));
  await repeat(5, async () => {
    for (const [i, bench] of benches.entries()) {
      const { client } = bench.queue;
      // Each drain should last about half a second.
      await bench.load(bench.size(bench.context.database.startsWith("m") ? 3500 : 20_000), { analyze: false });
      samples[i].claims.push(...(await repeat(7, () => timed(() => claim(client, bench.size(100))))));
      await client.backend.unlock(await client.backend.claimsOf("bench"));
      samples[i].drains.push(await bench.drainByEvents());
    }
  });
  const [empty, full] = samples;
  return {
    [`drain${phase}Empty`]: median(empty.drains),
    [`drain${phase}`]: median(full.drains),
    [`claim${phase}Empty`]: rounded(median(empty.claims)),
    [`claim${phase}`]: rounded(median(full.claims)),
  };
}

const workload = (kind, { state = kind, table = "jobs", options, before, after, hasJournal }) => ({
  async run(bench, openAnother) {
    const { client, job } = bench.queue;
    const empty = await openAnother();
    const [emptyTables, tables] = [await prepare(empty), await prepare(bench)];
    if (before) await client.enqueue(job, {}, before);
    const { id } = await client.enqueue(job, { id: 0 }, options);
    await after?.(client, id, job);
    await admit(client.backend);
    const count = bench.size(1_000_000);
    const loadMs = await timed(() => tables.copy(table, id, count - 1));
    if (hasJournal) await tables.copyJournal(id);
    assert.equal(await client.jobs.count({ state }), count);
    bench.bystanders = count + (before ? 1 : 0);
    const stale = await compare([empty, bench], "Stale");

    for (const both of [emptyTables, tables]) await both.refresh();
    const fresh = await compare([empty, bench], "Fresh");
    const [workerMbEmpty, workerMb] = [empty, bench].map(({ workers }) => Math.round(workers[0].progress.rss / 1e6));
    return { ...stale, ...fresh, workerMbEmpty, workerMb, loadSeconds: rounded(loadMs / 1000) };
  },
});

export const backlog = Object.fromEntries(
  Object.entries(kinds).map(([kind, making]) => [`backlog-${kind}`, workload(kind, making)]),
);
