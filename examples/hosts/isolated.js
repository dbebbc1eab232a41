// Two jobs of one strand compute in a process. The first would never return, so it is ended, and then the second runs.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const primes = defineJob({
  name: "primes",
  strand: "numbers",
  keepCompleted: "1h",
  isolate: { module: new URL("../primes.js", import.meta.url), maxMemory: "64MB" },
});

const client = await connect();
const endless = await client.enqueue(primes, {}, { timeout: "200ms", maxAttempts: 1 });
const bounded = await client.enqueue(primes, { below: 100_000 });
await client.startWorker({ jobs: [primes], abortGrace: "50ms" });
const [ended, counted] = await Promise.all([endless, bounded].map(({ id }) => client.jobs.wait(id)));
await client.close();

assert.equal(ended.errors[0].code, "timeout");
assert.equal(counted.result, 9592);
console.log(`${ended.errors[0].message}. The next one counted ${counted.result} primes.`);
