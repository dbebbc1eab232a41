// What an enqueue does to the queued job that has its name and singleton key.
import type { JobRow, JobSettings, NewJob, OnConflict } from "../backend/job.js";
import { keysOf } from "./lines.js";
import { newSalt } from "./random.js";
import { hasExpired } from "./transitions.js";

type Twin = Pick<JobRow, "queue" | "priority" | "strand" | "concurrencyKey" | "runAt" | "expiresAt" | "settings">;

export type Merge = Pick<JobRow, "queue" | "priority" | "runAt" | "expiresAt" | "settings"> &
  Partial<Pick<JobRow, "payload" | "tag" | "salt" | "attempts" | "crashes" | "retried">>;

export const onConflictOf = (settings: JobSettings): OnConflict => settings.onConflict ?? "latest";

export const laterExpiry = (a: number | null, b: number | null) => (a === null || b === null ? null : Math.max(a, b));

const retryOptions = ["maxAttempts", "backoff", "maxCrashes", "maxInterruptions", "timeout"] as const;

const gatesOf = (job: NewJob | Twin) =>
  JSON.stringify([
    job.strand,
    job.settings.fairness?.tenant,
    keysOf(job).map(({ key, performLimit, performThrottle }) => [key, performLimit, performThrottle]),
  ]);

/** Whether the two wait for the same things. If not, the one's payload must not run in the other's place. */
export const haveSameKeys = (job: NewJob, twin: Twin) => gatesOf(job) === gatesOf(twin);

/** How the end of a job that stands for two enqueues is kept and told, so that neither misses it. */
export function endingFor(job: JobSettings, twin: JobSettings): JobSettings {
  const [one, other] = [job.keepCompleted, twin.keepCompleted];
  const keepsFailed = job.keepFailed === undefined || twin.keepFailed === undefined;
  return {
    keepCompleted: one === true || other === true || (one && other ? Math.max(one, other) : one || other),
    keepFailed: keepsFailed ? undefined : Math.max(job.keepFailed as number, twin.keepFailed as number),
    deadLetter: job.deadLetter ?? twin.deadLetter,
  };
}

/** What the queued job becomes, if it changes. */
export function mergeIntoTwin(job: NewJob, twin: Twin, now: number): Merge | undefined {
  // Neither an old payload nor one that will never run may disturb a request that waits.
  if (job.former || hasExpired(job, now)) return undefined;
  const asked = job.runAt ?? now + job.delay;
  const earliest = Math.min(asked, twin.runAt);
  const ending = endingFor(job.settings, twin.settings);
  // In every mode: an old queue may have no worker any more, and an old expiry would take the new request with it.
  const kept: Merge = {
    queue: job.queue,
    priority: twin.priority,
    runAt: twin.runAt,
    expiresAt: laterExpiry(job.expiresAt, twin.expiresAt),
    settings: { ...twin.settings, ...ending },
  };
  // Any attempts that it has, and its `ctx.idempotencyKey`, were used for another payload.
  const renewed = {
    ...kept,
    payload: job.payload,
    tag: job.tag,
    salt: newSalt(),
    attempts: 0,
    crashes: 0,
    retried: false,
  };
  const settings = { ...kept.settings, ...Object.fromEntries(retryOptions.map((name) => [name, job.settings[name]])) };
  const mode = onConflictOf(job.settings);
  if (mode === "latest")
    return { ...renewed, settings, runAt: earliest, priority: Math.min(job.priority, twin.priority) };
  if (mode === "replace")
    return { ...renewed, settings, runAt: asked, priority: job.priority, expiresAt: job.expiresAt };
  if (mode === "overwrite") return { ...renewed, runAt: asked };
  if (mode === "useEarliest") kept.runAt = earliest;
  const same =
    (["queue", "runAt", "expiresAt"] as const).every((field) => kept[field] === twin[field]) &&
    Object.entries(ending).every(([option, value]) => value === twin.settings[option as keyof JobSettings]);
  return same ? undefined : kept;
}

/** Whether a `loose` enqueue can leave this twin just as it is, and so needs no lock on it. */
export const standsFor = (twin: Twin, job: NewJob) => !twin.settings.journal && !mergeIntoTwin(job, twin, 0);
