import assert from "node:assert/strict";
import {
  drive,
  type Flow,
  type GateStore,
  type Job,
  type KeyLimits,
  keysOf,
  type Line,
  wait,
} from "@strandwork/core/internal";
import type { Trial } from "../../trial.js";

const isHolder = ({ stage }: Job) => stage === "ready" || stage === "prefetched" || stage === "running";
/** A tenant's limit works as that of one more key. Tenants and keys never have the same name here. */
const allKeysOf = (job: Job): KeyLimits[] => [
  ...keysOf(job),
  ...(job.settings.fairness ? [{ key: job.settings.fairness.tenant }] : []),
];
const limitsOn = (job: Job, key: string) => allKeysOf(job).find((one) => one.key === key);

/** A tenant's key is how the names of its lines start. */
const nameOf = (place: string, line: Line) =>
  line.name.startsWith(place) ? (line.details.fairness?.tenant ?? place) : place;

function* readGates(store: GateStore, keys: string[], names: string[]) {
  const usage = keys.length ? yield* wait(store.usage(keys)) : [];
  const lines = (names.length ? yield* wait(store.lines?.get(names)) : []) ?? [];
  return {
    starts: new Map(usage.map(({ key, starts }) => [key, starts])),
    lines: new Map(lines.map((line) => [line.name, line])),
  };
}

export const readingGates = async <T>(trial: Trial, read: (store: GateStore) => Flow<T>) =>
  (await trial.until("admission is free", () => trial.backend.admit((store) => drive(read(store))))) as T;

/** Who gets a slot is policy's own business. This checks what must hold whoever gets it, once admission is at rest. */
export class SlotAudit {
  #wereReady = new Set<string>();

  constructor(private readonly trial: Trial) {}

  /** The job has gone back through its gates, so any slot that it has next is a new one. */
  regated(id: string): void {
    this.#wereReady.delete(id);
  }

  /**
   * Gives the ids of the jobs that are ready. A key's override is 0 during a pause. `recalled` is a key whose limit has
   * just changed, so that its slots were given out anew.
   */
  async check(keyOverrides: Map<string, number>, recalled = ""): Promise<Set<string>> {
    const tenantLimits = await this.trial.client.tenants.limits();
    const overrides = new Map([...keyOverrides, ...tenantLimits.map(({ key, limit }) => [key, limit] as const)]);
    const stages = ["concurrency", "ready", "prefetched", "running"] as const;
    const jobs = await this.trial.backend.findJobs({ stages: [...stages] }, { limit: 1000 });
    const waiters = jobs.filter((job) => !isHolder(job));
    const keys = [...new Set(jobs.flatMap(allKeysOf).map(({ key }) => key))];
    const names = [...new Set(waiters.map((job) => job.line as string))];
    const { starts, lines } = await readingGates(this.trial, (store) => readGates(store, keys, names));
    const holders = jobs.filter(isHolder);
    const isNew = (job: Job) => job.stage === "ready" && (!this.#wereReady.has(job.id) || !!limitsOn(job, recalled));

    function room({ key, performLimit = Infinity, performThrottle }: KeyLimits, among: Job[]) {
      const sharing = among.filter((job) => limitsOn(job, key));
      const unstarted = sharing.filter((job) => job.stage !== "running").length;
      const inWindow = (performThrottle?.limit ?? Infinity) - (starts.get(key) ?? 0) - unstarted;
      return Math.min((overrides.get(key) ?? performLimit) - sharing.length, inWindow);
    }

    const earlier = holders.filter((job) => !isNew(job));
    for (const key of keys) {
      const rooms = holders.filter(isNew).flatMap((job) => limitsOn(job, key) ?? []);
      // They fit in some order only if they fit with the strictest first.
      for (const [i, left] of rooms
        .map((limits) => room(limits, earlier))
        .sort((a, b) => a - b || 0)
        .entries())
        assert.ok(left > i, `The limit of ${key} was exceeded`);
      const ready = holders.some((job) => job.stage === "ready" && limitsOn(job, key));
      assert.ok(!ready || overrides.get(key) !== 0, `A job is ready although ${key} is stopped`);
    }

    const reservations = [...lines.values()].flatMap(
      (line) => line.details.reserved?.map(({ key }) => nameOf(key, line)) ?? [],
    );
    const kept = (key: string) => reservations.filter((one) => one === key).length;
    for (const key of keys) assert.ok(kept(key) <= 1, `${key} keeps room for ${kept(key)} jobs`);
    // A waiter that does not fit is not overtaken by one that would.
    const closed = keys.filter((key) =>
      waiters.flatMap((job) => limitsOn(job, key) ?? []).some((limits) => room(limits, holders) <= kept(key)),
    );
    for (const job of waiters) {
      const line = lines.get(job.line as string);
      const place = line?.details.place ? nameOf(line.details.place, line) : (job.line as string);
      // At its queue's window, it is looked at again at the latest when a fair job like it ends.
      const excused = limitsOn(job, place)
        ? closed.includes(place)
        : job.settings.fairness &&
          holders.some((other) => other.settings.fairness && other.queue === job.queue && other.name === job.name);
      assert.ok(excused, `Job ${job.id} waits for ${place}, and nothing there is in its way`);
    }
    const { admitAt, now } = await this.trial.backend.peek();
    assert.ok(admitAt === null || admitAt > now, "Admission has not come to rest");
    this.#wereReady = new Set(jobs.filter((job) => job.stage === "ready").map((job) => job.id));
    return this.#wereReady;
  }
}
