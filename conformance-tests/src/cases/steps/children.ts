import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { assertFields, untilState } from "../tools.js";
import { assertSwept, codeOf, drained, flow, Ledger, refuse, start } from "./support.js";

export const childCases: Case[] = [
  {
    promise: "same",
    name: "the filter parentId finds a job's own children, live and finished, and an action reaches no other job",
    async run(t) {
      const { jobs } = t.client;
      const [quick, slow] = [flow(async () => 1, { name: "quick" }), flow(async () => 2, { name: "slow" })];
      const parent = flow(async (_, ctx) => [await ctx.call("first", quick), await ctx.call("second", slow)]);
      const [one, other] = [await start(t, parent), await start(t, parent)];
      await start(t, slow, { caller: { id: one } }, { tag: `"caller":{"id":"${one}"` });
      await t.client.drain({ jobs: [parent, quick] });
      const childrenOf = async (parentId: string) =>
        (await jobs.list({ parentId })).map(({ name, state, parentId }) => [name, state, parentId]);
      assert.deepEqual(await childrenOf(one), [
        ["quick", "completed", one],
        ["slow", "ready", one],
      ]);
      assert.deepEqual(await childrenOf(one.slice(0, -1) || `${one}0`), []);
      assert.equal(await jobs.hold({ parentId: other }), 1);
      assert.equal(await jobs.count({ state: "held", parentId: one }), 0);
      await assert.rejects(jobs.count({ parentId: '1"' }), { field: "filter.parentId" });
    },
  },
  {
    promise: "same",
    name: "a child has its parent's tenant, priority and tag, unless its call or its definition sets its own",
    async run(t) {
      const own = { priority: 0, tag: "own", fairness: { key: "zenith" } };
      const [plain, defined] = [
        flow(async () => {}, { name: "child" }),
        flow(async () => {}, { name: "child", ...own }),
      ];
      const job = flow(async (_, ctx) =>
        Promise.all([ctx.call("a", plain), ctx.call("b", plain, undefined, own), ctx.call("c", defined)]),
      );
      async function childrenOf(id: string) {
        await drained(t, id, job);
        const children = await Promise.all(
          (await t.client.jobs.steps(id)).map(({ childId }) => t.client.jobs.get(childId as string)),
        );
        return children.map((child) => `${child?.fairnessKey} ${child?.priority} ${child?.tag}`);
      }
      const marked = await start(t, job, undefined, { priority: 7, tag: "order 1", fairness: { key: "acme" } });
      assert.deepEqual(await childrenOf(marked), ["acme 7 order 1", "zenith 0 own", "zenith 0 own"]);
      assert.equal((await childrenOf(await start(t, job)))[0], "null 0 child");
    },
  },
  {
    promise: "lost",
    name: "a detached child goes on when its parent fails, is cancelled or is deleted, and any other only if that completes",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async (name: string) => ledger.note(name), { name: "child" });
      const job = flow(async (how: string, ctx) => {
        await ledger.undoable(ctx, "charge");
        const calls = [ctx.call("free", child, "free", { detach: true }), ctx.call("bound", child, "bound")];
        await Promise.race([...calls, ctx.waitForEvent(how)]);
        if (how === "fail") refuse();
      });
      const ends = {
        fail: ["undo charge", "free"],
        cancel: ["undo charge", "free"],
        destroy: ["free"],
        complete: ["free", "bound"],
      };
      for (const [how, expected] of Object.entries(ends)) {
        const id = await start(t, job, how);
        await drained(t, id, job);
        await (how === "cancel" || how === "destroy" ? t.client.jobs[how]({ ids: [id] }) : t.client.events.emit(how));
        await t.client.drain({ jobs: [job] });
        await t.client.drain({ jobs: [child], concurrency: 1 });
        assert.deepEqual(ledger.take(), ["charge", ...expected], how);
      }
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a child that an operator cancels after its parent's retry by hand stays cancelled",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async () => ledger.note("child") > 1 || refuse(), { name: "child" });
      const job = flow(async (_, ctx) => ctx.call("child", child));
      const id = await start(t, job);
      await drained(t, id, job, child);
      await t.client.jobs.retry({ ids: [id] });
      await drained(t, id, job);
      assert.equal(await t.client.jobs.cancel({ name: "child" }), 1);
      const { state, errors } = await drained(t, id, job, child);
      assert.deepEqual([state, errors.at(-1)?.code, ledger.lines], ["failed", "cancelled", ["child"]]);
    },
  },
  {
    promise: "keys",
    name: "when jobs call each other's strands in a circle, one call fails with the code deadlock and the others return",
    async run(t) {
      const child = flow(async () => "returned", { name: "child" });
      const job = flow(async (strand: string, ctx) => ctx.call("next", child, undefined, { strand }).catch(codeOf));
      for (const strands of [
        ["a", "b"],
        ["c", "d", "e"],
      ]) {
        const ids = [];
        for (const [i, strand] of strands.entries()) ids.push(await start(t, job, strands.at(i - 1), { strand }));
        const worker = await t.worker({ jobs: [job, child] });
        const results = await Promise.all(ids.map(async (id) => (await untilState(t, id, "completed")).result));
        assert.deepEqual(results.sort(), ["deadlock", ...strands.slice(1).map(() => "returned")]);
        await worker.stop();
      }
      await assertSwept(t);
    },
  },
  {
    promise: "keys",
    name: "applyTempStrand over a parent and its child leaves neither waiting for the other",
    async run(t) {
      const child = flow(async () => 1, { name: "child" });
      const job = flow(async (_, ctx) => [await ctx.call("first", child), await ctx.call("second", child)]);
      const calling = await start(t, job);
      await drained(t, calling, job);
      const unstarted = await start(t, job);
      await t.client.jobs.applyTempStrand({ all: true });
      assertFields(await drained(t, calling, job, child), { result: [1, 1] });
      assertFields(await t.client.jobs.get(unstarted), { result: [1, 1] });
    },
  },
];
