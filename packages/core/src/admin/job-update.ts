import { z } from "zod";
import type { JobEdit } from "../backend/backend.js";
import type { JobIdentity, StoredJob } from "../backend/job.js";
import { StrandworkError, ValidationError } from "../errors.js";
import { type AnyJob, type ParsedJob, specOf } from "../job/define.js";
import { isBare } from "../job/definitions.js";
import { prepareJob } from "../job/prepare.js";
import type { Cursor } from "../policy/cursor.js";
import { keysOf } from "../policy/lines.js";
import { nameAndVersion, routeOf, versionOf } from "../policy/versions.js";
import { type TransactionOption, txOptions } from "../producer/options.js";
import type { Runtime } from "../runtime/runtime.js";
import { type Flow, wait } from "../support/flow.js";
import { instant, key, parse } from "../support/input.js";
import { decode, encode } from "../support/json.js";

/** What is left out stays as it is. */
export interface JobChanges {
  payload?: unknown;
  priority?: number;
  queue?: string;
  runAt?: Date;
}

export interface UpdateOptions extends TransactionOption {
  /** The job's definition. Default: the one of its name and version that this client has enqueued or started a worker with. */
  job?: AnyJob;
}

const jobChanges = z.strictObject({ payload: z.unknown(), priority: z.int32(), queue: key, runAt: instant }).partial();
export const updateOptions = txOptions.extend({ job: z.unknown().optional() });

export const noSuchJob = (id: string) =>
  new StrandworkError("not_found", `There is no job ${id}. A completed job is removed unless it has keepCompleted.`);

const keysByKind = (job: JobIdentity) => ({
  strand: job.strand,
  "singleton key": job.singleton,
  "concurrency keys": keysOf(job).length ? keysOf(job).map(({ key }) => key) : null,
  "fairness key": job.settings.fairness?.tenant ?? null,
});

/** A key that the enqueue itself gave is not in the definition, and no payload can change it. */
function optionsFor(spec: ParsedJob) {
  const unnamed = { key: () => null };
  return {
    ...(spec.fairness && spec.fairness.key === undefined && { fairness: unnamed }),
    ...(spec.idempotency && { idempotency: unnamed }),
  };
}

function* checkPayload(job: StoredJob, spec: ParsedJob, payload: unknown, maxBytes: number): Flow<void> {
  function* keysFor(value: unknown) {
    return keysByKind(yield* wait(prepareJob(spec, value, optionsFor(spec), maxBytes)));
  }
  const wanted = yield* keysFor(payload);
  let computed: typeof wanted | undefined;
  try {
    computed = yield* keysFor(decode(job.payload));
  } catch {
    // The old payload may be the very one that its schema refuses.
  }
  for (const [kind, stored] of Object.entries(keysByKind(job)) as [keyof typeof wanted, unknown][]) {
    const [from, to] = [JSON.stringify(stored), JSON.stringify(wanted[kind])];
    const sameAsBefore = computed ? to === JSON.stringify(computed[kind]) : wanted[kind] === null;
    if (to === from || sameAsBefore) continue;
    const remedy = "Cancel the job and enqueue a new one";
    throw new ValidationError("payload", `would change the job's ${kind} from ${from} to ${to}. ${remedy}`);
  }
}

function* payloadText({ definitions, maxPayloadBytes }: Runtime, job: StoredJob, payload: unknown, given: unknown) {
  const cursor: Cursor | undefined = job.settings.cursor ? JSON.parse(job.settings.cursor) : undefined;
  if (cursor?.gather || cursor?.spread)
    throw new ValidationError("payload", "this job reads the results of its pipeline's branches, and not a payload");
  const own = { name: job.name, version: versionOf(job) };
  const spec = given === undefined ? definitions.get(own.name, own.version) : specOf(given);
  if (spec && routeOf(spec) !== routeOf(own))
    throw new ValidationError("job", `is ${nameAndVersion(spec)}, but job ${job.id} is ${nameAndVersion(own)}`);
  const [kind] = Object.entries(keysByKind(job)).find(([, value]) => value !== null) ?? [];
  if (spec && !isBare(spec)) yield* checkPayload(job, spec, payload, maxPayloadBytes);
  else if (kind) {
    const problem = `may decide the job's ${kind}, so it can be changed only where the definition of ${nameAndVersion(own)} is known`;
    throw new ValidationError("payload", problem);
  }
  return encode(payload, "payload", maxPayloadBytes);
}

/** Checks the changes, and gives what to store. */
export function* editFor(runtime: Runtime, job: StoredJob, changes: JobChanges, definition: unknown): Flow<JobEdit> {
  const { payload, ...fields } = parse(jobChanges, changes, "changes");
  const text = payload === undefined ? undefined : yield* payloadText(runtime, job, payload, definition);
  const given = Object.entries({ payload: text, ...fields }).filter(([, value]) => value !== undefined);
  if (!given.length) throw new ValidationError("changes", "is empty: give a payload, priority, queue or runAt");
  return Object.fromEntries(given);
}
