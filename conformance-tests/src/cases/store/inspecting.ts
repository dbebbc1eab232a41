import assert from "node:assert/strict";
import type { JobFilter } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import {
  add,
  assertBetween,
  assertFields,
  claimOne,
  failure,
  fill,
  hour,
  idsOf,
  job,
  minute,
  newJob,
  stored,
} from "../tools.js";

/** One job in each state, with unfinished and finished ones alternating by id. */
async function oneOfEach(t: Trial) {
  const scheduled = await add(t, { delay: hour, strand: "strand", tag: "common" });
  const completed = await add(t, { tag: "common" });
  await t.settle([{ id: completed, token: (await claimOne(t)).token, kind: "complete", keep: true }]);
  const blocked = await add(t, { strand: "strand", tag: "common" });
  const failed = await add(t, { tag: "rare" });
  await t.settle([{ id: failed, token: (await claimOne(t)).token, kind: "fail", error: failure }]);
  const running = await add(t, { tag: "rare" });
  await claimOne(t);
  const cancelled = await add(t, { queue: "other", tag: "common" });
  await t.client.jobs.cancel({ ids: [cancelled] });
  const held = await add(t, { queue: "other", concurrency: { key: "key", performLimit: 1 }, tag: "common" });
  await t.client.jobs.hold({ ids: [held] });
  const ready = await add(t);
  await t.admit();
  return { scheduled, completed, blocked, failed, running, cancelled, held, ready };
}

