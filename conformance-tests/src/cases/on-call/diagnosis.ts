import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import type { Case } from "../../case.js";
import { add, claimOne, failure, fill, hour, latch, minute, range, workerDetails } from "../tools.js";

export const diagnosisCases: Case[] = [
  {
    promise: "lost",
    name: "the diagnosis names jobs that lack a worker, a strand whose head backs off, and limits that stop nothing",
    async run(t) {
      const { client, backend } = t;
      const found = async () => (await client.diagnose()).map(({ kind, message, level, ...about }) => [kind, about]);
      assert.deepEqual(await found(), []);
      await fill(t, 5, { strand: "account" });
      const { id, token } = await claimOne(t);
      await backend.settle([{ id, token, kind: "retry", error: failure, delay: hour }]);
      await add(t, { queue: "mail", concurrency: { key: "smtp", performLimit: 1 } });
      await backend.heartbeat("worker", hour, workerDetails);
      for (const key of ["account", "smtp "]) await client.limits.set(key, 0, { force: true });
      await t.admit();
      assert.deepEqual(await found(), [
        ["unserved", { queue: "mail", name: "job" }],
        ["unusedLimit", { key: "account" }],
        ["unusedLimit", { key: "smtp " }],
        ["blocked", { jobId: id }],
        ["retrying", { name: "job" }],
      ]);
      await client.limits.set("smtp", 0);
      assert.ok((await client.diagnose()).some(({ kind, key }) => kind === "stopped" && key === "smtp"));
    },
  },
  {
    promise: "lost",
    name: "the diagnosis finds jobs that are being retried, behind any number that only wait",
    async run(t) {
      const error = failure;
      await fill(t, 25, { delay: hour });
      for (const name of "abcdef")
        await t.client.enqueueMany(range(60).map(() => ({ job: defineJob({ name, delay: hour }) })));
      await fill(t, 3);
      await t.settle((await t.claim()).map(({ id, token }) => ({ id, token, kind: "retry", error, delay: 0 })));
      const [asleep, ...failing] = await t.claim();
      assert.ok(asleep);
      const suspension = { kind: "sleep", step: "nap", waiting: 1, size: 1, timed: true } as const;
      await t.settle([
        { id: asleep.id, token: asleep.token, kind: "snooze", delay: 0, suspension },
        ...failing.map(({ id, token }) => ({ id, token, kind: "retry" as const, error, delay: hour })),
      ]);
      const found = (await t.client.diagnose()).filter(({ kind }) => kind === "retrying");
      assert.equal(found.length, 1);
      assert.match(found[0]?.message ?? "", new RegExp(`^"job" is being retried. Job ${failing[0]?.id} has used 2 of`));
    },
  },
  {
    promise: "lost",
    name: "the diagnosis names a handler that has run far longer than the others of its name, and no other",
    needs: ["advance"],
    async run(t) {
      const { opened } = latch(t);
      const run = (payload: unknown) => (payload === "hangs" ? opened : undefined);
      const [unknown, quick] = [defineJob({ name: "unknown", run }), defineJob({ name: "job", run })];
      await t.client.enqueueMany(range(110).map(() => ({ job: unknown, payload: "hangs" })));
      await fill(t, 5);
      const id = await add(t, {}, "hangs");
      await t.worker({ jobs: [unknown, quick], concurrency: 120, lease: "5s" });
      await t.until("the rest are running", async () => (await t.client.jobs.count({ state: "ready" })) === 0);
      await t.until("the worker has told of its runs", async () => (await t.client.workers.list())[0]?.usualRuns);
      const slow = async () => (await t.client.diagnose()).filter(({ kind }) => kind === "slow");
      await t.advance(5 * minute);
      const [problem, ...more] = await slow();
      assert.deepEqual([problem?.jobId, more], [id, []]);
      assert.match(problem?.message ?? "", /Others of its name take up to/);
      await t.advance(6 * minute);
      assert.equal((await slow()).length, 5);
    },
  },
  {
    promise: "lost",
    name: "the diagnosis judges a run by the completed jobs of its name, if those are kept",
    needs: ["advance"],
    async run(t) {
      const slow = async () => (await t.client.diagnose()).filter(({ kind }) => kind === "slow").length;
      await fill(t, 5);
      const claims = await t.claim();
      await t.advance(hour);
      await t.settle(claims.map(({ id, token }) => ({ id, token, kind: "complete", keep: true })));
      await add(t);
      await claimOne(t);
      await t.advance(1.5 * hour);
      assert.equal(await slow(), 0);
      await t.advance(hour);
      assert.equal(await slow(), 1);
    },
  },
];
