import { z } from "zod";
import type { Backend, WorkerDetails, WorkerRecord } from "../backend/backend.js";
import { heartbeatInterval, storeFormat } from "../policy/defaults.js";
import { jobNamesOf } from "../policy/versions.js";
import { checkKey, parse } from "../support/input.js";
import { lossOf, recordedLosses, recoverJobs } from "./losses.js";

export interface WorkerInfo extends WorkerDetails {
  id: string;
  /** Up to 100 jobs whose handlers ignored an abort and still run, and which keep their keys. */
  abandoned?: { id: string; name: string }[];
  /** Whether its lease has yet to run out. */
  alive: boolean;
  /** It is alive, but has missed two heartbeats. It may have been killed, or be blocked. */
  late: boolean;
  /** It needs an older format than this client, so it has stopped working since the tables were migrated. */
  outdated: boolean;
  startedAt: Date;
  seenAt: Date;
}

/** A worker as of its last heartbeat before it was lost. It is `alive` only if it has come back since. */
export interface LostWorker extends WorkerInfo {
  /** How many jobs it had claimed, and the ids of up to 100 of them. */
  held: number;
  heldIds: string[];
}

const listOptions = z.strictObject({ lost: z.boolean().optional() });

const workerInfo = ({ id, details, startedAt, seenAt, expiresAt }: WorkerRecord, now: number): WorkerInfo => ({
  id,
  ...details,
  ...(details.abandoned && { abandoned: details.abandoned.map(({ id, name }) => ({ id, name })) }),
  names: jobNamesOf(details),
  alive: expiresAt > now,
  late: expiresAt > now && now - seenAt > 2.5 * heartbeatInterval(details.lease ?? expiresAt - seenAt),
  outdated: (details.format ?? 0) < storeFormat,
  startedAt: new Date(startedAt),
  seenAt: new Date(seenAt),
});

/** A worker's jobs and pipelines, as lists show them. */
export const servedText = ({ names, versions = [], pipelines }: WorkerInfo) => [
  ...names.map((name) => {
    const own = versions.filter((one) => one.name === name).map(({ version }) => version);
    return own.length ? `${name} (v${own.sort((a, b) => a - b).join(", v")})` : name;
  }),
  ...pipelines,
];

export const liveWorkers = async (backend: Backend, now: number) =>
  (await backend.listWorkers()).filter(({ expiresAt }) => expiresAt > now);

export const serves = ({ details }: WorkerRecord, queue: string, name: string) =>
  details.queues.includes(queue) && details.names.includes(name);

export class Workers {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Every worker that has a record. With `lost`, those that were lost in the last day instead, the latest first. */
  list(options?: { lost?: false }): Promise<WorkerInfo[]>;
  list(options: { lost: true }): Promise<LostWorker[]>;
  async list(options = {}): Promise<WorkerInfo[]> {
    const { lost } = parse(listOptions, options);
    const backend = this.#backend;
    const [workers, now] = await Promise.all([backend.listWorkers(), backend.now()]);
    return lost ? this.#lost(workers, now) : workers.map((worker) => workerInfo(worker, now));
  }

  async #lost(workers: WorkerRecord[], now: number): Promise<LostWorker[]> {
    const losses = await recordedLosses(this.#backend);
    const recorded = new Set(losses.map(({ worker }) => `${worker.id} ${worker.seenAt}`));
    // With no other worker running, nobody has yet recorded the loss or freed the jobs.
    for (const worker of workers.filter(
      ({ id, seenAt, expiresAt }) => expiresAt <= now && !recorded.has(`${id} ${seenAt}`),
    ))
      losses.push(await lossOf(this.#backend, worker));
    const isBack = ({ id, seenAt }: WorkerRecord) =>
      workers.some((one) => one.id === id && one.seenAt > seenAt && one.expiresAt > now);
    return losses
      .sort((a, b) => b.worker.seenAt - a.worker.seenAt)
      .map(({ worker, ...held }) => ({ ...workerInfo(worker, now), alive: isBack(worker), late: false, ...held }));
  }

  /**
   * Frees the jobs of a worker whose process is known to be dead, without waiting for its lease, and says how many.
   * Each counts a crash, unless it had been aborted. Never call it for a worker that may still be running.
   */
  async declareDead(id: string): Promise<number> {
    checkKey("id", id);
    const dead = (await this.#backend.listWorkers()).filter((worker) => worker.id === id);
    return recoverJobs(this.#backend, dead, { only: id });
  }
}
