import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { type ThreadSetup, weightOf } from "./messages.js";
import type { Launch } from "./runner.js";

export const launchThread: Launch = (entry, megabytes, { onMessage, onExit }) => {
  const { port1: port, port2 } = new MessageChannel();
  const unread = new Int32Array(new SharedArrayBuffer(4));
  // Not the file itself, which Node refuses if the worker was started with --input-type.
  const source = `import ${JSON.stringify(pathToFileURL(entry))}`;
  const thread = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), {
    workerData: { port: port2, unread } satisfies ThreadSetup,
    transferList: [port2],
    resourceLimits: { maxOldGenerationSizeMb: megabytes },
  });

  let read = 0;
  function makeRoom() {
    Atomics.sub(unread, 0, read);
    Atomics.notify(unread, 0);
    read = 0;
  }
  port.on("message", (text: string) => {
    // Once in each turn of the event loop, so that a flood leaves time for all else.
    if (!read) setImmediate(makeRoom);
    read += weightOf(text);
    onMessage(text);
  });

  let failure: Error | undefined;
  thread.on("error", (error) => (failure ??= error));
  thread.once("exit", (code) => {
    for (let last = receiveMessageOnPort(port); last; last = receiveMessageOnPort(port)) onMessage(last.message);
    port.close();
    onExit(failure ?? new Error(`It exited with code ${code}`));
  });
  return { send: (text) => port.postMessage(text), kill: () => void thread.terminate() };
};
