import { fork } from "node:child_process";
import { EventEmitter, once } from "node:events";

/** The producer's handle on one process that runs worker.js. */
export class WorkerProcess extends EventEmitter {
  progress = { started: 0, stored: 0, storedAt: 0 };
  /** Every report of progress, with its resident memory. */
  history = [];
  #child;
  #gone = new AbortController();

  constructor(execArgv) {
    super();
    this.#child = fork(new URL("worker.js", import.meta.url), { serialization: "advanced", execArgv });
    this.#child.on("message", ({ type, value }) => this.emit(type, value));
    this.#child.on("exit", () => this.#gone.abort());
    this.on("progress", (progress) => {
      this.progress = progress;
      this.history.push(progress);
    });
  }

  get exited() {
    return this.#gone.signal.aborted;
  }

  tell(type, value) {
    this.#child.send({ type, value });
  }

  async next(type) {
    return (await once(this, type, { signal: this.#gone.signal }))[0];
  }

  ask(type, value) {
    this.tell(type, value);
    return this.next(type);
  }

  async kill() {
    if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }
}
