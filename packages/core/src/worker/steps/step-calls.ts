import type { StepRecord } from "../../backend/steps.js";
import { PermanentError, StrandworkError, UnsupportedError, ValidationError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import { jobOptions } from "../../job/options.js";
import { validatePayload } from "../../job/prepare.js";
import { reservedPrefix } from "../../policy/defaults.js";
import { eventKey } from "../../policy/events.js";
import { defuse } from "../../support/callbacks.js";
import { callback, checkKey, parse } from "../../support/input.js";
import { encode } from "../../support/json.js";
import type { Verdict } from "../settling/verdict.js";
import { childOf, type Parent } from "./child.js";
import { type Draft, invalidStep } from "./journal.js";
import { enclosingStep } from "./nesting.js";
import type { Request } from "./request.js";
import { callOptions, eventOptions, lengthOf, sleepOptions, stepOptions } from "./step-options.js";
import { StepRun } from "./step-run.js";
import { stepVerdict } from "./step-verdict.js";
import { StepWork, type WorkOptions } from "./step-work.js";
import type { Decision } from "./stepping-execution.js";
import { type Undoable, Undos } from "./undos.js";

const workSchema = callback<(tx?: unknown) => unknown>();
const noOptions: WorkOptions & { was?: string[] } = {};

/** A wait that is resumed keeps the length that it began with. */
const hasLength = ({ details }: Draft) => (details.duration ?? details.until) !== undefined;

/** Every run would make the same mistake, so it is a final failure. */
const refusal = (name: unknown, cause: unknown) =>
  invalidStep(String(name).slice(0, 255), `was refused. ${describeFailure(cause).message}`, { cause });

/** The methods of `StepContext`. */
export class StepCalls extends StepRun {
  /** It has had a step with a transaction, which a write of the job's row could conflict with or wait for. */
  transacts = false;
  /** The tries that have begun, and have given the handler no outcome. */
  readonly #tries = new Set<StepWork>();
  #abandoning: Promise<unknown> | undefined;
  #undos: Undos | undefined;
  #patches: Map<string, Promise<unknown>> | undefined;
  #parent: Promise<Parent> | undefined;

  step(name: unknown, given: unknown, settings?: unknown): Promise<unknown> {
    return this.#checked(name, () => {
      const work = typeof given === "function" ? (given as () => unknown) : parse(workSchema, given, "work");
      const options = settings === undefined ? noOptions : parse(stepOptions, settings);
      this.transacts ||= options.transaction === true;
      const request: Request = {
        name: checkKey("name", name),
        kind: "step",
        was: options.was,
        // A transaction that left no outcome has left no effect.
        finishes: options.undo && !options.transaction,
        perform: (draft, recordsStart) => this.#work(draft, work, options, recordsStart),
      };
      return options.undo ? this.#withUndo(request, { ...options, redo: work }) : request;
    });
  }

  sleep(name: unknown, length: unknown, options: unknown = {}): Promise<unknown> {
    const perform = this.#wait((draft) => ({ details: hasLength(draft) ? {} : lengthOf(length, "duration") }));
    return this.#checked(name, () => ({
      name: checkKey("name", name),
      kind: "sleep",
      ...parse(sleepOptions, options),
      perform,
    }));
  }

  waitForEvent(key: unknown, options: unknown = {}): Promise<unknown> {
    return this.#checked((options as { name?: unknown } | null)?.name ?? `event ${String(key)}`, () => {
      const event = parse(eventKey, key, "key");
      const { timeout, name = `event ${event}`, was } = parse(eventOptions, options);
      const perform = this.#wait((draft) => {
        const length = timeout === undefined || hasLength(draft) ? {} : lengthOf(timeout, "timeout");
        return { details: { wait: this.#waitName(draft), event, ...length }, swept: true };
      });
      return { name, kind: "event", was, perform };
    });
  }

  call(name: unknown, job: unknown, payload: unknown, settings: unknown): Promise<unknown> {
    const { held, worker } = this.execution;
    return this.#checked(name, () => {
      const { detach, undo, was, ...given } = parse(callOptions, settings ?? {});
      if (detach && undo) throw new ValidationError("undo", "cannot go with detach, since the child may end later");
      const perform = this.#wait(async (draft) => {
        const wait = this.#waitName(draft);
        const parent = await this.#readParent();
        const child = await childOf(worker, held.claim, parent, wait, {
          job,
          payload,
          options: parse(jobOptions, given),
          undoes: undo && true,
        });
        // Only a job that holds a key, or is waited for, can be in a cycle of waits.
        const mayBlock = (parent.strand ?? parent.singleton ?? held.claim.settings.caller ?? null) !== null;
        const strand = (mayBlock && child.strand) || undefined;
        const details = { wait, event: wait, strand, detached: detach || undefined, undo: undo && (true as const) };
        const marks = { calls: true as const, undo: undo && ("possible" as const) };
        return { details, child, marks, swept: true };
      });
      const request: Request = { name: checkKey("name", name), kind: "call", was, perform };
      return undo ? this.#withUndo(request, { undo }) : request;
    });
  }

  patched(id: unknown): Promise<unknown> {
    this.#patches ??= new Map();
    const known = this.#patches.get(id as string) ?? (this.journal.find(id as string, "patch") && this.lull(true));
    const answer =
      known ??
      this.#checked(id, () => ({
        name: checkKey("id", id),
        kind: "patch",
        perform: (draft) => this.journal.write(draft),
      }));
    this.#patches.set(id as string, answer);
    return answer;
  }

  continueAs(payload: unknown): Promise<never> {
    const { commitsItself, held, task, worker } = this.execution;
    const refuse = (problem: string, cause?: unknown) => new PermanentError(`ctx.continueAs ${problem}`, { cause });
    if (enclosingStep(this)) throw refuse("ends the run, and so cannot be used inside a step");
    if (commitsItself) throw refuse("cannot follow ctx.transaction or ctx.completeIn, which end the job");
    if (held.claim.pipelineId !== null) throw refuse("cannot be used in a pipeline, which decides a job's payload");
    const decide = async (): Promise<Decision> => {
      try {
        const text = encode(payload, "payload", worker.maxPayloadBytes);
        await validatePayload(task.spec, payload);
        return { kind: "continue", payload: text };
      } catch (error) {
        throw error instanceof ValidationError ? refuse(`was refused. ${error.message}`, error) : error;
      }
    };
    this.close({ result: undefined, decision: defuse(decide()) });
    return this.never();
  }

  /** `undefined` if the handler may complete its job now. Otherwise it settles, if ever, as the next step would begin. */
  beforeCompleting(): Promise<unknown> | undefined {
    const name = "ctx.transaction";
    // As a step that never begins, it throws what the job unwinds for.
    if (this.journal.head?.unwinding || this.journal.find(name, "step"))
      return this.ask({ name, kind: "step", forward: true, perform: () => this.never() });
    return this.replay.missing && this.untilReplayed();
  }

  /** For `ctx.completeIn`, whose transaction is open and cannot wait. */
  requireReady(): void {
    const { missing } = this.replay;
    const problem =
      (this.#tries.size && "a step was still at work") ||
      (missing && `stored step ${JSON.stringify(missing.details.name)} had not been asked for`) ||
      (this.journal.head?.unwinding && "the job was being unwound");
    if (problem) throw new StrandworkError("invalid", `ctx.completeIn was called while ${problem}`);
  }

  /** Resolves once the steps that are under way now have ended. */
  settled(): Promise<unknown> {
    return this.tasks.settled();
  }

  /** Keeps the run from ending or being suspended until this is done. */
  stayFor(work: Promise<unknown>): void {
    this.tasks.add(() => work);
  }

  /** Stores what became of the work that has not returned, and takes the steps into the verdict. */
  amend(verdict: Verdict, thrown: unknown): Verdict | Promise<Verdict> {
    const tries = [...this.#tries];
    if (this.execution.abortCode && tries.length)
      this.#abandoning ??= Promise.allSettled(tries.map((work) => work.abandon()));
    const amended = () =>
      stepVerdict(verdict, this.journal, { thrown, tries, blamed: this.blamed, snoozing: this.execution.snoozing });
    return this.#abandoning?.then(amended) ?? amended();
  }

  protected unwind() {
    return this.#allUndos.run();
  }

  get #allUndos(): Undos {
    this.#undos ??= new Undos(this.journal, this.execution, (draft, work, options) => this.#work(draft, work, options));
    return this.#undos;
  }

  #withUndo(request: Request, options: Undoable): Request {
    return { ...request, forward: true, onAsked: (name) => this.#allUndos.add(name, options) };
  }

  async #work(draft: Draft, work: (tx?: unknown) => unknown, options: WorkOptions, recordsStart = false) {
    const stepWork = new StepWork(this.journal, this.execution, draft, options, this);
    this.#tries.add(stepWork);
    const record = await stepWork.run(work, recordsStart);
    this.#tries.delete(stepWork);
    return record;
  }

  /** Its arguments are read only when it begins, so a stored wait is replayed whatever they are by then. */
  #wait(describe: (draft: Draft) => Partial<WaitDraft> | Promise<Partial<WaitDraft>>): Request["perform"] {
    const { journal } = this;
    const { task, worker } = this.execution;
    worker.habits.noteWait(task.spec);
    return async (draft): Promise<StepRecord> => {
      let wait: Draft;
      try {
        const { details, ...rest } = await describe(draft);
        wait = { ...draft, ...rest, details: { ...draft.details, ...details } };
      } catch (error) {
        // An asynchronous schema may have failed for a reason that passes.
        if (!(error instanceof ValidationError || error instanceof UnsupportedError)) throw error;
        return journal.write(journal.end(draft, { error: describeFailure(refusal(draft.details.name, error)) }));
      }
      if (journal.head?.unwinding && (await this.cleanup.hasNoTimeFor(wait.details))) return this.stop(draft);
      const { child } = wait;
      if (!child || !worker.telemetry) return journal.write(wait);
      return worker.telemetry.enqueue([child], (trace) => {
        if (trace) child.settings.trace = trace;
        return journal.write(wait);
      });
    };
  }

  #checked(label: unknown, check: () => Request): Promise<unknown> {
    let request: Request;
    try {
      request = check();
    } catch (error) {
      return defuse(Promise.reject(refusal(label, error)));
    }
    return this.ask(request);
  }

  /** No other claim has this token, so no other wait has this name. */
  #waitName({ slot }: Draft): string {
    const { id, token } = this.execution.held.claim;
    return `${reservedPrefix}${id}:${token}:${slot}`;
  }

  #readParent(): Promise<Parent> {
    const { held, worker } = this.execution;
    this.#parent ??= this.journal
      .ask(() => worker.backend.findJobs({ ids: [held.claim.id] }, { limit: 1 }))
      .then(([job]) => job ?? { strand: null, singleton: null, priority: 0, tag: held.claim.name });
    return this.#parent;
  }
}

type WaitDraft = Omit<Draft, "details"> & { details: Partial<Draft["details"]> };
