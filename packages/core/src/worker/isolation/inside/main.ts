// What each thread or child process runs. It imports little, since every one of them has to load that.

import { deserialize } from "node:v8";
import { BroadcastChannel, isMainThread, type MessagePort, receiveMessageOnPort, threadId } from "node:worker_threads";
import { copyOf } from "../crossing.js";
import {
  channelName,
  type Envelope,
  type FromHandler,
  type HandlerAddress,
  type Reply,
  type RunRequest,
  type ToHandler,
} from "../messages.js";
import { pack } from "../packed-error.js";
import { RemoteRun } from "./remote-run.js";
import { watchProcess } from "./watch-process.js";

type Handler = (payload: unknown, context: unknown) => unknown;
type Listener = (letter: Envelope<ToHandler>) => void;

/** Tasks and messages come by different ways, so an abort can come before its task. */
let lastLetter: Envelope<ToHandler> = null;
let listener: Listener | undefined;

function receive(letter: Envelope<ToHandler>) {
  if (!letter?.strandworkRun) return;
  lastLetter = letter;
  listener?.(letter);
}

const channel = isMainThread ? undefined : new BroadcastChannel(channelName(threadId));
if (channel) channel.onmessage = ({ data }) => receive(data);
else {
  watchProcess();
  process.on("message", receive);
}

const handlers = new Map<string, Handler>();

async function handlerAt({ module, export: name }: HandlerAddress): Promise<Handler> {
  const key = `${name} ${module}`;
  let handler = handlers.get(key);
  if (handler) return handler;
  const exported = await import(module);
  // CommonJS exports arrive as the default one, and a compiler puts the source's own default inside those.
  handler = [exported[name], exported.default?.[name]].find((candidate) => typeof candidate === "function");
  if (!handler) throw new Error(`It has no function as its ${name === "default" ? name : JSON.stringify(name)} export`);
  handlers.set(key, handler);
  return handler;
}

export async function check(address: HandlerAddress): Promise<Reply> {
  return handlerAt(address).then(
    () => ({}),
    (error) => ({ error: pack(error) }),
  );
}

async function inTrace(trace: Record<string, string>, call: () => unknown) {
  if (!Object.keys(trace).length) return call();
  const { context, propagation, ROOT_CONTEXT } = await import("@opentelemetry/api");
  return context.with(propagation.extract(ROOT_CONTEXT, trace), call);
}

export async function run(request: RunRequest): Promise<Reply> {
  const { run: strandworkRun, payload, trace } = request;
  const send = (message: FromHandler) =>
    channel ? channel.postMessage({ strandworkRun, message }) : process.send?.({ strandworkRun, message });
  const remote = new RemoteRun(request, send);
  listener = (letter) => letter?.strandworkRun === strandworkRun && remote.receive(letter.message);
  const reply: Reply = {};
  try {
    const handler = await handlerAt(request);
    // Node's types do not know that it takes a broadcast channel too.
    if (channel) receive(receiveMessageOnPort(channel as unknown as MessagePort)?.message);
    listener(lastLetter);
    if (remote.aborted) remote.context.signal.throwIfAborted();
    reply.result = copyOf("result", await inTrace(trace, () => handler(deserialize(payload), remote.context)));
  } catch (error) {
    reply.error = pack(error);
  }
  Object.assign(reply, await remote.end());
  listener = undefined;
  if (!remote.aborted) return reply;
  // An aborted handler often returns while its work goes on, so this thread must serve no other job.
  send({ reply });
  return new Promise(() => {});
}
