import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PermanentError, UnavailableError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, add, assertFields, claimOne, fill, hour, job, latch, workerDetails } from "../tools.js";

const noop = job.withHandler(() => {});

export const drainingCases: Case[] = [
  {
    promise: "lost",
    name: "a drain runs all that can run, the jobs that those enqueue too, and leaves no worker behind",
    async run(t) {
      await fill(t, 4, { strand: "one" });
      const later = await add(t, { delay: "1h" });
      const handler = job.withHandler(async (n, { client }) => {
        if (n === 0) throw new PermanentError();
        if (n === 3) await client.enqueue(job, "sequel");
      });
      assert.deepEqual(await t.client.drain({ jobs: [handler] }), { completed: 4, failed: 1, idle: true });
      assertFields(await t.client.jobs.get(later), { state: "scheduled" });
      assert.deepEqual(await t.client.workers.list(), []);
    },
  },
  {
    promise: "lost",
    name: "a drain whose time is up gives back its jobs without using an attempt",
    async run(t) {
      const ids = await fill(t, 2);
      const codes: string[] = [];
      const handler = job.withHandler(async (_, { signal }) => codes.push(await aborted(signal)));
      await t.until("a drain has lasted long enough to start a job", async () => {
        const result = await t.client.drain({ jobs: [handler], concurrency: 1, for: 400 });
        assert.deepEqual(result, { completed: 0, failed: 0, idle: false });
        return codes.length;
      });
      assert.deepEqual(codes, ["stopping"]);
      for (const id of ids) assertFields(await t.client.jobs.get(id), { state: "ready", attempts: 0, crashes: 0 });
    },
  },
  {
    promise: "same",
    name: "a drain ends on time although its worker is slow to start, and that worker then takes no job",
    async run(t) {
      const id = await add(t);
      const { opened, open } = latch(t);
      const client = t.connect({}, (backend) => ({
        ...backend,
        heartbeat: (...args) => opened.then(() => backend.heartbeat(...args)),
      }));
      assert.deepEqual(await client.drain({ jobs: [noop], for: 50 }), { completed: 0, failed: 0, idle: false });
      open();
      await client.close();
      assertFields(await t.client.jobs.get(id), { state: "ready" });
    },
  },
  {
    promise: "lost",
    name: "drains fire schedules and prune, with no other worker",
    needs: ["advance"],
    async run(t) {
      const kept = await add(t, { keepCompleted: "1m" });
      const options = { jobs: [noop], schedules: [{ name: "hourly", cron: "0 * * * *", job }] };
      await t.client.drain(options);
      assertFields(await t.client.jobs.get(kept), { state: "completed" });
      await t.advance(hour);
      assertFields(await t.client.drain(options), { completed: 1 });
      assert.equal(await t.client.jobs.get(kept), null);
    },
  },
  {
    promise: "lost",
    name: "drains that are each shorter than a lease recover a lost worker's job, but none that has only just seen it expire",
    needs: ["advance"],
    async run(t) {
      const id = await add(t, { strand: "one", keepCompleted: true });
      await add(t, { strand: "one" });
      await claimOne(t, { owner: "killed" });
      // Its record says that it has expired, as that of a live worker does after the store's clock has been set forward.
      const beat = () => t.backend.heartbeat("killed", 1, { ...workerDetails, lease: hour }).then(() => sleep(10));
      const drain = async () => (await t.client.drain({ jobs: [noop], for: "30s" })).completed;
      await beat();
      assert.equal(await drain(), 0);
      await t.advance(hour);
      await beat();
      assert.equal(await drain(), 0, "It had been heard again");
      await t.advance(hour);
      assert.equal(await drain(), 2);
      assertFields(await t.client.jobs.get(id), { state: "completed", crashes: 1 });
    },
  },
  {
    promise: "lost",
    name: "a drain that has the time waits to recover a lost worker's job",
    async run(t) {
      await add(t);
      await claimOne(t, { owner: "killed" });
      await t.backend.heartbeat("killed", 100, workerDetails);
      await t.until("its lease has run out", async () => (await t.client.workers.list())[0]?.alive === false);
      assertFields(await t.client.drain({ jobs: [noop] }), { completed: 1, idle: true });
    },
  },
  {
    promise: "same",
    name: "a worker is unready but live while the store is away, and neither once it has stopped",
    async run(t) {
      let away = false;
      const client = t.connect({}, (backend) => ({
        ...backend,
        heartbeat: (...args) => (away ? Promise.reject(new UnavailableError("Away")) : backend.heartbeat(...args)),
      }));
      const worker = await t.worker({ jobs: [noop], lease: 1000 }, client);
      const reaches = (state: string) =>
        t.until(`it is ${state}`, () => worker.health().state === state && worker.health());
      assertFields(await reaches("working"), { live: true, ready: true, running: 0, concurrency: 10 });
      away = true;
      assertFields(await reaches("disconnected"), { live: true, ready: false });
      away = false;
      await reaches("working");
      const stopping = worker.stop();
      assertFields(worker.health(), { state: "stopping", live: true, ready: false });
      await stopping;
      assertFields(worker.health(), { state: "stopped", live: false, ready: false });
    },
  },
];
