import type { Claim, ClaimRequest, Hint } from "@strandwork/core/internal";
import { restOf } from "../claiming/claimer.js";
import { hintsOf, noSigns, probe } from "../claiming/probe.js";
import type { Executor } from "./executor.js";
import { LocalHints } from "./hints.js";

// All times are in milliseconds.

/** For how long after a job has come, more are expected. */
const expectedFor = 5000;
/** Claims that keep finding jobs put the next probe off, but only until this long after the last. */
const longestPutOff = 100;

/** A write is noticed before its commit can be read, so it is followed by a probe after each of these pauses. */
const pausesAfterWrite = {
  expecting: [1, 1, 1, 1, 2, 2, 4, 8, 16, 32],
  /** Writes are ignored until the last, or an application that writes its own tables would cause probes without end. */
  idle: [1, 3, 12, 48, 2000],
};

/** By store, so that a process makes one probe for all its clients. */
const lookouts = new Map<unknown, Lookout>();

/**
 * Finds other processes' work where the database cannot announce it, and passes it on as hints. It probes only while a
 * worker is waiting for jobs: after each write if the executor can watch for those, and otherwise at short intervals
 * while jobs are expected.
 */
export class Lookout {
  readonly #hints: LocalHints;
  readonly #unsubscribe: () => void;
  /** One for each subscriber. */
  readonly #executors: Executor[] = [];
  /** The requests that have come back short since workers were last told that a job is ready. */
  readonly #waiting = new Map<string, ClaimRequest>();
  #signs = noSigns;
  #pauses: number[] = [];
  #timer: NodeJS.Timeout | undefined;
  #unwatch: (() => void) | undefined;
  #probing = false;
  #probedAt = -Infinity;
  #expectedUntil = -Infinity;

  private constructor(store: unknown) {
    this.#hints = new LocalHints(store);
    this.#unsubscribe = this.#hints.subscribe((hint) => {
      if (hint === "ready") this.#waiting.clear();
    });
  }

  /** Keeps a lookout on the executor's store, if it needs one, until the function that this gives is called. */
  static keep(executor: Executor): (() => void) | undefined {
    if (!executor.probeInterval) return undefined;
    const lookout = lookouts.get(executor.store) ?? new Lookout(executor.store);
    lookouts.set(executor.store, lookout);
    lookout.#executors.push(executor);
    let kept = true;
    return () => {
      if (kept) lookout.#leave(executor);
      kept = false;
    };
  }

  static of(executor: Executor): Lookout | undefined {
    return lookouts.get(executor.store);
  }

  onClaim(request: ClaimRequest, claims: Claim[]): void {
    const { queues, names, minPriority, maxPriority, forcedLatency } = request;
    // A worker with a forced latency does not want new jobs.
    if (queues.length && names.length && !forcedLatency && restOf(request, claims))
      this.#waiting.set(JSON.stringify([queues, names, minPriority, maxPriority]), request);
    if (claims.length) this.#expectedUntil = performance.now() + expectedFor;
    else if (this.#timer || this.#probing || this.#unwatch) return;
    if (this.#expecting) this.#beginProbes();
    else if (this.#waiting.size) this.#watch();
  }

  #beginProbes() {
    // The worker's own writes are about to follow.
    this.#stopWatching();
    this.#pauses = this.#executor.watchWrites ? [...pausesAfterWrite.expecting] : [];
    this.#probeIn(Math.min(this.#interval, this.#probedAt + longestPutOff - performance.now()));
  }

  get #executor() {
    return this.#executors[0] as Executor;
  }

  get #interval() {
    return this.#executor.probeInterval as number;
  }

  get #expecting() {
    return performance.now() < this.#expectedUntil;
  }

  #leave(executor: Executor) {
    this.#executors.splice(this.#executors.indexOf(executor), 1);
    if (this.#executors.length) return;
    lookouts.delete(executor.store);
    this.#unsubscribe();
    this.#stopWatching();
    this.#waiting.clear();
    clearTimeout(this.#timer);
  }

  /** Only for the next write, so that a stream of them costs no more than the probes do. */
  #watch() {
    this.#unwatch ??= this.#executor.watchWrites?.(() => {
      this.#stopWatching();
      this.#pauses = [...pausesAfterWrite[this.#expecting ? "expecting" : "idle"]];
      this.#probeIn(this.#pauses.shift() as number);
    });
  }

  #stopWatching() {
    this.#unwatch?.();
    this.#unwatch = undefined;
  }

  #probeIn(ms: number) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#probe(), Math.max(1, ms)).unref();
  }

  async #probe() {
    this.#timer = undefined;
    if (this.#probing || !this.#waiting.size) return;
    if (this.#expecting || !this.#pauses.length) this.#watch();
    const began = performance.now();
    const hints = await this.#read();
    if (!hints || !this.#executors.length) return;
    this.#probedAt = performance.now();
    const pause = this.#pauses.shift() ?? (this.#expecting && !this.#unwatch ? this.#interval : undefined);
    // Slow probes, as on a distant or overloaded server, take at most a quarter of the time.
    if (pause && !this.#timer) this.#probeIn(Math.max(pause, 3 * (this.#probedAt - began)));
    this.#hints.send(hints);
  }

  async #read(): Promise<Hint[] | undefined> {
    const requests = [...this.#waiting.values()];
    const before = this.#signs;
    this.#probing = true;
    try {
      this.#signs = await this.#executor.run("read", (db) => probe(db, requests));
      return hintsOf(this.#signs, before);
    } catch {
      // Workers report the database's trouble themselves, and their next claim starts the probes again.
      return undefined;
    } finally {
      this.#probing = false;
    }
  }
}
