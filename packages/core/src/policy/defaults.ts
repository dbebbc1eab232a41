import type { JobSettings } from "../backend/job.js";
import { longestDuration } from "../support/input.js";

/** The format of stored data that this release reads and writes. */
export const storeFormat = 3;

export const maxAttemptsOf = (settings: JobSettings) => settings.maxAttempts ?? 10;
export const maxCrashesOf = (settings: JobSettings) => settings.maxCrashes ?? 5;
export const maxInterruptionsOf = (settings: JobSettings) => settings.maxInterruptions ?? 10;

export const heartbeatInterval = (lease: number) => Math.min(lease / 5, 5000);

/** Starts the names of the queue's own jobs, routes and locks. */
export const reservedPrefix = "strandwork:";

/** How long to wait after attempt `n` has failed. Jitter keeps jobs that failed together from retrying together. */
export function backoffDelay(backoff: JobSettings["backoff"], n: number): number {
  const base = backoff ? backoff.delay && backoff.delay * backoff.factor ** (n - 1) : (5 + n ** 4) * 1000;
  const jittered = base * (1 + Math.random() * (backoff?.jitter ?? 0.1));
  return Math.round(Math.min(jittered, backoff?.max ?? longestDuration));
}

/**
 * When a process dies, every job in it is blamed. Jobs near the end of their crash budget therefore never share a
 * worker, so that only the one that kills the process uses it up. An isolated handler that died alone endangers no other.
 */
export const isSuspect = (job: { crashes: number; settings: JobSettings }) =>
  !job.settings.crashedAlone && job.crashes >= Math.max(1, maxCrashesOf(job.settings) - 2);
