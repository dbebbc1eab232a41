import type { ClaimRequest } from "../../backend/backend.js";
import type { Claim } from "../../backend/job.js";
import type { Task } from "../../job/task.js";
import { isSuspect } from "../../policy/defaults.js";
import { Loop } from "../../support/loop.js";
import type { WorkerContext } from "../context.js";
import type { Account, HeldClaim } from "../held-claim.js";
import { IsolatedExecution } from "../isolation/isolated-execution.js";
import type { Execution } from "../running/execution.js";
import { JobExecution } from "../running/job-execution.js";
import { claim, claimsInFlight } from "./claim.js";
import type { Ask, Fetcher } from "./fetcher.js";
import { PrefetchBuffer } from "./prefetch-buffer.js";
import { PrefetchSizer } from "./prefetch-sizer.js";
import { quarantine } from "./quarantine.js";
import { Supply } from "./supply.js";

/** Handlers that never wait for I/O get this many milliseconds before timers and sockets have their turn. */
const longestTurn = 10;

/** Fetching this many ahead means a backlog of short jobs. */
const backlogged = 1000;
/** Fair jobs are kept ready for a few claims of one job each, so that a slot seldom waits for admission. */
const shallowest = 4;
/** As many as a pool of the usual size runs at once. Any more are probably waiting for a connection. */
const fewTransactions = 5;
/** How many milliseconds a free slot may wait for others to share its claim, while transactions are in line. */
const longestGathering = 15;
const largestClaim = 8 * 2 ** 20;

/** What a fetcher claims, and how it runs each. */
export interface Work {
  names: string[];
  /** How many bytes of payloads it may hold. */
  maxBytes: number;
  taskFor(claim: Claim): Task;
  skipShapes(): ClaimRequest["skipShapes"];
}

