import assert from "node:assert/strict";
import type { JobFilter, SearchResult } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { claimOne, failure, idsOf, job, range } from "../tools.js";

const store = async (t: Trial, payloads: unknown[]) =>
  idsOf(await t.client.enqueueMany(payloads.map((payload) => ({ job, payload }))));

/** Stores the payloads, and asserts which of them, by index, each filter finds. */
async function assertFinds(t: Trial, payloads: unknown[], expected: [JobFilter, number[]][]) {
  const ids = await store(t, payloads);
  for (const [filter, indexes] of expected) {
    const found = await t.client.jobs.ids(filter);
    assert.deepEqual([filter, found.map((id) => ids.indexOf(id))], [filter, indexes]);
  }
}

export const searchCases: Case[] = [
  {
    promise: "same",
    name: "a search by payload finds the jobs that contain the values, and none that only look alike",
    run: (t) =>
      assertFinds(
        t,
        [
          { order: { id: 4711, paid: true }, tags: ["a", { b: 1, c: 2 }] },
          { order: { id: 47110 }, id: 4711 },
          { order: { id: "4711" }, note: '"order":{"id":4711}' },
          { at: new Date(5), none: null, $date: "x" },
          { at: new Date(5).toISOString() },
          4711,
          undefined,
          { order: { id: 4711 }, padding: "x".repeat(100_000) },
        ],
        [
          [{ payload: { order: { id: 4711 } } }, [0, 7]],
          [{ payload: { order: { id: "4711" } } }, [2]],
          [{ payload: { order: { paid: true, id: 4711 } } }, [0]],
          [{ payload: { tags: [{ c: 2 }, "a"] } }, [0]],
          [{ payload: { tags: ["b"] } }, []],
          [{ payload: { at: new Date(5) } }, [3]],
          [{ payload: { $date: "x", none: null } }, [3]],
          [{ payload: { order: {} } }, [0, 1, 2, 7]],
          [{ payload: { constructor: {} } }, []],
          [{ payload: 4711 }, [5]],
          [{ payload: { order: {} }, text: "paid" }, [0]],
          [{ payload: { order: {} }, queue: "other" }, []],
        ],
      ),
  },
  {
    promise: "same",
    name: "a search by text ignores case, and takes NUL, quotes and wildcards as the bytes that they are",
    tags: ["driver"],
    run: (t) =>
      assertFinds(
        t,
        [
          { email: "Customer7@Example.COM" },
          { note: 'it\'s "50%_off" \\ [x] ?' },
          { note: "nul \0 and \ud800" },
          { name: "ÉCOLE Москва ΟΔΟΣ 東京 🙂", by: "Ali İpek" },
          { id: 7, at: new Date(0) },
          { padding: "x".repeat(100_000), last: "Needle" },
        ],
        (
          [
            ["customer7@EXAMPLE.com", [0]],
            ["%", [1]],
            ["_", [1]],
            ["c_stomer", []],
            ["c%7", []],
            ["?", [1]],
            ["*", []],
            ['\'s "50%_OFF" \\ [', [1]],
            ["'; drop table jobs; --", []],
            ["\0", [2]],
            ["l \0 and \ud800", [2]],
            ["école москва", [3]],
            ["Ali İpek", [3]],
            ["ΟΔΟΣ 東京 🙂", [3]],
            ['"id":7', [4]],
            ['"at":"1970-01', [4]],
            ["needle", [5]],
          ] as [string, number[]][]
        ).map(([text, found]) => [{ text }, found]),
      ),
  },
  {
    promise: "same",
    name: "a search that stops early says so and goes on, in either order, through live and finished jobs",
    async run(t) {
      const ids = await store(
        t,
        range(4500).map((n) => ({ n, kind: n % 450 === 1 ? "rare" : "common" })),
      );
      const rare = ids.filter((_, n) => n % 450 === 1);
      await t.client.jobs.cancel({ ids: rare.filter((_, i) => i % 2) });
      for (const order of ["asc", "desc"] as const) {
        const pages: SearchResult[] = [];
        do {
          const after = pages.at(-1)?.next ?? undefined;
          pages.push(await t.client.jobs.search({ text: "rare" }, { after, order, timeout: 0, limit: 7 }));
        } while (pages.at(-1)?.next);
        assert.deepEqual(idsOf(pages.flatMap((page) => page.jobs)), order === "asc" ? rare : rare.toReversed());
        assert.ok(pages.some((page) => page.stoppedEarly));
        assert.equal(pages.at(-1)?.stoppedEarly, false);
      }
      const full = await t.client.jobs.search({ text: "rare" }, { limit: 2, timeout: "1m" });
      assert.deepEqual([idsOf(full.jobs), full.next, full.stoppedEarly], [rare.slice(0, 2), rare[1], false]);
    },
  },
  {
    promise: "lost",
    name: "a count or an action with a search reaches every job that matches, and no other",
    async run(t) {
      const ids = await store(
        t,
        range(2500).map((n) => ({ n, customer: n % 100 })),
      );
      const filter = { payload: { customer: 9 } };
      const wanted = ids.filter((_, n) => n % 100 === 9);
      const { jobs } = t.client;
      assert.deepEqual([await jobs.count(filter), await jobs.count(filter, { max: 3 })], [25, 3]);
      assert.equal(await jobs.hold(filter), 25);
      assert.deepEqual(await jobs.ids({ state: "held" }), wanted);
      assert.equal(await jobs.cancel({ ...filter, ids: ids.slice(0, 1200) }), 12);
      assert.equal(await jobs.retry(filter), 12);
      await assert.rejects(
        jobs.destroy({ payload: { customer: undefined } }),
        /filter\.payload\.customer: is undefined/,
      );
      for (const payload of [{}, { customer: [] }]) await assert.rejects(jobs.destroy({ payload }), /has an empty/);
      await assert.rejects(jobs.destroy({ text: "" }), { code: "invalid" });
      assert.deepEqual([await jobs.destroy(filter), await jobs.count()], [25, 2475]);
    },
  },
  {
    promise: "same",
    name: "a search with redact finds nothing by what is hidden, and gives none of it",
    async run(t) {
      await store(t, [{ card: "4242", order: "A1" }]);
      const { id, token } = await claimOne(t);
      await t.settle([{ id, token, kind: "fail", error: failure }]);
      const redact = (payload: unknown) => ({ ...(payload as object), card: "hidden" });
      const found = async (text: string) =>
        (await t.client.jobs.search({ text }, { redact })).jobs.map((one) => one.payload);
      assert.deepEqual([await found("4242"), await found("a1")], [[], [{ card: "hidden", order: "A1" }]]);
    },
  },
];
