import assert from "node:assert/strict";
import type { JobOptions } from "@strandwork/core";
import { casesOf, hour, labels, type Rig } from "../keys/rig.js";
import { range } from "../tools.js";
import { assertTidy, exclusive, fair, play } from "./support.js";

const rule = casesOf("keys");
const day = 24 * hour;

/**
 * Sends a fair job with the keys `x` and `y` from one to the other, until it waits for `y` and `x` keeps its slot for it.
 * Gives the job that holds `y`.
 */
export async function reserveX(rig: Rig, enqueue: () => Promise<unknown>): Promise<string> {
  let holder = "";
  for (const [move, key] of [..."yxyxy"].entries()) {
    await rig.put(`holder${move}`, exclusive(key));
    await rig.runs(`holder${move}`);
    await (holder ? rig.complete(holder) : enqueue());
    await rig.runs();
    holder = `holder${move}`;
  }
  return holder;
}

export const reservationCases = [
  rule(
    "a job whose quota is spent keeps no slot of a key that others share",
    async (rig, trial) => {
      const crm = { key: "crm", performLimit: 1 };
      // The quota runs out before, at and after the move from which room is kept.
      for (const quota of [1, 2, 3, 4, 5]) {
        const own = { key: `tenant ${quota}`, performLimit: 1, performThrottle: { limit: quota, per: day } };
        await rig.put("shared", { concurrency: crm });
        await rig.runs("shared");
        await rig.put("both", { concurrency: [own, crm] });
        let holder: string | undefined = "shared";
        for (let turn = 0; holder && holder !== "both" && turn < 2 * quota; turn++) {
          await trial.admit();
          await rig.put(`next${turn}`, { concurrency: turn % 2 ? crm : own, priority: -1 });
          const started = await rig.claim();
          await rig.start(...started);
          await rig.complete(holder);
          [holder] = started;
        }
        if (holder) await rig.complete(holder);
        await play(rig, Infinity);
        await rig.put("another tenant", { concurrency: crm });
        await rig.runsInTurn("another tenant");
        await trial.advance(day);
        await play(rig, Infinity);
      }
      await trial.advance(day);
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("a job gives up the slot that was kept for it once it cannot start soon", async (rig) => {
    const { limits, queues, jobs } = rig.client;
    const stops: Record<string, [stop: () => Promise<unknown>, undo: () => Promise<unknown>]> = {
      "a stopped key": [() => limits.set("y", 0), () => limits.clear("y")],
      "a paused key": [() => limits.pause("z", hour), () => limits.resume("z")],
      "a paused queue": [() => queues.pause("other"), () => queues.resume("other")],
      "a hold": [() => jobs.hold(rig.only("both")), () => jobs.unhold(rig.only("both"))],
    };
    const concurrency = [{ key: "x", performLimit: 1 }, { key: "y", performLimit: 1 }, { key: "z" }];
    for (const [why, [stop, undo]] of Object.entries(stops)) {
      const holder = await reserveX(rig, () => rig.put("both", { concurrency, queue: "other", ...fair("a") }));
      await rig.put(why, exclusive("x"));
      await rig.runs();
      await stop();
      await rig.runsInTurn(why);
      await rig.complete(holder);
      await undo();
      await rig.runsInTurn("both");
    }
    await assertTidy(rig.trial);
  }),

  rule("however many jobs have been passed over, a key keeps one slot, and all of them run", async (rig, trial) => {
    const shared = { key: "shared", performLimit: 5 };
    const tenants = labels("t", 12);
    const filling = async (names: string[], options: (i: number) => JobOptions) => {
      await rig.putAll(names, (i) => ({ ...options(i), priority: -1 }));
      return rig.claim();
    };
    let holders = await filling(labels("s", 5), () => ({ concurrency: shared }));
    await rig.putAll(tenants, (i) => ({ concurrency: [{ key: `t${i}`, performLimit: 1 }, shared] }));
    for (const move of range(5)) {
      await trial.admit();
      const next = await (move % 2
        ? filling(labels(`s${move}.`, 5), () => ({ concurrency: shared }))
        : filling(labels(`own${move}.`, 12), (i) => exclusive(`t${i}`)));
      await rig.complete(...holders);
      holders = next;
    }
    await trial.admit();
    await rig.putAll(labels("free", 5), { concurrency: shared });
    const free = await rig.claim();
    assert.deepEqual(free, labels("free", 4));
    await rig.complete(...holders, ...free);
    assert.deepEqual((await play(rig, Infinity)).sort(), ["free4", ...tenants].sort());
    await assertTidy(trial);
  }),

  rule(
    "a job is not starved by streams that use up its two throttles at different moments",
    async (rig, trial) => {
      const [x, y] = ["x", "y"].map((key) => ({ key, performThrottle: { limit: 1, per: 2 * hour } }));
      assert.ok(x && y);
      for (const concurrency of [x, y]) {
        await rig.putAll(labels(concurrency.key, 20), { concurrency });
        await rig.runsInTurn(`${concurrency.key}0`);
        if (concurrency === y) await rig.put("both", { concurrency: [x, y], runAt: await rig.fromNow(-day) });
        await trial.admit();
        await trial.advance(hour);
      }
      for (let hours = 0; !(await play(rig, Infinity)).includes("both"); hours++) {
        assert.ok(hours < 12, "It is still waiting");
        await trial.advance(hour);
      }
    },
    "advance",
  ),
];
