import assert from "node:assert/strict";
import { defineJob, RefusedError, UnknownOutcomeError } from "@strandwork/core";
import { compareIds } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import { assertFields, hour, idsOf, job, keptJob, range, untilState } from "../tools.js";

const nested = (depth: number): unknown => (depth ? [nested(depth - 1)] : "core");

const payloads: unknown[] = [
  undefined,
  null,
  false,
  0,
  "",
  "null",
  [0.1, 1e21, 5e-324, Number.MAX_SAFE_INTEGER, -1.7976931348623157e308],
  "NUL \0, a lone surrogate \ud800, an emoji 😀, \u2028 and \uffff",
  `'); "\\ \\\\ \\u0000 ? $1 :name {a,b} %s \r\n\t`,
  { z: 1, a: { "": [], " ": {} }, A: 3, "a ": 4 },
  { at: new Date(1_700_000_000_123), lookalike: { $date: "2020-01-01T00:00:00.000Z" } },
  JSON.parse('{"__proto__":{"polluted":true}}'),
  nested(100),
];

export const enqueueingCases: Case[] = [
  {
    promise: "same",
    name: "payloads, progress and results come back exactly as they were given",
    tags: ["driver"],
    async run(t) {
      const ids = idsOf(await t.client.enqueueMany(payloads.map((payload) => ({ job: keptJob, payload }))));
      for (const payload of payloads) ids.push((await t.client.enqueue(keptJob, payload)).id as string);
      const echo = keptJob.withHandler((payload, ctx) => ctx.progress(payload).then(() => payload));
      await t.worker({ jobs: [echo] });
      for (const [i, id] of ids.entries()) {
        const payload = payloads[i % payloads.length];
        const finished = await t.client.jobs.wait(id);
        assertFields(finished, { state: "completed", payload, result: payload, progress: payload });
        assert.equal(JSON.stringify(finished.result), JSON.stringify(payload), "The order of keys changed");
      }
    },
  },
  {
    promise: "lost",
    name: "a payload and a result of exactly 1 MiB are stored whole, and one byte more is refused",
    tags: ["driver"],
    async run(t) {
      const largest = `${"😀".repeat(2 ** 18 - 1)}ab`;
      await assert.rejects(t.client.enqueue(keptJob, `${largest}c`), { code: "invalid", field: "payload" });
      assert.equal(await t.client.jobs.count(), 0);
      const { id } = await t.client.enqueue(keptJob, largest);
      await t.worker({ jobs: [keptJob.withHandler((payload) => payload)] });
      const { result } = await t.client.jobs.wait(id as string);
      assert.ok(result === largest, "The text came back changed");
    },
  },
  {
    promise: "same",
    name: "options given at enqueue override the definition's, which override the defaults",
    async run(t) {
      const tuned = defineJob({ name: "tuned", queue: "mail", priority: 5, tag: "tag", maxAttempts: 2, delay: hour });
      const runAt = new Date(1000);
      await t.client.enqueueMany([
        { job },
        { job: tuned },
        { job: tuned, options: { queue: "fast", priority: 0, tag: "mine", maxAttempts: 7, runAt } },
      ]);
      const [first, second, third] = await t.client.jobs.list();
      assertFields(first, { queue: "default", priority: 0, tag: "job", maxAttempts: 10, state: "ready" });
      assertFields(second, { queue: "mail", priority: 5, tag: "tag", maxAttempts: 2, state: "scheduled" });
      assertFields(third, { queue: "fast", priority: 0, tag: "mine", maxAttempts: 7, state: "ready", runAt });
    },
  },
  {
    promise: "lost",
    name: "enqueueMany stores nothing if one item is invalid",
    async run(t) {
      const items = [...range(50), 1n].map((payload) => ({ job, payload }));
      await assert.rejects(t.client.enqueueMany(items), { code: "invalid", field: "jobs[50].payload" });
      assert.deepEqual(await t.client.enqueueMany([]), []);
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
  {
    promise: "lost",
    name: "concurrent enqueues share writes, keep their order, and each gets its own job's id",
    async run(t) {
      let writes = 0;
      const client = t.connect({}, (backend) => ({
        ...backend,
        create(jobs, tx) {
          writes++;
          return backend.create(jobs, tx);
        },
      }));
      const ids = idsOf(await Promise.all(range(200).map((i) => client.enqueue(job, i))));
      assert.ok(writes < 10, `200 enqueues took ${writes} writes`);
      const claims = (await t.claim({ limit: 300 })).sort((a, b) => compareIds(a.id, b.id));
      assert.deepEqual([idsOf(claims), payloadsOf(claims)], [ids, range(200)]);
    },
  },
  {
    promise: "lost",
    name: "among concurrent enqueues, one that is invalid or that the store refuses fails alone",
    tags: ["driver"],
    async run(t) {
      const client = t.connect({}, (backend) => ({
        ...backend,
        async create(jobs, tx) {
          if (jobs.some((one) => one.payload === "13")) throw new RefusedError(new Error("Not this row"));
          return backend.create(jobs, tx);
        },
      }));
      const settled = await Promise.allSettled(range(20).map((i) => client.enqueue(job, i === 7 ? Number.NaN : i)));
      assert.deepEqual(
        range(20).filter((i) => settled[i]?.status === "rejected"),
        [7, 13],
      );
      assert.deepEqual(
        payloadsOf(await t.claim()),
        range(20).filter((i) => i !== 7 && i !== 13),
      );
    },
  },
  {
    promise: "lost",
    name: "an enqueue whose reply is lost is reported, and is not doubled",
    async run(t) {
      // An error that a backend has not classified may just as well have come after the commit.
      const lost = [new UnknownOutcomeError(), Object.assign(new Error("socket hang up"), { code: "unknown_outcome" })];
      const client = t.connect({}, (backend) => ({
        ...backend,
        create: (jobs, tx) =>
          backend.create(jobs, tx).then(() => Promise.reject(lost.at(jobs[0]?.payload === "0" ? 0 : 1))),
      }));
      for (const pair of [
        [0, 1],
        [2, 3],
      ]) {
        await Promise.all(pair.map((i) => assert.rejects(client.enqueue(job, i), { code: "unknown_outcome" })));
      }
      assert.deepEqual(payloadsOf(await t.claim()), range(4));
    },
  },
  {
    promise: "lost",
    name: "close finishes the enqueues in flight, and refuses later ones",
    async run(t) {
      const client = t.connect();
      const enqueues = [client.enqueue(job, 1), client.enqueueMany([{ job }, { job }]), client.enqueue(job, 2)];
      await Promise.all([client.close(), ...enqueues]);
      await assert.rejects(client.enqueue(job, 3), { code: "closed" });
      assert.equal(await t.client.jobs.count(), 4);
    },
  },
  {
    promise: "same",
    name: "wait gives a job once it has finished, however it did",
    async run(t) {
      const items = ["complete", "fail", "cancel"].map((payload) => ({
        job: keptJob,
        payload,
        options: { maxAttempts: 1 },
      }));
      const ids = idsOf(await t.client.enqueueMany(items));
      const waiting = Promise.all(ids.map((id) => t.client.jobs.wait(id)));
      waiting.catch(() => {});
      await t.client.jobs.cancel({ ids: ids.slice(2) });
      await t.worker({ jobs: [keptJob.withHandler((payload) => assert.equal(payload, "complete"))] });
      assert.deepEqual(
        (await waiting).map(({ state }) => state),
        ["completed", "failed", "cancelled"],
      );
    },
  },
  {
    promise: "same",
    name: "wait throws on its timeout, on its signal, and for a job that is missing or not kept",
    async run(t) {
      const [kept, plain] = idsOf(await t.client.enqueueMany([{ job: keptJob }, { job }])) as [string, string];
      await assert.rejects(t.client.jobs.wait(kept, { timeout: 10 }), { code: "timeout" });
      await assert.rejects(t.client.jobs.wait(kept, { signal: AbortSignal.abort() }), { name: "AbortError" });
      await assert.rejects(t.client.jobs.wait(plain), { code: "invalid", field: "keepCompleted" });
      await assert.rejects(t.client.jobs.wait("9223372036854775807"), { code: "not_found" });
      await untilState(t, kept, "ready");
    },
  },
];
