import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Duration, parse, timerFrom } from "../../support/input.js";
import { within } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import { recoverLost } from "../upkeep/housekeeper.js";

export interface DrainOptions {
  /** How long it may take, its `grace` included. Default: until nothing is left to run. */
  for?: Duration;
  /** The last part of `for`, in which no job starts and the running ones may finish. Default: a fifth, up to 30 s. */
  grace?: Duration;
}

export interface DrainResult {
  completed: number;
  /** Jobs that failed for good. */
  failed: number;
  /** Nothing was left that it could run. Otherwise its time ran out, or it was stopped. */
  idle: boolean;
}

const drainOptions = z
  .strictObject({ for: timerFrom(1).optional(), grace: timerFrom(0).optional() })
  .refine(({ for: budget = Infinity, grace = 0 }) => grace < budget, {
    path: ["grace"],
    error: "must be less than for",
  });

/** Counts from now. `lastStart` is by `performance.now()`. */
export function budgetOf(options: DrainOptions) {
  const { for: budget = Infinity, grace = Math.min(30_000, budget / 5) } = parse(drainOptions, options);
  return { lastStart: performance.now() + budget - grace, grace };
}

export type Budget = ReturnType<typeof budgetOf>;

interface Drainable {
  idle(): Promise<void>;
  stopping(): boolean;
  stop(grace: number, abortGrace: number): Promise<void>;
}

/** In milliseconds. */
const longestPause = 250;

/** Does what an ordinary worker does in its own time, and says whether it got to the end of all work by `lastStart`. */
async function runUntilIdle(context: WorkerContext, worker: Drainable, { lastStart }: Budget): Promise<boolean> {
  const { backend, events } = context;
  const timeLeft = () => (worker.stopping() ? 0 : lastStart - performance.now());
  if (timeLeft() <= 0) return false;

  async function prune() {
    while ((await backend.prune()) && timeLeft() > 0) await sleep(1);
  }

  async function recover() {
    for (;;) {
      const { lost, next } = await context.peers.lookByNotes();
      // Even with none: a recovery that was cut short has removed its worker's record, and left some claims.
      await recoverLost(context, lost);
      if (next >= timeLeft()) return;
      await sleep(Math.min(next, longestPause));
    }
  }

  // Beside the jobs and not after them, or drains that always run out of time would never get to it.
  const upkeep = Promise.all([events.guard(prune, "Could not prune"), events.guard(recover, "Could not recover jobs")]);
  const chore = upkeep.then(() => void context.chores.delete(chore));
  context.chores.add(chore);
  const finished = chore.then(worker.idle);
  return (await within(timeLeft(), finished)) && !worker.stopping();
}

export async function drain(context: WorkerContext, budget: Budget, worker: Drainable): Promise<DrainResult> {
  const counts = { completed: 0, failed: 0 };
  for (const ending of ["completed", "failed"] as const) context.events.on(ending, () => counts[ending]++);
  const idle = await runUntilIdle(context, worker, budget);
  // Aborted handlers get the last part of the grace, and no time beyond it.
  const abortGrace = Math.min(context.config.abortGrace, budget.grace / 4);
  await worker.stop(Math.max(0, budget.lastStart + budget.grace - abortGrace - performance.now()), abortGrace);
  // A job whose handler was abandoned has not ended, and holds up those behind it.
  return { ...counts, idle: idle && !context.abandoned.kept.length };
}
