// Two workers declare one schedule, and each slot still fires once. A second schedule is set at run time.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const beats = new EventEmitter();
const heartbeat = defineJob({ name: "heartbeat", keepCompleted: "1h", run: () => beats.emit("beat") });
const digest = defineJob({ name: "digest" });
const schedules = [{ name: "every-second", cron: "* * * * * *", job: heartbeat }];

const client = await connect();
await client.schedules.set({
  name: "digest:42",
  cron: "30 8 * * MON-FRI",
  timezone: "Europe/Paris",
  job: digest,
  payload: { userId: 42 },
});

await Promise.all([1, 2].map(() => client.startWorker({ jobs: [heartbeat], schedules })));
await once(beats, "beat");
await once(beats, "beat");
for (const { name, nextAt } of await client.schedules.list()) {
  console.log(name, "fires next at", nextAt);
  await client.schedules.remove(name);
}

const slots = (await client.jobs.list({ name: "heartbeat" })).map(({ runAt }) => runAt.getTime());
assert.ok(slots.length >= 2);
assert.equal(new Set(slots).size, slots.length);
await client.close();
