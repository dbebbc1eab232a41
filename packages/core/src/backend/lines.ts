// A job that has a fairness key, or several concurrency keys, waits in a line: with all the others that have the same
// queue, name, priority, keys and limits. Only the first of a line can be next, so admission looks at lines, not jobs.
import type { Awaitable } from "../support/flow.js";
import type { Fairness, Job, KeyLimits } from "./job.js";

/** Admission keeps one for each line that has a job waiting at the last gate, or past it. */
export interface Line {
  name: string;
  queue: string;
  route: string;
  /** Those that wait at one place and take their turn together, or `null` if none of its jobs is waiting. */
  party: string | null;
  /** With the next two, its order in its party. */
  rank: number;
  orderAt: number;
  id: string;
  /** Its fairness weight in thousandths, or `null` if it has no fairness key. */
  weight: number | null;
  /** Stored as one JSON value. */
  details: {
    priority: number;
    keys: KeyLimits[];
    fairness?: Fairness;
    /** What it waits for: a concurrency key, or a turn in its queue. */
    place: string | null;
    /** How often its first job has been sent from one key on to another. */
    bounces: number;
    /** What is kept for its first job. */
    reserved?: Reservation[];
    /** It may have jobs that are ready or claimed. */
    holding: boolean;
  };
}

/** A slot of a key and a start under its throttle, or only the start. */
export interface Reservation {
  key: string;
  startOnly?: true;
}

/** One tenant's position in the round at one place. */
export interface Turn {
  party: string;
  place: string;
  priority: number;
  /** The lowest goes first. */
  turn: number;
  /** How much of its turn is left. */
  credit: number;
}

/** Says that a line's ready and claimed jobs count at a place. */
export interface Stake {
  name: string;
  place: string;
  line: string;
  /** The line has a `Reservation`, here or at another of its keys. */
  reserves: boolean;
}

/** What one worker could claim. */
export interface LineFilter {
  routes: string[];
  minPriority?: number;
  maxPriority?: number;
}

export interface LineChanges {
  /** To insert or replace. */
  lines: Line[];
  turns: Turn[];
  stakes: Stake[];
  /** To insert, unless that party has one already. */
  newTurns: Turn[];
  removedLines: string[];
  removedStakes: string[];
  /** Parties whose turn is to be deleted if they have no line, once the rest is written. */
  leftParties: string[];
  /** The lines that have come to wait at a window, and those that have left one, as they were. For an index by route. */
  windowArrivals: Line[];
  windowDepartures: Line[];
  /** What `state` gives as `lastTurn` from now on. */
  lastTurn?: number;
}

/** Only admission writes these records, under its lock. Lists may come back in any order. */
export interface LineGateStore {
  /** Whether there is any line, or any tenant with a limit or a pause, and the highest turn that was ever given. */
  state(): Awaitable<{ inUse: boolean; limitsTenants: boolean; lastTurn: number }>;
  get(names: string[]): Awaitable<Line[]>;
  /** For each name, any one job at the `concurrency` gate that has it as its `line`. Takes no lock. */
  sample(names: string[]): Awaitable<Job[]>;
  /** For each name, the first `limit` such jobs in claim order. Takes no lock. */
  waiters(names: string[], limit: number): Awaitable<Pick<Job, "id" | "line" | "priority" | "orderAt">[]>;
  /** For each place, the first `limit` by priority and turn. */
  turns(places: string[], limit: number): Awaitable<Turn[]>;
  /** The same at one window, of the parties that have a line that suits the filter. The others should cost it nothing. */
  turnsFor(place: string, limit: number, filter: LineFilter): Awaitable<Turn[]>;
  /** Those of the windows at which `turnsFor` would find any. */
  awaited(places: string[], filter: LineFilter): Awaitable<string[]>;
  /** For each party, its first `limit` lines by rank, `orderAt` and id. */
  inParties(parties: string[], limit: number, routes?: string[]): Awaitable<Line[]>;
  /**
   * Over the lines of each key: their jobs as in `KeyUsage`, and how many stakes there reserve. A key's lines are those
   * that have a stake in it or, for a tenant's key, which starts with `linePrefix`, those whose names start with it.
   */
  usage(keys: string[]): Awaitable<{ key: string; admitted: number; running: number; reserved: number }[]>;
  /** The lines that have a stake that reserves in any of the keys, or anywhere. A line may be given more than once. */
  reservers(keys?: string[]): Awaitable<Line[]>;
  /** Up to `limit` ids of the ready jobs of the key's lines. */
  readyOfKey(key: string, limit: number): Awaitable<string[]>;
  /** The ready jobs of the lines that have a stake in each place, counted by route and priority, with their latest `orderAt`. */
  readyAt(
    places: string[],
  ): Awaitable<{ place: string; route: string; priority: number; count: number; last: number }[]>;
  /** For each queue that has a line with a weight, the lowest. */
  lightest(queues: string[]): Awaitable<{ queue: string; weight: number }[]>;
  /** The `orderAt` of the ready job of this queue and priority that has `ahead` others before it, if there is one. */
  readyBehind(queue: string, priority: number, ahead: number): Awaitable<number | null>;
  write(changes: LineChanges): Awaitable<void>;
}

export interface Backlog {
  /** That of any one of the jobs. */
  fairness: Fairness;
  count: number;
  /** The earliest `runAt` among them. */
  oldestRunAt: number;
}

/** For fairness, and for several concurrency keys on one job. */
export interface LineStore {
  get(name: string): Promise<Line | null>;
  /** Groups the fair jobs that are due, blocked or ready by their tenant. Gives the `limit` largest groups. */
  backlogs(query: { tenant?: string; queue?: string; limit: number }): Promise<Backlog[]>;
}

/** While a key is paused, `GateStore.limits` gives 0 for it. When a pause ends, admission gets a `concurrency` nudge. */
export interface PauseStore {
  /** For at least `duration` ms from now. `tenant` is the fairness key for which the key stands, for `list` to give. */
  add(key: string, duration: number, tenant?: string): Promise<void>;
  remove(key: string): Promise<void>;
  /** The keys that are paused now, in byte order: all, or those among `keys`. */
  list(keys?: string[]): Promise<{ key: string; until: number; tenant?: string }[]>;
}
