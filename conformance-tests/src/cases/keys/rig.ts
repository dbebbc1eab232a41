import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type AnyJob, defineJob, type EnqueueOptions, type JobDetails, type JobOptions } from "@strandwork/core";
import type { Claim, ClaimRequest, Outcome } from "@strandwork/core/internal";
import type { Case, Need } from "../../case.js";
import type { Trial } from "../../trial.js";

export const hour = 3_600_000;
export const job = defineJob<string>({ name: "job" });
export const other = defineJob<string>({ name: "other" });

const error = { name: "Error", message: "It went wrong" };

/** Plays producer and worker by hand. A job goes by its payload, which is a label. */
export class Rig {
  readonly #ids = new Map<string, string>();
  readonly #claims = new Map<string, Claim>();

  constructor(readonly trial: Trial) {}

  get client() {
    return this.trial.client;
  }

  id(label: string): string {
    return this.#ids.get(label) ?? assert.fail(`${label} was not stored`);
  }

  /** A filter for these jobs. */
  only(...labels: string[]) {
    return { ids: labels.map((label) => this.id(label)) };
  }

  claimOf(label: string): Claim {
    return this.#claims.get(label) ?? assert.fail(`${label} was not claimed`);
  }

  /** Gives the outcome, or the name of the limit that rejected it. */
  async put(label: string, options: EnqueueOptions = {}, definition: AnyJob = job): Promise<string> {
    const { id, outcome, limit } = await this.client.enqueue(definition, label, options);
    if (id !== null) this.#ids.set(label, id);
    return limit ?? outcome;
  }

  /** Enqueues them in one call. */
  async putAll(labels: string[], options: JobOptions | ((i: number) => JobOptions), tx?: object): Promise<string[]> {
    const results = await this.client.enqueueMany(
      labels.map((payload, i) => ({ job, payload, options: typeof options === "function" ? options(i) : options })),
      { tx },
    );
    return results.map(({ id, outcome, limit }, i) => {
      if (id !== null) this.#ids.set(labels[i] as string, id);
      return limit ?? outcome;
    });
  }

  /** Claims without starting those that need `transferLock`. */
  async claim(request: Partial<ClaimRequest> = {}): Promise<string[]> {
    const claims = await this.trial.claim({ queues: ["default", "other"], names: ["job", "other"], ...request });
    return claims.map((claim) => {
      const label: string = JSON.parse(claim.payload);
      this.#claims.set(label, claim);
      return label;
    });
  }

  async start(...labels: string[]): Promise<void> {
    const claims = labels.map((label) => this.claimOf(label)).filter((claim) => claim.careful);
    if (claims.length) assert.ok((await this.trial.backend.transferLock(claims, "owner")).every(Boolean));
  }

  /** Asserts that exactly these jobs can be claimed now, in this order, and starts them. */
  async runs(...labels: string[]): Promise<void> {
    assert.deepEqual(await this.claim(), labels);
    await this.start(...labels);
  }

  /** Asserts that these jobs run one after the other, and then nothing does. */
  async runsInTurn(...labels: string[]): Promise<void> {
    for (const label of labels) {
      await this.runs(label);
      await this.complete(label);
    }
    await this.runs();
  }

  async complete(...labels: string[]): Promise<void> {
    const outcomes = labels.map((label): Outcome => {
      const { id, token, settings } = this.claimOf(label);
      return { id, token, kind: "complete", keep: settings.keepCompleted };
    });
    assert.ok((await this.trial.settle(outcomes)).every(Boolean));
  }

  /** Ends a claim in some other way than success. */
  async end(label: string, how: Ending, delay = 0): Promise<void> {
    const { id, token } = this.claimOf(label);
    const { backend } = this.trial;
    const stored = await (how === "unlock"
      ? backend.unlock([{ id, token }])
      : this.trial.settle([{ id, token, kind: how, error, delay } satisfies Outcome]));
    assert.deepEqual(stored, [true]);
  }

  async get(label: string): Promise<JobDetails> {
    return (await this.client.jobs.get(this.id(label))) ?? assert.fail(`${label} is gone`);
  }

  /** Asserts some of what `jobs.get` says, after admission. */
  async shows(label: string, expected: Partial<JobDetails>): Promise<void> {
    await this.trial.admit();
    const found = await this.get(label);
    assert.deepEqual(found, { ...found, ...expected });
  }

  async fromNow(ms: number): Promise<Date> {
    return new Date((await this.trial.backend.now()) + ms);
  }
}

export type Ending = "retry" | "snooze" | "crash" | "unlock" | "fail" | "cancel";

/** The ways in which a started job goes back to wait. */
export const waysBack = ["retry", "snooze", "crash", "unlock"] as const;

export const labels = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

/** Makes cases of one promise that all have these needs. */
export const casesOf =
  (promise: Case["promise"], ...common: Need[]) =>
  (name: string, run: (rig: Rig, trial: Trial) => Promise<void>, ...needs: Need[]): Case => ({
    promise,
    name,
    needs: [...common, ...needs],
    run: (trial) => run(new Rig(trial), trial),
  });

/** Waits for as long as jobs keep finishing, so that a slow machine is not taken for a stuck job. */
export async function drained(trial: Trial): Promise<void> {
  const unfinished = () => trial.client.jobs.count({ state: ["scheduled", "blocked", "ready", "running", "held"] });
  for (let left = await unfinished(); left > 0; ) {
    const before = left;
    await trial.until(`another of the ${before} unfinished jobs has finished`, async () => {
      await sleep(10);
      left = await unfinished();
      return left < before;
    });
  }
}

export async function assertNoKeyRows(trial: Trial): Promise<void> {
  await trial.admit();
  while (await trial.backend.prune());
  await trial.assertNoKeyRows("A nudge, a mark or an expired lock outlived admission and prune");
}
