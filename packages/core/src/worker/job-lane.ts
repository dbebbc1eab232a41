import type { Claim } from "../backend/job.js";
import { isSuspect } from "../policy/defaults.js";
import { Loop } from "../support/loop.js";
import type { Execution } from "./execution.js";
import { JobExecution } from "./job-execution.js";
import type { Lane } from "./lane.js";
import { Pace } from "./pace.js";
import { Quarantine } from "./quarantine.js";
import { type Ask, claim, claimsInFlight, type Holding, type Shift } from "./shift.js";
import type { Task } from "./task.js";

/** Buffered jobs go back for other workers unless half start within this many milliseconds, and all within twice that. */
const longestBuffered = 500;
/** Handlers that never wait for I/O get this many milliseconds before timers and sockets have their turn. */
const longestTurn = 10;

/** Fetching this many ahead means a backlog of short jobs. */
const backlogged = 1000;

/** Claims single jobs into a buffer, and starts them from it as slots come free. */
export class JobLane implements Lane {
  readonly #fetcher: Loop;
  /** In a backlog of short jobs it claims too, so that the database is not idle while a reply is being read. */
  readonly #second: Loop;
  readonly #pace: Pace;
  readonly #quarantine: Quarantine;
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
  #turnBegan: number | undefined;
  #bufferTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly shift: Shift,
    private readonly names: string[],
    private readonly taskFor: (claim: Claim) => Task,
  ) {
    const { config, events } = shift;
    this.#pace = new Pace(config.concurrency, config.prefetch);
    this.#quarantine = new Quarantine(
      config.lease,
      (holdings) => shift.settler.giveBack(holdings),
      () => this.#fill(),
    );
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
    if (this.#quarantine.review(this.shift.holdings)) this.#fill();
    else this.#refill();
  }

  shed() {
    this.#shedBuffer();
    this.#quarantine.shed();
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
    return this.#claim(limit, ask)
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
    if (settler.backlog > 2 * most || this.#quarantine.exclusive) return 0;
    return most - this.#running - this.#buffered - this.#asked;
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
    const claimed = await this.#claim(limit);
    this.#pace.claimed(
      claimed.length,
      limit,
      claimed.reduce((sum, { claim }) => sum + claim.payload.length, 0),
      performance.now() - began,
    );
    // A hint that came meanwhile may be about a job that this claim could not see. So may a full claim that overlapped
    // it: one over several queues locks more jobs than it takes.
    if (claimed.length === limit) this.#wakes++;
    this.#dry = claimed.length < limit && wakes === this.#wakes;
    this.#plenty = claimed.length === limit;
    this.#receive(claimed);
  }

  #claim(limit: number, ask?: Ask): Promise<Holding[]> {
    const prefetch = limit + this.#buffered + this.#asked > this.shift.config.concurrency - this.#running;
    this.#asked += limit;
    return claim(this.shift, { names: this.names, limit, prefetch }, ask).finally(() => {
      this.#asked -= limit;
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
      this.#shedBuffer();
    }, longestBuffered);
  }

  #shedBuffer() {
    clearTimeout(this.#bufferTimer);
    this.#bufferTimer = undefined;
    this.shift.settler.giveBack(this.#buffer.splice(this.#next));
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
    const { config, lease } = this.shift;
    const quarantine = this.#quarantine;
    while (this.#running < config.concurrency) {
      const suspectNext = quarantine.hasNext(this.#running);
      if (!suspectNext && (!this.#buffered || quarantine.exclusive)) break;
      const now = performance.now();
      if (!lease.holds(now) || this.#turnIsOver(now)) break;
      const holding = suspectNext ? quarantine.next() : (this.#buffer[this.#next++] as Holding);
      if (!suspectNext && holding.claim.crashes > 0 && isSuspect(holding.claim)) quarantine.add(holding);
      else this.#start(holding, now);
    }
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
    new JobExecution(this.shift, this.taskFor(holding.claim), [holding], now, this.#onEnd).run();
  }

  readonly #onEnd = (execution: Execution) => {
    this.#running--;
    this.#quarantine.review(this.shift.holdings);
    this.#pace.ran(performance.now() - execution.startedAt);
    this.#fill();
  };
}
