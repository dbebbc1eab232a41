import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { onLines } from "./lines.js";
import { type ProcessLimits, pipes } from "./messages.js";
import { hasGroups, withItsPrograms } from "./process-group.js";
import type { Launch } from "./runner.js";

/** Node's options that say what the worker's own process is to do. The others, such as loaders, hold for a handler too. */
const workersOwn = /^(-e|-p|-pe|--(eval|print|input-type|test|watch|inspect|max-old-space-size-percentage)\b)/;

function inheritedOptions(): string[] {
  let dropping = false;
  return process.execArgv.filter((word) => {
    if (word.startsWith("-")) dropping = workersOwn.test(word);
    return !dropping;
  });
}

function describeExit(code: number | null, signal: string | null): string {
  if (!signal) return `It exited with code ${code}`;
  // V8 aborts when its heap is full, and the kernel kills.
  return `It was ended by ${signal}${/ABRT|KILL/.test(signal) ? ", and probably ran out of memory" : ""}`;
}

/** How long a dead process's last messages are waited for, in case a program that it started holds the pipe open. */
const lastWords = 1000;

/** Not `fork`: the handler could send anything on its channel, and the worker would have to read that. */
export const launchProcess: Launch = (entry, megabytes, { onMessage, onExit }) => {
  const limits: ProcessLimits = { parent: process.pid, megabytes };
  // Last, so that it wins over the worker's own, also in NODE_OPTIONS.
  const heap = megabytes ? [`--max-old-space-size=${megabytes}`] : [];
  const child = spawn(process.execPath, [...inheritedOptions(), ...heap, entry, JSON.stringify(limits)], {
    stdio: ["ignore", "inherit", "inherit", "pipe", "pipe"],
    detached: hasGroups,
  });
  if (child.pid === undefined) {
    child.once("error", onExit);
    return { send() {}, kill() {} };
  }
  // Once it has exited, its id is no longer ours to signal.
  let target: number | undefined = withItsPrograms(child.pid);
  function kill() {
    try {
      if (target) process.kill(target, "SIGKILL");
    } catch {
      // None is left.
    }
  }
  const input = child.stdio[pipes.toHandler] as Writable;
  const output = child.stdio[pipes.fromHandler] as Readable;
  // A pipe breaks only with the process, whose exit says more.
  for (const emitter of [child, input, output]) emitter.on("error", () => {});
  onLines(output, onMessage);
  // One read in each turn of the event loop, so that a flood leaves time for all else.
  output.on("data", () => {
    output.pause();
    setImmediate(() => output.resume());
  });
  child.once("exit", () => {
    if (hasGroups) kill();
    target = undefined;
    input.destroy();
    setTimeout(() => output.destroy(), lastWords).unref();
  });
  child.once("close", (code, signal) => onExit(new Error(describeExit(code, signal))));
  return { send: (text) => void input.write(`${text}\n`), kill };
};
