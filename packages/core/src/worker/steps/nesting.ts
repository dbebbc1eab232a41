import { AsyncLocalStorage } from "node:async_hooks";

interface Working {
  run: object;
  name: string;
  over: boolean;
}

const working = new AsyncLocalStorage<Working>();
let underWay = 0;
let rest: NodeJS.Timeout | undefined;

/** Before Node 24, a storage that is in use slows every promise of the process, and so the jobs that have no steps. */
function disableIfUnused() {
  if (!underWay) working.disable();
}

/** Runs a step's work so that `enclosingStep` can tell what is called from inside it. `end` says that it has finished. */
export function enterStep(run: object, name: string) {
  const step = { run, name, over: false };
  underWay++;
  return {
    within: <T>(work: () => T): T => working.run(step, work),
    end() {
      step.over = true;
      if (--underWay) return;
      rest ??= setTimeout(disableIfUnused, 1000).unref();
      rest.refresh();
    },
  };
}

/** The name of the step of this run from whose work this is called, if any. */
export function enclosingStep(run: object): string | undefined {
  const step = working.getStore();
  return step?.run === run && !step.over ? step.name : undefined;
}
