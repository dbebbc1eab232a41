import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import type { Tinypool, TinypoolChannel, TinypoolWorker } from "tinypool";
import type { Isolate } from "../../job/isolate.js";
import type { ProcessLimits, Reply } from "./messages.js";

const idleTimeout = 60_000;

/** A task that is still waiting is given to another thread this many times, if threads die as they start. */
const mostStarts = 3;

/** How one task reaches its thread or process. It is made anew for each try, since a port can be sent only once. */
export interface Dispatch {
  task: object;
  transferList?: [MessagePort];
  channel?: TinypoolChannel;
}

export interface Assignment {
  /** Rejects if the thread dies. After `end`, it may never settle. */
  reply: Promise<Reply>;
  /** Resolves once the task can run no more. */
  end(): Promise<void>;
}

function runtimeOptions({ kind, megabytes }: Isolate) {
  if (kind === "thread") return { resourceLimits: { maxOldGenerationSizeMb: megabytes } };
  const limits: ProcessLimits = { parent: process.pid, megabytes };
  // Not in `execArgv`: a list of our own would hand a worker's `--eval` script to the child.
  const heap = megabytes && { NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --max-old-space-size=${megabytes}` };
  return {
    runtime: "child_process" as const,
    serialization: "advanced" as const,
    argv: [JSON.stringify(limits)],
    env: { ...(process.env as Record<string, string>), ...heap },
  };
}

/**
 * Threads, or processes, that each run one task at a time. It adds two things to Tinypool, which does not notice a
 * thread that exits, and gives up on an aborted task before that has stopped running.
 */
export class Pool {
  readonly kind: Isolate["kind"];
  readonly #pool: Tinypool;
  /** For each thread that has yet to exit, a promise of that. */
  readonly #exits = new Map<TinypoolWorker, Promise<void>>();

  constructor(Library: typeof Tinypool, isolate: Isolate, size: number, onStrayDeath: (error: unknown) => void) {
    this.kind = isolate.kind;
    this.#pool = new Library({
      ...runtimeOptions(isolate),
      filename: fileURLToPath(new URL("inside/main.js", import.meta.url)),
      name: "run",
      minThreads: 0,
      maxThreads: size,
      idleTimeout,
      // Otherwise an idle thread sleeps with its event loop stopped, and its module's timers and sockets with it.
      useAtomics: false,
    });
    this.#pool.on("error", (error) => {
      onStrayDeath(error);
      // A task may be waiting for the thread that died, and no other would be started for it.
      this.#pool.cancelPendingTasks();
    });
  }

  assign(name: "run" | "check", dispatch: () => Dispatch): Assignment {
    let controller: AbortController;
    let ended = false;
    const start = async (starts: number): Promise<Reply> => {
      controller = new AbortController();
      const { task, ...options } = dispatch();
      try {
        const reply = this.#pool.run(task, { ...options, name, signal: controller.signal });
        for (const thread of this.#pool.threads) if (!this.#exits.has(thread)) this.#watch(thread);
        return await reply;
      } catch (error) {
        if (ended) return new Promise(() => {});
        if ((error as Error | null)?.name !== "CancelError") throw error;
        if (starts < mostStarts) return start(starts + 1);
        throw new Error(`No ${this.kind} could be started`);
      }
    };
    const end = () => {
      ended = true;
      return this.#removing(() => controller.abort());
    };
    return { reply: start(1), end };
  }

  async close(): Promise<void> {
    await this.#removing(() => this.#pool.destroy().catch(() => {}));
  }

  /** Waits for the end of the threads that `remove` takes out of the pool. */
  async #removing(remove: () => unknown): Promise<void> {
    const before = this.#pool.threads;
    remove();
    const left = new Set(this.#pool.threads);
    const removed = before.filter((thread) => !left.has(thread) && this.#exits.has(thread));
    // The pool asks with SIGTERM, which the child ignores. One that could not be spawned has no id.
    if (this.kind === "process") for (const { threadId } of removed) if (threadId) process.kill(threadId, "SIGKILL");
    await Promise.all(removed.map((thread) => this.#exits.get(thread)));
  }

  #watch(thread: TinypoolWorker) {
    let failure: Error | undefined;
    thread.once("error", (error: Error) => {
      failure = error;
    });
    const exit = new Promise<void>((resolve) => {
      thread.once("exit", (code: number | null, signal?: string) => {
        this.#exits.delete(thread);
        const how = signal ? `It was ended by ${signal}` : `It exited with code ${code}`;
        if (this.#pool.threads.includes(thread)) thread.emit("error", new Error(how));
        // The pool has just failed the task with an error that does not say how. Nobody has read it yet.
        else if (failure && this.kind === "process") failure.message = how;
        resolve();
      });
    });
    this.#exits.set(thread, exit);
  }
}
