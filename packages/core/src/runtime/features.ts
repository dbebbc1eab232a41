import type { Backend } from "../backend/backend.js";
import type { NewJob } from "../backend/job.js";
import { UnsupportedError } from "../errors.js";
import { limitedKeysOf } from "../policy/enqueue.js";
import { isLined } from "../policy/lines.js";

const features = {
  activity: "activity counts",
  createSingleton: "singletons and enqueue limits",
  createSync: "enqueueSync",
  transact: "transactions",
  operations: "actions on jobs and pipelines in a transaction",
  settleIn: "ctx.completeIn",
  lines: "fairness, or several concurrency keys on one job",
  pauses: "limits.pause",
  idempotency: "idempotency keys",
  locks: "locks",
  schedules: "schedules",
  pipelines: "pipelines",
  inbox: "the inbox",
  history: "job logs, lost workers or the runs of schedules",
  search: "searches, the filters workerId, parentId and due, or sorting by runAt",
  edit: "jobs.update",
  steps: "durable steps, events or dead letters",
} as const;

export const unsupported = (backend: Backend, part: keyof typeof features) =>
  new UnsupportedError(features[part], `The ${backend.name} backend does not support ${features[part]}`);

export function requireFeature<Part extends keyof typeof features>(
  backend: Backend,
  part: Part,
): asserts backend is Backend & Required<Pick<Backend, Part>> {
  if (backend[part] === undefined) throw unsupported(backend, part);
}

/** Refuses a job that has an option which the backend lacks. */
export function requireFeaturesOf(backend: Backend, job: NewJob): void {
  if (job.singleton !== null || limitedKeysOf(job).length) requireFeature(backend, "createSingleton");
  if (isLined(job.settings)) requireFeature(backend, "lines");
  if (job.idempotency) requireFeature(backend, "idempotency");
  if (job.settings.deadLetter) requireFeature(backend, "steps");
}
