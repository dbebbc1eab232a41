// A job that uses durable steps has a journal, with a record for each step. Only the worker that holds the job writes
// to it. A job that waits for an event or a child leaves a wait, which admission answers by waking the job. The end of
// a child is an event too.
import type { Awaitable } from "../support/flow.js";
import type { Failure } from "./backend.js";
import type { ClaimRef, JournalMarks, NewJob } from "./job.js";

/** `undo` has the name of the step that it undoes. `payload` is what the job's schema added to its payload. */
export type StepKind = "step" | "sleep" | "event" | "call" | "undo" | "patch" | "payload";

/** Stored as one JSON value. */
export interface StepDetails {
  name: string;
  kind: StepKind;
  /** The job's `round` when the step began. */
  round: number;
  /** The handler had seen a failure, and gone on, when the slots below this had been begun. */
  settled?: number;
  /** Counts from 1, in the order in which steps ended. A step that is waiting, or is to be tried again, has none. */
  order?: number;
  /** The `order` of the last outcome that the handler had been given when it asked for this step. */
  after?: number;
  /** How many milliseconds a sleep lasts, or a wait may last. Or else when it ends. */
  duration?: number;
  until?: number;
  /** The name of its `Wait`, and the key of the event that ends it. */
  wait?: string;
  event?: string;
  childId?: string;
  /** The child's strand, if a cycle of waits could run through it. */
  strand?: string;
  detached?: true;
  timedOut?: true;
  /** Its `error` is that of the job's unwinding. */
  stopped?: true;
  error?: Failure;
  /** It has an undo. */
  undo?: true;
  /** How many tries of its work have failed, and how many have lost their worker. */
  failures?: number;
  crashes?: number;
  lastError?: Failure;
  /** A try has begun. A later run that finds this counts a crash. */
  atWork?: true;
  /** How long after its start its next try is due, if other steps are to go on until then. */
  retryAfter?: number;
  /** A try left no outcome, and may have had its effect. It outlasts a final failure if the step has an undo. */
  inDoubt?: true;
}

export interface StepRecord {
  /** Unique in its journal. */
  slot: number;
  startedAt: number;
  finishedAt: number | null;
  details: StepDetails;
  /** Opaque text. */
  value: string;
}

export interface StepWrite extends ClaimRef, Pick<StepRecord, "slot" | "details" | "value"> {
  /** If it is left out, the step began `took` milliseconds ago. */
  startedAt?: number;
  took?: number;
  /** A job to create with the step's wait. It has no guards. */
  child?: NewJob;
  /** The name of a wait to delete. */
  endsWait?: string;
  /** Replaces the journal's `swept`. */
  swept?: boolean;
  /** To be added to the job's `journal`. */
  marks?: JournalMarks;
}

export interface Wait {
  name: string;
  journal: string;
  jobId: string;
  round: number;
  event: string;
  childId: string | null;
  since: number;
  /** Admission has seen its event. */
  answered: boolean;
}

export interface EventRecord {
  key: string;
  /** Opaque text. */
  payload: string;
  /** Why the child failed, if the event is a child's end. */
  error: Failure | null;
  emittedAt: number;
  /** It ends only the waits that began before this. */
  expiresAt: number;
  /** When `prune` deletes it. If a wait still names it then, `prune` adds `awaitedEventKept` to this instead. */
  removeAt: number;
  /** The `expiresAt` of the event that it replaced. */
  earlierExpiresAt: number | null;
  /**
   * Set once it has been replaced: the key that it had. A wait of that key then names it only if the wait began from
   * `earlierExpiresAt` on, and before `expiresAt`.
   */
  awaitedAs: string | null;
}

export interface NewEvent extends Pick<EventRecord, "key" | "payload"> {
  /** In milliseconds. */
  keep: number;
}

/** The step as it was stored, and the name of the journal that it is in. */
export interface StepStored {
  journal: string;
  record: StepRecord;
  /** The job has been cancelled, so no further step may begin. */
  cancelling?: true;
}

export interface StepStore {
  /** In slot order, beyond `after`. */
  read(journal: string, page?: { after: number; limit: number }): Promise<StepRecord[]>;
  /** Stores all in one commit. Gives `null` for a stale claim. Safe to repeat. */
  write(writes: StepWrite[]): Promise<(StepStored | null)[]>;
  /** As `Backend.transact`, but what `work` gives is a step to write. */
  transact?(work: (tx: unknown) => Awaitable<StepWrite>, lease: number): Promise<StepStored | null>;
  /** Says whether it stored the event, which it does not while an earlier one of that key stands. */
  emit(event: NewEvent, tx?: unknown): Promise<boolean>;
  /** Expired or not, and read after `now`. A payload of more than `maxBytes` is given as empty, with its `bytes`. */
  events(keys: string[], maxBytes: number): Promise<{ now: number; events: (EventRecord & { bytes: number })[] }>;
  /** As `events`, but for each key the first to expire after `since` of those that are `awaitedAs` it. */
  replacedEvents(keys: string[], since: number, maxBytes: number): Promise<(EventRecord & { bytes: number })[]>;
}

export interface StepGateStore {
  /** For each key that has an event, up to `limit` of its unanswered waits that began before the event expired. */
  openWaits(events: string[], limit: number): Awaitable<Wait[]>;
  /** Marks as answered those of the waits that can be locked at once, and gives their names. */
  answer(waits: Wait[]): Awaitable<string[]>;
  /** Those of the journals that have an answered wait, and whose job is at the `time` gate. `awaitsMore`: not all are answered. */
  answered(journals: string[]): Awaitable<{ journal: string; jobId: string; awaitsMore: boolean }[]>;
  /** For each journal, up to `limit` of its waits whose child is unfinished, and neither `cancelling` nor unwinding, lowest `round` first. */
  liveChildren(journals: string[], limit: number): Awaitable<Wait[]>;
  /** Deletes a bounded share of these journals' records and waits. Gives the journals that may have more. */
  discard(journals: string[]): Awaitable<string[]>;
}
