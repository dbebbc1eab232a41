// Today's code opens the stores that releases wrote. writing/fill-format-1.js says what these tests find in them.
import * as current from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { databases } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { awkwardValues, defineApplication } from "./application.js";
import { inEachFormat, loadKeptStore } from "./load.js";

const keptAt = {
  strand: ["strand second", "strand third", "not yet admitted"],
  time: ["delayed", "backing off"],
  singleton: ["singleton queued"],
  concurrency: ["throttled", "limit second", "limit third"],
  paused: ["paused"],
  ready: ["ready", "mail 1", "mail 2"],
  prefetched: ["prefetched"],
  running: ["square 2", "strand running", "singleton running", "limit running", "running"],
  held: ["held"],
  completed: ["completed", "used the throttle"],
  failed: ["failed", "square 5"],
  cancelled: ["cancelled"],
};
const [haltedPipeline, halfDonePipeline] = ["1", "2"];

const labelOf = ({ name, payload }) => payload.label ?? `${name} ${payload}`;

/** By label, without the schedule's jobs, whose number depends on timing, and those that only format 2 has. */
async function jobsOf(client, filter = {}) {
  const jobs = await client.jobs.list(filter, { limit: 1000 });
  return Object.fromEntries(
    jobs
      .filter((job) => job.tag !== "tick" && !["durable", "asleep"].includes(job.queue))
      .map((job) => [labelOf(job), job]),
  );
}

describe.each(inEachFormat(databases))("a store of format $format on $name", (database) => {
  test("reads back whole after it is migrated", async () => {
    const client = (await loadKeptStore(database)).connect();
    await expect(client.jobs.list()).rejects.toMatchObject({
      code: "schema",
      message: expect.stringMatching(`in format ${database.format},.*migrate`),
    });
    await client.migrate();

    const status = await client.backend.migrationStatus();
    expect(status.current).toBe(status.latest);

    for (const [stage, labels] of Object.entries(keptAt)) {
      const ids = await client.backend.findIds({ stages: [stage] }, { limit: 100 });
      expect(Object.keys(await jobsOf(client, { ids })).sort(), stage).toEqual(labels.toSorted());
    }
    expect(await jobsOf(client)).toMatchObject({
      completed: { tag: "größe", priority: -3, payload: awkwardValues, result: { echo: awkwardValues } },
      failed: { errors: [{ attempt: 1, name: "PermanentError", message: "No good" }] },
      "backing off": { attempts: 1, errors: [{ message: "Not yet" }] },
      running: { progress: { percent: 40 } },
    });
    expect(await client.pipelines.get(haltedPipeline)).toMatchObject({ status: "halted" });
    expect(await client.pipelines.get(halfDonePipeline)).toMatchObject({ status: "in_progress", input: [1, 2, 3] });
    expect((await client.schedules.list())[0]).toMatchObject({ name: "tick", timezone: "Europe/Paris" });
    expect(await client.limits.list()).toMatchObject([{ key: "crm", limit: 1 }]);
    expect(await client.locks.list()).toMatchObject([{ name: "nightly report", owner: "reporter", token: 1 }]);
    expect((await client.workers.list())[0]).toMatchObject({ alive: false, outdated: true });
  });

  test("runs to its end after it is migrated", async () => {
    const { connect, letPass } = await loadKeptStore(database);
    const client = connect();
    await client.migrate();
    const events = [];
    const { task, workerOptions } = defineApplication(current, async (label, ctx) => {
      if (label === "tick") return;
      events.push(`start ${label}`);
      // A round trip, in which a job that was admitted too early would start.
      await ctx.client.jobs.count();
      events.push(`end ${label}`);
    });
    const startWorker = () =>
      client.startWorker({ ...workerOptions, queues: ["default", "mail", "reports"], lease: "2s" });
    const unfinished = async () =>
      Object.values(await jobsOf(client)).flatMap((job) => (job.finishedAt ? [] : labelOf(job)));
    const started = () => events.filter((event) => event.startsWith("start ")).map((event) => event.slice(6));

    // Keys that were taken are still taken.
    const kept = await jobsOf(client);
    const [{ lastJobId }] = await client.schedules.list();
    const enqueue = (options) => client.enqueue(task, { label: "newcomer" }, options);
    expect(await enqueue({ singleton: "reindex", onConflict: "patient" })).toEqual({
      id: kept["singleton queued"].id,
      outcome: "dropped",
    });
    expect(await enqueue({ concurrency: { key: "export", totalLimit: 1 } })).toMatchObject({ outcome: "rejected" });
    expect(await client.locks.tryAcquire("nightly report")).toBeNull();
    const newcomer = await enqueue({ strand: "account:1" });
    expect(Number(newcomer.id)).toBeGreaterThan(Number(kept["not yet admitted"].id));

    // All runs that need nothing but a worker, the dead worker's jobs included.
    const worker = await startWorker();
    const waiting = ["held", "delayed", "backing off", "throttled", "paused"];
    await eventually(async () => expect((await unfinished()).sort()).toEqual(waiting.toSorted()));
    expect(await client.pipelines.wait(halfDonePipeline)).toMatchObject({ status: "completed", output: 14 });
    await eventually(async () => expect((await client.schedules.list())[0].lastJobId).not.toBe(lastJobId));
    await client.schedules.remove("tick");
    await worker.stop();
    expect(started().filter((label) => waiting.includes(label))).toEqual([]);

    // The rest needs time to pass, or an operator.
    await letPass(2 * 3_600_000);
    await client.queues.resume("reports");
    expect(await client.jobs.unhold({ state: "held" })).toBe(1);
    expect(await client.jobs.retry({ ids: [kept.failed.id, kept.cancelled.id] })).toBe(2);
    expect(await client.pipelines.revive(haltedPipeline)).toBe(true);
    await startWorker();
    expect(await client.pipelines.wait(haltedPipeline)).toMatchObject({ status: "completed", output: 41 });
    await eventually(async () => expect(await unfinished()).toEqual([]));
    expect((await client.locks.tryAcquire("nightly report")).token).toBeGreaterThan(1);

    // The singleton's started job went back to wait, so its queued twin ran in its place.
    const ended = await jobsOf(client);
    const notRun = [...keptAt.completed, "singleton running"];
    const expected = Object.keys(kept).filter((label) => !notRun.includes(label));
    expect(started().sort()).toEqual([...expected, "newcomer", "sum 1,4,9", "sum 16,25"].sort());
    expect(Object.values(ended).filter((job) => job.state !== "completed")).toMatchObject([
      { id: kept["singleton running"].id, state: "cancelled", supersededBy: kept["singleton queued"].id },
    ]);
    expect(ended).toMatchObject({
      running: { crashes: 1, result: { echo: awkwardValues } },
      prefetched: { crashes: 0 },
      "backing off": { attempts: 2 },
    });

    const eventsOf = (pattern) => events.filter((event) => pattern.test(event));
    const inTurn = (labels) => labels.flatMap((label) => [`start ${label}`, `end ${label}`]);
    expect(eventsOf(/strand|newcomer/)).toEqual(
      inTurn(["strand running", "strand second", "strand third", "newcomer"]),
    );
    expect(eventsOf(/limit/)).toEqual(inTurn(started().filter((label) => label.startsWith("limit"))));
  });
});
