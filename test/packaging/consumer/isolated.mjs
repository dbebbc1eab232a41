import assert from "node:assert/strict";
import { defineJob } from "strandwork";
import { createTestClient } from "strandwork/testing";

const module = new URL("./isolated-handler.mjs", import.meta.url);
const { client, drain } = createTestClient();
for (const kind of ["thread", "process"]) {
  const job = defineJob({ name: kind, keepCompleted: true, isolate: { module, kind } });
  const { id } = await client.enqueue(job, "https://example.com/");
  await drain({ jobs: [job] });
  const { result, errors, crashes } = await client.jobs.get(id);
  assert.deepEqual({ result, errors, crashes }, { result: "example.com", errors: [], crashes: 0 });
}
console.log("ran");
