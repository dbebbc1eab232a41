import assert from "node:assert/strict";
import type { JobOptions } from "@strandwork/core";
import fc from "fast-check";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { hour, job, labels, other, Rig } from "../keys/rig.js";
import { SlotAudit } from "../keys/slot-audit.js";
import { assertTidy, flood } from "./support.js";

const key = fc.constantFrom("a", "b", "c", "d");
const queue = fc.constantFrom("default", "default", "default", "other");
const step = <Kind extends string, Fields extends object>(
  weight: number,
  kind: Kind,
  fields: { [K in keyof Fields]: fc.Arbitrary<Fields[K]> },
) => ({ weight, arbitrary: fc.record(fields).map((values) => ({ kind, ...(values as Fields) })) });

const anyStep = fc.oneof(
  step(8, "enqueue", {
    queue,
    isOther: fc.constantFrom(false, false, true),
    count: fc.constantFrom(1, 1, 2, 5, 12, 40),
    priority: fc.constantFrom(0, 0, 0, 1),
    delay: fc.constantFrom(0, 0, 0, 0, hour),
    tenant: fc.option(fc.nat(7), { freq: 3 }),
    weight: fc.constantFrom(1, 1, 0.5, 3),
    keys: fc.uniqueArray(key, { maxLength: 3 }),
    roomy: fc.constantFrom(false, false, false, true),
  }),
  step(8, "claim", { limit: fc.constantFrom<number>(1, 2, 5, 40), prefetch: fc.boolean() }),
  step(16, "end", {
    pick: fc.nat(40),
    count: fc.constantFrom<number>(1, 1, 1, 3, 40),
    how: fc.constantFrom("complete", "complete", "complete", "retry", "crash", "unlock"),
  }),
  step(2, "act", { action: fc.constantFrom("hold", "unhold", "unhold", "cancel", "retry"), key }),
  step(1, "pauseQueue", { queue, paused: fc.constantFrom(false, false, true) }),
  step(1, "limit", { key, limit: fc.constantFrom(undefined, undefined, 0, 1, 3) }),
  step(1, "pause", { key }),
  step(2, "limitTenant", { tenant: fc.nat(2), limit: fc.constantFrom(undefined, 0, 1, 1, 3) }),
  step(2, "advance", {}),
);
type Step = typeof anyStep extends fc.Arbitrary<infer T> ? T : never;

/** Unlike the model, it gives many jobs one priority, so that lines grow long and tenants take turns. */
class Churn {
  readonly #rig: Rig;
  readonly #audit: SlotAudit;
  readonly #limits = new Map<string, number>();
  readonly #paused = new Set<string>();
  readonly #claimed: string[] = [];
  #serial = 0;

  constructor(private readonly trial: Trial) {
    this.#rig = new Rig(trial);
    this.#audit = new SlotAudit(trial);
  }

  async run(steps: Step[]) {
    const { client, backend } = this.trial;
    await backend.recover([]);
    await client.jobs.destroy({ all: true });
    for (const one of steps) await this.#check(one);
    for (const key of this.#limits.keys()) await this.#check({ kind: "limit", key: key as "a", limit: undefined });
    for (const { key } of await client.tenants.limits()) await client.tenants.clearLimit(key);
    for (const queue of await backend.pausedQueues()) await client.queues.resume(queue);
    await client.jobs.unhold({ all: true });
    await this.#drain();
    await assertTidy(this.trial);
  }

  async #drain() {
    const waiting = () => this.trial.client.jobs.count({ state: ["scheduled", "blocked", "ready"] });
    for (let left = Infinity, round = 1; left > 0; round++) {
      await this.#take({ kind: "end", pick: 0, count: Infinity, how: "complete" });
      await this.#check({ kind: "advance" });
      left = await waiting();
      await this.#take({ kind: "claim", limit: 1000, prefetch: false });
      assert.ok(!left || this.#claimed.length, `${left} jobs wait, and none can be claimed`);
      // What is left after a few rounds is more of the same.
      if (round === 8) await this.trial.client.jobs.cancel({ state: "blocked" });
    }
  }

  async #check(step: Step) {
    await this.#take(step);
    await this.trial.admit();
    await this.#audit.check(
      new Map([...this.#limits, ...Array.from(this.#paused, (key) => [key, 0] as const)]),
      step.kind === "limit" ? step.key : step.kind === "limitTenant" ? `t${step.tenant}` : "",
    );
  }

  async #take(step: Step): Promise<unknown> {
    const { client } = this.trial;
    switch (step.kind) {
      case "enqueue":
        return flood(this.trial, step.isOther ? other : job, labels(`${++this.#serial}.`, step.count), optionsOf(step));
      case "claim":
        return this.#claimed.push(...(await this.#rig.claim({ limit: step.limit, prefetch: step.prefetch })));
      case "end": {
        const ending = this.#claimed.splice(step.pick % (this.#claimed.length || 1), step.count);
        if (step.how !== "complete")
          return Promise.all(ending.map((label) => this.#rig.end(label, step.how as "retry")));
        const claims = ending.map((label) => this.#rig.claimOf(label));
        if (!claims.length) return;
        await this.#rig.start(...ending);
        return this.trial.complete(claims);
      }
      case "act":
        return client.jobs[step.action]({ key: step.key, state: ["blocked", "ready", "held", "cancelled"] });
      case "pauseQueue":
        return client.queues[step.paused ? "pause" : "resume"](step.queue);
      case "limit":
        if (step.limit !== undefined) this.#limits.set(step.key, step.limit);
        else this.#limits.delete(step.key);
        return step.limit === undefined ? client.limits.clear(step.key) : client.limits.set(step.key, step.limit);
      case "pause":
        this.#paused.add(step.key);
        return client.limits.pause(step.key, hour);
      case "limitTenant": {
        const key = `t${step.tenant}`;
        return step.limit === undefined ? client.tenants.clearLimit(key) : client.tenants.limit(key, step.limit);
      }
      case "advance":
        this.#paused.clear();
        return this.trial.advance(hour);
    }
  }
}

function optionsOf({
  queue,
  priority,
  delay,
  tenant,
  weight,
  keys,
  roomy,
}: Extract<Step, { kind: "enqueue" }>): JobOptions {
  const limitsOf = {
    a: { performLimit: 1 },
    b: { performLimit: roomy ? 3 : 1 },
    c: { performLimit: roomy ? 50 : 4 },
    d: { performThrottle: { limit: roomy ? 9 : 3, per: hour } },
  };
  return {
    ...{ queue, priority, delay, maxCrashes: 100 },
    fairness: tenant === null ? undefined : { key: `t${tenant}`, weight },
    concurrency: keys.map((key) => ({ key, ...limitsOf[key] })),
  };
}

export const churnCase = (seed: number, numRuns: number): Case => ({
  promise: "keys",
  name: "random histories of tenants, several keys and pauses exceed no limit, strand no job and leave no row",
  needs: ["advance"],
  timeout: 240_000,
  run: (trial) =>
    fc.assert(
      fc.asyncProperty(fc.array(anyStep, { minLength: 40, maxLength: 100, size: "max" }), (steps) =>
        new Churn(trial).run(steps),
      ),
      // Turns depend on the store's clock, so a shorter history seldom fails in the same way.
      { seed, numRuns, unbiased: true, endOnFailure: true },
    ),
});
