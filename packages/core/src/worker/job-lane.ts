import type { ClaimRequest } from "../backend/backend.js";
import type { Claim } from "../backend/job.js";
import { isSuspect } from "../policy/defaults.js";
import { Loop } from "../support/loop.js";
import type { Execution } from "./execution.js";
import { JobExecution } from "./job-execution.js";
import type { Lane } from "./lane.js";
import { Pace } from "./pace.js";
import { quarantine } from "./quarantine.js";
import { type Account, type Ask, claim, claimsInFlight, type Holding, type Shift } from "./shift.js";
import type { Task } from "./task.js";

/** Buffered jobs go back for other workers unless half start within this many milliseconds, and all within twice that. */
const longestBuffered = 500;
/** Handlers that never wait for I/O get this many milliseconds before timers and sockets have their turn. */
const longestTurn = 10;

/** Fetching this many ahead means a backlog of short jobs. */
const backlogged = 1000;
const largestClaim = 8 * 2 ** 20;

/** What a lane claims, and how it runs each. */
export interface Work {
  names: string[];
  /** How many bytes of payloads it may hold. */
  maxBytes: number;
  taskFor(claim: Claim): Task;
  skipCursors(): ClaimRequest["skipCursors"];
}

/** Claims single jobs into a buffer, and starts them from it as slots come free. */
export class JobLane implements Lane {
  readonly #fetcher: Loop;
  /** In a backlog of short jobs it claims too, so that the database is not idle while a reply is being read. */
  readonly #second: Loop;
  readonly #pace: Pace;
  /** The payloads that it holds, and the most that the claims in flight may bring. */
  readonly #account: Account = { bytes: 0 };
  #buffer: Holding[] = [];
  #next = 0;
  #running = 0;
  /** The last claim came back short, so only a hint or a poll is worth another. */
  #dry = false;
  /** The last claim got all that it asked for. */
  #plenty = false;
  #wakes = 0;
  #waking = false;
  /** How many jobs the claims in flight have asked for. */
  #asked = 0;
  /** How many of those the settler has asked for. Its write may be held up, and other claims must not wait for it. */
  #successors = 0;
  #stopped = false;
  #filling = false;
  /** Jobs were not started because too many bytes of results were unstored. */
  #heldUp = false;
  #turnBegan: number | undefined;
  #bufferTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly shift: Shift,
    private readonly work: Work,
  ) {
    const { config, events } = shift;
    this.#pace = new Pace(config.concurrency, config.prefetch);
    const onError = (error: unknown) => events.report(error, "Could not claim jobs");
    this.#fetcher = new Loop((woken) => this.#fetch(!woken).then(() => config.pollInterval), onError, 1000);
    this.#second = new Loop(() => this.#fetch(false).then(() => Infinity), onError, 1000);
  }

  get idle() {
    return this.#dry && !this.#waking && !this.#asked && !this.#fetcher.woken && this.#running + this.#buffered === 0;
  }

  get #buffered() {
    return this.#buffer.length - this.#next;
  }

  wake() {
    this.#wakes++;
    this.#dry = false;
    if (this.#waking) return;
    this.#waking = true;
    // One commit can give several hints, and each would otherwise cost a claim.
    process.nextTick(() => {
      this.#waking = false;
      this.#fetcher.wake();
    });
  }

  onStored() {
    if (this.#buffered && this.#heldUp) this.#fill();
    else this.#refill();
  }

  resume() {
    this.#fill();
  }

  shed() {
    clearTimeout(this.#bufferTimer);
    this.#bufferTimer = undefined;
    this.shift.settler.giveBack(this.#buffer.splice(this.#next));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.shed();
    await Promise.all([this.#fetcher.stop(), this.#second.stop(), claimsInFlight(this.shift)]);
  }

  claimWith(count: number, ask: Ask): Promise<void> | undefined {
    const limit = Math.min(count, this.#room());
    // In a backlog, other jobs would come first.
    if (limit <= 0 || this.#plenty || this.#stopped || !this.shift.lease.holds()) return;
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
    const { config, settler } = this.shift;
    const most = config.concurrency + this.#pace.ahead;
    // Running on while outcomes pile up unstored would only add to what a crash repeats.
    if (settler.backlog > 2 * most || quarantine.stops(this) || this.#claimBytes() <= 0) return 0;
    return most - this.#running - this.#buffered - this.#asked;
  }

  /** How many bytes the next claim may bring. Each takes only a share, as three can be in flight. */
  #claimBytes(): number {
    const { maxBytes } = this.work;
    return Math.min(largestClaim, Math.ceil(maxBytes / 3), maxBytes - this.#account.bytes);
  }

  /** How many jobs to claim now. It waits until a third of the buffer is gone, so that claims stay large. */
  #wanted(): number {
    const { ahead } = this.#pace;
    if (this.#buffered + this.#asked - this.#successors > ahead * (2 / 3)) return 0;
    return Math.min(this.#room(), Math.max(this.shift.config.concurrency, Math.floor(ahead / 3)), 10_000);
  }

  #refill() {
    if (this.#dry || this.#wanted() <= 0) return;
    if (!this.#fetcher.woken) this.#fetcher.wake();
    if (this.#plenty && this.#pace.ahead >= backlogged && !this.#second.woken) this.#second.wake();
  }

  async #fetch(polling: boolean): Promise<void> {
    const limit = this.#wanted();
    if (polling) this.#dry = false;
    // A claim that was in flight when this one was called for may have found that there is no more.
    if (this.#dry || limit <= 0 || !this.shift.lease.holds()) return;
    const wakes = this.#wakes;
    const began = performance.now();
    const maxBytes = this.#claimBytes();
    const claimed = await this.#claim(limit, maxBytes);
    const bytes = claimed.reduce((sum, holding) => sum + holding.bytes, 0);
    const full = claimed.length === limit || bytes >= maxBytes;
    this.#pace.claimed(claimed.length, full ? claimed.length : limit, bytes, performance.now() - began);
    // A hint that came meanwhile may be about a job that this claim could not see. So may a full claim that overlapped
    // it: one over several queues locks more jobs than it takes.
    if (full) this.#wakes++;
    this.#dry = !full && wakes === this.#wakes;
    this.#plenty = full;
    this.#receive(claimed);
  }

  #claim(limit: number, maxBytes: number, ask?: Ask): Promise<Holding[]> {
    const prefetch = limit + this.#buffered + this.#asked > this.shift.config.concurrency - this.#running;
    this.#asked += limit;
    this.#account.bytes += maxBytes;
    const request = { names: this.work.names, limit, prefetch, maxBytes, skipCursors: this.work.skipCursors() };
    return claim(this.shift, request, this.#account, ask).finally(() => {
      this.#asked -= limit;
      this.#account.bytes -= maxBytes;
    });
  }

  #receive(claimed: Holding[]) {
    this.#buffer = this.#buffer.slice(this.#next).concat(claimed);
    this.#next = 0;
    if (this.#stopped) this.shed();
    else if (claimed.length) this.#fillSoon();
    else this.#refill();
    this.#watchBuffer();
  }

  /** With a backlog the next claim goes out first, so that the database works on it while these jobs run. */
  #fillSoon() {
    if (this.#dry || this.#buffered < 100 || this.#wanted() <= 0) return this.#fill();
    this.#refill();
    setImmediate(() => setImmediate(() => this.#fill()));
  }

  #watchBuffer(last = this.#buffer.at(-1) as Holding, waiting = this.#buffered) {
    if (this.#bufferTimer || !this.#buffered || this.shift.config.prefetch !== undefined) return;
    this.#bufferTimer = setTimeout(() => {
      this.#bufferTimer = undefined;
      const left = Math.max(0, this.#buffer.indexOf(last, this.#next) + 1 - this.#next);
      if (!left) return this.#watchBuffer();
      // On a busy machine, giving back jobs that are about to start would only make it busier.
      if (left <= waiting / 2) return this.#watchBuffer(last, 0);
      this.#pace.stalled();
      this.shed();
    }, longestBuffered);
  }

  #fill() {
    if (this.#filling) return;
    this.#filling = true;
    try {
      this.#startSome();
    } finally {
      this.#filling = false;
    }
    this.#refill();
  }

  #startSome() {
    const { config, lease, settler } = this.shift;
    while (this.#running < config.concurrency && this.#buffered && !quarantine.stops(this)) {
      this.#heldUp = settler.bytes > this.work.maxBytes;
      const now = performance.now();
      if (this.#heldUp || !lease.holds(now) || this.#turnIsOver(now)) break;
      const holding = this.#buffer[this.#next] as Holding;
      // The buffer must not keep the payload of a job that is done.
      this.#buffer[this.#next++] = undefined as never;
      if (holding.claim.crashes > 0 && isSuspect(holding.claim)) this.#quarantine(holding);
      else this.#start(holding, now);
    }
  }

  #quarantine(holding: Holding) {
    const { shift } = this;
    quarantine.add({
      shift,
      lane: this,
      holding,
      hasRoom: () => this.#running < shift.config.concurrency && shift.lease.holds(),
      start: () => this.#start(holding, performance.now()),
      giveBack: () => shift.settler.giveBack([holding]),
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

  #start(holding: Holding, now: number) {
    if (holding.withdrawn) return this.shift.settler.giveBack([holding]);
    this.#running++;
    new JobExecution(this.shift, this.work.taskFor(holding.claim), [holding], now, this.#onEnd).start();
  }

  readonly #onEnd = (execution: Execution) => {
    this.#running--;
    quarantine.review();
    this.#pace.ran(performance.now() - execution.startedAt);
    this.#fill();
  };
}
