// What passes between a worker and an isolated handler. The handler's side bounds all that it sends, so that nothing
// vast reaches the worker's heap.
import type { MessagePort } from "node:worker_threads";
import type { AbortCode } from "../../errors.js";
import type { JobContext } from "../../job/context.js";
import type { LogEntry } from "../logging/entry.js";
import type { Copy } from "./crossing.js";
import type { PackedError } from "./packed-error.js";

export interface HandlerAddress {
  module: string;
  export: string;
  schema?: string;
}

export interface RunRequest extends HandlerAddress {
  job: Pick<JobContext, "id" | "name" | "queue" | "attempt" | "maxAttempts" | "idempotencyKey"> & { version: number };
  scheduledFor: number | undefined;
  /** `stored` is for the module's own schema, and a stream is read from the worker item by item. */
  payload: { copy: Copy } | { stored: string } | { stream: true };
  /** The result is the elements of a pipeline's expand. */
  expands: boolean;
  maxPayloadBytes: number;
  trace: Record<string, string>;
}

/** A result that cannot be copied comes as it would be stored, or else as the reason why it cannot be stored. */
export type Result = { copy: Copy } | { stored: string } | { refusal: PackedError };

export interface Reply {
  result?: Result;
  error?: PackedError;
  /** Some elements of an expand, as they are stored. Another reply follows once the worker has asked for `more`. */
  elements?: string[];
  snooze?: Copy;
  /** It was aborted, and had looked at its signal, so it may have cut its work short. */
  heeded?: boolean;
}

/** A handler waits for its progress to be stored, or for the next item of its payload. */
export type Question = "progress" | "item";

export interface Answer {
  value?: Copy;
  error?: PackedError;
}

export type ToHandler =
  | { check: HandlerAddress }
  | { run: RunRequest }
  | { abort: AbortCode }
  | { more: true }
  | ({ answers: number } & Answer);

export type FromRun = { progress: string } | { log: LogEntry } | { asks: Question; id: number } | { reply: Reply };

export type FromHandler = FromRun | { ready: true } | { uncaught: PackedError } | { loaded: object };

/** What a thread is given as it starts. */
export interface ThreadSetup {
  port: MessagePort;
  /** One number: the weight of the messages that the worker has yet to read. */
  unread: Int32Array;
}

export const weightOf = (message: string) => message.length + 500;

/** What a child process is told as it starts. */
export interface ProcessLimits {
  parent: number;
  megabytes?: number;
}

/** A process's messages are lines of JSON on these descriptors. */
export const pipes = { toHandler: 3, fromHandler: 4 } as const;