/** Claims single jobs into a buffer, and starts them from it as slots come free. */
export class JobFetcher implements Fetcher {
  readonly #claimLoop: Loop;
  /** In a backlog of short jobs it claims too, so that the database is not idle while a reply is being read. */
  readonly #secondLoop: Loop;
  readonly #sizer: PrefetchSizer;
  /** The payloads that it holds, and the most that the claims in flight may bring. */
  readonly #account: Account = { bytes: 0 };
  readonly #supply = new Supply();
  readonly #buffer = new PrefetchBuffer(() => {
    this.#sizer.stalled();
    this.shed();
  });
  /** `held up`: jobs are not being started, because too many bytes of results are unstored. */
  #starter: "resting" | "starting" | "held up" = "resting";
  #running = 0;
  #waking = false;
  /** How many jobs the claims in flight have asked for. */
  #asked = 0;
  /** How many of those the settler has asked for. Its write may be held up, and other claims must not wait for it. */
  #successors = 0;
  #lastLimit = 0;
  #gathering: NodeJS.Timeout | undefined;
  #turnBegan: number | undefined;

  constructor(
    private readonly worker: WorkerContext,
    private readonly work: Work,
  ) {
    const { config, events } = worker;
    this.#sizer = new PrefetchSizer(config.concurrency, config.prefetch);
    const onError = (error: unknown) => events.report(error, "Could not claim jobs");
    this.#claimLoop = new Loop((woken) => this.#fetch(!woken).then(() => config.pollInterval), onError, 1000);
    this.#secondLoop = new Loop(() => this.#fetch(false).then(() => Infinity), onError, 1000);
  }

  get idle() {
    return (
      this.#supply.state === "dry" &&
      !this.#waking &&
      !this.#asked &&
      !this.#claimLoop.woken &&
      this.#running + this.#buffer.size === 0
    );
  }

  wake() {
    this.#supply.hinted();
    if (this.#waking) return;
    this.#waking = true;
    // One commit can give several hints, and each would otherwise cost a claim.
    process.nextTick(() => {
      this.#waking = false;
      this.#claimLoop.wake();
    });
  }

  onStored() {
    if (this.#buffer.size && this.#starter === "held up") this.#fill();
    else this.#refill();
  }

  resume() {
    this.#fill();
  }

  demand() {
    const starved =
      this.#supply.state === "dry" && !this.#buffer.size && this.#running < this.worker.config.concurrency;
    return { routes: this.work.names, depth: Math.max(shallowest, this.#lastLimit), starved };
  }

  shed() {
    this.worker.settler.giveBack(this.#buffer.takeAll());
  }

  async stop(): Promise<void> {
    this.#supply.stop();
    this.shed();
    await Promise.all([this.#claimLoop.stop(), this.#secondLoop.stop(), claimsInFlight(this.worker)]);
  }

  claimWith(count: number, ask: Ask): Promise<void> | undefined {
    const limit = Math.min(count, this.#room());
    const { state } = this.#supply;
    // In a backlog, other jobs would come first.
    if (limit <= 0 || state === "plenty" || state === "stopped" || !this.worker.lease.holds()) return;
    this.#successors = limit;
    return this.#claim(limit, this.#claimBytes(), ask)
      .then((claimed) => this.#receive(claimed))
      .finally(() => {
        this.#successors = 0;
        this.#refill();
      });
  }

  /** How many more jobs the worker may hold. */
  #room(): number {
    const { config, settler } = this.worker;
    const most = config.concurrency + this.#sizer.ahead;
    // Running on while outcomes pile up unstored would only add to what a crash repeats.
    if (settler.backlog > 2 * most || quarantine.stops(this) || this.#claimBytes() <= 0) return 0;
    return most - this.#running - this.#buffer.size - this.#asked;
  }

  /** How many bytes the next claim may bring. Each takes only a share, as three can be in flight. */
  #claimBytes(): number {
    const { maxBytes } = this.work;
    return Math.min(largestClaim, Math.ceil(maxBytes / 3), maxBytes - this.#account.bytes);
  }

  /** How many jobs to claim now. It waits until a third of the buffer is gone, so that claims stay large. */
  #wanted(): number {
    const { ahead } = this.#sizer;
    if (this.#buffer.size + this.#asked - this.#successors > ahead * (2 / 3)) return 0;
    return Math.min(this.#room(), Math.max(this.worker.config.concurrency, Math.floor(ahead / 3)), 10_000);
  }

  #refill(atOnce = false) {
    if (this.#supply.state === "dry") return;
    const wanted = this.#wanted();
    if (wanted <= 0) return;
    // Transactions end one by one, and a claim for each would double the commits. With this many in line, none is missed.
    if (!atOnce && this.worker.transactions > fewTransactions + 2 * wanted) {
      this.#gathering ??= setTimeout(() => {
        this.#gathering = undefined;
        this.#refill(true);
      }, longestGathering).unref();
      return;
    }
    if (this.#gathering) clearTimeout(this.#gathering);
    this.#gathering = undefined;
    if (!this.#claimLoop.woken) this.#claimLoop.wake();
    if (this.#supply.state === "plenty" && this.#sizer.ahead >= backlogged && !this.#secondLoop.woken)
      this.#secondLoop.wake();
  }

  async #fetch(polling: boolean): Promise<void> {
    const limit = this.#wanted();
    if (polling) this.#supply.polled();
    // A claim that was in flight when this one was called for may have found that there is no more.
    if (this.#supply.state === "dry" || limit <= 0 || !this.worker.lease.holds()) return;
    this.#lastLimit = limit;
    const onClaimed = this.#supply.claiming();
    const began = performance.now();
    const maxBytes = this.#claimBytes();
    const claimed = await this.#claim(limit, maxBytes);
    const bytes = claimed.reduce((sum, held) => sum + held.bytes, 0);
    const full = claimed.length === limit || bytes >= maxBytes;
    this.#sizer.claimed(claimed.length, full ? claimed.length : limit, bytes, performance.now() - began);
    onClaimed(full);
    this.worker.onClaimed(claimed, full);
    this.#receive(claimed);
  }

  #claim(limit: number, maxBytes: number, ask?: Ask): Promise<HeldClaim[]> {
    const prefetch = limit + this.#buffer.size + this.#asked > this.worker.config.concurrency - this.#running;
    this.#asked += limit;
    this.#account.bytes += maxBytes;
    const request = { names: this.work.names, limit, prefetch, maxBytes, skipShapes: this.work.skipShapes() };
    return claim(this.worker, request, this.#account, ask).finally(() => {
      this.#asked -= limit;
      this.#account.bytes -= maxBytes;
    });
  }

  #receive(claimed: HeldClaim[]) {
    this.#buffer.add(claimed);
    if (this.#supply.state === "stopped") this.shed();
    else if (claimed.length) this.#fillSoon();
    else this.#refill();
    // A prefetch that the user chose is kept, however long its jobs wait.
    if (this.worker.config.prefetch === undefined) this.#buffer.watch();
  }

  /** With a backlog the next claim goes out first, so that the database works on it while these jobs run. */
  #fillSoon() {
    if (this.#supply.state === "dry" || this.#buffer.size < 100 || this.#wanted() <= 0) return this.#fill();
    this.#refill();
    setImmediate(() => setImmediate(() => this.#fill()));
  }

  #fill() {
    if (this.#starter === "starting") return;
    let heldUp = false;
    this.#starter = "starting";
    try {
      heldUp = this.#startSome();
    } finally {
      this.#starter = heldUp ? "held up" : "resting";
    }
    this.#refill();
  }

  /** Says whether it was held up. */
  #startSome(): boolean {
    const { config, lease, settler } = this.worker;
    while (this.#running < config.concurrency && this.#buffer.size && !quarantine.stops(this)) {
      if (settler.bytes > this.work.maxBytes) return true;
      const now = performance.now();
      if (!lease.holds(now) || this.#turnIsOver(now)) break;
      const held = this.#buffer.take();
      if (held.claim.crashes > 0 && isSuspect(held.claim)) this.#quarantine(held);
      else this.#start(held, now);
    }
    return false;
  }

  #quarantine(held: HeldClaim) {
    const { worker } = this;
    quarantine.add({
      worker,
      fetcher: this,
      held,
      hasRoom: () => this.#running < worker.config.concurrency && worker.lease.holds(),
      start: () => this.#start(held, performance.now()),
      giveBack: () => worker.settler.giveBack([held]),
    });
  }

  #turnIsOver(now: number): boolean {
    if (this.#turnBegan !== undefined) return now - this.#turnBegan > longestTurn;
    this.#turnBegan = now;
    setImmediate(() => {
      this.#turnBegan = undefined;
      this.#fill();
    });
    return false;
  }

  #start(held: HeldClaim, now: number) {
    if (held.withdrawn) return this.worker.settler.giveBack([held]);
    this.#running++;
    const task = this.work.taskFor(held.claim);
    new (task.spec.isolate ? IsolatedExecution : JobExecution)(this.worker, task, [held], now, this.#onEnd).start();
  }

  readonly #onEnd = (execution: Execution, now: number) => {
    this.#running--;
    quarantine.review();
    this.#sizer.ran(now - execution.startedAt);
    this.#fill();
  };
}
