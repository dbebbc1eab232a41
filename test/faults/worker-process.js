import { fork } from "node:child_process";
import { once } from "node:events";

let started = 0;
const children = new Set();

// A frozen worker cannot notice that its parent has gone.
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

/** A worker in a process of its own. It keeps its journal in `folder`. */
export class WorkerProcess {
  id;
  stderr = "";
  /** The suite has asked for its end. */
  doomed = false;
  #child;

  constructor(url, folder, options) {
    const settings = JSON.stringify({ url, folder, name: `worker-${process.pid}-${++started}`, options });
    this.#child = fork(new URL("worker-main.js", import.meta.url), [settings], { silent: true, execArgv: [] });
    children.add(this.#child.once("exit", () => children.delete(this.#child)));
    this.#child.stderr.on("data", (text) => {
      this.stderr += text;
    });
    this.#child.stdin.on("error", () => {});
    this.exited = once(this.#child, "close").then(([code, signal]) => signal ?? code);
    /** True once it is taking jobs, or false if it ended first. */
    this.ready = Promise.race([
      once(this.#child, "message").then(([{ id }]) => {
        this.id = id;
        return true;
      }),
      this.exited.then(() => false),
    ]);
  }

  /** Resolves once its event loop is blocked at a point that `host.reach` names, such as "handler" or "admission". */
  async blockAt(point) {
    const blocked = once(this.#child.stdout, "data");
    this.#send({ trap: point });
    await blocked;
  }

  /** Resolves once a server has refused one of its writes, for being read-only. */
  refusal() {
    return once(this.#child, "message");
  }

  unblock() {
    this.#child.stdin.write("\n");
  }

  freeze() {
    this.#child.kill("SIGSTOP");
  }

  thaw() {
    this.#child.kill("SIGCONT");
  }

  kill() {
    this.doomed = true;
    this.#child.kill("SIGKILL");
    return this.exited;
  }

  stop() {
    this.doomed = true;
    this.#send({ stop: true });
    return this.exited;
  }

  #send(message) {
    this.#child.send(message, () => {});
  }
}
