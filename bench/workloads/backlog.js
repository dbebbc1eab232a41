import assert from "node:assert/strict";
import { admit } from "@strandwork/core/backend";
import { median, repeat, rounded, timed } from "../lib/numbers.js";
import { tablesOf } from "../lib/tables.js";

const year = 365 * 86_400_000;
const claim = ({ backend }, limit) =>
  backend.getAndLockNextAvailable({ owner: "bench", queues: ["default"], names: ["job"], limit });

async function end(client, outcome) {
  const [{ id, token }] = await claim(client, 1);
  await client.backend.settle([{ id, token, ...outcome }]);
}

/** How to bring one job into each state, and the table that it is then in. */
const kinds = {
  blocked: { options: { strand: "stuck" }, before: { strand: "stuck", delay: year } },
  scheduled: { options: { delay: year } },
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

async function measure(bench) {
  const { client } = bench.queue;
  // Each drain should last about half a second.
  const count = bench.size(bench.context.database.startsWith("m") ? 5000 : 20_000);
  const claims = [];
  const drains = await repeat(5, async () => {
    await bench.load(count, { analyze: false });
    claims.push(...(await repeat(7, () => timed(() => claim(client, bench.size(100))))));
    await client.backend.clearLocks("bench");
    return bench.drainByEvents();
  });
  return { drain: median(drains), claim: rounded(median(claims)) };
}

const workload = (kind, { state = kind, table = "jobs", options, before, after }) => ({
  async run(bench) {
    const { client, job } = bench.queue;
    const tables = tablesOf(bench.context.database, bench.store);
    await tables.stopAutomaticStatistics();
    await bench.spawn({ events: true });
    await bench.load(bench.size(5000), { analyze: false });
    await bench.drainByEvents();
    await tables.refresh();
    const empty = await measure(bench);

    await tables.refresh();
    if (before) await client.enqueue(job, {}, before);
    const { id } = await client.enqueue(job, { id: 0 }, options);
    await after?.(client, id);
    await admit(client.backend);
    const count = bench.size(1_000_000);
    const loadMs = await timed(() => tables.copy(table, id, count - 1));
    assert.equal(await client.jobs.count({ state }), count);
    bench.bystanders = count + (before ? 1 : 0);
    const stale = await measure(bench);

    await tables.refresh();
    const fresh = await measure(bench);
    return {
      drainEmpty: empty.drain,
      drainStale: stale.drain,
      drainFresh: fresh.drain,
      claimEmpty: empty.claim,
      claimStale: stale.claim,
      claimFresh: fresh.claim,
      loadSeconds: rounded(loadMs / 1000),
    };
  },
});

export const backlog = Object.fromEntries(
  Object.entries(kinds).map(([kind, making]) => [`backlog-${kind}`, workload(kind, making)]),
);
