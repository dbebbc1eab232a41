import { serves } from "../admin/workers.js";
import type { ClaimRequest, WorkerRecord } from "../backend/backend.js";
import { type Cursor, shapeName } from "../policy/cursor.js";
import { unknownShapeError } from "../policy/halting.js";
import type { Plan } from "./define.js";

/** In milliseconds. */
const putBackFor = 250;

/**
 * Deals with runs that began with a definition that this worker lacks. In a rolling deploy another worker has it, and
 * this one then stops claiming their jobs until that is no longer so.
 */
export class UnknownShapes {
  readonly #skipped = new Map<string, { cursor: Cursor; queue: string; shape: string }>();
  #nextLook: Promise<WorkerRecord[]> | undefined;

  constructor(
    private readonly plans: Plan[],
    private readonly livingWorkers: () => Promise<WorkerRecord[]>,
  ) {}

  get skipped(): ClaimRequest["skipShapes"] {
    return this.#skipped.size ? [...this.#skipped.values()] : undefined;
  }

  async decline(cursor: Cursor, queue: string): Promise<{ snooze: number } | { error: Error }> {
    const shape = shapeName(cursor.pipeline, cursor.shape);
    if (this.#skipped.has(`${shape} ${queue}`)) return { snooze: putBackFor };
    const workers = await this.#look().catch(() => undefined);
    if (!workers) return { snooze: putBackFor };
    if (!this.#isLeftToOthers(cursor, queue, workers)) return { error: unknownShapeError(cursor.pipeline) };
    this.#skipped.set(`${shape} ${queue}`, { cursor, queue, shape });
    return { snooze: putBackFor };
  }

  /** Forgets the shapes whose workers have gone. Says whether there were any, and so jobs to claim again. */
  review(workers: WorkerRecord[]): boolean {
    const { size } = this.#skipped;
    for (const [key, { cursor, queue }] of this.#skipped) {
      if (!this.#isLeftToOthers(cursor, queue, workers)) this.#skipped.delete(key);
    }
    return this.#skipped.size < size;
  }

  #isLeftToOthers({ pipeline, shape, waits }: Cursor, queue: string, workers: WorkerRecord[]): boolean {
    if (waits || this.plans.some((plan) => plan.name === pipeline && plan.waits)) return true;
    return workers.some((worker) => serves(worker, queue, shapeName(pipeline, shape)));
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
