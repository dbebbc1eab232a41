import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { type Client, type ClientOptions, createClient, type Worker, type WorkerOptions } from "@strandwork/core";
import {
  admit,
  type Backend,
  type Claim,
  type ClaimRef,
  type ClaimRequest,
  type Outcome,
} from "@strandwork/core/internal";
import type { OpenTransaction, Subject } from "@strandwork/core/testing";
import { plain } from "./subjects.js";

/** Cases make jobs and workers fail on purpose. */
const logger = { debug() {}, info() {}, warn() {}, error() {} };

/** One run of one case: an empty store, and what the case opens in it. */
export class Trial {
  readonly client: Client;
  readonly backend: Backend;
  /** What workers reported as the queue's own errors. */
  readonly errors: unknown[] = [];
  /** What the case could not check, for want of a member of the subject. */
  readonly unchecked = new Set<string>();
  readonly #clients: Client[] = [];
  readonly #workers: Worker[] = [];
  readonly #deferred: (() => unknown)[] = [];
  #closed = false;
  readonly #transactions = new Set<OpenTransaction>();

  constructor(
    readonly subject: Subject,
    private readonly patience = 30_000,
  ) {
    this.client = this.connect();
    this.backend = this.client.backend;
  }

  /** Another client, on connections of its own. `wrap` can put faults between it and its backend. */
  connect(options: Partial<ClientOptions> = {}, wrap = (backend: Backend) => backend): Client {
    this.#assertOpen();
    const client = createClient({ backend: wrap(plain(this.subject.connect())), logger, ...options });
    this.#clients.push(client);
    return client;
  }

  /** A worker on connections of its own, unless it is given a client. */
  async worker(options: WorkerOptions, client = this.connect()): Promise<Worker> {
    const worker = await client.startWorker({ pollInterval: 25, ...options });
    this.#workers.push(worker.on("error", ({ error }) => this.errors.push(error)));
    return worker;
  }

  async begin(isolation?: string): Promise<OpenTransaction> {
    const open = await (this.subject as Required<Subject>).begin(isolation);
    this.#transactions.add(open);
    const end = (how: "commit" | "rollback") => async () => {
      if (this.#transactions.delete(open)) await open[how]();
    };
    return { tx: open.tx, commit: end("commit"), rollback: end("rollback") };
  }

  /** Runs admission until it has nothing more to do. */
  async admit(): Promise<void> {
    for (;;) {
      this.#assertOpen();
      const pass = await admit(this.backend);
      if (!pass) await sleep(2);
      else if (!pass.more) return;
    }
  }

  /** Runs admission, then claims jobs named "job" from the default queue, unless told otherwise. */
  async claim(request: Partial<ClaimRequest> = {}): Promise<Claim[]> {
    await this.admit();
    return this.backend.getAndLockNextAvailable({
      owner: "owner",
      queues: ["default"],
      names: ["job"],
      limit: 100,
      ...request,
    });
  }

  /** Says for each outcome whether its claim was still good. */
  async settle(outcomes: Outcome[]): Promise<boolean[]> {
    return (await this.backend.settle(outcomes)).accepted;
  }

  complete(claims: ClaimRef[]): Promise<boolean[]> {
    return this.settle(claims.map(({ id, token }) => ({ id, token, kind: "complete" })));
  }

  /** Gives back all that the owner has claimed, as a worker does when it stops, and says how many that was. */
  async unlockAll(owner: string): Promise<number> {
    return (await this.backend.unlock(await this.backend.claimsOf(owner))).filter(Boolean).length;
  }

  /** Takes the workers whose leases have run out to be lost, and frees the jobs of all that have no record. */
  async recover(owner?: string): Promise<number> {
    const [workers, now] = [await this.backend.listWorkers(), await this.backend.now()];
    const lost = workers.filter(({ id, expiresAt }) => (owner ?? id) === id && expiresAt <= now);
    return this.backend.recover(lost, owner);
  }

  /** Lets time pass for the store: at once if the subject can, or else really. */
  async advance(ms: number): Promise<void> {
    await (this.subject.advance?.(ms) ?? sleep(ms + 5));
  }

  /** Waits until `probe` gives something truthy. The limit is generous, since speed is not what is tested. */
  async until<T>(
    what: string,
    probe: () => T | Promise<T>,
    limit = this.patience,
  ): Promise<NonNullable<Exclude<T, false>>> {
    const deadline = performance.now() + limit;
    for (let pause = 2; ; pause = Math.min(50, pause * 2)) {
      this.#assertOpen();
      const found = await probe();
      if (found) return found as NonNullable<Exclude<T, false>>;
      assert.ok(performance.now() < deadline, `Gave up waiting until ${what}`);
      await sleep(pause);
    }
  }

  /**
   * Waits until `call` is waiting for a lock in the store. It fails if the call ends first, since the case would go on
   * to test two calls that never overlapped.
   */
  async untilBlocked(call: Promise<unknown>): Promise<void> {
    let ending: string | undefined;
    call.then(
      (result) => (ending = `gave ${inspect(result)}`),
      (error) => (ending = `threw ${error}`),
    );
    await this.until("the call waits for a lock", async () => {
      const waits = await this.subject.countLockWaits?.();
      if (waits === undefined) {
        this.unchecked.add("that the calls overlapped (needs countLockWaits)");
        return sleep(30, true);
      }
      assert.ok(!ending, `The call should have waited for a lock, but it ended first: it ${ending}`);
      return waits > 0;
    });
  }

  /** Asserts that the store holds no row about keys or pipelines. */
  async assertNoKeyRows(message: string): Promise<void> {
    if (this.subject.countKeyRows) assert.equal(await this.subject.countKeyRows(), 0, message);
    else this.unchecked.add("that no row is left behind (needs countKeyRows)");
  }

  /** Runs `undo` when the case ends, however it ends, before its workers are stopped. */
  defer(undo: () => unknown): void {
    this.#deferred.push(undo);
  }

  // A case that has timed out or was interrupted runs on, and must not reach into the next one's store.
  #assertOpen(): void {
    assert.ok(!this.#closed, "The case has ended");
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const undo of this.#deferred.reverse()) await undo();
    await Promise.allSettled([...this.#transactions].map((open) => open.rollback()));
    await Promise.all(this.#workers.map((worker) => worker.stop({ grace: 0 })));
    await Promise.all(this.#clients.map((client) => client.close()));
  }
}

export const payloadsOf = (claims: { payload: string }[]): unknown[] =>
  claims.map((claim) => JSON.parse(claim.payload));
