import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { StepStore, StepStored, StepWrite } from "../../backend/steps.js";
import { RefusedError, type StrandworkError } from "../../errors.js";
import { EnqueueBatcher, type Request } from "../../producer/enqueue-batcher.js";
import { isRefusal } from "../../support/refusal.js";

interface Pending {
  write: StepWrite;
  /** Whether its run still has the job. */
  wanted(): boolean;
}

/** Repeats a call while the database is away and someone needs its answer. Gives `undefined` once no one does. */
export async function persist<T>(
  call: () => Promise<T>,
  wanted: () => boolean,
  onError: (error: unknown) => void,
): Promise<T | undefined> {
  for (let pause = 25; wanted(); pause = Math.min(500, pause * 2)) {
    try {
      return await call();
    } catch (error) {
      if (isRefusal(error)) throw error instanceof RefusedError ? error : new RefusedError(error);
      // A step of an abandoned handler can end after its client has closed.
      if ((error as StrandworkError).code === "closed") throw error;
      onError(error);
      await sleep(pause);
    }
  }
}

/** Lets the steps of all of a worker's jobs share commits. */
export class StepWriter extends EnqueueBatcher<Pending, StepStored | null> {
  /** A call of a failed child waits for an application's transaction that holds the child, and other jobs must not. */
  readonly #recalls: EnqueueBatcher<Pending, StepStored | null>;
  /** The jobs whose writes all go to `#recalls` for now, which keeps their order. */
  readonly #recalling = new Set<string>();

  constructor(store: StepStore, onError: (error: unknown) => void) {
    const writeAll = async (batch: Pending[]) => {
      const writes = batch.map(({ write }) => write);
      const wanted = () => batch.some((pending) => pending.wanted());
      return (await persist(() => store.write(writes), wanted, onError)) ?? batch.map(() => null);
    };
    super(writeAll);
    this.#recalls = new EnqueueBatcher(writeAll, () => this.#recalling.clear());
  }

  protected override async write(batch: Request<Pending, StepStored | null>[]): Promise<void> {
    for (const { write } of batch.map(({ item }) => item))
      if (write.child && write.details.childId) this.#recalling.add(write.id);
    const shared: typeof batch = [];
    for (const request of batch) (this.#recalling.has(request.item.write.id) ? this.#recalls : shared).push(request);
    if (shared.length) await super.write(shared);
  }

  /** Handlers are given their results in the next turn of the event loop, and their next steps come just after. */
  protected override async gather(): Promise<void> {
    await new Promise((resolve) => process.nextTick(resolve));
    await nextTurn();
  }
}
