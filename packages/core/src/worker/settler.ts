import type { Backend, Outcome } from "../backend/backend.js";
import { StrandworkError, UnknownOutcomeError } from "../errors.js";
import { Loop } from "../support/loop.js";
import type { Holding } from "./shift.js";
import { failed, release, type Verdict } from "./verdict.js";

interface Entry {
  holding: Holding;
  verdict: Verdict;
  onStored: ((accepted: boolean, verdict: Verdict) => void) | undefined;
  /** How often the database has refused a write that held it. */
  refusals: number;
  /** Set once a write of it has gone unanswered: the lease's term at that moment. */
  doubtedIn: number | undefined;
}

interface SettlerHooks {
  /** The lease's term, or -1 while it is lapsed. */
  term(): number;
  onStored(holdings: Holding[]): void;
  onError(error: unknown): void;
}

const largestBatch = 2000;

const weightOf = ({ verdict }: Entry) =>
  verdict.kind === "complete" ? 1 + (verdict.sequel?.jobs.length ?? 0) + ((verdict.result?.length ?? 0) >> 12) : 1;

/** Stores how claims ended, in batches, and keeps trying until it has. */
export class Settler {
  readonly #loop: Loop;
  #queue: Entry[] = [];
  #writing = 0;

  constructor(
    private readonly backend: Backend,
    private readonly hooks: SettlerHooks,
  ) {
    this.#loop = new Loop(() => this.#flush(), hooks.onError, 500);
  }

  get backlog(): number {
    return this.#queue.length + this.#writing;
  }

  add(holding: Holding, verdict: Verdict, onStored?: Entry["onStored"]) {
    holding.execution = undefined;
    // Waits for the end of this turn, in which the rest of a batch of short jobs will end too.
    if (this.#queue.push({ holding, verdict, onStored, refusals: 0, doubtedIn: undefined }) === 1) {
      process.nextTick(() => this.#loop.wake());
    }
  }

  giveBack(holdings: Holding[]) {
    for (const holding of holdings) this.add(holding, release(holding.claim));
  }

  stop(): void {
    void this.#loop.stop();
  }

  #take(): Entry[] {
    const first = this.#queue[0] as Entry;
    // After a refusal they go one by one, so that an outcome that cannot be stored does not hold up the rest.
    if (first.refusals > 0) return this.#queue.splice(0, 1);
    const releasing = first.verdict.kind === "release";
    let size = 0;
    let weight = 0;
    for (const entry of this.#queue) {
      if (weight >= largestBatch || (entry.verdict.kind === "release") !== releasing) break;
      weight += weightOf(entry);
      size++;
    }
    return this.#queue.splice(0, size);
  }

  async #flush(): Promise<number> {
    if (!this.#queue.length) return Infinity;
    const batch = this.#take();
    const verdicts = batch.map((entry) => entry.verdict);
    this.#writing = batch.length;
    let accepted: boolean[];
    try {
      accepted = await (verdicts[0]?.kind === "release"
        ? this.backend.unlock(verdicts)
        : this.backend.settle(verdicts as Outcome[]));
    } catch (error) {
      this.#putBack(batch, error);
      throw error;
    } finally {
      this.#writing = 0;
    }
    const term = this.hooks.term();
    for (const [i, { onStored, verdict, doubtedIn }] of batch.entries()) {
      // While the lease has held, no one else can have ended the claim: it was the unanswered write that did.
      onStored?.(accepted[i] === true || (doubtedIn === term && term >= 0), verdict);
    }
    this.hooks.onStored(batch.map((entry) => entry.holding));
    return this.#queue.length ? 0 : Infinity;
  }

  #putBack(batch: Entry[], error: unknown) {
    for (const entry of batch) {
      if (error instanceof UnknownOutcomeError) entry.doubtedIn ??= this.hooks.term();
      if (error instanceof StrandworkError || ++entry.refusals < 5) continue;
      // A job that fails with the database's own words is better than one that stays running for ever.
      const { verdict } = entry;
      if (verdict.kind === "complete" && (verdict.sequel || verdict.result)) entry.verdict = failed(verdict, error);
    }
    // Those that were refused go last, behind outcomes that may well be stored.
    this.#queue = error instanceof StrandworkError ? [...batch, ...this.#queue] : [...this.#queue, ...batch];
  }
}
