import type { Failure } from "../../backend/backend.js";
import type { Journal as JournalHead, JournalMarks } from "../../backend/job.js";
import type { StepDetails, StepKind, StepRecord, StepStore, StepStored, StepWrite } from "../../backend/steps.js";
import { AbortedError, PermanentError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import { isProgress, isWait, mergedMarks, payloadSlot } from "../../policy/steps.js";
import { roundOf } from "../../policy/unwinding.js";
import type { SingleExecution } from "../running/own-commit.js";
import { mostStepBytes, mostSteps, smallJournal } from "./limits.js";
import { persist } from "./step-writer.js";
import { isWaiting } from "./waits.js";

export type Draft = Omit<StepWrite, "id" | "token">;

export const invalidStep = (name: string, problem: string, options?: ErrorOptions) =>
  new PermanentError(`Step ${JSON.stringify(name)} ${problem}`, options);

const sizeOf = ({ value, details: { error } }: Pick<StepRecord, "value" | "details">) =>
  Buffer.byteLength(value) +
  (error ? error.message.length + (error.stack?.length ?? 0) + JSON.stringify(error.fields ?? "").length : 0);

const overTheLimit = `takes the job's stored results over the limit of ${mostStepBytes} bytes`;

/** About what a record takes in memory, apart from its result. */
const recordBytes = 300;

/** Whether the handler asks for it, and gets its outcome in order. The other kinds have names of their own. */
const isAskedFor = (kind: StepKind) => kind === "step" || isWait(kind);

const keyOf = (name: string, kind: StepKind) => (isAskedFor(kind) ? name : `${kind}\0${name}`);

/** One job's stored steps, as one run knows them. */
export class Journal {
  /** The records that are waiting, by name. */
  readonly waiting = new Map<string, StepRecord>();
  readonly #records = new Map<string, StepRecord>();
  /** Failed steps that are to run again, in the slots that they have. */
  readonly #retried = new Map<string, StepRecord>();
  /** The orders of the outcomes that are being written, lowest first. */
  readonly #unstored = new Set<number>();
  /** As in `StepDetails`, and whether the handler has since been given another failure. */
  #settled = 0;
  #sawFailure = false;
  #nextSlot = 0;
  #nextOrder = 1;
  #bytes = 0;
  size = 0;
  /** This run has stored an outcome, or begun a wait. */
  advanced = false;
  /** An undo has begun, even if a retry by hand is to run it again. */
  hasUndone = false;
  /** The job's crashes since it last stored the outcome of a step's work. */
  crashes: number;

  constructor(
    readonly execution: SingleExecution,
    readonly store: StepStore,
  ) {
    this.crashes = execution.held.claim.crashes;
  }

  /** What the job's own row says of it. */
  get head(): JournalHead | undefined {
    return this.execution.held.claim.settings.journal;
  }

  /** How many more bytes of results it can take. */
  get room(): number {
    return mostStepBytes - this.#bytes;
  }

  /** Outcomes from this `order` on cannot be given to the handler yet, or a replay would give them in another order. */
  get firstUnstored(): number {
    return this.#unstored.values().next().value ?? Infinity;
  }

  get records(): StepRecord[] {
    return [...this.#records.values()];
  }

  /** Those that a replay must ask for. */
  get path(): StepRecord[] {
    return this.records.filter(({ details }) => isAskedFor(details.kind));
  }

  /** The calls whose children end with the job, and have not ended yet. */
  get children(): StepRecord[] {
    return [...this.waiting.values()].filter(({ details }) => details.kind === "call" && !details.detached);
  }

  readonly isHeld = () => this.execution.held.execution === this.execution;

  /** Waits out an outage, for as long as this run has the job. */
  async ask<T>(read: () => Promise<T>): Promise<T> {
    const { events } = this.execution.worker;
    const answer = await persist(read, this.isHeld, (error) => events.report(error, "Could not read a job's steps"));
    if (answer === undefined) throw new AbortedError("claim_lost");
    return answer;
  }

  /** By the database's clock. */
  now(): Promise<number> {
    return this.ask(() => this.execution.worker.backend.now());
  }

  async load({ name }: JournalHead): Promise<void> {
    const records = await this.ask(() => this.store.read(name, { after: payloadSlot - 1, limit: 2 * mostSteps + 1 }));
    for (const record of records) {
      if (record.details.kind !== "payload") this.size++;
      this.#nextSlot = record.slot + 1;
      this.#nextOrder = Math.max(this.#nextOrder, (record.details.order ?? 0) + 1);
      this.#settled = Math.max(this.#settled, record.details.settled ?? 0);
      this.#bytes += sizeOf(record);
      this.#keep(record);
    }
    for (const record of records) if (record.details.error) this.retryIfDue(record);
  }

  find(name: string, kind: StepKind): StepRecord | undefined {
    return this.#records.get(keyOf(name, kind));
  }

  /** The first of these names that a step was stored under. */
  storedName(names: string[]): string | undefined {
    return names.find((name) => this.#records.has(name) || this.#retried.has(name));
  }

  noteGiven({ slot, details }: StepRecord): void {
    this.#sawFailure ||= details.error !== undefined && slot >= this.#settled;
  }

  /** The next step to begin is the first that the handler takes after a failure. */
  get followsFailure(): boolean {
    return this.#sawFailure;
  }

  /**
   * Has a failed step begin again, if it began before a retry by hand. Says whether it will. It will not if the handler
   * has gone on from a failure since it began: a parcel must not be sent once its payment has been refunded.
   */
  retryIfDue(record: StepRecord): boolean {
    const { name, kind, round, detached, stopped, inDoubt } = record.details;
    if (round >= (this.head?.round ?? 0) || (kind !== "undo" && record.slot < this.#settled)) return false;
    // That child went on, and may have done its work. A step in doubt is finished by its undo.
    if ((detached && stopped) || inDoubt) return false;
    this.#records.delete(keyOf(name, kind));
    this.#retried.set(keyOf(name, kind), record);
    this.#bytes -= sizeOf(record);
    return true;
  }

  hasRoomFor(name: string, kind: StepKind): boolean {
    const key = keyOf(name, kind);
    return this.size < mostSteps || this.#retried.has(key) || this.#records.has(key);
  }

  /** Finds a step its slot, and carries over what its earlier tries have left. */
  begin(given: Pick<StepDetails, "name" | "kind" | "after">): Draft {
    const key = keyOf(given.name, given.kind);
    const tried = this.#records.get(key);
    const former = tried ?? this.#retried.get(key);
    if (!former) this.size++;
    if (this.#sawFailure && isAskedFor(given.kind)) {
      this.#settled = this.#nextSlot;
      this.#sawFailure = false;
    }
    const { name, kind, after } = given;
    const own: StepDetails = { name, kind, after, round: roundOf(this.head) };
    const details = tried ? { ...tried.details, ...own } : own;
    if (this.#settled) details.settled = this.#settled;
    const draft: Draft = { slot: former?.slot ?? this.#nextSlot++, details, value: "" };
    if (former?.details.kind !== given.kind) return draft;
    const { childId, stopped, duration, until } = former.details;
    if (childId) details.childId = childId;
    // A wait that a cancel cut short goes on from where it was.
    const resumes = stopped && isWait(given.kind) && given.kind !== "call";
    if (resumes) Object.assign(details, { duration, until });
    return tried || resumes ? { ...draft, startedAt: former.startedAt } : draft;
  }

  requireRoom(name: string, value: string): void {
    if (Buffer.byteLength(value) > Math.max(0, this.room)) throw invalidStep(name, overTheLimit);
  }

  /** Gives a step its outcome and its `order`. An answer whose `bytes` there is no room for becomes a failure. */
  end(draft: Draft, outcome: { value: string; bytes?: number } | { error: Failure }): Draft {
    const { name } = draft.details;
    if ("value" in outcome && (outcome.bytes ?? 0) > Math.max(0, this.room))
      return this.end(draft, { error: describeFailure(invalidStep(name, overTheLimit)) });
    const order = this.#nextOrder++;
    const details: StepDetails = { ...draft.details, order };
    if ("error" in outcome)
      details.error = this.room > 0 ? outcome.error : { ...outcome.error, stack: undefined, fields: undefined };
    const ended = { ...draft, details, value: "value" in outcome ? outcome.value : "" };
    this.#bytes += sizeOf(ended);
    this.#unstored.add(order);
    return ended;
  }

  /** For an outcome that was not stored after all. */
  withdraw(draft: Draft): void {
    if (this.#unstored.delete(draft.details.order as number)) this.#bytes -= sizeOf(draft);
  }

  toWrite(draft: Draft): StepWrite {
    const { id, token } = this.execution.held.claim;
    const write: StepWrite = { ...draft, id, token };
    const isSmall = this.size <= smallJournal.steps && this.#bytes <= smallJournal.bytes;
    if (!isSmall) write.swept = true;
    const head: Partial<JournalHead> = this.head ?? {};
    if (!write.swept && !draft.marks && !head.hurried) return write;
    const marks = mergedMarks(head, draft.marks);
    // Rounded down, so that few steps have to write the job's row for it.
    if (write.swept) marks.bytes = (this.#bytes + this.size * recordBytes) & -smallJournal.bytes;
    const changes = (Object.keys(marks) as (keyof JournalMarks)[]).some((mark) => marks[mark] !== head[mark]);
    write.marks = changes || head.hurried ? marks : undefined;
    // The write that noted its size has said so already. A write that says nothing of the journal may take a shortcut.
    if (!write.marks && draft.swept === undefined) write.swept = undefined;
    return write;
  }

  async write(draft: Draft): Promise<StepRecord> {
    try {
      const write = this.toWrite(draft);
      return this.accept(write, await this.execution.worker.stepWriter(this.store).add({ write, wanted: this.isHeld }));
    } finally {
      this.withdraw(draft);
    }
  }

  /** Takes the store's answer to a write. Throws if the claim was stale. */
  accept(write: StepWrite, stored: StepStored | null): StepRecord {
    const { execution, head } = this;
    if (!stored) {
      execution.abort("claim_lost");
      throw new AbortedError("claim_lost");
    }
    // The claim keeps step with the job's row.
    if (!head || head.hurried || write.marks)
      this.note({ name: stored.journal, hurried: undefined, ...mergedMarks(head, write.marks) });
    if (isProgress(write)) {
      execution.held.claim.attempts = 0;
      this.advanced = true;
      if (!isWait(write.details.kind)) this.crashes = 0;
    }
    this.#unstored.delete(stored.record.details.order as number);
    this.#keep(stored.record);
    if (stored.cancelling) execution.abort("cancelled");
    return stored.record;
  }

  /** Changes the claim's copy of `head`. */
  note(fields: Partial<JournalHead>): void {
    const { claim } = this.execution.held;
    const journal = { round: 0, ...this.head, ...fields } as JournalHead;
    claim.settings = { ...claim.settings, journal };
  }

  #keep(record: StepRecord) {
    const { name, kind } = record.details;
    this.#records.set(keyOf(name, kind), record);
    this.hasUndone ||= kind === "undo";
    if (isWaiting(record)) this.waiting.set(name, record);
    else if (isWait(kind)) this.waiting.delete(name);
  }
}
