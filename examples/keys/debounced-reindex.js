// A burst of edits leads to one reindex, with the last payload, once the edits have stopped.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const indexed = [];

const reindex = defineJob({
  name: "reindex",
  singleton: ({ documentId }) => `reindex:${documentId}`,
  onConflict: "replace",
  delay: "500ms",
  keepCompleted: "1h",
  run: (payload) => void indexed.push(payload),
});

const client = await connect();
const results = [];
for (const revision of [1, 2, 3, 4]) results.push(await client.enqueue(reindex, { documentId: 7, revision }));

await client.startWorker({ jobs: [reindex] });
await client.jobs.wait(results[0].id);
await client.close();

assert.deepEqual(
  results.map(({ outcome }) => outcome),
  ["inserted", "updated", "updated", "updated"],
);
assert.deepEqual(indexed, [{ documentId: 7, revision: 4 }]);
console.log(indexed);
