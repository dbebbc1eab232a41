import type { Isolate } from "../../job/isolate.js";
import { Runner } from "./runner.js";

const idleTimeout = 60_000;

/** V8 gives these to every thread of the process, in place of the thread's own limit. */
const heapOption = /--max[-_](old[-_]space|heap)[-_]size/;

/** The threads or processes of one memory limit. The worker's `concurrency` bounds their number. */
export class Pool {
  readonly kind: Isolate["kind"];
  readonly megabytes: number | undefined;
  readonly #all = new Set<Runner>();
  /** The latest is used first, so that those which are not needed time out. */
  #idle: { runner: Runner; since: number }[] = [];
  readonly #sweeper = setInterval(() => this.#sweep(), idleTimeout / 10).unref();

  constructor(
    { kind, megabytes }: Isolate,
    private readonly onStrayDeath: (error: unknown) => void,
  ) {
    const overridden = megabytes && heapOption.test([...process.execArgv, process.env.NODE_OPTIONS].join(" "));
    this.kind = overridden ? "process" : kind;
    this.megabytes = megabytes;
  }

  /** Throws a `NotStarted` if the host refuses at once. */
  take(): Runner {
    const idle = this.#idle.pop();
    if (idle) return idle.runner;
    const runner = new Runner(this);
    this.#all.add(runner);
    void runner.dead.then(() => this.#all.delete(runner));
    return runner;
  }

  giveBack(runner: Runner): void {
    this.#idle.push({ runner, since: performance.now() });
    runner.listener = {
      onMessage() {},
      onDeath: (error) => {
        this.#idle = this.#idle.filter((idle) => idle.runner !== runner);
        this.onStrayDeath(error);
      },
    };
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#idle = [];
    await Promise.all([...this.#all].map((runner) => runner.end()));
  }

  #sweep() {
    while (this.#idle[0] && performance.now() - this.#idle[0].since >= idleTimeout)
      void this.#idle.shift()?.runner.end();
  }
}
