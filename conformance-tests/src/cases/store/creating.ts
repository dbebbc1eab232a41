import assert from "node:assert/strict";
import { compareIds } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import { add, assertBetween, assertFields, claimOne, fill, hour, idsOf, job, newJob, range, stored } from "../tools.js";

export const creatingCases: Case[] = [
  {
    promise: "lost",
    name: "create stores every field of a job, and other connections see it at once",
    tags: ["driver"],
    async run(t) {
      const now = await t.backend.now();
      const fields = {
        name: "a name",
        route: "a route",
        queue: "a queue",
        tag: "a tag",
        priority: -7,
        payload: '{"b": 1,  "a": 1.50}',
        runAt: now + hour + 1,
        expiresAt: now + 2 * hour + 3,
        settings: { maxAttempts: 3, backoff: { delay: 5, factor: 1.5, jitter: 0.25 }, keepCompleted: true as const },
      };
      const results = await t.connect().backend.create([newJob(fields)]);
      const [id] = idsOf(results) as [string];
      assert.match(id, /^[1-9]\d*$/);
      assert.deepEqual(results, [{ id, outcome: "inserted" }]);
      const row = await stored(t, id);
      assertFields(row, { ...fields, id, position: id, stage: "time", wakeAt: fields.runAt, attempts: 0, crashes: 0 });
      assertFields(row, { behind: false, careful: true, cancelling: false, history: [], owner: null, token: null });
      assertFields(row, { strand: null, singleton: null, concurrencyKey: null, pipelineId: null, pipelineStep: null });
      assertFields(row, { startedAt: null, finishedAt: null, removeAt: null, supersededBy: null });
      assertFields(row, { progress: null, result: null });
      assertBetween(now, row.createdAt, await t.backend.now(), "createdAt");
    },
  },
  {
    promise: "same",
    name: "create gives rising ids in input order, beside other producers",
    tags: ["driver"],
    async run(t) {
      const calls = range(3).map((producer) => range(400).map((i) => newJob({ payload: `[${producer},${i}]` })));
      const given = await Promise.all(calls.map((jobs) => t.connect().backend.create(jobs)));
      const rows = await t.backend.findJobs({}, { limit: 2000 });
      const payloads = new Map(rows.map((row) => [row.id, row.payload]));
      assert.equal(payloads.size, 1200);
      for (const [i, ids] of given.map(idsOf).entries()) {
        assert.deepEqual(ids, ids.toSorted(compareIds));
        assert.deepEqual(
          ids.map((id) => payloads.get(id)),
          calls[i]?.map((one) => one.payload),
        );
      }
    },
  },
  {
    promise: "lost",
    name: "a bulk insert is atomic: a reader sees all of its jobs or none",
    async run(t) {
      const producer = t.connect().backend;
      await producer.now();
      let done = false;
      const creating = producer.create(range(5000).map(() => newJob())).finally(() => {
        done = true;
      });
      const seen = new Set<number>();
      const watching = t.until("the insert has ended", async () => seen.add(await t.backend.countJobs({})) && done);
      await Promise.all([creating, watching]);
      assert.deepEqual(
        [...seen].filter((count) => count !== 0 && count !== 5000),
        [],
      );
      assert.equal(await t.backend.countJobs({}), 5000);
    },
  },
  {
    promise: "lost",
    name: "a bulk insert is atomic: if its last job is refused, none is stored",
    tags: ["driver"],
    async run(t) {
      await t.backend.create([newJob()]);
      const refused = Object.defineProperty(newJob(), "payload", { get: () => assert.fail("refused") });
      await assert.rejects(async () => t.backend.create([...range(1500).map(() => newJob()), refused]));
      assert.equal(await t.backend.countJobs({}), 1);
    },
  },
  {
    promise: "lost",
    name: "one bulk insert may hold 20 MB",
    tags: ["driver"],
    async run(t) {
      const text = "x".repeat(1_000_000);
      const results = await t.client.enqueueMany(range(20).map((i) => ({ job, payload: [i, text] })));
      assert.equal(await t.client.jobs.count(), 20);
      const last = await t.client.jobs.get(results[19]?.id as string);
      assert.ok(JSON.stringify(last?.payload) === JSON.stringify([19, text]), "The last payload came back changed");
    },
  },
  {
    promise: "stale",
    name: "an id is never used twice, even once the store is empty",
    async run(t) {
      const first = await add(t);
      await t.complete([await claimOne(t)]);
      assert.ok(compareIds(await add(t), first) > 0, "The new job's id is not above the deleted one's");
    },
  },
  {
    promise: "lost",
    name: "enqueueSync has stored the job when it returns",
    tags: ["driver"],
    needs: ["createSync"],
    async run(t) {
      const { id, outcome } = t.client.enqueueSync(job, "now");
      assert.equal(outcome, "inserted");
      const claims = await t.claim();
      assert.deepEqual([idsOf(claims), payloadsOf(claims)], [[id], ["now"]]);
    },
  },
  ...[2n ** 31n, 2n ** 53n, 2n ** 62n].map(
    (boundary): Case => ({
      promise: "same",
      name: `ids on both sides of 2^${boundary.toString(2).length - 1} work in every operation`,
      tags: ["driver"],
      needs: ["raiseIds"],
      async run(t) {
        await t.subject.raiseIds?.(String(boundary - 1n));
        const ids = await fill(t, 5, { keepCompleted: true });
        const [a, b, c, d, e] = ids as [string, string, string, string, string];
        assert.ok(new Set(ids).size === 5 && BigInt(e) > boundary, `The ids are ${ids}`);
        assert.deepEqual(idsOf(await t.client.jobs.list({}, { after: b })), [c, d, e]);
        assert.equal(await t.client.jobs.hold({ ids: [c] }), 1);
        const claims = await t.claim({ prefetch: true });
        assert.deepEqual(idsOf(claims), [a, b, d, e]);
        assert.deepEqual(idsOf(await t.backend.claimsOf("owner")).sort(compareIds), [a, b, d, e]);
        assert.ok((await t.backend.transferLock(claims, "owner")).every(Boolean));
        assert.deepEqual(await t.backend.unlock(claims.slice(2, 3)), [true]);
        assert.deepEqual(await t.complete(claims), [true, true, false, true]);
        assert.equal(await t.client.jobs.cancel({ ids: [d] }), 1);
        assert.equal(await t.client.jobs.retry({ ids: [d] }), 1);
        assert.equal(await t.client.jobs.destroy({ ids: [c] }), 1);
        assert.deepEqual(idsOf(await t.claim()), [d]);
        for (const id of await fill(t, 3, { strand: "strand" })) {
          const head = await t.claim();
          assert.deepEqual(idsOf(head), [id]);
          await t.complete(head);
        }
      },
    }),
  ),
  {
    promise: "lost",
    name: "migrating again, from many connections at once, keeps every job",
    tags: ["driver"],
    async run(t) {
      const ids = await fill(t, 3);
      const claim = await claimOne(t);
      await Promise.all(range(4).map(() => t.connect().migrate()));
      assert.deepEqual(idsOf(await t.client.jobs.list()), ids);
      assert.deepEqual(await t.complete([claim]), [true]);
    },
  },
  {
    promise: "same",
    name: "a migrated store says that it is at the latest version",
    needs: ["migrationStatus"],
    async run(t) {
      const status = await t.backend.migrationStatus?.();
      assert.ok(status && status.latest > 0);
      assert.equal(status.current, status.latest);
    },
  },
];
