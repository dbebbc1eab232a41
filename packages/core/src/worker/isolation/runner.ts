import { existsSync } from "node:fs";
import { StrandworkError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import type { Isolate } from "../../job/isolate.js";
import { launchProcess } from "./child-process.js";
import entry from "./entry.cjs";
import type { FromHandler, FromRun, ToHandler } from "./messages.js";
import { unpack } from "./packed-error.js";
import { launchThread } from "./thread.js";

/** Starts a thread or a process. `onExit` comes once, after its last message, when it can run no more. */
export type Launch = (
  entry: string,
  megabytes: number | undefined,
  listener: { onMessage(text: string): void; onExit(how: Error): void },
) => { send(text: string): void; kill(): void };

/** The host is at fault, and not the handler, which was never called. */
export class NotStarted extends StrandworkError {
  constructor(kind: Isolate["kind"], cause: unknown) {
    super("unavailable", `No ${kind} could be started: ${describeFailure(cause).message}`, { cause });
  }
}

function entryFile(): string {
  try {
    if (existsSync(entry())) return entry();
  } catch {
    // A bundle of ES modules has no `__dirname`.
  }
  throw new Error(
    "Strandwork's file worker/isolation/inside/main.js is missing. In a bundler, mark strandwork as external",
  );
}

export interface RunnerListener {
  onMessage(message: FromRun): void;
  /** It is dead, and was not told to end. */
  onDeath(error: unknown): void;
}

/** A thread or a child process, which runs one handler at a time. */
export class Runner {
  listener: RunnerListener | undefined;
  /** Resolves once it can run no more. */
  readonly dead: Promise<void>;
  #launched!: ReturnType<Launch>;
  #ready = false;
  #ending = false;
  #uncaught: unknown;

  constructor(readonly isolate: Pick<Isolate, "kind" | "megabytes">) {
    let bury = () => {};
    this.dead = new Promise((resolve) => (bury = resolve));
    const onExit = (how: Error) => {
      if (!this.#ending) this.listener?.onDeath(this.#causeOfDeath(how));
      bury();
    };
    try {
      const launch = isolate.kind === "thread" ? launchThread : launchProcess;
      this.#launched = launch(entryFile(), isolate.megabytes, { onMessage: (text) => this.#receive(text), onExit });
    } catch (error) {
      throw new NotStarted(isolate.kind, error);
    }
  }

  send(message: ToHandler): void {
    this.#launched.send(JSON.stringify(message));
  }

  end(): Promise<void> {
    this.#ending = true;
    this.#launched.kill();
    return this.dead;
  }

  #receive(text: string) {
    try {
      const message: FromHandler = JSON.parse(text);
      if ("ready" in message) this.#ready = true;
      else if ("uncaught" in message) this.#uncaught ??= unpack(message.uncaught);
      // For `node --watch`, which then restarts the worker when one of the handler's files changes.
      else if ("loaded" in message) process.send?.(message.loaded);
      else this.listener?.onMessage(message);
    } catch (error) {
      // Other code has written to its pipe.
      this.#uncaught ??= error;
      this.#launched.kill();
    }
  }

  #causeOfDeath(how: Error): Error {
    if (!this.#ready) return new NotStarted(this.isolate.kind, how);
    const cause = this.#uncaught;
    return cause === undefined ? how : new Error(`${how.message}, after: ${describeFailure(cause).message}`, { cause });
  }
}
