import type { StepKind, StepRecord, StepStore } from "../../backend/steps.js";
import { StepError, StrandworkError } from "../../errors.js";
import { readFailure } from "../../job/failure.js";
import { defuse } from "../../support/callbacks.js";
import { Heap } from "../../support/heap.js";
import { decode } from "../../support/json.js";
import { abortedError } from "../running/own-commit.js";
import { collectAnswers } from "./answers.js";
import { type Draft, invalidStep, Journal } from "./journal.js";
import { mostSteps } from "./limits.js";
import { enclosingStep } from "./nesting.js";
import { isWaiting, suspensionOf } from "./replay.js";
import { StepPromise } from "./step-promise.js";
import type { SteppingExecution } from "./step-work.js";

/** Settles a promise that someone holds. */
export interface Asker {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Stores a new step, up to its outcome or the start of its wait. It throws what ends the run. */
export type Perform = (draft: Draft) => Promise<StepRecord>;

/** Thrown by a `Perform` that has stored nothing, for the handler to see. */
export class Refusal {
  constructor(readonly error: unknown) {}
}

const methods = { step: "ctx.step", sleep: "ctx.sleep", event: "ctx.waitForEvent", call: "ctx.call" };

function give({ resolve, reject }: Asker, { details, value }: StepRecord) {
  if (details.error) reject(new StepError(details.name, readFailure(details.error)));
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
  protected blamed: string | undefined;
  readonly #names = new Set<string>();
  readonly #waiting = new Map<string, Asker>();
  readonly #ended = new Heap<{ order: number; record: StepRecord; asker: Asker }>((a, b) => a.order - b.order);
  /** Steps that are at work or being stored, and whatever else the run must wait for. */
  readonly #tasks = new Set<Promise<void>>();
  /** A read that every step waits for. */
  #reading: Promise<unknown> | undefined;
  /** A wait has begun that may be over already. */
  #mayBeAnswered = false;
  #scheduled = false;
  /** Since when the handler has seemed to do nothing but wait. */
  #idleSince: number | undefined;
  #patience: NodeJS.Timeout | undefined;
  #suspended = false;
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

  /** Resolves once the steps that are under way now have ended. */
  settled(): Promise<unknown> {
    return Promise.all(this.#tasks);
  }

  /** Keeps the job from being suspended while its handler may be awaiting this. */
  stayFor(work: Promise<unknown>): void {
    this.#track(() => work);
  }

  ask(name: string, kind: StepKind, perform: Perform): Promise<unknown> {
    this.#wentOn();
    if (this.#exit) return new Promise(() => {});
    const misuse = this.#misuse(name, kind);
    if (misuse) return defuse(Promise.reject(invalidStep(name, misuse)));
    this.#names.add(name);
    let settle: Asker;
    const promise = new StepPromise((resolve, reject) => {
      settle = { resolve, reject };
    });
    // A handler may start several steps, and get to this one only after it has failed.
    defuse(promise).pending = { run: this, name };
    const settling = (how: keyof Asker) => (value: unknown) => {
      promise.pending = undefined;
      settle[how](value);
    };
    this.#track(
      () => this.#take(name, kind, perform, { resolve: settling("resolve"), reject: settling("reject") }),
      name,
    );
    return promise;
  }

  /** The handler has returned or thrown. The run ends once the steps that it began are stored. */
  close(exit: { result: unknown } | { error: unknown }): void {
    this.#wentOn();
    if (this.#exit) return;
    this.#exit = exit;
    if (!this.#tasks.size) this.#finish();
  }

  #misuse(name: string, kind: StepKind): string | undefined {
    const outer = enclosingStep(this);
    if (outer) return `was begun inside step ${JSON.stringify(outer.name)}, and steps cannot be nested`;
    if (this.execution.commitsItself) return "must come before ctx.transaction or ctx.completeIn, which end the job";
    if (this.#names.has(name))
      return `is used twice in one run. Give each ${kind === "event" ? "wait a { name }" : "step a name"} of its own`;
  }

  #wentOn() {
    const { worker, held } = this.execution;
    if (this.#suspended) worker.strayWork.found(worker, held, performance.now() - Number(this.#idleSince));
    this.#suspended = false;
    this.#idleSince = undefined;
    clearTimeout(this.#patience);
  }

  async #take(name: string, kind: StepKind, perform: Perform, asker: Asker) {
    const { journal, execution } = this;
    if (this.#reading) await this.#reading;
    if (this.#halted) return;
    let record = journal.find(name);
    if (record && record.details.kind !== kind)
      return asker.reject(
        invalidStep(name, `was stored by ${methods[record.details.kind]}, and is now ${methods[kind]}`),
      );
    if (!record) {
      // The process may have been frozen, and the lease's timer may not have run yet.
      if (!execution.worker.lease.holds() || execution.abortCode || !journal.isHeld()) throw abortedError(execution);
      if (!journal.hasRoomFor(name))
        return asker.reject(invalidStep(name, `is one more than the limit of ${mostSteps} steps for a job`));
      try {
        record = await perform(journal.begin(name, kind));
      } catch (error) {
        if (error instanceof Refusal) return asker.reject(error.error);
        throw error;
      }
      this.#mayBeAnswered ||= kind === "event" || record.details.duration === 0;
    }
    if (isWaiting(record)) this.#waiting.set(name, asker);
    else this.#ended.push({ order: record.details.order as number, record, asker });
  }

  #track(task: () => Promise<unknown>, step?: string): Promise<void> {
    const end = () => {
      this.#tasks.delete(tracked);
      this.#schedule();
    };
    const tracked = task().then(end, (error) => {
      this.#halt(error, step);
      end();
    });
    this.#tasks.add(tracked);
    return tracked;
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
      this.journal.noteGiven(next.record);
      give(next.asker, next.record);
      if (this.#ended.first || this.#waiting.size) this.#schedule();
    } else if (this.#tasks.size) return;
    else if (this.#exit) this.#finish();
    else if (this.#waiting.size && !this.execution.commitsItself) this.#suspend();
  }

  #suspend() {
    const { journal, execution } = this;
    if (this.#mayBeAnswered) return this.#read(collectAnswers(journal));
    this.#idleSince ??= performance.now();
    const left =
      this.#idleSince + execution.worker.strayWork.patienceFor(execution.held.claim.name) - performance.now();
    clearTimeout(this.#patience);
    if (left >= 1) {
      this.#patience = setTimeout(() => this.#schedule(), left);
      return;
    }
    const waiting = [...this.#waiting.keys()].flatMap((name) => journal.waiting.get(name) ?? []);
    // A call whose child is to be retried is no longer waiting, and the next run begins it again.
    execution.postpone({ delay: 0, ...(waiting.length === this.#waiting.size && suspensionOf(waiting, journal.size)) });
    this.#suspended = true;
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
