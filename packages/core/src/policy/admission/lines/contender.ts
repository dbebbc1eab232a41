import type { Job, KeyLimits } from "../../../backend/job.js";
import type { Line, Reservation } from "../../../backend/lines.js";
import { keysOf, windowOf } from "../../lines.js";
import type { Window } from "./windows.js";

/**
 * A job whose keys are each taken whenever the other comes free would wait for ever. Once it has been sent from key
 * to key this often, it goes first at each, and they may keep room for it.
 */
export const mostBounces = 5;

export type Waiter = Pick<Job, "id" | "priority" | "orderAt">;

export const insists = ({ queue, details: { bounces, place } }: Line) =>
  bounces >= mostBounces && place !== null && place !== windowOf(queue);

/** A line that 0.2.0 stored does not say, and has a slot of every key if it insists. */
export const reservationsOf = (line: Line): Reservation[] =>
  line.details.reserved ?? (insists(line) ? line.details.keys.map(({ key }) => ({ key })) : []);

/** The line of this job, before it waits anywhere. A job with one key is a line by itself, which is never stored. */
export function lineFor(job: Job): Line {
  const { fairness } = job.settings;
  return {
    name: job.line as string,
    queue: job.queue,
    route: job.route ?? job.name,
    party: null,
    rank: job.priority,
    orderAt: job.orderAt,
    id: job.id,
    weight: fairness ? Math.round(fairness.weight * 1000) : null,
    details: { priority: job.priority, keys: keysOf(job), fairness, place: null, bounces: 0, holding: false },
  };
}

/** A line, for the length of one round. */
export class Contender {
  readonly line: Line;
  /** Its concurrency keys, and its tenant's key while that is limited or paused. */
  keys: KeyLimits[];
  /** Set for a fair line. */
  window: Window | undefined;
  /** Its first waiters, or `undefined` if they were not read. */
  waiters: Waiter[] | undefined;
  /** It may have more waiters than were read. */
  cutShort = true;
  /** Those of the waiters that this pass has locked, and how many of them have left the line. */
  jobs: Job[] = [];
  gone = 0;
  /** Someone else has locked each waiter that this round tried. */
  allHeld = false;

  constructor(
    line: Line,
    /** The line as it is in the store, if it is there. */
    readonly stored: Line | undefined,
  ) {
    this.line = { ...line, details: { ...line.details, reserved: reservationsOf(line) } };
    this.keys = line.details.keys;
  }

  get job(): Job | undefined {
    return this.jobs[this.gone];
  }

  /** The first waiter that has not left the line. */
  get head(): Waiter | undefined {
    const left = new Set(this.jobs.slice(0, this.gone).map((job) => job.id));
    return this.waiters?.find(({ id }) => !left.has(id));
  }

  // These three give it a place in claim order.
  get priority(): number {
    return this.line.rank;
  }

  get orderAt(): number {
    return (this.job ?? this.line).orderAt;
  }

  get id(): string {
    return (this.job ?? this.line).id;
  }
}
