import assert from "node:assert/strict";
import type { JobOptions } from "@strandwork/core";
import fc from "fast-check";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { type Draft, plainDraft, type Step, type StepOf, steps } from "./model-steps.js";
import { tour } from "./model-tour.js";
import { ModelWorker, picked } from "./model-worker.js";
import { type Entry, isTaken, maxCrashes, Reference, type Spec, window } from "./reference.js";
import { assertNoKeyRows, hour, job, other } from "./rig.js";
import { SlotAudit } from "./slot-audit.js";

const throttleOf = (limit: number | undefined) => (limit ? { limit, per: window * hour } : undefined);

function optionsOf(spec: Spec, now: number): JobOptions {
  const { queue, priority, strand, singleton, onConflict, key, performLimit, enqueueLimit, totalLimit } = spec;
  const throttles = {
    performThrottle: throttleOf(spec.startsPerWindow),
    enqueueThrottle: throttleOf(spec.enqueuesPerWindow),
  };
  const keys = [
    ...(key ? [{ key, performLimit, enqueueLimit, totalLimit, ...throttles }] : []),
    ...(spec.secondKey ? [{ key: spec.secondKey, performLimit: 1 }] : []),
  ];
  return {
    ...{ queue, priority, strand, singleton, maxCrashes },
    delay: spec.delay * hour,
    expiresAt: spec.expiresIn ? new Date(now + spec.expiresIn * hour) : undefined,
    onConflict: singleton ? onConflict : undefined,
    concurrency: keys.length > 1 ? keys : keys[0],
    fairness: spec.tenant ? { key: spec.tenant } : undefined,
    idempotency: spec.once ? { key: spec.once, for: window * hour } : undefined,
  };
}

const locksKey = (spec: Spec) =>
  (spec.singleton ?? spec.enqueueLimit ?? spec.totalLimit ?? spec.enqueuesPerWindow) !== undefined;

/** Takes each step in the store and in the reference. Hours are so long that the real time of a run never counts. */
class Comparison {
  readonly #model = new Reference();
  readonly #ids = new Map<string, string>();
  readonly #worker: ModelWorker;
  readonly #audit: SlotAudit;
  #serial = 0;

  constructor(private readonly trial: Trial) {
    this.#worker = new ModelWorker(trial, this.#model, this.#idOf);
    this.#audit = new SlotAudit(trial);
  }

  async run(all: Step[]): Promise<void> {
    await this.#reset();
    for (const [i, step] of all.entries()) {
      if ((await this.#take(step)) === false) continue;
      // Not after every step, since it takes a dozen statements.
      const runnable = i % 5 === 4 ? await this.#runnable() : undefined;
      await this.#admit();
      const ready = await this.#audit.check(this.#model.overrides, step.kind === "limit" ? step.key : "");
      this.#model.adopt((entry) => ready.has(this.#idOf(entry)));
      await this.#compare();
      if (runnable === 0) assert.deepEqual(this.#model.claimable(["default", "other"]), [], "No job was runnable");
    }
    await this.#reset();
    await assertNoKeyRows(this.trial);
  }

  async #admit() {
    await this.trial.admit();
    const through = await this.trial.backend.findJobs({ stages: ["concurrency", "paused", "ready"] }, { limit: 1000 });
    this.#model.admit((entry) => through.some(({ id }) => id === this.#idOf(entry)));
  }

  async #reset() {
    const { backend, client } = this.trial;
    await backend.recover([]);
    await client.jobs.destroy({ all: true });
    for (const queue of await backend.pausedQueues()) await client.queues.resume(queue);
    for (const { key } of await client.limits.list()) await client.limits.clear(key);
    await this.trial.advance(window * hour);
  }

  #idOf = (entry: Entry) => this.#ids.get(entry.spec.label) as string;

  /** Whatever admission goes on to make ready, this must not have been 0, or no worker would be started for it. */
  async #runnable() {
    return (await this.trial.client.queues.stats()).reduce((sum, queue) => sum + queue.runnable, 0);
  }

