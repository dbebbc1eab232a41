import assert from "node:assert/strict";
import type { Claim, ClaimRequest, Outcome } from "@strandwork/core/internal";
import type { Trial } from "../../trial.js";
import type { Ask, Finish, StepOf, Verb } from "./model-steps.js";
import { type Entry, isTaken, type Reference } from "./reference.js";
import { hour, labels } from "./rig.js";

export const picked = <T>(list: T[], pick: number) => list[pick % list.length];
const completion = ({ id, token }: Claim): Outcome => ({ id, token, kind: "complete" });

/** The steps that workers take, in the store and in the reference. Each gives `false` if it had nothing to work on. */
export class ModelWorker {
  readonly #claims = new Map<Entry, Claim & { owner: string }>();
  readonly #stale: Claim[] = [];
  #requests = 0;

  constructor(
    private readonly trial: Trial,
    private readonly model: Reference,
    private readonly idOf: (entry: Entry) => string,
  ) {}

  async claim(ask: Ask, times = 1) {
    const request = this.#requestOf(ask);
    let claimed = 0;
    for (let i = 0; i < times; i++) {
      const claims = await this.trial.backend.getAndLockNextAvailable(request);
      this.#receive(request, claims, this.model.claimable(request.queues).slice(0, request.limit));
      claimed += claims.length;
    }
    return claimed > 0;
  }

  /** What a worker does next with one of its claims: start it if it has yet to, or else end it. */
  async work({ pick, how, delay, verb, ask }: StepOf<"work">) {
    const { backend } = this.trial;
    const entry = picked(this.model.jobs.filter(isTaken), pick);
    const claim = entry && this.#claims.get(entry);
    if (!entry || !claim) return false;
    const ref = { id: claim.id, token: claim.token };
    if (entry.status === "claimed" && how !== "unlock" && how !== "crash") {
      const expected = this.model.start(entry, claim.careful) ? claim.token : null;
      return assert.deepEqual(await backend.transferLock([ref], claim.owner), [expected]);
    }
    if (how === "unlock") return this.unlock(entry);
    const alone = how === "crash" && delay > 0;
    this.#end(entry, alone ? "die" : how, delay);
    const error = { name: "Error", message: "It went wrong" };
    const outcome = { ...ref, kind: how, delay: delay * hour, error, ...(alone && { died: error }) };
    return this.#settle([outcome], [true], how === "complete" ? verb : "settle", ask);
  }

  async unlock(entry: Entry) {
    assert.deepEqual(await this.trial.backend.unlock([this.#end(entry, "unlock")]), [true]);
  }

  /** Completes jobs in one batch: by default, all that need no leave to start. `stale` adds the latest stale claim. */
  async finish({ verb, ask, stale }: Finish, entries = this.model.jobs.filter((entry) => this.#mayHaveRun(entry))) {
    const refused = stale ? this.#stale.slice(-1) : [];
    const good = entries.map((entry) => this.#end(entry, "complete"));
    const expected = [...refused.map(() => false), ...good.map(() => true)];
    return expected.length > 0 && this.#settle([...refused, ...good].map(completion), expected, verb, ask);
  }

  async completeStale({ pick, verb, ask }: StepOf<"stale">) {
    const claim = picked(this.#stale, pick);
    return !!claim && this.#settle([completion(claim)], [false], verb, ask);
  }

  async lose({ owner, how }: StepOf<"lose">) {
    const lost = this.model.jobs.filter((entry) => isTaken(entry) && this.#claims.get(entry)?.owner === owner);
    for (const entry of lost) this.#end(entry, how);
    assert.equal(await this.trial[how === "crash" ? "recover" : "unlockAll"](owner), lost.length);
  }

  /** A claim may resume where the last one like it ended, and so miss a new job. Fresh names keep them all unlike. */
  #requestOf({ reach, ...ask }: Ask): ClaimRequest {
    const fresh = `unused ${++this.#requests}`;
    const queues = { one: ["default"], both: ["default", "other"], many: ["default", ...labels("empty", 4), "other"] };
    return { ...ask, queues: queues[reach], names: ["job", "other", fresh] };
  }

  #mayHaveRun = (entry: Entry) => entry.status === "running" || (isTaken(entry) && !this.#claims.get(entry)?.careful);

  /** A backend that lacks the verb is given a plain `settle`. */
  async #settle(outcomes: Outcome[], expected: boolean[], verb: Verb, ask: Ask) {
    const { backend } = this.trial;
    if (verb === "handOver") {
      const request = this.#requestOf(ask);
      const { accepted, claims } = await backend.settle(outcomes, request);
      assert.deepEqual(accepted, expected);
      return this.#receive(request, claims, this.#successors(request, claims));
    }
    if (verb !== "transact" || !backend.transact) return assert.deepEqual(await this.trial.settle(outcomes), expected);
    for (const [i, outcome] of outcomes.entries())
      assert.equal(await backend.transact(() => outcome, 60_000), expected[i]);
  }

  /** What a hand-over should have taken. It may stop early, and may leave a freed job that has another key. */
  #successors({ queues, limit }: ClaimRequest, claims: Claim[]): Entry[] {
    const wereReady = this.model.claimable(queues);
    this.model.admit();
    const wasLeft = (entry: Entry) =>
      (entry.spec.singleton || entry.spec.key) &&
      !wereReady.includes(entry) &&
      !claims.some(({ id }) => id === this.idOf(entry));
    return this.model
      .claimable(queues)
      .filter((entry) => !wasLeft(entry))
      .slice(0, Math.min(limit, claims.length));
  }

  #receive({ owner, prefetch }: ClaimRequest, claims: Claim[], expected: Entry[]) {
    assert.deepEqual(
      claims.map(({ id, queue, payload, attempts }) => [id, queue, JSON.parse(payload), attempts]),
      expected.map((entry) => [this.idOf(entry), entry.spec.queue, entry.payload, entry.attempts]),
    );
    for (const [i, entry] of expected.entries()) {
      const claim = claims[i] as Claim;
      assert.ok(claim.careful || (!entry.spec.startsPerWindow && entry.expiresAt === Infinity && !entry.crashes));
      this.#claims.set(entry, { ...claim, owner });
      this.model.claim(entry);
      if (!prefetch && !claim.careful) this.model.start(entry, false);
    }
  }

  #end(entry: Entry, how: Parameters<Reference["end"]>[1], delay = 0): Claim {
    const claim = this.#claims.get(entry) as Claim;
    this.#stale.push(claim);
    this.model.end(entry, how, delay);
    return claim;
  }
}
