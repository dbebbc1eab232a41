import type { Backend, ClaimRequest, Outcome } from "../../backend/backend.js";
import type { Claim } from "../../backend/job.js";
import { UnknownOutcomeError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import { Loop } from "../../support/loop.js";
import { isRefusal } from "../../support/refusal.js";
import type { Ask } from "../claiming/fetcher.js";
import type { HeldClaim } from "../held-claim.js";
import type { Ending } from "./ending.js";
import { failed, release, type Verdict, withConsequences } from "./verdict.js";

class Entry {
  /** The most outcomes in a write that holds it. Halved with each refusal, until the one at fault is alone. */
  company = Infinity;
  /** How often the database has refused it alone. */
  refusals = 0;
  readonly bytes: number;
  /** Set once a write of it has gone unanswered: the lease's term at that moment. */
  doubtedIn: number | undefined = undefined;

  constructor(
    readonly held: HeldClaim,
    public verdict: Verdict,
    readonly ending: Ending | undefined,
  ) {
    this.bytes = bytesOf(verdict);
  }
}

interface SettlerHooks {
  /** The lease's term, or -1 while it is lapsed. */
  term(): number;
  /** `verdict` is `undefined` if the claim was stale. */
  onEnded(ending: Ending, claim: Claim, verdict: Verdict | undefined): void;
  /** Calls `ask` for up to `count` jobs, if the worker has room for any. */
  claimWith(count: number, ask: Ask): Promise<void> | undefined;
  onStored(heldClaims: HeldClaim[]): void;
  onError(error: unknown): void;
}

const largestBatch = 2000;

const mostRefusals = 5;

function bytesOf(verdict: Verdict): number {
  if (verdict.kind !== "complete") return 0;
  let bytes = verdict.result?.length ?? 0;
  if (!verdict.sequel) return bytes;
  for (const job of verdict.sequel.jobs) bytes += job.payload.length;
  for (const record of verdict.sequel.records) bytes += record.value?.length ?? 0;
  return bytes;
}

const weightOf = ({ verdict, bytes }: Entry) =>
  1 + (bytes >> 12) + (verdict.kind === "complete" ? (verdict.sequel?.jobs.length ?? 0) : 0);

/** A job that fails with the database's own words is better than one that stays running for ever. */
function dropRefusedParts(entry: Entry, refusal: unknown) {
  const { verdict, ending } = entry;
  if ("error" in verdict) verdict.error = describeFailure(refusal);
  if (verdict.kind === "complete" ? !(verdict.sequel || verdict.result) : verdict.kind !== "continue") return;
  entry.verdict = withConsequences(failed(verdict, refusal), entry.held.claim, ending);
  if (ending) ending.error = refusal;
}

/** Whether its end frees a strand or a slot, which the same write could hand to the next job. */
const handsOver = ({ held: { claim }, verdict }: Entry) =>
  (claim.stranded || (claim.settings.performLimit !== undefined && !claim.careful)) &&
  verdict.kind === "complete" &&
  verdict.keep === undefined &&
  !verdict.needsPolicy;

/** Stores how claims ended, in batches, and keeps trying until it has. */
export class Settler {
  readonly #loop: Loop;
  #queue: Entry[] = [];
  #writing = 0;
  #postponed = 0;
  /** The size of the results that are not yet stored. */
  bytes = 0;
  readonly #wake = () => this.#loop.wake();

  constructor(
    private readonly backend: Backend,
    private readonly hooks: SettlerHooks,
  ) {
    this.#loop = new Loop(() => this.#flush(), hooks.onError, 500);
  }

  get backlog(): number {
    return this.#queue.length + this.#writing + this.#postponed;
  }

  /** With `after`, it is stored once that has resolved. It counts at once, so that the worker does not run ahead. */
  add(held: HeldClaim, verdict: Verdict, ending?: Ending, after?: Promise<void>) {
    held.execution = undefined;
    const entry = new Entry(held, withConsequences(verdict, held.claim, ending), ending);
    this.bytes += entry.bytes;
    if (!after) return this.#push(entry);
    this.#postponed++;
    void after.then(() => {
      this.#postponed--;
      this.#push(entry);
    });
  }

  #push(entry: Entry) {
    // Waits for the end of this turn, in which the rest of a batch of short jobs will end too.
    if (this.#queue.push(entry) === 1) {
      process.nextTick(this.#wake);
    }
  }

  giveBack(heldClaims: HeldClaim[]) {
    for (const held of heldClaims) this.add(held, release(held.claim));
  }

  stop(): void {
    void this.#loop.stop();
  }

  #take(): Entry[] {
    const first = this.#queue[0] as Entry;
    const releasing = first.verdict.kind === "release";
    let size = 0;
    let weight = 0;
    let most = Infinity;
    for (const entry of this.#queue) {
      most = Math.min(most, entry.company);
      if (size >= most || weight >= largestBatch || (entry.verdict.kind === "release") !== releasing) break;
      weight += weightOf(entry);
      size++;
    }
    return this.#queue.splice(0, size);
  }

  async #flush(): Promise<number> {
    if (!this.#queue.length) return Infinity;
    const batch = this.#take();
    const freed = batch.filter(handsOver).length;
    const claiming = freed ? this.hooks.claimWith(freed, (request) => this.#store(batch, request)) : undefined;
    await (claiming ?? this.#store(batch));
    return this.#queue.length ? 0 : Infinity;
  }

  async #write(verdicts: Verdict[], request: ClaimRequest | undefined) {
    const { backend } = this;
    if (verdicts[0]?.kind === "release") return { accepted: await backend.unlock(verdicts), claims: [] };
    return backend.settle(verdicts as Outcome[], request);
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
    batch.forEach(({ held, ending, verdict, doubtedIn, bytes }, i) => {
      this.bytes -= bytes;
      // While the lease has held, no one else can have ended the claim: it was the unanswered write that did.
      const stored = accepted[i] === true || (doubtedIn === term && term >= 0);
      if (ending) this.hooks.onEnded(ending, held.claim, stored ? verdict : undefined);
    });
    this.hooks.onStored(batch.map((entry) => entry.held));
    return claims;
  }

  #putBack(batch: Entry[], error: unknown) {
    const refused = isRefusal(error);
    for (const entry of batch) {
      if (error instanceof UnknownOutcomeError) entry.doubtedIn ??= this.hooks.term();
      if (!refused) continue;
      entry.company = Math.ceil(batch.length / 2);
      if (batch.length === 1 && ++entry.refusals === mostRefusals) dropRefusedParts(entry, error);
    }
    // Those that were refused go last, behind outcomes that may well be stored.
    this.#queue = refused ? [...this.#queue, ...batch] : [...batch, ...this.#queue];
  }
}
