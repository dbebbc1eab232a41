import type { StepKind, StepRecord, StepStore } from "../../backend/steps.js";
import { AbortedError, StepError, StrandworkError } from "../../errors.js";
import { defuse } from "../../support/callbacks.js";
import { Heap } from "../../support/heap.js";
import { decode } from "../../support/json.js";
import { collectAnswers } from "./answers.js";
import { type Draft, invalidStep, Journal } from "./journal.js";
import { enclosingStep } from "./nesting.js";
import { isWaiting, suspensionOf } from "./replay.js";
import type { SteppingExecution } from "./step-work.js";

/** A promise that the handler holds. */
interface Asker {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Stores a new step, up to its outcome or the start of its wait. It throws what ends the run. */
export type Perform = (draft: Draft) => Promise<StepRecord>;

/** Thrown by a `Perform` that has stored nothing, for the handler to see. */
export class Refusal {
  constructor(readonly error: unknown) {}
}

function give({ resolve, reject }: Asker, { details, value }: StepRecord) {
  if (details.error) reject(new StepError(details.name, details.error));
  else if (details.kind !== "event") resolve(decode(value));
  else resolve(details.timedOut ? null : { payload: decode(value) });
}

/**
 * The durable steps of one call of a handler. A run that must end early leaves the handler's promises pending for ever,
 * which is why no `catch` or `finally` sees it.
 */
export class StepRun {
  readonly journal: Journal;
  /** The step whose error ended the run. */
  blamed: string | undefined;
  readonly #names = new Set<string>();
  readonly #waiting = new Map<string, Asker>();
  readonly #ended = new Heap<{ order: number; record: StepRecord; asker: Asker }>((a, b) => a.order - b.order);
  /** A read that every step waits for. */
  #reading: Promise<unknown> | undefined;
  /** How many steps are at work or being stored. */
  #busy = 0;
  /** A wait has begun that may be over already. */
  #mayBeAnswered = false;
  #scheduled = false;
  #exit: { result: unknown } | { error: unknown } | undefined;
  #halted = false;
  #over = false;

  constructor(
    protected readonly execution: SteppingExecution,
    store: StepStore,
    private readonly done: Asker,
    onStored: () => void,
  ) {
    const journal = new Journal(execution, store, onStored);
    this.journal = journal;
    const stored = execution.held.claim.settings.journal;
    if (stored) this.#read(journal.load(stored.name).then(() => collectAnswers(journal)));
  }

  get isBusy(): boolean {
    return this.#busy > 0;
  }

  ask(name: string, kind: StepKind, perform: Perform): Promise<unknown> {
    // Marked as handled, since a handler may start several steps and get to this one only after it has failed.
    return defuse(
      new Promise((resolve, reject) => {
        if (this.#halted || this.#exit) return;
        const outer = enclosingStep(this);
        if (outer !== undefined)
          throw invalidStep(name, `was begun inside step ${JSON.stringify(outer)}, and steps cannot be nested`);
        if (this.execution.commitsItself)
          throw invalidStep(name, "must come before ctx.transaction or ctx.completeIn, which end the job");
        if (this.#names.has(name))
          throw invalidStep(
            name,
            `is used twice in one run. Give each ${kind === "event" ? "wait a { name }" : "step a name"} of its own`,
          );
        this.#names.add(name);
        void this.#track(() => this.#take(name, kind, perform, { resolve, reject }), name);
      }),
    );
  }

  /** The handler has returned or thrown. The run ends once the steps that it began are stored. */
  close(exit: { result: unknown } | { error: unknown }): void {
    if (this.#halted || this.#exit) return;
    this.#exit = exit;
    if (this.#busy) return;
    this.#finish();
  }

  async #take(name: string, kind: StepKind, perform: Perform, asker: Asker) {
    const { journal, execution } = this;
    if (this.#reading) await this.#reading;
    if (this.#halted) return;
    let record = journal.find(name);
    try {
      if (record && record.details.kind !== kind)
        throw new Refusal(
          invalidStep(name, `was stored by ${methods[record.details.kind]}, and is now ${methods[kind]}`),
        );
      if (!record) {
        // The process may have been frozen, and the lease's timer may not have run yet.
        if (!execution.worker.lease.holds() || execution.abortCode || !journal.isHeld())
          throw new AbortedError(execution.abortCode ?? "claim_lost");
        record = await perform(this.#begin(name, kind));
        this.#mayBeAnswered ||= kind === "event" || record.details.duration === 0;
      }
    } catch (error) {
      if (error instanceof Refusal) return asker.reject(error.error);
      throw error;
    }
    if (isWaiting(record)) this.#waiting.set(name, asker);
    else this.#ended.push({ order: record.details.order as number, record, asker });
  }

  #begin(name: string, kind: StepKind): Draft {
    try {
      return this.journal.begin(name, kind);
    } catch (error) {
      throw new Refusal(error);
    }
  }

  async #track(task: () => Promise<unknown>, step?: string) {
    this.#busy++;
    try {
      await task();
    } catch (error) {
      this.#halt(error, step);
    }
    this.#busy--;
    this.#schedule();
  }

  #read(answers: Promise<StepRecord[]>) {
    this.#mayBeAnswered = false;
    this.#reading = this.#track(async () => {
      for (const record of await answers) {
        const asker = this.#waiting.get(record.details.name);
        if (asker) this.#ended.push({ order: record.details.order as number, record, asker });
        this.#waiting.delete(record.details.name);
      }
      this.#reading = undefined;
    });
  }

  /** A step that the handler did not wait for can still fail the attempt, but does not hide the handler's own error. */
  #halt(error: unknown, step?: string) {
    if (this.#halted) return;
    this.#halted = true;
    if (this.#exit && "error" in this.#exit) return;
    this.#exit = { error };
    this.blamed = step;
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => this.#turn());
  }

  /**
   * Gives the handler one outcome in each turn of the event loop, in the order in which they were stored. It has then
   * acted on one before it gets the next, and so a `Promise.race` has the same winner in every run.
   */
  #turn() {
    this.#scheduled = false;
    const next = this.#exit ? undefined : this.#ended.first;
    if (next && next.order < this.journal.firstUnstored) {
      this.#ended.pop();
      this.journal.given = Math.max(this.journal.given, next.order);
      give(next.asker, next.record);
      if (this.#ended.first || this.#waiting.size) this.#schedule();
    } else if (this.#busy) return;
    else if (this.#exit) this.#finish();
    else if (this.#waiting.size && !this.execution.commitsItself) this.#suspend();
  }

  #suspend() {
    const { journal } = this;
    if (this.#mayBeAnswered) return this.#read(collectAnswers(journal));
    const waiting = [...this.#waiting.keys()].flatMap((name) => journal.waiting.get(name) ?? []);
    // A call whose child is to be retried is no longer waiting, and the next run begins it again.
    this.execution.postpone({
      delay: 0,
      ...(waiting.length === this.#waiting.size && suspensionOf(waiting, journal.size)),
    });
    this.#halt(new StrandworkError("snoozed", "The job is waiting; let this error pass"));
    this.#finish();
  }

  #finish() {
    const exit = this.#exit;
    if (this.#over || !exit) return;
    this.#over = true;
    if ("error" in exit) this.done.reject(exit.error);
    else this.done.resolve(exit.result);
  }
}

const methods = { step: "ctx.step", sleep: "ctx.sleep", event: "ctx.waitForEvent", call: "ctx.call" };
