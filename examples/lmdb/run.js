// The queue on LMDB, through the store in this directory.
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient, defineJob } from "strandwork";
import { backendFrom } from "strandwork/backend";
import { lmdbStore } from "./store.js";

const square = defineJob({ name: "square", keepCompleted: "1h", run: ({ n }) => n * n });

const path = await mkdtemp(join(tmpdir(), "strandwork-lmdb-"));
const client = createClient({ backend: backendFrom(lmdbStore({ path })) });
await client.migrate();

const jobs = [await client.enqueue(square, { n: 2 }), await client.enqueue(square, { n: 3 })];
jobs.push(client.enqueueSync(square, { n: 4 }));

await client.startWorker({ jobs: [square] });
const finished = await Promise.all(jobs.map(({ id }) => client.jobs.wait(id)));
const squares = finished.map((job) => job.result);
console.log("The squares are", squares);
assert.deepEqual(squares, [4, 9, 16]);

await client.close();
await rm(path, { recursive: true });
