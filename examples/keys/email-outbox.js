// One sender in the whole cluster takes 500 emails by priority, calls the provider once, and retries only those that
// were refused, while producers keep inserting.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const sendEmail = defineJob({
  name: "send-email",
  batch: { size: 500, exclusive: true },
  backoff: "100ms",
  async runBatch(items) {
    const refused = await callProvider(items.map((item) => item.payload.to));
    for (const item of items) {
      if (refused.has(item.payload.to)) item.fail(new Error("The provider refused it"));
    }
  },
});

const calls = [];
const delivered = [];
const greylisted = new Set(["reader7@example.com", "reader600@example.com"]);
let callsInFlight = 0;
let overlapped = false;

async function callProvider(addresses) {
  overlapped ||= callsInFlight > 0;
  callsInFlight++;
  calls.push(addresses);
  // A producer gets its email in while the sender is in the middle of a call.
  if (calls.length === 1) await producer.enqueue(sendEmail, { to: "late@example.com" }, { priority: -1 });
  await sleep(20);
  const refused = new Set(addresses.filter((to) => greylisted.delete(to)));
  delivered.push(...addresses.filter((to) => !refused.has(to)));
  callsInFlight--;
  return refused;
}

const producer = await connect();
const readers = Array.from({ length: 1200 }, (_, i) => `reader${i}@example.com`);
await producer.enqueueMany(readers.map((to) => ({ job: sendEmail, payload: { to } })));
await producer.enqueue(sendEmail, { to: "urgent@example.com" }, { priority: -1 });

const hosts = [await connect(), await connect()];
await Promise.all(hosts.map((host) => host.startWorker({ jobs: [sendEmail] })));
while (await producer.jobs.count({ name: sendEmail.name })) await sleep(50);
await Promise.all([producer, ...hosts].map((client) => client.close()));

assert.equal(overlapped, false);
assert.deepEqual(calls[0], ["urgent@example.com", ...readers.slice(0, 499)]);
assert.equal(calls[1][0], "late@example.com");
assert.deepEqual(delivered.toSorted(), [...readers, "urgent@example.com", "late@example.com"].sort());
assert.equal(calls.flat().length, delivered.length + 2, "Only the two refused emails were sent twice");
console.log(`${delivered.length} emails in calls of ${calls.map((call) => call.length).join(", ")}`);
