import type { Change, Job } from "../../../backend/job.js";
import type { Line, LineFilter, LineGateStore } from "../../../backend/lines.js";
import { groupBy } from "../../../support/collections.js";
import { type Flow, wait } from "../../../support/flow.js";
import { windowOf } from "../../lines.js";
import { suits } from "../../roster.js";
import { passSize } from "../pass.js";

/** What one part of a worker is about to claim. */
export interface Demand extends LineFilter {
  queues: string[];
  /** How many fair jobs it would like to find ready in each queue. */
  depth: number;
  /** It has a slot free and found nothing, so whatever is ready is not for it. */
  starved: boolean;
  forcedLatency?: number;
}

/** For jobs that the worker which runs admission could not claim. Their own workers then ask for more. */
const usualDepth = 32;

/** Jobs that are admitted together share a `orderAt` in groups of this many, and are placed at most so far ahead. */
const [groupSize, furthestAhead] = [16, 50];

/**
 * The fair jobs of one queue that are ready for one demand. They are claimed in the order of their admission, so this
 * is kept shallow: a tenant that arrives waits behind all of it.
 */
export class Window {
  readonly place: string;
  /** The lowest weight in the queue, in thousandths. A turn gives a tenant of that weight one job. */
  lightest = Infinity;
  /** By priority: how many are ready, and the latest `orderAt` among them. */
  readonly ready = new Map<number, { count: number; last: number }>();

  constructor(
    readonly queue: string,
    readonly demand: Demand,
    /** Only jobs that were due by this time may be admitted. */
    readonly dueBy: number,
  ) {
    this.place = windowOf(queue);
  }

  /** Ready jobs that are less urgent are not in the way. */
  room(priority = Infinity): number {
    let room = Math.min(passSize, this.demand.depth);
    for (const [other, { count }] of this.ready) if (other <= priority) room -= count;
    return room;
  }

  add(priority: number, count = 1, last = -Infinity): void {
    const known = this.ready.get(priority) ?? { count: 0, last };
    this.ready.set(priority, { count: known.count + count, last: Math.max(known.last, last) });
  }

  /** Gives these admissions, in their order, their places in claim order. */
  *arrange(store: LineGateStore, admitted: Change[], now: number): Flow<void> {
    for (const [priority, changes] of groupBy(admitted, ({ before }) => before.priority)) {
      const ready = this.ready.get(priority) as { count: number; last: number };
      // Behind a backlog of jobs that have no fairness key, they go about one claim in, so that both kinds move.
      const behind = yield* wait(
        store.readyBehind(this.queue, priority, ready.count - changes.length + this.demand.depth),
      );
      const first = Math.max(ready.last, Math.min(behind ?? now, now));
      const latest = Math.min(now + furthestAhead, this.dueBy);
      for (const [i, { after }] of changes.entries()) {
        ready.last = Math.min(first + Math.floor(i / groupSize), latest);
        (after as Job).orderAt = ready.last;
      }
    }
  }
}

/** The windows of one pass. */
export class Windows {
  readonly #demands: Demand[];
  readonly #usual = new Map<string, Demand>();
  readonly #known = new Map<Demand, Map<string, Window>>();
  #unread: Window[] = [];

  constructor(
    private readonly store: LineGateStore,
    demands: Demand[],
    private readonly now: number,
  ) {
    // A spare worker, which takes only jobs that have waited, asks once it has found none.
    this.#demands = demands.filter(({ forcedLatency, starved }) => starved || !forcedLatency);
  }

  /** Those of the demands in which some line may be waiting. */
  *demanded(): Flow<Window[]> {
    const windows: Window[] = [];
    for (const demand of this.#demands) {
      const queueAt = new Map(demand.queues.map((queue) => [windowOf(queue), queue]));
      const places = [...queueAt.keys()];
      const awaited = places.length > 1 ? yield* wait(this.store.awaited(places, demand)) : places;
      for (const place of awaited) windows.push(this.#of(demand, queueAt.get(place) as string));
    }
    return windows;
  }

  for({ queue, route, orderAt, details }: Line): Window {
    const demand = this.#demands.find(
      (one) => suits(one, route, details.priority) && one.queues.includes(queue) && orderAt <= this.#dueBy(one),
    );
    if (!demand && !this.#usual.has(route))
      this.#usual.set(route, { queues: [], routes: [route], depth: usualDepth, starved: false });
    return this.#of(demand ?? (this.#usual.get(route) as Demand), queue);
  }

  /** Finds out what is ready in the windows that have been given out since the last call. */
  *read(): Flow<void> {
    const windows = this.#unread.splice(0);
    if (!windows.length) return;
    const distinct = (field: "place" | "queue") => [...new Set(windows.map((window) => window[field]))];
    const ready = groupBy(yield* wait(this.store.readyAt(distinct("place"))), ({ place }) => place);
    const weights = new Map(
      (yield* wait(this.store.lightest(distinct("queue")))).map((one) => [one.queue, one.weight]),
    );
    for (const window of windows) {
      const { demand } = window;
      window.lightest = Math.min(window.lightest, weights.get(window.queue) ?? Infinity);
      for (const { route, priority, count, last } of ready.get(window.place) ?? []) {
        if (suits(demand, route, priority)) window.add(priority, demand.starved ? 0 : count, last);
      }
    }
  }

  #dueBy({ forcedLatency }: Demand): number {
    return forcedLatency ? this.now - forcedLatency : Infinity;
  }

  #of(demand: Demand, queue: string): Window {
    const ofDemand = this.#known.get(demand) ?? new Map<string, Window>();
    let window = ofDemand.get(queue);
    if (!window) {
      window = new Window(queue, demand, this.#dueBy(demand));
      this.#known.set(demand, ofDemand.set(queue, window));
      this.#unread.push(window);
    }
    return window;
  }
}
