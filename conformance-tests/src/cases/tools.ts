import assert from "node:assert/strict";
import { defineJob, type JobOptions, type JobState, type Worker, type WorkerEvents } from "@strandwork/core";
import type { Claim, ClaimRequest, NewJob, StoredJob } from "@strandwork/core/internal";
import type { Trial } from "../trial.js";

export const minute = 60_000;
export const hour = 60 * minute;

export const job = defineJob({ name: "job" });
export const keptJob = defineJob({ name: "job", keepCompleted: true });
export const failure = { name: "Error", message: "It broke" };
export const workerDetails = {
  host: "host",
  pid: 1,
  queues: ["default"],
  names: ["job"],
  pipelines: [],
  concurrency: 1,
  running: 0,
};

export const range = (length: number): number[] => Array.from({ length }, (_, i) => i);
export const idsOf = (items: { id: string | null }[]): string[] => items.map(({ id }) => id as string);

export const newJob = (fields: Partial<NewJob> = {}): NewJob => ({
  name: "job",
  route: null,
  queue: "default",
  tag: "job",
  priority: 0,
  payload: "0",
  runAt: null,
  delay: 0,
  expiresAt: null,
  strand: null,
  singleton: null,
  concurrencyKey: null,
  pipelineId: null,
  pipelineStep: null,
  settings: {},
  ...fields,
});

/** Enqueues one job named "job", and gives its id. */
export async function add(t: Trial, options: JobOptions = {}, payload: unknown = 0): Promise<string> {
  return (await t.client.enqueue(job, payload, options)).id as string;
}

/** Enqueues jobs named "job" with the payloads 0, 1, 2 and so on, and gives their ids. */
export async function fill(t: Trial, count: number, options: JobOptions = {}): Promise<string[]> {
  return idsOf(await t.client.enqueueMany(range(count).map((payload) => ({ job, payload, options }))));
}

export async function stored(t: Trial, id: string): Promise<StoredJob> {
  const [found] = await t.backend.findJobs({ ids: [id] }, { limit: 1 });
  assert.ok(found, `Job ${id} is not in the store`);
  return found;
}

export function assertFields<T extends object>(actual: T | null | undefined, expected: Partial<T>): void {
  assert.ok(actual, "Expected a value, but there is none");
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key as keyof T]])), expected);
}

export function assertBetween(least: number, value: number | null | undefined, most: number, what: string): void {
  assert.ok(
    typeof value === "number" && least <= value && value <= most,
    `${what} is ${value}, not ${least} to ${most}`,
  );
}

export async function claimOne(t: Trial, request: Partial<ClaimRequest> = {}): Promise<Claim> {
  const claims = await t.claim({ limit: 1, ...request });
  assert.equal(claims.length, 1, "Expected to claim one job");
  return claims[0] as Claim;
}

export const untilState = (t: Trial, id: string, state: JobState) =>
  t.until(`job ${id} is ${state}`, async () => {
    const found = await t.client.jobs.get(id);
    return found?.state === state && found;
  });

export const untilEmpty = (t: Trial) => t.until("no job is left", async () => (await t.client.jobs.count()) === 0);

/** Something for a handler to wait at. It opens by itself when the case ends. */
export function latch(t: Trial): { opened: Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  t.defer(open);
  return { opened, open };
}

/** Resolves with the code of the signal's reason. */
export async function aborted(signal: AbortSignal): Promise<string> {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  return signal.reason.code;
}

export function eventsOf<Name extends keyof WorkerEvents>(worker: Worker, name: Name): WorkerEvents[Name][] {
  const events: WorkerEvents[Name][] = [];
  worker.on(name, (event) => events.push(event));
  return events;
}
