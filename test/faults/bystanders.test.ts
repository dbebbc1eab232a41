import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { migrated, on, startProgram, storeFor } from "../adapters/support.js";

// The quarantine is the same on every database.
test.for(
  on("sqlite").flatMap((database) => [
    ["batch", "single", "1", database],
    ["single", "batch", "1", database],
    ["batch", "batch", "1", database],
    ["single", "single", "2", database],
  ]),
)("a %s job that kills its process fails no %s job beside it, on %s worker(s)", async ([a, b, workers, database]) => {
  const store = await storeFor(database);
  const client = await migrated(store.backend());
  const options = { maxCrashes: 3, keepCompleted: true };
  await client.enqueueMany(["killer", "bystander"].map((name) => ({ job: defineJob({ name }), options })));
  while ((await startProgram("killer", [store.url, a, b, workers]).ended) === 9);
  expect(await client.jobs.list()).toMatchObject([
    { name: "killer", state: "failed", crashes: 3 },
    { name: "bystander", state: "completed" },
  ]);
});
