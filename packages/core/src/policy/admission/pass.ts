import type { GateStore } from "../../backend/gate-store.js";
import type { Change, Job } from "../../backend/job.js";
import type { LineGateStore } from "../../backend/lines.js";
import { type Flow, wait } from "../../support/flow.js";
import { NudgeSet, nudgesFor } from "../nudges.js";
import { isServed, Roster, type Work } from "../roster.js";

/** How many nudges, due jobs or jobs of one key a pass takes, which keeps the admission lock short. */
export const passSize = 1000;

type LineState = Awaited<ReturnType<LineGateStore["state"]>>;

/** Whether a job could start if it had its slots: its queue is not paused, and a live worker takes it. */
export type Prospects = (job: Work) => boolean;

/** By digest, which spares a pass from reading the roster. */
const rosters = new Map<string, Roster>();
const rostersKept = 100;

/** The state of one run of admission. */
export class Pass {
  /** Keys to look at. A gate takes its own kind; what is left at the end is stored for the next pass. */
  readonly nudges = new NudgeSet();
  /** Keys to look at again in a later pass, because someone else has locked their rows. */
  readonly stuck = new NudgeSet();
  /** Concurrency keys whose slots are still being taken back. */
  readonly recalling = new Set<string>();
  changed = 0;
  expired = 0;
  /** How many lines, waits and journals it has written, which is progress too. */
  otherChanges = 0;
  #paused: Set<string> | undefined;
  #lineState: LineState | undefined;
  #roster: Roster | undefined;
  readonly #tenants = { known: new Set<string>(), limited: new Set<string>() };

  constructor(readonly store: GateStore) {}

  get now() {
    return this.store.now;
  }

  *lock(ids: string[]): Flow<Map<string, Job>> {
    const jobs = ids.length ? yield* wait(this.store.lock(ids)) : [];
    return new Map(jobs.map((job) => [job.id, job]));
  }

  *write(changes: Change[]): Flow<void> {
    if (!changes.length) return;
    yield* wait(this.store.write(changes));
    this.nudges.addAll(nudgesFor(changes));
    this.changed += changes.length;
  }

  *lineState(): Flow<LineState> {
    this.#lineState ??= yield* wait(this.store.lines.state());
    return this.#lineState;
  }

  /** The store of lines, if there is any line. */
  *linesInUse(): Flow<LineGateStore | undefined> {
    return (yield* this.lineState()).inUse ? this.store.lines : undefined;
  }

  /** The keys of tenants that have a limit or a pause. It is complete for these keys. */
  *limitedTenants(keys: string[]): Flow<Set<string>> {
    const { known, limited } = this.#tenants;
    if (!(yield* this.lineState()).limitsTenants) return limited;
    const unknown = [...new Set(keys)].filter((key) => !known.has(key));
    for (const key of unknown) known.add(key);
    for (const { key } of unknown.length ? yield* wait(this.store.limits(unknown)) : []) limited.add(key);
    return limited;
  }

  /** `undefined` until a worker has run on this store, and every job counts as served meanwhile. */
  *roster(): Flow<Roster | undefined> {
    const { digest } = this.store.roster;
    if (this.#roster || digest === null) return this.#roster;
    this.#roster = rosters.get(digest) ?? new Roster(yield* wait(this.store.roster.read()));
    if (rosters.size >= rostersKept) rosters.clear();
    rosters.set(digest, this.#roster);
    return this.#roster;
  }

  *setRoster(roster: Roster): Flow<void> {
    yield* wait(this.store.roster.write(roster.digest, roster.text));
    this.#roster = roster;
    this.otherChanges++;
  }

  *prospects(): Flow<Prospects> {
    const [paused, roster] = [yield* this.pausedQueues(), yield* this.roster()];
    return (job) => !paused.has(job.queue) && (!roster || isServed(roster.services, job));
  }

  *pausedQueues(): Flow<Set<string>> {
    this.#paused ??= new Set(yield* wait(this.store.pausedQueues()));
    return this.#paused;
  }
}
