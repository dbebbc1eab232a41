import { z } from "zod";
import type { StepKind, StepRecord } from "../../backend/steps.js";
import { StepError, UnsupportedError, ValidationError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import { reservedPrefix } from "../../policy/defaults.js";
import { eventKey } from "../../policy/events.js";
import { defuse } from "../../support/callbacks.js";
import { callback, checkKey, duration, key, parse } from "../../support/input.js";
import type { Verdict } from "../settling/verdict.js";
import { childOf } from "./child.js";
import { type Draft, invalidStep } from "./journal.js";
import { type Perform, Refusal, StepRun } from "./step-run.js";
import { StepWork } from "./step-work.js";

const workSchema = callback<(tx?: unknown) => unknown>();
const stepOptions = z.strictObject({ transaction: z.boolean().default(false) });
const eventOptions = z.strictObject({ timeout: duration.optional(), name: key.optional() });

/** Every run would make the same mistake, so it is a final failure. */
const refusal = (name: unknown, cause: unknown) =>
  invalidStep(String(name).slice(0, 255), `was refused. ${describeFailure(cause).message}`, { cause });

/** `ctx.step`, `ctx.sleep`, `ctx.waitForEvent` and `ctx.call`. */
export class StepCalls extends StepRun {
  /** It has had a step with a transaction, which a write of the job's row could conflict with or wait for. */
  transacts = false;
  /** The work that has begun and whose outcome is not stored. */
  readonly #unstored = new Set<StepWork>();
  #givingUp: Promise<Verdict> | undefined;
  #strand: Promise<string | null> | undefined;

  step(name: unknown, given: unknown, options?: unknown): Promise<unknown> {
    return this.#checked(name, "step", () => {
      const work = typeof given === "function" ? (given as () => unknown) : parse(workSchema, given, "work");
      const transaction = options !== undefined && parse(stepOptions, options).transaction;
      this.transacts ||= transaction;
      return [checkKey("name", name), (draft) => this.#work(draft, work, transaction)];
    });
  }

  sleep(name: unknown, given: unknown): Promise<unknown> {
    return this.#checked(name, "sleep", () => {
      const length = parse(duration, given, "duration");
      return [
        checkKey("name", name),
        (draft) => this.journal.write({ ...draft, details: { ...draft.details, duration: length } }),
      ];
    });
  }

  waitForEvent(given: unknown, options: unknown = {}): Promise<unknown> {
    return this.#checked(`event ${String(given)}`, "event", () => {
      const event = parse(eventKey, given, "key");
      const { timeout, name = `event ${event}` } = parse(eventOptions, options);
      const perform: Perform = (draft) => {
        const details = { ...draft.details, wait: this.#waitName(draft), event, duration: timeout };
        return this.journal.write({ ...draft, details, swept: true });
      };
      return [name, perform];
    });
  }

  call(name: unknown, job: unknown, payload: unknown, options: unknown): Promise<unknown> {
    const { held, worker } = this.execution;
    const perform: Perform = async (draft) => {
      const wait = this.#waitName(draft);
      const child = await childOf(worker, held.claim, await this.#ownStrand(), wait, { job, payload, options }).catch(
        (error) => {
          // An asynchronous schema may have failed for a reason that passes.
          throw error instanceof ValidationError || error instanceof UnsupportedError
            ? new Refusal(refusal(name, error))
            : error;
        },
      );
      const store = (trace?: Record<string, string>) => {
        if (trace) child.settings.trace = trace;
        return this.journal.write({ ...draft, details: { ...draft.details, wait, event: wait }, child, swept: true });
      };
      return worker.telemetry ? worker.telemetry.enqueue([child], store) : store();
    };
    return this.#checked(name, "call", () => [checkKey("name", name), perform]);
  }

  get isAtWork(): boolean {
    return this.#unstored.size > 0;
  }

  /**
   * Names the step from which a failure came. If the last attempt has timed out in a step, it stores that as the step's
   * final failure instead, and has the job run again for its `catch` to see that.
   */
  amend(verdict: Extract<Verdict, { error: unknown }>, thrown: unknown): Verdict | Promise<Verdict> {
    if (this.#givingUp) return this.#givingUp;
    const timedOut = verdict.kind === "fail" && this.execution.abortCode === "timeout";
    const writes = timedOut ? [...this.#unstored].flatMap((work) => work.giveUp({ ...verdict.error }) ?? []) : [];
    verdict.error.step = thrown instanceof StepError ? thrown.step : this.blamed;
    if (!writes.length) return verdict;
    const again: Verdict = { id: verdict.id, token: verdict.token, kind: "snooze", delay: 0 };
    this.#givingUp = Promise.all(writes).then(
      () => again,
      () => verdict,
    );
    return this.#givingUp;
  }

  async #work(draft: Draft, work: () => unknown, transaction: boolean): Promise<StepRecord> {
    const stepWork = new StepWork(this.journal, this.execution, draft, this);
    this.#unstored.add(stepWork);
    const record = await stepWork.run(work, transaction);
    this.#unstored.delete(stepWork);
    return record;
  }

  #checked(label: unknown, kind: StepKind, check: () => [name: string, perform: Perform]): Promise<unknown> {
    try {
      const [name, perform] = check();
      return this.ask(name, kind, perform);
    } catch (error) {
      return defuse(Promise.reject(refusal(label, error)));
    }
  }

  /** No other claim has this token, so no other wait has this name. */
  #waitName({ slot }: Draft): string {
    const { id, token } = this.execution.held.claim;
    return `${reservedPrefix}${id}:${token}:${slot}`;
  }

  /** A claim does not say which strand its job has, and at most whether it has one. */
  #ownStrand(): Promise<string | null> {
    const { held, worker } = this.execution;
    const { id, stranded } = held.claim;
    this.#strand ??=
      stranded === false
        ? Promise.resolve(null)
        : this.journal
            .ask(() => worker.backend.findJobs({ ids: [id] }, { limit: 1 }))
            .then(([job]) => job?.strand ?? null);
    return this.#strand;
  }
}