  async #compare() {
    const stored = await this.trial.client.jobs.list({}, { limit: 1000 });
    const expected = this.#model.jobs.map((entry) => {
      const { payload, attempts, crashes, heir } = entry;
      const state = this.#model.stateOf(entry);
      const running = state === "running" ? 1 : 0;
      return [this.#idOf(entry), [payload, state, attempts + running, crashes, heir ? this.#idOf(heir) : null]];
    });
    assert.deepEqual(
      Object.fromEntries(
        stored.map((one) => [one.id, [one.payload, one.state, one.attempts, one.crashes, one.supersededBy]]),
      ),
      Object.fromEntries(expected),
    );
  }

  /** Gives `false` if there was nothing to take the step on. */
  async #take(step: Step): Promise<unknown> {
    const model = this.#model;
    const { client } = this.trial;
    switch (step.kind) {
      case "enqueue":
        return this.#enqueue(step.drafts);
      case "claim":
        return this.#worker.claim(step.ask, step.times);
      case "work":
        return this.#worker.work(step);
      case "finish":
        return this.#worker.finish(step);
      case "crowd":
        return this.#crowd(step);
      case "lose":
        return this.#worker.lose(step);
      case "stale":
        return this.#worker.completeStale(step);
      case "act": {
        const likely = { unhold: ["held"], retry: ["failed", "cancelled"] }[step.action as string];
        const candidates = model.jobs.filter(({ status }) => !likely || step.pick === 0 || likely.includes(status));
        const entry = picked(candidates, step.pick);
        if (!entry) return false;
        return assert.equal(
          await client.jobs[step.action]({ ids: [this.#idOf(entry)] }),
          Number(model.act(entry, step.action)),
        );
      }
      case "update":
        return this.#update(step);
      case "pause":
        model.paused[step.paused ? "add" : "delete"](step.queue);
        return client.queues[step.paused ? "pause" : "resume"](step.queue);
      case "limit":
        model.setLimit(step.key, step.limit);
        return step.limit === undefined ? client.limits.clear(step.key) : client.limits.set(step.key, step.limit);
      case "pauseKey":
        model.pauseKey(step.key, step.hours);
        return step.hours ? client.limits.pause(step.key, step.hours * hour) : client.limits.resume(step.key);
      case "advance":
        model.now += step.hours;
        return this.trial.advance(step.hours * hour);
    }
  }

  async #update({ pick, queue, rank, delay }: StepOf<"update">) {
    const { backend, client } = this.trial;
    const entry = picked(this.#model.jobs, pick);
    if (!entry || !backend.edit) return false;
    const priority = rank * 1000 + ++this.#serial;
    const runAt = delay === undefined ? undefined : new Date((await backend.now()) + delay * hour);
    if (!isTaken(entry)) this.#audit.regated(this.#idOf(entry));
    const updating = client.jobs.update(this.#idOf(entry), { queue, priority, runAt });
    await (this.#model.update(entry, { queue, priority, delay })
      ? updating
      : assert.rejects(updating, { code: "conflict" }));
  }

  #specOf({ rank, concurrency, ...draft }: Draft): Spec {
    const serial = ++this.#serial;
    const spec: Spec = { ...draft, ...concurrency, label: `j${serial}`, priority: rank * 1000 + serial };
    if (spec.key !== "throttled") spec.startsPerWindow = undefined;
    return spec;
  }

  async #enqueue(drafts: Draft[]) {
    const now = await this.trial.backend.now();
    const planned = drafts.map((draft) => {
      const spec = this.#specOf(draft);
      const twin = this.#model.queuedTwin(spec);
      const queue = twin?.spec.queue;
      const planned = { spec, ...this.#model.enqueue(spec) };
      if (twin && twin.spec.queue !== queue) this.#audit.regated(this.#idOf(twin));
      return planned;
    });
    const { client } = this.trial;
    const items = planned.map(({ spec }) => ({
      job: spec.name === job.name ? job : other,
      payload: spec.label,
      options: optionsOf(spec, now),
    }));
    // Concurrent single enqueues that all lock a key share one write, in their order.
    const results = await (planned.every(({ spec }) => locksKey(spec))
      ? Promise.all(items.map(({ job, payload, options }) => client.enqueue(job, payload, options)))
      : client.enqueueMany(items));
    for (const [i, { spec, outcome, job: entry }] of planned.entries()) {
      const result = results[i] ?? assert.fail();
      if (result.outcome === "inserted") this.#ids.set(spec.label, result.id);
      assert.deepEqual([result.limit ?? result.outcome, result.id], [outcome, entry ? this.#idOf(entry) : null]);
    }
  }

  /** Claims some sixty plain jobs at once, and completes them at once. */
  async #crowd({ odd }: StepOf<"crowd">) {
    const strand = odd === "strand" ? [plainDraft({ strand: "a" }), plainDraft({ strand: "a" })] : [];
    await this.#enqueue([...Array.from({ length: 60 }, () => plainDraft()), ...strand]);
    await this.#admit();
    const ask = { owner: "x", limit: 100, prefetch: true, reach: "one" } as const;
    await this.#worker.claim(ask);
    const [first, second] = this.#model.jobs.filter(isTaken) as [Entry, Entry];
    // A store may guess from the last batch whether the next has keys.
    await this.#worker.finish({ verb: "settle", ask, stale: false }, [first]);
    if (odd === "stale") await this.#worker.unlock(second);
    await this.#worker.finish({ verb: "settle", ask, stale: odd === "stale" });
  }
}

export const tourCase: Case = {
  promise: "keys",
  name: "the calls that a store may answer by a shortcut agree with a plain model",
  needs: ["advance"],
  run: (trial) => new Comparison(trial).run(tour),
};

export const modelCase = (seed: number, numRuns: number): Case => ({
  promise: "keys",
  name: "random enqueues, claims, settlements, crashes, administration and time agree with a plain model",
  needs: ["advance"],
  timeout: 240_000,
  run: (trial) =>
    fc.assert(
      fc.asyncProperty(steps, (all) => new Comparison(trial).run(all)),
      // The limit cuts a slow shrink short, so that the counterexample so far is still shown.
      { seed, numRuns, unbiased: true, interruptAfterTimeLimit: 220_000, markInterruptAsFailure: true },
    ),
});
