import assert from "node:assert/strict";
import type { AnyJob, JobOptions, WorkerOptions } from "@strandwork/core";
import { type ClaimRequest, wait } from "@strandwork/core/internal";
import type { Trial } from "../../trial.js";
import { assertNoKeyRows, drained, type Rig } from "../keys/rig.js";
import { readingGates } from "../keys/slot-audit.js";

/** How many fair jobs of one name are made ready when no worker says how many it wants. */
export const usualDepth = 32;

export const fair = (key: string, weight?: number): JobOptions => ({ fairness: { key, weight } });

/** Each of these keys, with a `performLimit` of 1. */
export const exclusive = (...keys: string[]): JobOptions => ({
  concurrency: keys.map((key) => ({ key, performLimit: 1 })),
});

/** A label is its tenant's name and a number. */
export const tenantOf = (label: string) => label.replace(/\d+$/, "");

export const flood = (trial: Trial, job: AnyJob, labels: string[], options?: JobOptions) =>
  trial.client.enqueueMany(labels.map((payload) => ({ job, payload, options })));

export const workers = (trial: Trial, count: number, options: WorkerOptions) =>
  Promise.all(Array.from({ length: count }, () => trial.worker(options)));

/** Claims and completes until `count` jobs have started or none is left. Gives their labels in order. */
export async function play(rig: Rig, count: number, request: Partial<ClaimRequest> = { limit: 25 }): Promise<string[]> {
  const starts: string[] = [];
  while (starts.length < count) {
    const claimed = await rig.claim(request);
    if (!claimed.length) break;
    await rig.start(...claimed);
    await rig.complete(...claimed);
    starts.push(...claimed);
  }
  return starts;
}

export function assertShares(starts: string[], weights: Record<string, number>): void {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight);
  for (const [tenant, weight] of Object.entries(weights)) {
    const due = (starts.length * weight) / total;
    const got = starts.filter((label) => tenantOf(label) === tenant).length;
    assert.ok(Math.abs(got - due) <= due / 10, `${tenant} got ${got} of ${starts.length} starts, and not about ${due}`);
  }
}

/** Waits for every job to finish. Then no worker has had an error, and the keys have left nothing behind. */
export async function assertTidy(trial: Trial): Promise<void> {
  await drained(trial);
  await assertNoKeyRows(trial);
  const state = await readingGates(trial, function* (store) {
    return { inUse: (yield* wait(store.lines?.state()))?.inUse ?? false };
  });
  assert.equal(state.inUse, false, "A line outlived its jobs");
  assert.ok(!(await trial.backend.peek()).turns, "A turn outlived its jobs");
  assert.deepEqual(trial.errors, []);
}
