// Upload workers that each lock the first free entity of ten for twenty minutes, re-check it and work on it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../connect.js";

// Stands for a table of the application's.
const entities = Array.from({ length: 25 }, (_, id) => ({ id, uploads: 0 }));
const nextTen = () =>
  entities
    .filter((entity) => !entity.uploads)
    .slice(0, 10)
    .map((entity) => entity.id);

async function upload(id, lock) {
  // Another worker may have finished it between the query and the lock.
  if (entities[id].uploads) return;
  await sleep(10, undefined, { signal: lock.signal });
  entities[id].uploads++;
}

async function uploadWorker(client) {
  for (let ids = nextTen(); ids.length; ids = nextTen()) {
    const worked = await client.locks.withFirstAvailable("upload", ids, upload, { ttl: "20m" });
    // Others have all that is left. If one of them dies, its entity comes free when the lock expires.
    if (!worked) await sleep(20);
  }
}

const clients = [await connect(), await connect(), await connect()];
await Promise.all(clients.map(uploadWorker));
const locksLeft = await clients[0].locks.list();
await Promise.all(clients.map((client) => client.close()));

assert.deepEqual(locksLeft, []);
assert.deepEqual(
  entities.filter((entity) => entity.uploads !== 1),
  [],
);
console.log(`${clients.length} workers uploaded each of ${entities.length} entities once`);
