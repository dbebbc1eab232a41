import { writeSync } from "node:fs";
import { readable } from "../../../support/vast-text.js";

const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Returns once all of it is written, however long a full pipe takes. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(sleeper, 0, 0, 2);
    }
  }
}

/**
 * Node passes a thread's output through the worker's heap, and holds back a thread's or a process's until its event
 * loop turns. So a handler that hangs would lose its last lines, and one that prints a lot would burden the worker.
 */
export function printDirectly(): void {
  for (const [descriptor, stream] of [
    [1, process.stdout],
    [2, process.stderr],
  ] as const) {
    if (stream.isTTY) continue;
    stream._write = (chunk: string | Uint8Array, encoding, done) => {
      try {
        writeAll(descriptor, typeof chunk === "string" ? Buffer.from(readable(chunk), encoding) : chunk);
      } catch {
        // No one is reading, which is no fault of the job's.
      }
      done();
    };
    stream._writev = undefined;
  }
}
