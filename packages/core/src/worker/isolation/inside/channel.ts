// Sending blocks while the worker is behind, so a flood of messages slows its handler and piles up nowhere.
import { Socket } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { onLines } from "../lines.js";
import { type FromHandler, pipes, type ThreadSetup, type ToHandler, weightOf } from "../messages.js";
import { writeAll } from "./output.js";

export type Send = (message: FromHandler) => void;

const mostUnread = 2 ** 17;

export function threadChannel(receive: (message: ToHandler) => void): Send {
  const { port, unread }: ThreadSetup = workerData;
  // What a handler posts there would be kept for the worker to read.
  parentPort?.close();
  port.on("message", (text: string) => receive(JSON.parse(text)));
  return (message) => {
    const text = JSON.stringify(message);
    for (let now = Atomics.load(unread, 0); now > mostUnread; now = Atomics.load(unread, 0))
      Atomics.wait(unread, 0, now);
    Atomics.add(unread, 0, weightOf(text));
    port.postMessage(text);
  };
}

export function processChannel(receive: (message: ToHandler) => void): Send {
  const input = new Socket({ fd: pipes.toHandler, writable: false });
  onLines(input, (text) => receive(JSON.parse(text)));
  return (message) => writeAll(pipes.fromHandler, Buffer.from(`${JSON.stringify(message)}\n`));
}
