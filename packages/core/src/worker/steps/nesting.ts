import { AsyncLocalStorage } from "node:async_hooks";

/** A step whose work has been called. */
export interface Working {
  readonly run: object;
  readonly name: string;
  over: boolean;
  /** Its work has read `ctx.signal`. */
  sawSignal: boolean;
}

const working = new AsyncLocalStorage<Working>();
let underWay = 0;
let rest: NodeJS.Timeout | undefined;

/** Before Node 24, a storage that is in use slows every promise of the process, and so the jobs that have no steps. */
function disableIfUnused() {
  if (!underWay) working.disable();
}

export function enterStep(run: object, name: string): Working {
  underWay++;
  return { run, name, over: false, sawSignal: false };
}

/** Calls a step's work so that `enclosingStep` can tell what is called from inside it. */
export const within = <T>(step: Working, work: () => T): T => working.run(step, work);

export function leaveStep(step: Working): void {
  step.over = true;
  if (--underWay) return;
  rest ??= setTimeout(disableIfUnused, 1000).unref();
  rest.refresh();
}

/** The step of this run from whose work this is called, if any. */
export function enclosingStep(run: object): Working | undefined {
  const step = working.getStore();
  return step?.run === run && !step.over ? step : undefined;
}
