import type { Logger } from "../../runtime/logger.js";
import type { Events } from "../events.js";
import type { RunningHandler } from "../held-claim.js";
import { summaryOf } from "../settling/ending.js";

/** In milliseconds. A shorter block may be no more than a busy host's. */
const shortestBlock = 250;

const mayBlock = ({ began, task }: RunningHandler) => began && !task.spec.isolate && !task.hidden;

/** Notices when the event loop was blocked for a quarter of the lease or more, and says which job probably did it. */
export class BlockWatch {
  readonly #threshold: number;
  readonly #interval: number;
  #dueAt = Infinity;
  #suspect: RunningHandler | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly lease: number,
    private readonly executions: Iterable<RunningHandler>,
    private readonly events: Events,
    private readonly logger: Logger,
  ) {
    this.#threshold = Math.max(shortestBlock, lease / 4);
    this.#interval = this.#threshold / 5;
  }

  start(): void {
    this.#tick();
    this.#timer = setInterval(() => this.#tick(), this.#interval).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#tick();
  }

  /** Its handler has just paused or ended. The first to do so after a block is most likely what held the loop. */
  note(execution: RunningHandler, now: number): void {
    if (now - this.#dueAt >= this.#threshold && mayBlock(execution)) this.#suspect ??= execution;
  }

  #tick() {
    const now = performance.now();
    const duration = Math.round(now - this.#dueAt);
    if (duration >= this.#threshold) this.#report(duration, this.#suspect ?? this.#latestBefore(now - this.#threshold));
    this.#suspect = undefined;
    this.#dueAt = now + this.#interval;
  }

  #latestBefore(moment: number): RunningHandler | undefined {
    const candidates = [...this.executions].filter((one) => mayBlock(one) && one.startedAt <= moment);
    return candidates.sort((a, b) => b.startedAt - a.startedAt)[0];
  }

  #report(duration: number, suspect: RunningHandler | undefined) {
    const { events, lease, logger } = this;
    const claim = suspect?.heldClaims[0]?.claim;
    const job = claim && summaryOf(claim);
    const cause = job
      ? `The likely cause is job ${job.id}, ${JSON.stringify(job.name)}. Give it the isolate option, which runs it in a process of its own, or raise the lease.`
      : "No handler was running in it. Move the worker away from code that computes, or raise the lease.";
    const message = `The event loop was blocked for ${duration} ms, and a worker that is blocked for its lease of ${lease} ms loses its jobs. ${cause}`;
    logger.warn({ job, duration }, message);
    events.emit("blocked", { job, duration, message });
  }
}
