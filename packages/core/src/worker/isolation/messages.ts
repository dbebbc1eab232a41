// What passes between a worker and an isolated handler. Values are serialized by whoever sends them, so that one which
// cannot cross is an error of its job, and does not end the thread.
import type { AbortCode } from "../../errors.js";
import type { JobContext } from "../../job/context.js";
import type { LogEntry } from "../logging/entry.js";
import type { PackedError } from "./packed-error.js";

export const channelName = (threadId: number) => `strandwork:thread:${threadId}`;

export interface HandlerAddress {
  module: string;
  export: string;
}

export interface RunRequest extends HandlerAddress {
  /** A thread or process has one channel for all its runs, so each message names its own. */
  run: number;
  job: Pick<JobContext, "id" | "name" | "queue" | "attempt" | "maxAttempts">;
  scheduledFor: number | undefined;
  payload: Uint8Array;
  trace: Record<string, string>;
}

export interface Reply {
  result?: Uint8Array;
  error?: PackedError;
  snooze?: { delay: unknown };
  /** It was aborted, and had looked at its signal, so it may have cut its work short. */
  heeded?: boolean;
}

export type ToHandler = { abort: AbortCode } | { stored: number; error?: PackedError };

/** The reply of an aborted handler comes this way, which leaves its thread busy until it is ended. */
export type FromHandler = { progress?: Uint8Array; call: number } | { log: LogEntry } | { reply: Reply };

/** The application's own code may send anything on a process's channel. */
export type Envelope<Message> = { strandworkRun?: number; message: Message } | null;

/** What a child process is told as it starts. */
export interface ProcessLimits {
  parent: number;
  megabytes?: number;
}
