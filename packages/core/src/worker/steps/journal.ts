import type { Failure } from "../../backend/backend.js";
import type { StepDetails, StepKind, StepRecord, StepStore, StepStored, StepWrite } from "../../backend/steps.js";
import { AbortedError, PermanentError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import type { SingleExecution } from "../running/own-commit.js";
import { mostStepBytes, mostSteps, smallJournal } from "./limits.js";
import { isWaiting } from "./replay.js";
import { persist } from "./step-writer.js";

export type Draft = Omit<StepWrite, "id" | "token">;

export const invalidStep = (name: string, problem: string, options?: ErrorOptions) =>
  new PermanentError(`Step ${JSON.stringify(name)} ${problem}`, options);

const sizeOf = ({ value, details: { error } }: Pick<StepRecord, "value" | "details">) =>
  Buffer.byteLength(value) +
  (error ? error.message.length + (error.stack?.length ?? 0) + JSON.stringify(error.fields ?? "").length : 0);

const overTheLimit = `takes the job's stored results over the limit of ${mostStepBytes} bytes`;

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
  /** This run has stored a step. */
  advanced = false;

  constructor(
    readonly execution: SingleExecution,
    readonly store: StepStore,
    private readonly onStored: () => void,
  ) {}

  get round(): number {
    return this.execution.held.claim.settings.journal?.round ?? 0;
  }

  /** How many more bytes of results it can take. */
  get room(): number {
    return mostStepBytes - this.#bytes;
  }

  get isSmall(): boolean {
    return this.size <= smallJournal.steps && this.#bytes <= smallJournal.bytes;
  }

  /** Outcomes from this `order` on cannot be given to the handler yet, or a replay would give them in another order. */
  get firstUnstored(): number {
    return this.#unstored.values().next().value ?? Infinity;
  }

  readonly isHeld = () => this.execution.held.execution === this.execution;

  /** Waits out an outage, for as long as this run has the job. */
  async ask<T>(read: () => Promise<T>): Promise<T> {
    const { events } = this.execution.worker;
    const answer = await persist(read, this.isHeld, (error) => events.report(error, "Could not read a job's steps"));
    if (answer === undefined) throw new AbortedError("claim_lost");
    return answer;
  }

  async load(journal: string): Promise<void> {
    const records = await this.ask(() => this.store.read(journal));
    this.size = records.length;
    for (const record of records) {
      this.#nextSlot = record.slot + 1;
      this.#nextOrder = Math.max(this.#nextOrder, (record.details.order ?? 0) + 1);
      this.#settled = Math.max(this.#settled, record.details.settled ?? 0);
      this.#bytes += sizeOf(record);
      this.#keep(record);
    }
    for (const record of records) this.retryIfDue(record);
  }

  find(name: string): StepRecord | undefined {
    return this.#records.get(name);
  }

  noteGiven({ slot, details }: StepRecord): void {
    this.#sawFailure ||= details.error !== undefined && slot >= this.#settled;
  }

  /**
   * Has a step that began before a retry by hand, and failed, begin again. Says whether it will. It will not if the
   * handler has gone on from a failure since it began: a parcel must not be sent once its payment has been refunded.
   */
  retryIfDue(record: StepRecord): boolean {
    const { name, error, round } = record.details;
    if (!error || round >= this.round || record.slot < this.#settled) return false;
    this.#records.delete(name);
    this.#retried.set(name, record);
    this.#bytes -= sizeOf(record);
    return true;
  }

  hasRoomFor(name: string): boolean {
    return this.size < mostSteps || this.#retried.has(name);
  }

  /** Finds a step its slot. */
  begin(name: string, kind: StepKind): Draft {
    const former = this.#retried.get(name);
    if (!former) this.size++;
    if (this.#sawFailure) this.#settled = this.#nextSlot;
    this.#sawFailure = false;
    const details: StepDetails = { name, kind, round: this.round };
    if (this.#settled) details.settled = this.#settled;
    if (kind === "call" && former?.details.childId) details.childId = former.details.childId;
    return { slot: former?.slot ?? this.#nextSlot++, details, value: "" };
  }

  /** Gives a step its outcome and its `order`. A result for which there is no room becomes a failure. */
  end(draft: Draft, outcome: { value: string; bytes?: number } | { error: Failure }): Draft {
    const { name } = draft.details;
    if ("value" in outcome && (outcome.bytes ?? Buffer.byteLength(outcome.value)) > Math.max(0, this.room))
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
    return this.isSmall ? { ...draft, id, token } : { ...draft, id, token, swept: true };
  }

  async write(draft: Draft): Promise<StepRecord> {
    try {
      const { stepWriter } = this.execution.worker;
      return this.accept(await stepWriter(this.store).add({ write: this.toWrite(draft), wanted: this.isHeld }));
    } finally {
      this.withdraw(draft);
    }
  }

  /** Takes the store's answer to a write. Throws if the claim was stale. */
  accept(stored: StepStored | null): StepRecord {
    const { execution, round } = this;
    if (!stored) {
      execution.abort("claim_lost");
      throw new AbortedError("claim_lost");
    }
    const { claim } = execution.held;
    // The claim keeps step with the job's row.
    claim.attempts = 0;
    if (!claim.settings.journal || claim.settings.journal.hurried)
      claim.settings = { ...claim.settings, journal: { name: stored.journal, round }, general: true };
    this.#unstored.delete(stored.record.details.order as number);
    this.#keep(stored.record);
    this.advanced = true;
    this.onStored();
    return stored.record;
  }

  #keep(record: StepRecord) {
    const { name } = record.details;
    this.#records.set(name, record);
    if (isWaiting(record)) this.waiting.set(name, record);
    else this.waiting.delete(name);
  }
}
