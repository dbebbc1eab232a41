import type { WorkerRecord } from "../backend/backend.js";
import { serves } from "../client/workers.js";
import { PermanentError } from "../errors.js";
import { unknownShapeMessage } from "../policy/halting.js";
import { type Cursor, cursorPrefix, versionOf } from "./cursor.js";
import type { Plan } from "./define.js";

/** In milliseconds. It matters only with a backend that cannot be told to pass such jobs over. */
const putBackFor = 250;

/**
 * Deals with runs that began with a definition that this worker lacks. In a rolling deploy another worker has it, and
 * this one then stops claiming their jobs until that is no longer so.
 */
export class UnknownShapes {
  /** By the prefix of their cursors, with the queues in which they were met. */
  readonly #skipped = new Map<string, { cursor: Cursor; queues: Set<string> }>();
  #nextLook: Promise<WorkerRecord[]> | undefined;

  constructor(
    private readonly plans: Plan[],
    private readonly livingWorkers: () => Promise<WorkerRecord[]>,
  ) {}

  get skipped(): string[] | undefined {
    return this.#skipped.size ? [...this.#skipped.keys()] : undefined;
  }

  async decline(cursor: Cursor, queue: string): Promise<{ snooze: number } | { error: Error }> {
    const prefix = cursorPrefix(cursor);
    if (this.#skipped.get(prefix)?.queues.has(queue)) return { snooze: putBackFor };
    const workers = await this.#look().catch(() => undefined);
    if (!workers) return { snooze: putBackFor };
    if (!this.#isLeftToOthers(cursor, queue, workers))
      return { error: new PermanentError(unknownShapeMessage(cursor.pipeline)) };
    this.#skipped.set(prefix, { cursor, queues: new Set(this.#skipped.get(prefix)?.queues).add(queue) });
    return { snooze: putBackFor };
  }

  /** Forgets the shapes whose workers have gone. Says whether there were any, and so jobs to claim again. */
  review(workers: WorkerRecord[]): boolean {
    const { size } = this.#skipped;
    for (const [prefix, { cursor, queues }] of this.#skipped) {
      if (![...queues].every((queue) => this.#isLeftToOthers(cursor, queue, workers))) this.#skipped.delete(prefix);
    }
    return this.#skipped.size < size;
  }

  #isLeftToOthers({ pipeline, shape, waits }: Cursor, queue: string, workers: WorkerRecord[]): boolean {
    if (waits || this.plans.some((plan) => plan.name === pipeline && plan.waits)) return true;
    return workers.some((worker) => serves(worker, queue, versionOf(pipeline, shape)));
  }

  /** Jobs that were claimed together share a read. */
  #look(): Promise<WorkerRecord[]> {
    this.#nextLook ??= new Promise(process.nextTick).then(() => {
      this.#nextLook = undefined;
      return this.livingWorkers();
    });
    return this.#nextLook;
  }
}
