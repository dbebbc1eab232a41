import type { Failure } from "../../backend/backend.js";
import type { StepRecord } from "../../backend/steps.js";
import { PermanentError } from "../../errors.js";
import { errorFrom, isPermanent } from "../../job/failure.js";
import { errorOfUnwinding } from "../../policy/unwinding.js";
import { decode } from "../../support/json.js";
import { poll } from "../../support/time.js";
import { clip, quote } from "../../support/words.js";
import { abortedError } from "../running/own-commit.js";
import type { Draft, Journal } from "./journal.js";
import type { WorkOptions } from "./step-work.js";
import type { SteppingExecution } from "./stepping-execution.js";

type Work = (draft: Draft, work: (tx?: unknown) => unknown, options: WorkOptions) => Promise<StepRecord>;

function undoError(failed: StepRecord[], cause: Failure): Failure {
  const [{ name, error }] = failed.map(({ details }) => details) as [StepRecord["details"]];
  const others = failed.length > 1 ? ` (and ${failed.length - 1} more)` : "";
  const message = `The undo of step ${quote(name)}${others} failed: ${clip(error?.message ?? "", 900)}. The job had ended with: ${clip(cause.message, 700)}`;
  return { name: "UndoError", message, code: "undo_failed", stack: error?.stack, step: name };
}

/** `redo` is the step's own work. */
export type Undoable = WorkOptions & { redo?: () => unknown };

/** The undo of a step that has no result, and may have had its effect. Its idempotency key gives that result again. */
async function finishAndUndo({ redo, undo }: Undoable) {
  let result: unknown;
  try {
    result = await redo?.();
  } catch (error) {
    // It was refused, so there is nothing to undo.
    if (isPermanent(error)) return;
    throw error;
  }
  await undo?.(result);
}

/** The step has used up its tries, so whether it gets another is for a person to say. */
function leaveInDoubt(): never {
  throw new PermanentError("The step has no result, but may have had its effect. A retry finishes and undoes it");
}

/** The undos that one call of a handler has given with its steps. */
export class Undos {
  readonly #options = new Map<string, Undoable>();

  constructor(
    private readonly journal: Journal,
    private readonly execution: SteppingExecution,
    private readonly work: Work,
  ) {}

  add(name: string, options: Undoable): void {
    this.#options.set(name, options);
    // The code may have been given the undo after the step was stored.
    const { journal } = this;
    if (journal.head && !journal.head.undo && journal.find(name, "step")?.details.order !== undefined)
      journal.note({ undo: "possible" });
  }

  /** Runs those of the steps that succeeded or are in doubt, latest first, and decides how the job ends. Throws what ends the run instead. */
  async run(): Promise<{ error: unknown } | { children: StepRecord[] }> {
    const { journal, execution } = this;
    const { children } = journal;
    if (children.length && this.#options.size) return { children: await this.#cancel(children) };
    const owed = journal.path
      .filter(({ details: { order, error, inDoubt } }) => order !== undefined && (!error || inDoubt))
      .filter(({ details }) => this.#options.has(details.name))
      .sort((a, b) => Number(b.details.order) - Number(a.details.order));
    const failed: StepRecord[] = [];
    for (const record of owed) {
      const stored = journal.find(record.details.name, "undo");
      const undone = stored?.details.order === undefined ? await this.#undo(record) : stored;
      if (undone.details.error) failed.push(undone);
    }
    const { unwinding } = journal.head ?? {};
    if (unwinding) journal.note({ unwinding: { ...unwinding, sealed: true } });
    const cause = errorOfUnwinding(journal.head);
    const error = failed.length ? undoError(failed, cause) : cause;
    if (failed.length) execution.decide({ kind: "fail", error });
    else if (unwinding?.cause === "cancelled") execution.decide({ kind: "cancel", unwound: true });
    else execution.decide({ kind: "fail", error, unwound: true });
    return { error: errorFrom(error) };
  }

  #undo({ details: { name, error, round }, value }: StepRecord): Promise<StepRecord> {
    const { journal, execution } = this;
    if (!execution.worker.lease.holds() || execution.abortCode) throw abortedError(execution);
    const step = this.#options.get(name) as Undoable;
    const { undo, redo, ...options } = step;
    const resolveDoubt = round < Number(journal.head?.round) ? () => finishAndUndo(step) : leaveInDoubt;
    const work = error ? resolveDoubt : (tx?: unknown) => undo?.(decode(value), tx);
    return this.work(journal.begin({ name, kind: "undo" }), work, options);
  }

  /** For the children that a `catch` or `finally` has called. Admission has cancelled the others. */
  async #cancel(children: StepRecord[]): Promise<StepRecord[]> {
    const { backend } = this.execution.worker;
    let ids = children.map(({ details }) => details.childId as string);
    await poll(async () => {
      ids = (await this.journal.ask(() => backend.administer(ids, { kind: "cancel", withCaller: true }))).busy;
      return ids.length ? null : true;
    });
    return children;
  }
}
