import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import type { Tinypool, TinypoolChannel, TinypoolWorker } from "tinypool";
import { StrandworkError } from "../../errors.js";
import type { Isolate } from "../../job/isolate.js";
import folder from "./folder.cjs";
import type { ProcessLimits, Reply } from "./messages.js";
import { giveChannel } from "./thread-channel.js";

const idleTimeout = 60_000;

/** A task that has not begun is given to this many threads, if each dies first. */
const mostStarts = 3;

export interface Assignment {
  /** Rejects once its thread is dead, or with a `NotStarted`. After `end`, it may never settle. */
  reply: Promise<Reply>;
  /** Resolves once the task can run no more. */
  end(): Promise<void>;
}

/** The host is at fault, and not the handler, which was never called. */
export class NotStarted extends StrandworkError {
  constructor(kind: Isolate["kind"], cause: unknown) {
    super("unavailable", `No ${kind} could be started. The host may be out of memory or file descriptors`, { cause });
  }
}

function poolOptions({ kind, megabytes }: Isolate, maxThreads: number) {
  const filename = join(folder(), "inside", "main.js");
  // With atomics, an idle thread sleeps with its event loop stopped, and its module's timers and sockets with it.
  const shared = { filename, name: "run", minThreads: 0, maxThreads, idleTimeout, useAtomics: false };
  if (kind === "thread") return { ...shared, resourceLimits: { maxOldGenerationSizeMb: megabytes } };
  const limits: ProcessLimits = { parent: process.pid, megabytes };
  // Not in `execArgv`: a list of our own would hand a worker's `--eval` script to the child.
  const heap = megabytes && { NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --max-old-space-size=${megabytes}` };
  return {
    ...shared,
    runtime: "child_process" as const,
    serialization: "advanced" as const,
    argv: [JSON.stringify(limits)],
    env: { ...(process.env as Record<string, string>), ...heap },
  };
}

/** The task was waiting for a thread that died, or was handed to one whose end had already been ordered. */
const neverBegan = ({ name, message }: Error) => name === "CancelError" || message === "Terminating worker thread";

/** If `fork` fails, Tinypool throws before it listens for the child's error, which would then end this process. */
const listenForError = (born: unknown) => (born as { process: NodeJS.EventEmitter }).process.on("error", () => {});

interface Life {
  over: Promise<void>;
  failure?: { error: unknown };
}

/**
 * Threads, or processes, that each run one task at a time. Tinypool does not notice a thread that exits, and gives up
 * on a task while its thread may still be running it. This class waits for each death.
 */
export class Pool {
  readonly kind: Isolate["kind"];
  /** New tasks go to the first. One that has failed to start a thread is a place short for good, so it is replaced. */
  #pools: [Tinypool, ...Tinypool[]];
  /** The threads that have yet to exit. */
  readonly #lives = new Map<TinypoolWorker, Life>();
  #closed = false;

  constructor(
    private readonly Library: typeof Tinypool,
    private readonly isolate: Isolate,
    private readonly size: number,
    private readonly onStrayDeath: (error: unknown) => void,
  ) {
    this.kind = isolate.kind;
    this.#pools = [this.#newPool()];
  }

  assign(name: "run" | "check", task: object, channel?: TinypoolChannel): Assignment {
    let controller: AbortController;
    let attempt: Promise<Reply>;
    let ended = false;
    const start = (starts: number): Promise<Reply> => {
      controller = new AbortController();
      attempt = this.#attempt(task, { name, channel, signal: controller.signal });
      return attempt.catch((error) => {
        if (ended) return new Promise(() => {});
        if (!neverBegan(Object(error))) throw error;
        if (starts < mostStarts && !this.#closed) return start(starts + 1);
        throw new NotStarted(this.kind, error);
      });
    };
    const end = async () => {
      ended = true;
      await Promise.allSettled([this.#removing(() => controller.abort()), attempt]);
    };
    return { reply: start(1), end };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#removing(() => Promise.allSettled(this.#pools.map((pool) => pool.destroy())));
  }

  get #threads(): TinypoolWorker[] {
    return this.#pools.flatMap((pool) => pool.threads);
  }

  #newPool(): Tinypool {
    const pool = new this.Library(poolOptions(this.isolate, this.size));
    return pool.on("error", (error) => {
      this.onStrayDeath(error);
      // A task may be waiting for the thread that died, and no other would be started for it.
      pool.cancelPendingTasks();
    });
  }

  async #attempt(task: object, options: Parameters<Tinypool["run"]>[1]): Promise<Reply> {
    const [pool] = this.#pools;
    let reply: Promise<Reply>;
    if (this.kind === "process") subscribe("child_process", listenForError);
    try {
      reply = pool.run(task, options);
    } catch (error) {
      this.#pools = [this.#newPool(), ...this.#pools.filter(({ threads }) => threads.length)];
      throw new NotStarted(this.kind, error);
    } finally {
      if (this.kind === "process") unsubscribe("child_process", listenForError);
    }
    for (const thread of pool.threads) if (!this.#lives.has(thread)) this.#watch(thread);
    try {
      return await reply;
    } catch (error) {
      await Promise.all([...this.#lives.values()].map(({ failure, over }) => failure?.error === error && over));
      throw error;
    }
  }

  /** Waits for the end of the threads that `remove` takes out of the pool. */
  async #removing(remove: () => unknown): Promise<void> {
    const before = this.#threads;
    remove();
    const left = new Set(this.#threads);
    const removed = before.filter((thread) => !left.has(thread));
    for (const thread of removed) this.#kill(thread);
    await Promise.all(removed.map((thread) => this.#lives.get(thread)?.over));
  }

  /** The pool asks a process with SIGTERM, which that ignores. One that could not be spawned has no id. */
  #kill(thread: TinypoolWorker) {
    if (this.kind === "process" && thread.threadId && this.#lives.has(thread)) process.kill(thread.threadId, "SIGKILL");
  }

  #watch(thread: TinypoolWorker) {
    if (this.kind === "thread") giveChannel(thread);
    const life: Life = {
      over: new Promise((resolve) => {
        const bury = () => resolve(void this.#lives.delete(thread));
        thread.once("error", (error) => {
          life.failure = { error };
          // A process's `exit` may be what set this error off, and its id is then no longer ours to signal.
          if (thread.threadId) queueMicrotask(() => this.#kill(thread));
          else bury();
        });
        thread.once("exit", (code: number | null, signal?: string) => {
          const how = signal ? `It was ended by ${signal}` : `It exited with code ${code}`;
          if (this.#threads.includes(thread)) thread.emit("error", new Error(how));
          // The pool's own error does not say how.
          else if (this.kind === "process" && life.failure) Object.assign(Object(life.failure.error), { message: how });
          bury();
        });
      }),
    };
    this.#lives.set(thread, life);
  }
}
