import { BroadcastChannel } from "node:worker_threads";
import type { TinypoolChannel, TinypoolWorker } from "tinypool";
import { channelName } from "./messages.js";

/**
 * Tinypool connects a task's `channel` only to a process. This does the same for a thread, over one connection that
 * lasts as long as the thread. A port for each task would cost a short job about a third more.
 */
export function giveChannel(thread: TinypoolWorker): void {
  const connection = new BroadcastChannel(channelName(thread.threadId));
  let current: TinypoolChannel | undefined;
  let open = true;
  connection.onmessage = ({ data }) => current?.postMessage?.(data);
  connection.unref();
  thread.setChannel = (channel) => {
    current = channel;
    channel.onMessage?.((letter) => open && connection.postMessage(letter));
  };
  thread.once("exit", () => {
    open = false;
    connection.close();
  });
}
