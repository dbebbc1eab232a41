import type { Backend, ClaimRequest, Outcome } from "../backend/backend.js";
import type { Claim } from "../backend/job.js";
import { StrandworkError, UnknownOutcomeError } from "../errors.js";
import { Loop } from "../support/loop.js";
import type { Ending } from "./execution.js";
import type { Ask, Holding } from "./shift.js";
import { failed, release, type Verdict } from "./verdict.js";

class Entry {
  /** How often the database has refused a write that held it. */
  refusals = 0;
  /** Set once a write of it has gone unanswered: the lease's term at that moment. */
  doubtedIn: number | undefined = undefined;

  constructor(
    readonly holding: Holding,
    public verdict: Verdict,
    readonly ending: Ending | undefined,
  ) {}
}

interface SettlerHooks {
  /** The lease's term, or -1 while it is lapsed. */
  term(): number;
  /** `verdict` is `undefined` if the claim was stale. */
  onEnded(ending: Ending, claim: Claim, verdict: Verdict | undefined): void;
  /** Calls `ask` for up to `count` jobs, if the worker has room for any. */
  claimWith(count: number, ask: Ask): Promise<void> | undefined;
  onStored(holdings: Holding[]): void;
  onError(error: unknown): void;
}

const largestBatch = 2000;

const weightOf = ({ verdict }: Entry) =>
  verdict.kind === "complete" ? 1 + (verdict.sequel?.jobs.length ?? 0) + ((verdict.result?.length ?? 0) >> 12) : 1;

const passesStrandOn = ({ holding, verdict }: Entry) =>
  holding.claim.stranded && verdict.kind === "complete" && verdict.keep === undefined;

/** Stores how claims ended, in batches, and keeps trying until it has. */
export class Settler {
  readonly #loop: Loop;
  #queue: Entry[] = [];
  #writing = 0;
  readonly #wake = () => this.#loop.wake();

  constructor(
    private readonly backend: Backend,
    private readonly hooks: SettlerHooks,
  ) {
    this.#loop = new Loop(() => this.#flush(), hooks.onError, 500);
  }

  get backlog(): number {
    return this.#queue.length + this.#writing;
  }

  add(holding: Holding, verdict: Verdict, ending?: Ending) {
    holding.execution = undefined;
    // Waits for the end of this turn, in which the rest of a batch of short jobs will end too.
    if (this.#queue.push(new Entry(holding, verdict, ending)) === 1) {
      process.nextTick(this.#wake);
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
    const strands = this.backend.settleAndClaim ? batch.filter(passesStrandOn).length : 0;
    const claiming = strands ? this.hooks.claimWith(strands, (request) => this.#store(batch, request)) : undefined;
    await (claiming ?? this.#store(batch));
    return this.#queue.length ? 0 : Infinity;
  }

  async #write(verdicts: Verdict[], request: ClaimRequest | undefined) {
    const { backend } = this;
    if (request && backend.settleAndClaim) return backend.settleAndClaim(verdicts as Outcome[], request);
    const releasing = verdicts[0]?.kind === "release";
    return {
      accepted: await (releasing ? backend.unlock(verdicts) : backend.settle(verdicts as Outcome[])),
      claims: [],
    };
  }

  /** Gives the jobs that were claimed with it, which must not start before those ahead of them have been announced. */
  async #store(batch: Entry[], request?: ClaimRequest): Promise<Claim[]> {
    this.#writing = batch.length;
    let accepted: boolean[];
    let claims: Claim[];
    try {
      ({ accepted, claims } = await this.#write(
        batch.map((entry) => entry.verdict),
        request,
      ));
    } catch (error) {
      this.#putBack(batch, error);
      throw error;
    } finally {
      this.#writing = 0;
    }
    const term = this.hooks.term();
    batch.forEach(({ holding, ending, verdict, doubtedIn }, i) => {
      // While the lease has held, no one else can have ended the claim: it was the unanswered write that did.
      const stored = accepted[i] === true || (doubtedIn === term && term >= 0);
      if (ending) this.hooks.onEnded(ending, holding.claim, stored ? verdict : undefined);
    });
    this.hooks.onStored(batch.map((entry) => entry.holding));
    return claims;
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
