import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Database, freshStore } from "../../support/databases.js";

/** Processes of either version on one new database. `runs` has every run that has ended in any of them. */
export async function createFleet(database: Database) {
  const store = await freshStore(database);
  onTestFinished(store.destroy);
  const runs = [];
  /** What their clients logged as errors. */
  const problems = [];

  async function start(version: "released" | "current") {
    const child = fork(join(import.meta.dirname, "member.js"), [version, store.url], {
      execArgv: [],
      serialization: "advanced",
    });
    const closed = once(child, "close");
    async function kill() {
      child.kill("SIGKILL");
      await closed;
    }
    onTestFinished(kill);

    const pending = [];
    const reply = () => new Promise((resolve, reject) => pending.push({ resolve, reject }));
    child.on("message", ({ run, problem, id, result, error }) => {
      if (run) runs.push(run);
      else if (problem) problems.push(problem);
      else if (error) pending[id].reject(new Error(error));
      else pending[id].resolve(result);
    });
    closed.then(() => {
      for (const { reject } of pending) reject(new Error(`The ${version} process has exited`));
    });

    /** Runs one of the commands of member.js. */
    function ask(command: string, ...args) {
      child.send({ id: pending.length, command, args });
      return reply();
    }

    /** Calls a method of its client, such as "jobs.get". */
    const call = (path: string, ...args) => ask("call", path, ...args);

    await reply();
    return { version, ask, call, kill, stop: () => call("close").then(kill) };
  }

  /** Starts as an application does. */
  async function boot(version: "released" | "current") {
    const member = await start(version);
    await member.call("migrate");
    await member.ask("startWorker");
    return member;
  }

  return { url: store.url, runs, problems, start, boot };
}