export const inspectingCases: Case[] = [
  {
    promise: "same",
    name: "get, list and count agree on every state",
    async run(t) {
      for (const [state, id] of Object.entries(await oneOfEach(t))) {
        assert.equal((await t.client.jobs.get(id))?.state, state);
        assert.deepEqual(idsOf(await t.client.jobs.list({ state } as JobFilter)), [id]);
        assert.equal(await t.client.jobs.count({ state } as JobFilter), 1);
      }
      assert.equal(await t.client.jobs.get("9223372036854775807"), null);
    },
  },
  {
    promise: "same",
    name: "a filter matches the jobs that fit every field, and an empty list matches none",
    async run(t) {
      const all = await oneOfEach(t);
      const expectations: [JobFilter, string[]][] = [
        [{}, Object.values(all)],
        [{ queue: "other" }, [all.cancelled, all.held]],
        [{ tag: "rare" }, [all.failed, all.running]],
        [{ tag: "rare", state: ["failed", "ready"] }, [all.failed]],
        [{ name: "job", queue: "other", tag: "rare" }, []],
        [{ name: "other" }, []],
        [{ strand: "strand" }, [all.scheduled, all.blocked]],
        [{ key: "strand", state: "blocked" }, [all.blocked]],
        [{ key: "key" }, [all.held]],
        [{ ids: [all.ready, all.failed, all.ready, "9223372036854775807"] }, [all.failed, all.ready]],
        [{ ids: [] }, []],
        [{ state: [] }, []],
      ];
      for (const [filter, ids] of expectations) {
        const found = { ids: idsOf(await t.client.jobs.list(filter)), count: await t.client.jobs.count(filter) };
        assert.deepEqual({ filter, ...found }, { filter, ids, count: ids.length });
      }
      assert.deepEqual(await t.backend.findIds({ keyed: true }, { limit: 10 }), [all.scheduled, all.blocked, all.held]);
    },
  },
  {
    promise: "same",
    name: "pages are in id order, either way, across unfinished and finished jobs",
    async run(t) {
      const ids = [...Object.values(await oneOfEach(t)), ...(await fill(t, 5))];
      for (const order of ["asc", "desc"] as const) {
        const seen: string[] = [];
        for (const size of [3, 3, 3, 3, 1, 0]) {
          const page = await t.client.jobs.list({}, { limit: 3, order, after: seen.at(-1) });
          assert.equal(page.length, size);
          seen.push(...idsOf(page));
        }
        assert.deepEqual(seen, order === "asc" ? ids : ids.toReversed());
      }
    },
  },
  {
    promise: "same",
    name: "a count stops at its max, and groups come largest first",
    tags: ["driver"],
    async run(t) {
      await oneOfEach(t);
      assert.deepEqual([await t.client.jobs.count({}, { max: 6 }), await t.client.jobs.count({}, { max: 9 })], [6, 8]);
      assert.deepEqual(await t.client.jobs.tagCounts({}, { limit: 2 }), [
        { tag: "common", count: 5 },
        { tag: "rare", count: 2 },
      ]);
      assert.deepEqual(await t.client.jobs.countBy("strand"), [{ value: "strand", count: 2 }]);
      assert.deepEqual(await t.client.jobs.countBy("queue", { tag: "rare" }), [{ value: "default", count: 2 }]);
    },
  },
  {
    promise: "same",
    name: "bounded queue statistics still find the oldest ready job behind more urgent ones",
    async run(t) {
      const runAt = new Date(1e12);
      await t.client.enqueue(job, 0, { priority: 9, runAt });
      await fill(t, 3);
      assertFields((await t.client.queues.stats({ max: 2 }))[0], { ready: 2, oldestReadyAt: runAt });
    },
  },
  {
    promise: "same",
    name: "queue statistics count unfinished jobs by state, and list an empty queue that is paused",
    async run(t) {
      const { ready } = await oneOfEach(t);
      await fill(t, 2);
      await t.client.queues.pause("empty");
      await t.client.queues.pause("empty");
      const [first, second, third, ...rest] = await t.client.queues.stats();
      assertFields(first, { name: "default", paused: false, scheduled: 1, blocked: 1, ready: 3, running: 1, held: 0 });
      assertFields(first, { oldestReadyAt: new Date((await stored(t, ready)).runAt) });
      assertFields(second, { name: "empty", paused: true, ready: 0, oldestReadyAt: null });
      assertFields(third, { name: "other", held: 1, ready: 0 });
      assert.deepEqual(rest, []);
      assertFields((await t.client.queues.stats({ max: 2 }))[0], { ready: 2, running: 1 });
      assert.deepEqual(await t.backend.pausedQueues(), ["empty"]);
    },
  },
  {
    promise: "same",
    name: "activity from several connections adds up by the minute",
    tags: ["driver"],
    async run(t) {
      const before = await t.backend.now();
      await Promise.all([1, 2, 3].map((n) => t.connect().backend.activity.record({ completed: 10 * n, failed: n })));
      await t.backend.prune();
      const minutes = (await t.backend.activity.list(before - minute)) ?? [];
      const total = (field: "completed" | "failed") => minutes.reduce((sum, one) => sum + one[field], 0);
      assert.deepEqual([total("completed"), total("failed")], [60, 6]);
      for (const { at } of minutes) {
        assert.equal(at % minute, 0);
        assertBetween(before - minute, at, await t.backend.now(), "The minute");
      }
      assert.deepEqual(await t.backend.activity.list(before + hour), []);
    },
  },
  {
    promise: "same",
    name: "names, queues and tags that differ only in case, accent, trailing space or emoji are distinct",
    tags: ["driver"],
    async run(t) {
      const texts = ["cafe", "CAFE", "caf\u00e9", "cafe\u0301", "cafe ", "😀", "😁", "caf_", "caf%", "1", "01", "null"];
      texts.push(`'; "\\ ? $1 :a {b,c} --`, "é".repeat(127), `${"x".repeat(254)}a`, `${"x".repeat(254)}b`);
      const ids = idsOf(await t.backend.create(texts.map((text) => newJob({ name: text, queue: text, tag: text }))));
      assert.deepEqual((await t.client.jobs.tagCounts()).map(({ tag }) => tag).sort(), texts.toSorted());
      assert.deepEqual((await t.client.queues.stats()).map(({ name }) => name).sort(), texts.toSorted());
      for (const [i, text] of texts.entries()) {
        for (const field of ["name", "queue", "tag"]) {
          assert.deepEqual(idsOf(await t.client.jobs.list({ [field]: text })), [ids[i]], `The ${field} "${text}"`);
        }
        const claims = await t.claim(i % 2 ? { names: [text], queues: texts } : { names: texts, queues: [text] });
        assert.deepEqual(
          claims.map(({ id, name, queue }) => [id, name, queue]),
          [[ids[i], text, text]],
        );
      }
    },
  },
];
