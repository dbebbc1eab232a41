// Runs a schedule by hand while it is paused, and reads how the run went after its job has gone.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const closeBooks = defineJob({
  name: "close-books",
  run: (_, ctx) => console.log(`Closing the books as of ${ctx.scheduledFor.toISOString()}`),
});

const client = await connect();
await client.schedules.set({ name: "nightly", cron: "30 2 * * *", timezone: "Europe/Berlin", job: closeBooks });
await client.schedules.pause("nightly");
await client.schedules.runNow("nightly");
await client.drain({ jobs: [closeBooks] });

const { paused, runs } = await client.schedules.get("nightly");
console.log(`The last run has ${runs[0].state}`);
assert.deepEqual([paused, runs[0].state], [true, "completed"]);
await client.schedules.remove("nightly");
await client.close();
