import type { GateStore, WaitingGroup, WaitingGroups } from "../../backend/gate-store.js";
import type { Job, Nudge } from "../../backend/job.js";
import { holdsBack, supersedes } from "../../policy/singleton-key.js";
import { isClaimed, isEarly } from "../../policy/stages.js";
import { hasExpired } from "../../policy/transitions.js";
import { chunks, groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { type Db, idsOf, type Select } from "../db.js";

const atOnce = 1000;
/** How many samples it takes of the jobs that wait for keys, each beginning at the key after the last one's. */
const mostSamples = 10;

const brief = ["id", "queue", "line", "runAt", "expiresAt", "singleton"] as const;
type Waiter = Pick<Job, (typeof brief)[number]>;

/** One look at the gates. */
class Survey {
  sampled = false;
  /** By queue and line. Each has the id of one of its jobs, and the earliest time. */
  readonly #groups = new Map<string, Waiter & { count: number }>();
  readonly #now: number;

  constructor(
    private readonly db: Db,
    private readonly store: GateStore,
    private readonly sample: number,
  ) {
    this.#now = store.now;
  }

  #add(jobs: Waiter[]) {
    for (const job of jobs) {
      const name = JSON.stringify([job.queue, job.line]);
      const group = this.#groups.get(name) ?? { ...job, count: 0 };
      // The youngest is the least likely to be gone by the next read.
      this.#groups.set(
        name,
        Object.assign(group, { id: job.id, count: group.count + 1, runAt: Math.min(group.runAt, job.runAt) }),
      );
    }
  }

  #noted<T>(found: T[]): T[] {
    this.sampled ||= found.length >= this.sample;
    return found;
  }

  *#some(selection: Select<"jobs">): Flow<Waiter[]> {
    return this.#noted(yield* this.db.find("jobs", { ...selection, fields: brief, limit: this.sample }));
  }

  *#nudged(kind: Nudge["kind"]): Flow<string[]> {
    const keys = new Set<string>();
    for (const table of ["nudges", "deferred_nudges"] as const) {
      const some = yield* this.db.values(table, "key", { where: { kind }, distinct: true, limit: this.sample });
      for (const key of this.#noted(some)) keys.add(key);
    }
    return [...keys];
  }

  /** Adds those that have not expired, and that no job of their singleton key holds back or supersedes. */
  *#addIfFree(jobs: Waiter[]): Flow<void> {
    const alive = jobs.filter((job) => !hasExpired(job, this.#now));
    const keys = [...new Set(alive.flatMap(({ singleton }) => singleton ?? []))];
    const paused = new Set(keys.length ? yield* wait(this.store.pausedQueues()) : []);
    const givesWay = (job: Job) => job.stage === "paused" || (!isClaimed(job.stage) && paused.has(job.queue));
    const yieldsTo = (job: Job, other: Job) =>
      holdsBack(givesWay(other) ? { ...other, stage: "singleton" } : other, job) ||
      (supersedes(other, job) && ["time", "singleton"].includes(other.stage) && !isEarly(other, this.#now));
    const free = new Set<string>();
    for (const some of chunks(keys, atOnce)) {
      for (const twins of groupBy(yield* wait(this.store.singletonJobs(some)), (job) => job.singleton).values())
        for (const job of twins) if (!twins.some((other) => yieldsTo(job, other))) free.add(job.id);
    }
    this.#add(alive.filter(({ id, singleton }) => singleton === null || free.has(id)));
  }

  /** The expired jobs count as if they had no key. */
  *byTime(): Flow<void> {
    const due = { wakeAt: { lte: this.#now } };
    const expired = yield* this.#some({
      index: "by_time",
      where: { ...due, expiresAt: due.wakeAt, stage: { lt: "ready" } },
    });
    const held = yield* this.#some({ index: "by_time", where: { ...due, stage: "held" } });
    this.#add([...expired, ...held].map((job) => ({ ...job, line: null, runAt: job.expiresAt as number })));
    yield* this.#addIfFree(yield* this.#some({ index: "by_time", where: { ...due, stage: "time" } }));
    yield* this.#addIfFree(yield* this.#some({ index: "by_stage", where: { stage: "singleton" } }));
  }

  *atKeys(): Flow<void> {
    const stage = ["concurrency", "paused"];
    const add = (jobs: Waiter[]) => this.#add(jobs.filter((job) => !hasExpired(job, this.#now)));
    const all = yield* this.#some({ index: "by_stage", where: { stage } });
    if (all.length < this.sample) return add(all);
    // One key's flood must not hide the keys that have room.
    for (let samples = 0, after = ""; samples < mostSamples && this.#groups.size < this.sample; samples++) {
      const some = yield* this.#some({ index: "by_line", where: { line: { gt: after }, stage } });
      add(some);
      if (some.length < this.sample) break;
      after = some.at(-1)?.line as string;
    }
  }

  /** A strand whose first job has yet to be let through has a nudge, so no other strand is read. */
  *strandHeads(): Flow<void> {
    for (const strands of chunks(yield* this.#nudged("strand"), atOnce)) {
      const id = idsOf(yield* wait(this.store.waitingHeads(strands)));
      const heads = yield* this.db.find("jobs", { where: { id, stage: "strand" }, fields: [...brief, "createdAt"] });
      yield* this.#addIfFree(heads.filter((job) => !isEarly(job, this.#now)));
    }
  }

  /** A suspended job whose event has come has a nudge, until admission wakes it. */
  *answered(): Flow<void> {
    const { steps } = this.store;
    const [events, journals] = [yield* this.#nudged("event"), yield* this.#nudged("resume")];
    const answeredAt = new Map<string, number>();
    const note = (id: string, at = this.#now) => answeredAt.set(id, Math.min(at, answeredAt.get(id) ?? at));
    const share = Math.ceil(this.sample / events.length);
    for (const key of chunks(events, atOnce)) {
      const emitted = yield* this.db.find("events", { where: { key }, fields: ["key", "emittedAt"] });
      const times = new Map(emitted.map((event) => [event.key, event.emittedAt]));
      const waits = yield* wait(steps.openWaits(key, share));
      for (const { jobId, event } of waits) note(jobId, times.get(event));
      this.sampled ||= waits.length >= share;
    }
    for (const some of chunks(journals, atOnce)) for (const { jobId } of yield* wait(steps.answered(some))) note(jobId);
    for (const id of chunks([...answeredAt.keys()], atOnce)) {
      const where = { id, stage: "time", runAt: { gt: this.#now }, suspendedOn: {} };
      const jobs = yield* this.db.find("jobs", { where, fields: brief });
      yield* this.#addIfFree(jobs.map((job) => ({ ...job, runAt: answeredAt.get(job.id) as number })));
    }
  }

  *groups(): Flow<WaitingGroup[]> {
    const groups: WaitingGroup[] = [];
    for (const some of chunks([...this.#groups.values()], atOnce)) {
      const id = idsOf(some.filter(({ line }) => line !== null));
      const jobs = yield* this.db.find("jobs", { where: { id }, fields: ["id", "concurrencyKey", "settings"] });
      const keysOf = new Map(jobs.map((job) => [job.id, job]));
      for (const { id, queue, line, count, runAt } of some) {
        // If the job that stood for its group has gone meanwhile, the group's limits are unknown.
        const keys = line === null ? { concurrencyKey: null, settings: {} } : keysOf.get(id);
        if (keys)
          groups.push({ queue, concurrencyKey: keys.concurrencyKey, settings: keys.settings, count, dueAt: runAt });
      }
    }
    return groups;
  }
}

export function* waitingGroups(db: Db, store: GateStore, sample: number): Flow<WaitingGroups> {
  const survey = new Survey(db, store, sample);
  for (const look of [survey.atKeys(), survey.byTime(), survey.strandHeads(), survey.answered()]) yield* look;
  return { groups: yield* survey.groups(), sampled: survey.sampled };
}
