// What each thread or child process runs. It imports little, since every one of them has to load that.
import { isMainThread } from "node:worker_threads";
import type { Reply, RunRequest, ToHandler } from "../messages.js";
import { pack } from "../packed-error.js";
import { processChannel, threadChannel } from "./channel.js";
import { load } from "./load.js";
import { printDirectly } from "./output.js";
import { RemoteRun } from "./remote-run.js";
import { watchProcess } from "./watch-process.js";

let current: RemoteRun | undefined;

function receive(message: ToHandler) {
  if ("check" in message) void reply(load(message.check).then(() => ({})));
  else if ("run" in message) void reply(run(message.run));
  else current?.receive(message);
}

function run(request: RunRequest): Promise<Reply> {
  current = new RemoteRun(request, send);
  return current.run();
}

async function reply(work: Promise<Reply>) {
  send({ reply: await work.catch((error) => ({ error: pack(error) })) });
}

const send = (isMainThread ? processChannel : threadChannel)(receive);
if (isMainThread) watchProcess();
printDirectly();

// Node would copy the whole of a thread's error to the worker, and none of a process's.
process.on("uncaughtException", (error) => {
  if (process.listenerCount("uncaughtException") > 1) return;
  try {
    send({ uncaught: pack(error) });
  } finally {
    process.exit(1);
  }
});

/** The worker hears none of a handler's own messages, but `node --watch` is told this way which files were loaded. */
process.send = (message, ...rest: unknown[]) => {
  const loaded = Object(message);
  if (process.env.WATCH_REPORT_DEPENDENCIES && ("watch:import" in loaded || "watch:require" in loaded))
    send({ loaded });
  const callback = rest.at(-1);
  if (typeof callback === "function") process.nextTick(callback, null);
  return true;
};

send({ ready: true });
