import assert from "node:assert/strict";
import process from "node:process";
import { createClient, defineJob } from "strandwork";
import { mysql } from "strandwork/mysql";
import { postgres } from "strandwork/postgres";

const url = process.env.DATABASE_URL;
const client = createClient({ backend: (url.startsWith("postgres") ? postgres : mysql)({ url }) });
const ran = [];
const job = defineJob({ name: "smoke", strand: "one", run: (n) => ran.push(n) });
await client.migrate();
await client.enqueueMany([1, 2, 3].map((payload) => ({ job, payload })));
await client.drain({ jobs: [job] });
await client.close();
assert.deepEqual(ran, [1, 2, 3]);
console.log("ran");
