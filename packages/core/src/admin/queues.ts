import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { Stage } from "../backend/job.js";
import { checkKey, count, type Duration, duration, parse } from "../support/input.js";
import { dateOf } from "../support/time.js";
import { stateOf } from "./filter.js";
import { findRunnable } from "./runnable.js";

export interface QueueStats {
  name: string;
  paused: boolean;
  scheduled: number;
  blocked: number;
  ready: number;
  running: number;
  held: number;
  /** Jobs that need only a worker, whatever their state, counted also while no worker runs. The figure to scale on. */
  runnable: number;
  /** When the runnable job that has waited longest became due. */
  oldestReadyAt: Date | null;
  /** How long that job has waited, in milliseconds by the database's clock; 0 if there is none. */
  oldestWait: number;
  /** The queue has more jobs than `max` let it look at, so its counts and its wait may be higher than given. */
  capped: boolean;
}

export class Queues {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Every queue that is paused or has an unfinished job. With `max`, each count stops there. */
  async stats(options: { max?: number } = {}): Promise<QueueStats[]> {
    const { max } = parse(z.strictObject({ max: count.optional() }), options);
    const [queues, agenda] = await Promise.all([this.#backend.listQueues(max), this.#backend.peek()]);
    const { now } = agenda;
    const runnable = await findRunnable(this.#backend, queues, agenda, max);
    return queues.map(({ name, paused, counts }) => {
      const states = { scheduled: 0, blocked: 0, ready: 0, running: 0, held: 0 };
      for (const [stage, n] of Object.entries(counts)) {
        const state = stateOf(stage as Stage) as keyof typeof states;
        states[state] = Math.min(max ?? Infinity, states[state] + n);
      }
      const found = paused ? undefined : runnable.queues.get(name);
      const figures = { ...states, runnable: Math.min(max ?? Infinity, found?.count ?? 0) };
      return {
        name,
        paused,
        ...figures,
        oldestReadyAt: dateOf(found?.dueAt ?? null),
        oldestWait: Math.max(0, now - (found?.dueAt ?? now)),
        capped:
          Object.values(figures).some((n) => n === max) ||
          (runnable.sampled && !paused && states.blocked + states.scheduled > 0),
      };
    });
  }

  /** No worker claims from the queue until it is resumed. Jobs that are already claimed go on. */
  async pause(queue: string): Promise<void> {
    await this.#backend.setPaused(checkKey("queue", queue), true);
  }

  async resume(queue: string): Promise<void> {
    await this.#backend.setPaused(checkKey("queue", queue), false);
  }

  /** Attempts that ended in each minute of the last `period` (default an hour; a day is kept), oldest first. */
  async activity(options: { period?: Duration } = {}): Promise<{ at: Date; completed: number; failed: number }[]> {
    const { period } = parse(z.strictObject({ period: duration.default(3_600_000) }), options);
    const backend = this.#backend;
    const minutes = await backend.activity.list((await backend.now()) - period);
    return minutes.map((minute) => ({ ...minute, at: new Date(minute.at) }));
  }
}
