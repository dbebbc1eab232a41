import type { Journal as JournalHead } from "../../backend/job.js";
import type { StepRecord, StepStore } from "../../backend/steps.js";
import { StrandworkError, UnwindingError } from "../../errors.js";
import { isFromStep, isPermanent } from "../../job/failure.js";
import { deadlineOf, payloadSlot } from "../../policy/steps.js";
import { errorOfUnwinding } from "../../policy/unwinding.js";
import { defuse } from "../../support/callbacks.js";
import { abortedError } from "../running/own-commit.js";
import { maxAttemptsFor } from "../settling/verdict.js";
import { collectAnswers, isCutShort } from "./answers.js";
import { Cleanup } from "./cleanup.js";
import { breakDeadlock } from "./deadlock.js";
import { wakeEarlySleeper } from "./early-sleeper.js";
import { type Draft, invalidStep, Journal } from "./journal.js";
import { mostSteps } from "./limits.js";
import { enclosingStep } from "./nesting.js";
import { Outcomes } from "./outcomes.js";
import { Patience } from "./patience.js";
import { withPins } from "./pinned-payload.js";
import type { PlainAwaits } from "./plain-awaits.js";
import { Replay } from "./replay.js";
import type { Asked, Request } from "./request.js";
import { type Asker, promiseFor, StepPromise } from "./step-promise.js";
import { isInDoubt } from "./step-work.js";
import type { Decision, SteppingExecution } from "./stepping-execution.js";
import { Tasks } from "./tasks.js";
import { backoffOf, isWaiting, suspensionOf } from "./waits.js";

export type Exit = { result: unknown; decision?: Promise<Decision> } | { error: unknown };

/** A handler may swallow errors in an endless loop. */
const mostStrays = 1000;

export const snoozedError = () => new StrandworkError("snoozed", "The job is waiting; let this error pass");

/**
 * Decides when the steps of one call of a handler begin, and when it gets their outcomes. A run that must end early
 * leaves the handler's promises pending for ever, which is why no `catch` or `finally` sees it.
 */
