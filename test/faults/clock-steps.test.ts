import { defineJob } from "@strandwork/core";
import { expect, onTestFinished, test } from "vitest";
import { backendFor } from "../../examples/backend.js";
import { faketime, startServer } from "../../scripts/servers/index.js";
import { clientOn, migrated, note, on, until } from "../adapters/support.js";
import { createClock } from "./clock.js";

const missing = !faketime && process.env.CI !== "true";
if (missing) console.error("SKIPPED: libfaketime is not installed (apt install faketime).");

/** A server of its own, whose clock `step` sets that many seconds away from the true time. */
async function serverWithClock(name) {
  const clock = createClock();
  const server = await startServer(name, { clockFile: clock.file });
  onTestFinished(() => server.stop().then(clock.remove));
  return { url: server.url, step: clock.step };
}

const lease = 4000;
const lostWorker = { host: "gone", pid: 1, queues: [], names: [], pipelines: [], concurrency: 1, running: 1 };

test.skipIf(missing).for(on("postgres", "mariadb"))(
  "$name: steps of its clock rob no live worker, and stall no job or schedule",
  { timeout: 120_000 },
  async ({ name }) => {
    const { url, step } = await serverWithClock(name);
    const client = await migrated(backendFor(url));
    let finish = null;
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    const starts = [];
    let ticks = 0;
    const long = defineJob({ name: "long", run: (_, ctx) => starts.push(ctx.id) && finished });
    const tick = defineJob({ name: "tick", run: () => ticks++ });
    await client.enqueueMany(Array.from({ length: 8 }, (_, i) => ({ job: long, options: { strand: `s${i}` } })));
    const schedules = [{ name: "tick", cron: "* * * * * *", job: tick }];
    for (let i = 0; i < 4; i++) await clientOn(backendFor(url)).startWorker({ jobs: [long], concurrency: 2, lease });
    await client.startWorker({ jobs: [tick, note.withHandler(() => {})], schedules, lease });
    onTestFinished(() => finish());
    const seconds = async (count) => {
      const target = ticks + count;
      await until(() => expect(ticks).toBeGreaterThanOrEqual(target));
    };
    // Until every worker has been heard for long enough to recover others.
    await seconds(lease / 1000 + 2);

    await step(3600);
    expect((await client.backend.now()) - Date.now()).toBeGreaterThan(3_000_000);
    await seconds(3);
    await client.backend.heartbeat("lost", lease, lostWorker);
    const { id } = await client.enqueue(note, 0, { queue: "of the lost worker" });
    await client.backend.getAndLockNextAvailable({
      owner: "lost",
      queues: ["of the lost worker"],
      names: ["note"],
      limit: 1,
    });
    const follower = await client.enqueue(note, 0, { strand: "s0", keepCompleted: true });

    await step(0);
    await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state: "ready", crashes: 1 }));
    await seconds(3);
    expect(await client.jobs.list({ name: "long" })).toMatchObject(Array(8).fill({ state: "running", crashes: 0 }));
    expect(starts).toHaveLength(8);
    finish();
    expect(await client.jobs.wait(follower.id)).toMatchObject({ state: "completed" });
  },
);
