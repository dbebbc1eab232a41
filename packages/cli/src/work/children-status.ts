import type { ChildProcess } from "node:child_process";
import { type Fleet, starting, Tally, type WorkerStatus } from "../monitor/worker-status.js";

/** In milliseconds. */
export const reportInterval = 250;

/** What a supervisor has heard of its children. */
export class ChildrenStatus {
  readonly #heard = new Map<ChildProcess, { status: WorkerStatus; at: number; lease: number }>();
  readonly #earlier = new Tally();

  add(child: ChildProcess): void {
    this.hear(child, starting, Infinity);
    child.on("close", () => {
      this.#earlier.add(this.#heard.get(child)?.status.runs ?? []);
      this.#heard.delete(child);
    });
  }

  hear(child: ChildProcess, status: WorkerStatus, lease: number): void {
    this.#heard.set(child, { status, at: performance.now(), lease });
  }

  /** A child that has been silent for its lease has lost its jobs, and its event loop may never turn again. */
  fleet(): Fleet {
    const workers = [...this.#heard.values()].map(({ status, at, lease }): WorkerStatus => {
      const hangs = performance.now() - at > lease + reportInterval;
      // One whose worker has stopped is about to be replaced.
      return hangs ? { ...status, state: "blocked", live: false, ready: false } : { ...status, live: true };
    });
    return { workers, earlierRuns: this.#earlier.list() };
  }
}