export abstract class StepRun {
  readonly journal: Journal;
  protected readonly cleanup: Cleanup;
  protected replay = new Replay([]);
  /** The step whose error ended the run. */
  protected blamed: string | undefined;
  /** Steps that are at work or being stored, and whatever else the run must wait for. */
  protected readonly tasks = new Tasks(() => this.#schedule(), this.#halt.bind(this));
  /** New steps that may not begin yet. */
  #held: Asked[] = [];
  readonly #names = new Set<string>();
  readonly #outcomes = new Outcomes();
  /** Each is called once there is no outcome to give. */
  readonly #lulls: (() => void)[] = [];
  #onReplayed: (() => void) | undefined;
  readonly #patience: Patience;
  /** The `order` of the last outcome that an earlier run stored. */
  #storedBefore = 0;
  /** Stands for each step whose next try is not due yet. */
  readonly #backoffs: StepRecord[] = [];
  #hurried = false;
  #repeats = false;
  /** A read or write that every new step waits for. */
  #paused = false;
  /** A wait may be over already. */
  #mayBeAnswered = false;
  #checkedForDeadlock = false;
  #scheduled = false;
  #suspended = false;
  #exit: Exit | undefined;
  #halted = false;
  #over = false;

  constructor(
    protected readonly execution: SteppingExecution,
    store: StepStore,
    private readonly done: Asker,
    private readonly awaits: PlainAwaits | undefined,
    private pins: string | undefined,
  ) {
    this.journal = new Journal(execution, store);
    this.cleanup = new Cleanup(this.journal);
    this.#patience = new Patience(this.journal, (waited) => {
      this.#mayBeAnswered ||= waited > 20;
      this.#schedule();
    });
  }

  /** Undoes the job's steps, and decides its end. It gives the children to wait for instead, if there are any. */
  protected abstract unwind(): Promise<{ error: unknown } | { children: StepRecord[] }>;

  /** Reads the job's steps, and calls its handler unless there are children to end first. */
  resume(head: JournalHead, payload: unknown, call: (payload: unknown) => void): void {
    const { journal } = this;
    this.#hurried = head.hurried === true;
    this.tasks.add(async () => {
      await journal.load(head);
      this.#storedBefore = Math.max(0, ...journal.path.map(({ details }) => details.order ?? 0));
      await collectAnswers(journal);
      const children = journal.children.filter((record) => isCutShort(journal, record));
      if (children.length) return this.#suspend(children);
      this.replay = new Replay(journal.path);
      this.#repeats = !this.replay.isOver;
      const pins = journal.find("", "payload")?.value;
      if (pins) this.pins = undefined;
      if (this.execution.abortCode) throw abortedError(this.execution);
      call(pins ? withPins(pins, this.execution.held.claim.payload, payload) : payload);
    });
  }

  /** An earlier run has been where the handler now is. */
  get isRepeating(): boolean {
    return this.#repeats && !enclosingStep(this);
  }

  get areSideBySide(): boolean {
    return this.#outcomes.outstanding > 1;
  }

  /** The handler is replayed only for its undos to be known. */
  get #isSealed(): boolean {
    const unwinding = this.journal.head?.unwinding;
    return unwinding !== undefined && (unwinding.sealed ?? this.journal.hasUndone);
  }

  /** The run is to end, whatever the handler still awaits. */
  get #isAtItsEnd(): boolean {
    return this.#exit !== undefined || this.#isSealed || this.cleanup.hasLooped;
  }

  /** Resolves later than any stored outcome that can be given, as the write that it stands for did in an earlier run. */
  lull<T>(value?: T): Promise<T> {
    const { promise, asker } = promiseFor(this, "");
    promise.pending = undefined;
    this.#lulls.push(() => asker.resolve(value));
    this.#schedule();
    return promise as Promise<T>;
  }

  protected never(): Promise<never> {
    return new StepPromise(() => {}) as Promise<unknown> as Promise<never>;
  }

  /** Resolves once the handler has asked for every stored step. */
  protected untilReplayed(): Promise<unknown> {
    const { promise, asker } = promiseFor(this, "");
    this.#onReplayed = asker.resolve as () => void;
    this.#schedule();
    return promise;
  }

  ask(request: Request): Promise<unknown> {
    const { journal, cleanup } = this;
    const { kind } = request;
    this.#wentOn();
    // An undo runs after the handler's end, and would wait for ever.
    if (this.#exit && !this.replay.missing && !enclosingStep(this)) return this.never();
    if (this.execution.snoozing && !this.#halted) return defuse(Promise.reject(snoozedError()));
    const name = (request.was && journal.storedName([request.name, ...request.was])) ?? request.name;
    const record = journal.find(name, kind);
    const { site } = cleanup;
    if (record?.details.stopped) cleanup.noteTold(site);
    if (!record && cleanup.loopsAt(site)) {
      this.#schedule();
      return this.never();
    }
    const misuse = this.#misuse(name, request);
    if (misuse) return defuse(Promise.reject(invalidStep(request.name, misuse)));
    const { promise, asker } = promiseFor(this, name);
    const fits = !record || record.details.kind === kind;
    if (record && fits) this.replay.noteAsked(record);
    if (fits) request.onAsked?.(name);
    const contested = this.#outcomes.areContested;
    if (kind !== "patch") this.#outcomes.outstanding++;
    if (record && fits && (record.details.order !== undefined || isWaiting(record))) {
      this.#outcomes.expect(record, asker);
      this.#schedule();
    } else {
      const after = this.#outcomes.given;
      this.#offer({ request, name, asker, after, cleansUp: cleanup.isUnderWay, site, contested });
    }
    return promise;
  }

  /** The handler has returned or thrown. The run ends once the steps that it began are stored. */
  close(exit: Exit): void {
    this.#wentOn();
    if (this.#exit) return;
    this.#exit = exit;
    if (this.tasks.size || this.#held.length) this.#schedule();
    else this.#rest();
  }

  /** The run was aborted, which ends any patience with its handler. */
  onAbort(): void {
    this.#schedule();
  }

  #misuse(name: string, { kind, name: given }: Request): string | undefined {
    const outer = enclosingStep(this);
    const part = this.journal.hasUndone ? "the undo of step" : "step";
    if (outer) return `was begun inside ${part} ${JSON.stringify(outer.name)}, and steps cannot be nested`;
    if (this.execution.commitsItself) return "must come before ctx.transaction or ctx.completeIn, which end the job";
    if (kind === "patch" || this.#names.size < this.#names.add(name).size) return undefined;
    if (name !== given) return `was once named ${JSON.stringify(name)}, which another step of this run is named`;
    return `is used twice in one run. Give each ${kind === "event" ? "wait a { name }" : "step a name"} of its own`;
  }

  #wentOn() {
    const { worker, held } = this.execution;
    if (this.#suspended) wakeEarlySleeper(worker, held, this.#patience.waited);
    this.#suspended = false;
    // What it asks for may be refused, and then nothing else would look at the run again.
    if (this.#patience.waited) this.#schedule();
    this.#patience.reset();
    this.awaits?.noteStep();
  }

  get #mayBegin(): boolean {
    if (this.#paused || this.#halted || this.#isSealed) return false;
    // A step that the handler has not waited for is stored all the same.
    const exit = this.#exit;
    return exit ? "result" in exit && !this.replay.missing && !this.journal.head?.unwinding : this.replay.isOver;
  }

  #offer(asked: Asked) {
    if (this.pins && this.#mayBegin) this.#storePins(this.pins);
    if (this.#mayBegin && !this.#held.length) return this.tasks.add(() => this.#begin(asked), asked.name);
    this.#held.push(asked);
    this.#schedule();
  }

  #storePins(value: string) {
    this.pins = undefined;
    const details = { name: "", kind: "payload" as const, round: 0 };
    this.#pause(() => this.journal.write({ slot: payloadSlot, details, value }));
  }

  #pause(work: () => Promise<unknown>) {
    this.#paused = true;
    this.tasks.add(() => work().finally(() => (this.#paused = false)));
  }

  #mustFinish({ request, name }: Asked): boolean {
    const record = this.journal.find(name, request.kind);
    return request.finishes === true && record?.details.kind === "step" && isInDoubt(record.details);
  }

  async #begin(asked: Asked) {
    const { journal, execution } = this;
    const { request, name, asker, after } = asked;
    const { kind } = request;
    const tried = journal.find(name, kind);
    if (tried?.details.retryAfter && (await this.#backsOff(tried))) return void this.#backoffs.push(backoffOf(tried));
    // The process may have been frozen, and the lease's timer may not have run yet.
    if (!execution.worker.lease.holds() || execution.abortCode || !journal.isHeld()) throw abortedError(execution);
    if (!journal.hasRoomFor(name, kind))
      return asker.reject(invalidStep(name, `is one more than the limit of ${mostSteps} steps for a job`));
    this.#repeats = false;
    // Were its start not stored, a later run could take another path, and leave its effect behind.
    const recordsStart = asked.contested || journal.followsFailure;
    const draft = journal.begin({ name, kind, after });
    const { head } = journal;
    const goesForward = head?.unwinding && kind !== "patch" && (request.forward || !asked.cleansUp);
    if (goesForward) draft.details.round = head.round;
    const stops = goesForward && !this.#mustFinish(asked);
    const record = await (stops ? this.stop(draft) : request.perform(draft, recordsStart));
    if (record.details.stopped) this.cleanup.noteTold(asked.site);
    this.#mayBeAnswered ||= kind === "event" || record.details.duration === 0 || record.details.until !== undefined;
    if (kind === "patch") asker.resolve(true);
    else this.#outcomes.expect(record, asker);
  }

  async #backsOff(tried: StepRecord): Promise<boolean> {
    const { journal } = this;
    return !this.#hurried && !isCutShort(journal, tried) && deadlineOf(backoffOf(tried)) > (await journal.now());
  }

  /** Gives a step the error of the job's unwinding, with none of its work done. */
  protected stop({ details: { atWork, inDoubt, ...details }, ...draft }: Draft): Promise<StepRecord> {
    const { journal } = this;
    const stopped = { ...details, round: Number(journal.head?.round), stopped: true as const };
    return journal.write(journal.end({ ...draft, details: stopped }, { error: errorOfUnwinding(journal.head) }));
  }

  #collect() {
    this.#mayBeAnswered = false;
    this.#pause(async () => {
      for (const record of await collectAnswers(this.journal)) this.#outcomes.answer(record);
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
    if (this.#scheduled || this.#over) return;
    this.#scheduled = true;
    setImmediate(() => this.#turn());
  }

  /**
   * Gives the handler one outcome in each turn of the event loop, in the order in which they were stored. It has then
   * acted on one before it gets the next, and so a `Promise.race` has the same winner in every run.
   */
  #turn() {
    this.#scheduled = false;
    if (this.#onReplayed && !this.replay.missing) {
      this.#lulls.push(this.#onReplayed);
      this.#onReplayed = undefined;
    }
    const next = this.#nextOutcome;
    if (next) {
      // Which steps clean up is told by the outcome that came last, so no branch may be left behind in an await.
      const turns = this.cleanup.includes(next.details) !== this.cleanup.isUnderWay;
      if (!turns || !this.#patience.lasts(this.awaits)) this.#giveNext();
    } else if (this.#lulls.length && !this.#halted) {
      for (const lull of this.#lulls.splice(0)) lull();
      this.#schedule();
    } else if (this.#held.length && this.#mayBegin) for (const asked of this.#held.splice(0)) this.#offer(asked);
    else if (!this.tasks.size) this.#rest();
  }

  get #nextOutcome(): StepRecord | undefined {
    const { next } = this.#outcomes;
    if (!next || this.#halted || (this.#exit && !this.replay.missing)) return undefined;
    const order = next.details.order as number;
    if (order >= this.journal.firstUnstored || !this.replay.allows(order)) return undefined;
    // The handler of a job that has failed has had its say already.
    return next.details.stopped && this.#isSealed && !this.replay.missing ? undefined : next;
  }

  #giveNext() {
    const record = this.#outcomes.giveNext();
    this.journal.noteGiven(record);
    this.replay.noteGiven(record);
    this.#patience.reset();
    this.cleanup.isUnderWay = this.cleanup.includes(record.details);
    const caughtUp = this.#outcomes.given > this.#storedBefore || (this.replay.isOver && !this.#outcomes.waiting.size);
    if (caughtUp && !this.#isSealed) this.#repeats = false;
    if (this.#outcomes.outstanding || this.#lulls.length || this.#held.length || this.#isAtItsEnd) this.#schedule();
  }

  /** Nothing is under way, and there is nothing to give. */
  #rest() {
    const { journal, execution } = this;
    const exit = this.#exit;
    const { missing } = this.replay;
    if (this.#halted || (exit && (execution.snoozing || execution.abortCode))) return this.#finish();
    if (!missing && (this.#isSealed || (exit && journal.head?.unwinding))) return this.#unwind();
    if (!missing && this.cleanup.hasLooped) return this.#patience.lasts(this.awaits) || this.#unwind();
    // A step that has begun is seen through, even if the handler has returned without it.
    if (exit && "result" in exit && this.#backoffs.length && !execution.commitsItself)
      return this.#suspend(this.#backoffs);
    if (exit && (!missing || this.#isOwnFailure(exit))) return this.#finish();
    const needsRun = this.#isAtItsEnd || this.#outcomes.outstanding || this.#held.length || this.#onReplayed;
    if (!needsRun || execution.commitsItself) return;
    // The handler has swallowed the error of its own snooze, and now awaits steps.
    if (execution.snoozing) return this.#patience.lasts(this.awaits) || this.#end();
    if (missing) return this.#patience.lasts(this.awaits) || this.#restOffPath(missing);
    if (this.#mayBeAnswered) return this.#collect();
    if ((this.#outcomes.waiting.size || this.#backoffs.length) && !this.#patience.lasts(this.awaits)) this.#wait();
  }

  /** The handler has nothing left to await but what outlasts a run. */
  #wait() {
    const { journal } = this;
    const waiting = [...this.#outcomes.waiting.keys()].flatMap((name) => journal.waiting.get(name) ?? []);
    if (!this.#checkedForDeadlock && waiting.some(({ details }) => details.strand)) {
      this.#checkedForDeadlock = true;
      return this.tasks.add(() => journal.ask(() => breakDeadlock(journal)));
    }
    // A call whose child is to be retried is no longer waiting, and the next run begins it again. That run's awaits are
    // also followed, if this one's were not.
    if (waiting.length < this.#outcomes.waiting.size || !this.awaits) return this.#end({ kind: "snooze", delay: 0 });
    this.#suspend([...waiting, ...this.#backoffs]);
    this.#suspended = true;
  }

  /** Such an error fails the attempt as any other would. But it must not end an unwinding before the undos are known. */
  #isOwnFailure(exit: Exit): boolean {
    const { held, task } = this.execution;
    if (!("error" in exit) || isFromStep(exit.error)) return false;
    const isFinal = isPermanent(exit.error) || held.claim.attempts + 1 >= maxAttemptsFor(held.claim, task.spec);
    return !(isFinal && this.journal.head?.unwinding);
  }

  /** The handler has ended or come to rest without asking for a stored step. */
  #restOffPath(missing: StepRecord) {
    const patch = this.#held.findIndex(({ request }) => request.kind === "patch");
    const owesUndo = ({ details }: StepRecord) => details.undo && (!details.error || details.inDoubt);
    if (patch >= 0) {
      this.#held.splice(patch, 1)[0]?.asker.resolve(false);
      this.#patience.reset();
      this.#schedule();
    } else if (this.#outcomes.next && this.#outcomes.next.details.after === undefined) {
      // Under format 2, a deploy could reorder steps.
      this.#giveNext();
      this.#schedule();
    } else if (this.#isSealed && !this.replay.allMissing.some(owesUndo)) this.#unwind();
    else if (this.execution.abortCode) {
      this.#halt(abortedError(this.execution));
      this.#finish();
    } else if (!this.#stopStrays()) {
      const asked = this.#held[0]?.name;
      const suspension = { kind: "misfit" as const, step: missing.details.name, asked, waiting: 0, timed: true };
      this.#suspended = !this.#exit;
      this.#end({ kind: "snooze", delay: 0, suspension: { ...suspension, size: this.journal.size } });
    }
  }

  /**
   * An earlier run may have met an error outside any step, and stored the steps of a `catch`. The job's unwinding leads
   * the handler there again, by the error that its new steps would throw in any case. Says whether there were any.
   */
  #stopStrays(): boolean {
    const { journal } = this;
    if (!journal.head?.unwinding || this.#exit || this.#names.size > journal.size + mostStrays) return false;
    const strays = this.#held.filter(({ name, request }) => !journal.find(name, request.kind));
    if (!strays.length) return false;
    this.#held = this.#held.filter((asked) => !strays.includes(asked));
    for (const { name, asker } of strays) asker.reject(new UnwindingError(name, errorOfUnwinding(journal.head)));
    this.#outcomes.outstanding -= strays.length;
    this.#patience.reset();
    this.#schedule();
    return true;
  }

  #unwind() {
    const unfinished = this.#held.splice(0).filter((asked) => this.#mustFinish(asked));
    this.#halted = true;
    this.#exit = { error: snoozedError() };
    this.replay = new Replay([]);
    this.tasks.add(async () => {
      try {
        for (const asked of unfinished) await this.#begin(asked);
        const end = await this.unwind();
        if ("children" in end) this.#suspend(end.children);
        else this.#exit = end;
      } catch (error) {
        this.#exit = { error };
      }
    });
  }

  #suspend(waiting: StepRecord[]) {
    this.#end({ kind: "snooze", delay: 0, ...suspensionOf(waiting, this.journal.size) });
  }

  #end(decision?: Decision) {
    if (decision) this.execution.decide(decision);
    this.#halted = true;
    this.#exit = { error: snoozedError() };
    this.#finish();
  }

  #finish() {
    const exit = this.#exit;
    if (this.#over || !exit) return;
    this.#over = true;
    if ("error" in exit) this.done.reject(exit.error);
    else if (!exit.decision || this.execution.snoozing) this.done.resolve(exit.result);
    else exit.decision.then((decision) => this.done.resolve(this.execution.decide(decision)), this.done.reject);
  }
}
