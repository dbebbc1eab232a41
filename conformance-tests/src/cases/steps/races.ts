import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type AnyJob, defineJob } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { latch, range, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally } from "./support.js";

const rounds = 30;

const compete = (t: Trial, jobs: AnyJob[]) => Promise.all(range(3).map(() => t.worker({ jobs, concurrency: 5 })));

/** Spreads the rounds over the few milliseconds in which a job begins to wait and suspends. */
const stagger = (round: number) => (round % 15 ? sleep(round % 15) : undefined);

const untilAllEnd = (t: Trial) =>
  t.until(
    "every job has ended",
    async () => (await t.client.jobs.count({ state: ["scheduled", "blocked", "ready", "running"] })) === 0,
  );

export const raceCases: Case[] = [
  {
    promise: "lost",
    name: "an event that comes after a job's last look, and before its suspension is stored, wakes it",
    async run(t) {
      const child = defineJob({ name: "child", run: () => "from the child" });
      const job = flow(async (kind: string, ctx) =>
        kind === "call" ? ctx.call("call", child) : ctx.waitForEvent("go"),
      );
      for (const kind of ["event", "call"]) {
        const [suspending, answered] = [latch(t), latch(t)];
        const slow = t.connect({}, (backend) => ({
          ...backend,
          async settle(outcomes) {
            suspending.open();
            await answered.opened;
            return backend.settle(outcomes);
          },
        }));
        const id = await start(t, job, kind);
        const worker = await t.worker({ jobs: [job] }, slow);
        await suspending.opened;
        await (kind === "call" ? t.client.drain({ jobs: [child] }) : t.client.events.emit("go"));
        await t.admit();
        answered.open();
        await untilState(t, id, "completed");
        await worker.stop();
      }
    },
  },
  {
    promise: "lost",
    name: "with competing workers, no race of emits against a wait loses the event, and all agree on the first",
    async run(t) {
      const emitters = [t.connect(), t.connect()];
      const emits = new Map<number, Promise<boolean[]>>();
      const job = flow(async (round: number, ctx) => {
        const emit = () => Promise.all(emitters.map(({ events }, i) => events.emit(`key ${round}`, i)));
        if (!emits.has(round)) emits.set(round, Promise.resolve(stagger(round)).then(emit));
        return (await ctx.waitForEvent(`key ${round}`))?.payload;
      });
      await compete(t, [job]);
      await t.client.enqueueMany(range(2 * rounds).map((i) => ({ job, payload: i % rounds })));
      await untilAllEnd(t);
      for (const { payload, result } of await t.client.jobs.list({}, { limit: 1000 }))
        assert.deepEqual(await emits.get(payload as number), [result === 0, result === 1]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "with competing workers, a timeout against an emit has one outcome, which every later run sees",
    async run(t) {
      const seen = range(rounds).map((): unknown[] => []);
      const emits = new Map<number, Promise<unknown>>();
      const job = flow(async (round: number, ctx) => {
        if (!emits.has(round))
          emits.set(
            round,
            sleep(round).then(() => t.client.events.emit(`key ${round}`, round)),
          );
        seen[round]?.push(await ctx.waitForEvent(`key ${round}`, { timeout: rounds / 2 }));
        await ctx.waitForEvent("end");
      });
      await compete(t, [job]);
      await t.client.enqueueMany(range(rounds).map((payload) => ({ job, payload })));
      await t.until("every wait has ended", () => seen.every((outcomes) => outcomes.length));
      await Promise.all(emits.values());
      await t.client.events.emit("end");
      await untilAllEnd(t);
      for (const { id, payload } of await t.client.jobs.list()) {
        const [step] = await t.client.jobs.steps(id);
        const outcome = step?.state === "completed" ? { payload } : null;
        for (const one of seen[payload as number] ?? []) assert.deepEqual(one, outcome);
        const late = Number((await t.client.events.get(`key ${payload}`))?.emittedAt) > Number(step?.until);
        assert.ok(!(late && outcome), "An event that came after the timeout was given");
      }
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "with competing workers, a child's end against its parent's suspension wakes the parent, and no child runs twice",
    async run(t) {
      const tally = new Tally();
      const child = defineJob({
        name: "child",
        run: async ([round, i]: number[]) => (await stagger(round as number)) ?? tally.note(`${round} ${i}`),
      });
      const job = flow(async (round: number, ctx) => [
        await ctx.call("first", child, [round, 0]),
        ...(await Promise.all([1, 2].map((i) => ctx.call(`child ${i}`, child, [round + i, round])))),
      ]);
      await compete(t, [job, child]);
      await t.client.enqueueMany(range(rounds).map((i) => ({ job, payload: i + 1 })));
      await untilAllEnd(t);
      assert.deepEqual(
        (await t.client.jobs.list()).map(({ result }) => result),
        Array(rounds).fill([1, 1, 1]),
      );
      assert.deepEqual(Object.values(tally.counts), Array(3 * rounds).fill(1));
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "with competing workers, a cancel against waits, emits, timeouts and children leaves no job behind",
    async run(t) {
      const others: Promise<unknown>[] = [];
      const tally = new Tally();
      const brief = defineJob({ name: "brief", run: () => {} });
      const endless = flow(async (_, ctx) => ctx.waitForEvent("never"), { name: "endless" });
      const job = flow(async (round: number, ctx) => {
        if (tally.note(`run ${round}`) === 1) {
          others.push(sleep(round).then(() => t.client.jobs.cancel({ ids: [ctx.id] })));
          others.push(sleep(round % 20).then(() => t.client.events.emit(`key ${round}`)));
        }
        await Promise.race([
          ctx.call("brief", brief),
          ctx.waitForEvent(`key ${round}`, { timeout: 10 }),
          ctx.call("early", endless),
        ]);
        await ctx.step("step", () => assert.equal(tally.note(`step ${round}`), 1));
        await ctx.call("late", endless);
      });
      await compete(t, [job, brief, endless]);
      await t.client.enqueueMany(range(rounds).map((payload) => ({ job, payload })));
      await t.until(
        "every job is cancelled",
        async () => (await t.client.jobs.count({ name: "job", state: "cancelled" })) === rounds,
      );
      await Promise.all(others);
      await untilAllEnd(t);
      assert.equal(await t.client.jobs.count({ state: ["failed", "completed"] }), 0);
      await assertSwept(t);
    },
  },
];
