// One job at a time per tenant, across several job names, while other tenants run in parallel.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const log = { acme: [], globex: [] };
const progress = new EventEmitter();
const globexIsDone = once(progress, "globex invoice");

const tenantJob = (name) =>
  defineJob({
    name,
    strand: ({ tenant }) => `tenant:${tenant}`,
    keepCompleted: "1h",
    async run({ tenant }) {
      log[tenant].push(`start ${name}`);
      // Acme's first job lasts until Globex is done, which shows that Globex does not wait for it.
      if (tenant === "acme") await globexIsDone;
      log[tenant].push(`end ${name}`);
      progress.emit(`${tenant} ${name}`);
    },
  });

const jobs = ["import", "recalculate", "invoice"].map(tenantJob);

const client = await connect();
const enqueued = await client.enqueueMany(
  ["acme", "globex"].flatMap((tenant) => jobs.map((job) => ({ job, payload: { tenant } }))),
);
await client.startWorker({ jobs, concurrency: 6 });
await Promise.all(enqueued.map(({ id }) => client.jobs.wait(id)));
await client.close();

const inOrder = jobs.flatMap(({ name }) => [`start ${name}`, `end ${name}`]);
assert.deepEqual(log, { acme: inOrder, globex: inOrder });
console.log(log);
