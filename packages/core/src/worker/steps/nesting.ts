import { RestingStorage } from "../../support/resting-storage.js";

/** A step whose work has been called. */
export interface Working {
  readonly run: object;
  readonly name: string;
  over: boolean;
  /** Its work has read `ctx.signal`. */
  sawSignal: boolean;
  /** Which try this is, and of how many. */
  readonly attempt: number;
  readonly maxAttempts: number;
  /** Present if the step has a timeout of its own. */
  readonly timeout?: AbortController;
}

const working = new RestingStorage<Working>();

export const enterStep = () => working.beginUse();

/** Calls a step's work so that `enclosingStep` can tell what is called from inside it. */
export const within = <T>(step: Working, work: () => T): T => working.run(step, work);

export function leaveStep(step: Working): void {
  step.over = true;
  working.endUse();
}

/** The step of this run from whose work this is called, if any. */
export function enclosingStep(run: object): Working | undefined {
  const step = working.getStore();
  return step?.run === run && !step.over ? step : undefined;
}
