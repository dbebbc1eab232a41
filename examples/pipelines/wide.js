// A fan-out of any width in bounded memory: the elements are yielded in chunks, and the results read as a stream.
import assert from "node:assert/strict";
import { defineJob, definePipeline } from "@strandwork/core";
import { connect } from "../connect.js";

const listInvoices = defineJob({
  name: "list-invoices",
  async *run({ pages }) {
    for (let page = 0; page < pages; page++) yield Array.from({ length: 500 }, (_, i) => page * 500 + i);
  },
});
const priceInvoice = defineJob({ name: "price-invoice", run: (number) => ({ number, cents: 250 }) });
const addUp = defineJob({
  name: "add-up",
  async run(invoices) {
    let total = 0;
    for await (const { cents } of invoices) total += cents;
    return total;
  },
});

const billing = definePipeline("billing").start(listInvoices).expand(priceInvoice).collapse(addUp, { stream: true });

const client = await connect();
await client.startWorker({ pipelines: [billing], concurrency: 100 });
const { id } = await client.pipelines.start(billing, { pages: 3 });
const { output, steps } = await client.pipelines.wait(id);
for (const { name, counts } of steps) console.log(name, counts.completed);
assert.equal(output, 1500 * 250);
await client.close();
