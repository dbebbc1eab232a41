import { fork } from "node:child_process";
import { once } from "node:events";
import { databaseUrl } from "../examples/connect.js";
import { say } from "./screen.js";

/** The demo's worker processes. */
export class Crew {
  #children = new Map();
  #hired = 0;

  constructor(queue) {
    this.queue = queue;
  }

  get size() {
    return this.#children.size;
  }

  /** Resolves once the worker takes jobs. The first worker to start `fatalJob` jobs is killed as it does. */
  async hire({ fatalJob = 0, shortStraw = "" } = {}) {
    const name = `Worker ${++this.#hired}`;
    const child = fork(new URL("worker.js", import.meta.url), [this.queue, fatalJob, shortStraw], {
      env: { ...process.env, DATABASE_URL: databaseUrl },
    });
    const exited = once(child, "exit").then(([, signal]) => {
      this.#children.delete(child);
      if (signal) say(`${name} was killed by ${signal} in the middle of a job. Its lease runs out within 3 seconds.`);
    });
    this.#children.set(child, exited);
    child.on("message", ({ recovered }) => recovered && say(`${name} recovered ${recovered} job(s) of a lost worker.`));
    if (!(await Promise.race([once(child, "message"), exited]))) throw new Error(`${name} could not start`);
    say(`${name} is running as process ${child.pid}.`);
  }

  async dismiss() {
    for (const child of this.#children.keys()) if (child.connected) child.disconnect();
    await Promise.all(this.#children.values());
  }
}
