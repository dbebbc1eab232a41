import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { inboxExcerpt } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { assertFields, eventsOf, hour, idsOf, newJob, range, workerDetails } from "../tools.js";
import { inboxOf, limits, parked, payloads, read, row, untilMoved } from "./support.js";

/** An asynchronous schema that takes only numbers. */
const numbers = {
  "~standard": {
    version: 1 as const,
    vendor: "conformance",
    validate: async (value: unknown) =>
      typeof value === "number" ? { value } : { issues: [{ message: "expected a number" }] },
  },
};

export const rowCases: Case[] = [
  {
    promise: "lost",
    name: "an inbox row that is moved twice becomes one job",
    async run(t) {
      await inboxOf(t).add(range(3).map((n) => row("job", n)));
      const entries = (await read(t)).map((one) => ({ row: one, job: newJob({ payload: one.payload?.text }) }));
      assert.equal(await inboxOf(t).move(entries.slice(0, 2), limits), "moved");
      assert.equal(await inboxOf(t).move(entries, limits), "moved");
      assert.deepEqual(await payloads(t), [0, 1, 2]);
      assert.deepEqual(await read(t), []);
    },
  },
  {
    promise: "claims",
    name: "a read of the inbox keeps to its names, to id order and to its bounds",
    async run(t) {
      const names = ["job", "Job", "job ", "jöb🙂"];
      await inboxOf(t).add(range(8).map((n) => row(names[n % 4] as string, n)));
      const texts = async (request: object) => (await read(t, request)).map((one) => one.payload?.text).join();
      assert.equal(await texts({}), "0,4");
      assert.equal(await texts({ names: ["jöb🙂", "job "] }), "2,3,6,7");
      assert.equal(await texts({ names, limit: 3 }), "0,1,2");
      assert.equal(await texts({ names, maxBytes: 2 }), "0,1");
      assert.equal(await texts({ except: idsOf(await read(t, { limit: 1 })) }), "4");
      assert.notEqual((await t.backend.peek(["other", "job"])).inbox, false);
      assert.notEqual((await t.backend.peek(["JOB"])).inbox, true);

      await inboxOf(t).add([{ name: "large", payload: "é".repeat(limits.payload) }]);
      assertFields((await read(t, { names: ["large"] }))[0], {
        payload: { text: "é".repeat(inboxExcerpt), bytes: 2 * limits.payload },
        options: null,
      });
    },
  },
  {
    promise: "same",
    name: "an inbox row is enqueued with its options and its definition's keys, and other names stay",
    async run(t) {
      const ran: unknown[] = [];
      const job = defineJob({ name: "job", concurrency: { performLimit: 1 }, run: (one) => void ran.push(one) });
      const keyed = defineJob({ name: "keyed", schema: numbers, singleton: (n) => `n${n}`, delay: "1h", run() {} });
      const awkward = { text: "ü 日本 🙂 \0 \ud800 ' ?", $date: "2020-01-01T00:00:00Z", in: { $$date: 1 } };
      const runAt = "2100-01-01T02:00:00.123456+02:00";
      await inboxOf(t).add([
        row("unknown", 0),
        row("job", awkward, { strand: "s", tag: null }),
        { name: "job", options: '{"strand": "s"}' },
        row("keyed", 7, { runAt, priority: 3, queue: "other" }),
        row("keyed", 7, { onConflict: "patient", queue: "other" }),
      ]);
      await (await t.worker({ jobs: [job, keyed] })).idle();
      assert.deepEqual(ran, [awkward, undefined]);
      const [left, ...more] = await t.client.jobs.list();
      assertFields(left, { singleton: "n7", priority: 3, queue: "other", runAt: new Date(runAt) });
      assert.deepEqual(more, []);
      assert.deepEqual(await t.client.inbox.stats(), [{ name: "unknown", count: 1, served: false }]);
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "lost",
    name: "an inbox row that a worker's schema refuses is left to a newer worker, and keeps its place in its strand",
    async run(t) {
      const definition = { name: "job", strand: "account", delay: "1h", run() {} } as const;
      const old = await t.worker({ jobs: [defineJob({ ...definition, schema: numbers })] });
      const started = await t.backend.now();
      await t.advance(5);
      // A database's clock has not moved with that, and two workers of one millisecond are equally new.
      await t.until("the clock has moved", async () => (await t.backend.now()) > started);
      await t.backend.heartbeat("newer", hour, workerDetails);
      await inboxOf(t).add([row("job", "two"), row("job", 3), row("job", 1, { strand: "other" })]);
      await old.idle();
      assert.deepEqual(await payloads(t), [1]);
      await t.worker({ jobs: [defineJob(definition)] });
      await untilMoved(t);
      assert.deepEqual([await payloads(t), await t.client.jobs.count({ state: "failed" })], [[1, "two", 3], 0]);
    },
  },
  {
    promise: "lost",
    name: "a bad inbox row becomes a failed job that says why, and holds up no other",
    async run(t) {
      const strand = (n: number) => (n === 13 ? assert.fail("unlucky") : null);
      const job = defineJob({ name: "job", schema: numbers, strand, delay: "1h", run() {} });
      const limited = { singleton: "kept", concurrency: { key: "k", totalLimit: 1 } };
      const large = JSON.stringify("x".repeat(20_000));
      const bad = [
        [{ name: "job", payload: "{oops" }, "{oops", /payload: is not JSON/],
        [{ name: "job", payload: "1", options: "{oops" }, 1, /options: is not JSON.*were: \{oops/s],
        [row("job", 2, { prioity: 1 }), 2, /options\.prioity: there is no such option/],
        [row("job", 3, { runAt: "2030-01-01 10:00" }), 3, /options\.runAt: expected an ISO time/],
        [row("job", 4, { tag: large }), 4, /options: is \d+ bytes long/],
        [row("job", "five", { singleton: "kept" }), "five", /expected a number/],
        [row("job", 13), 13, /unlucky/],
        [{ name: "job", payload: large }, large.slice(0, inboxExcerpt), /payload: is 20002 bytes long/],
        [row("job", 6, { ...limited, singleton: "other" }), 6, /totalLimit/],
      ] as const;
      const worker = await t.worker({ jobs: [job] }, t.connect({ maxPayloadBytes: 10_000 }));
      const announced = eventsOf(worker, "failed");
      await inboxOf(t).add([row("job", 100, limited), ...bad.map(([one]) => one), row("job", 101)]);
      await worker.idle();

      const failed = await t.client.jobs.list({ state: "failed" });
      assert.deepEqual(
        failed.map((one) => one.payload),
        bad.map(([, payload]) => payload),
      );
      for (const [i, [, , why]] of bad.entries()) assert.match(failed[i]?.errors[0]?.message ?? "", why);
      assert.equal(announced.length, bad.length);
      assert.equal(await t.client.jobs.count({ state: "scheduled" }), 2);
      // A failed job has not freed the key that it shares with a waiting one.
      const twin = await t.client.enqueue(parked(), 0, { singleton: "kept", onConflict: "patient" });
      assert.equal(twin.outcome, "dropped");
      assert.equal(await t.client.jobs.retry({ ids: idsOf(failed.slice(2, 3)) }), 1);
      assert.deepEqual(t.errors, []);
    },
  },
];
