// The roster says which jobs the live workers take. Admission gives a slot to no other job.
import type { Awaitable } from "../support/flow.js";
import type { Job } from "./job.js";
import type { LineFilter } from "./lines.js";

/** The jobs that one kind of worker takes. */
export interface Service extends LineFilter {
  queues: string[];
  /** It takes a pipeline's step that has one of these as its `shapeOf`. */
  shapes: string[];
  /** On these routes it also takes a step of any other shape, to halt its run, unless the cursor says `waits`. */
  halting: string[];
}

export interface RosterSearch {
  stage: "ready" | "paused";
  /** Never empty. */
  services: Service[];
  /** Whether to find the jobs that one of the services takes, or those that none does. */
  served: boolean;
  /** The lowest `line` to look at. */
  from: string;
  limit: number;
}

/** Only admission writes the roster, under its lock. */
export interface RosterStore {
  /** As it was last written, or `null`. Read with the lock, or after it. */
  readonly digest: string | null;
  read(): Awaitable<string>;
  write(digest: string, text: string): Awaitable<void>;
  /** Jobs that have a `line`, by that and then in claim order. Takes no lock. */
  find(search: RosterSearch): Awaitable<Pick<Job, "id" | "line">[]>;
}
