import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Fairness, JobSettings, KeyLimits, NewJob } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { routeOf } from "../policy/versions.js";
import { type Awaitable, isThenable } from "../support/flow.js";
import { encode } from "../support/json.js";
import { pathText } from "../support/path-text.js";
import type { ParsedJob } from "./define.js";
import { concurrencyFor, fairnessFor, idempotencyFor, keyFor } from "./keys.js";
import type { ParsedOptions } from "./options.js";

function accepted(result: StandardSchemaV1.Result<unknown>): unknown {
  if (!result.issues) return result.value;
  const issue = result.issues[0];
  const path = (issue?.path ?? []).map((part) => (typeof part === "object" ? part.key : part));
  throw new ValidationError(
    `payload${pathText(path)}`,
    issue?.message.replace(/^Invalid input: /, "") ?? "was refused",
  );
}

/** Synchronous unless the schema is not. */
export function validatePayload(spec: ParsedJob, payload: unknown): Awaitable<unknown> {
  if (!spec.schema) return payload;
  const result = spec.schema["~standard"].validate(payload);
  return "then" in result ? result.then(accepted) : accepted(result);
}

/** Only what was set, so that most jobs store none. */
function settingsOf(spec: ParsedJob, options: ParsedOptions): JobSettings {
  const settings: JobSettings = {};
  if ((spec.version ?? 1) > 1) settings.version = spec.version;
  for (const source of [spec, options]) {
    if (source.maxAttempts !== undefined) settings.maxAttempts = source.maxAttempts;
    if (source.maxCrashes !== undefined) settings.maxCrashes = source.maxCrashes;
    if (source.maxInterruptions !== undefined) settings.maxInterruptions = source.maxInterruptions;
    if (source.timeout !== undefined) settings.timeout = source.timeout;
    if (source.keepFailed !== undefined) settings.keepFailed = source.keepFailed;
    if (source.onConflict !== undefined) settings.onConflict = source.onConflict;
    if (source.keepCompleted !== undefined) settings.keepCompleted = source.keepCompleted || undefined;
    if (typeof source.backoff === "object") settings.backoff = source.backoff;
  }
  if (spec.deadLetter) settings.deadLetter = spec.deadLetter;
  return settings;
}

function addKeys(job: NewJob, keys: KeyLimits[], fairness: Fairness | undefined) {
  if (fairness) job.settings.fairness = fairness;
  if (!keys.length) return;
  // The job is counted under each key by rows of its own, which no shortcut knows of.
  if (fairness || keys.length > 1) return void Object.assign(job.settings, { keys });
  const { key, ...limits } = keys[0] as KeyLimits;
  job.concurrencyKey = key;
  Object.assign(job.settings, limits);
}

/** `payload` is what the schema made of `text`; keys are computed from it. */
export function buildJob(spec: ParsedJob, options: ParsedOptions, text: string, payload: unknown): NewJob {
  if (options.runAt !== undefined && options.delay !== undefined)
    throw new ValidationError("delay", "cannot go with runAt");
  const singleton = options.singleton ?? spec.singleton;
  if (singleton === undefined && options.onConflict) throw new ValidationError("onConflict", "needs a singleton key");
  const timing = (options.runAt ?? options.delay) === undefined ? spec : options;
  const settings = settingsOf(spec, options);
  const job: NewJob = {
    name: spec.name,
    route: settings.version ? routeOf(spec) : null,
    queue: options.queue ?? spec.queue ?? "default",
    tag: options.tag ?? spec.tag ?? spec.name,
    priority: options.priority ?? spec.priority ?? 0,
    payload: text,
    runAt: timing.runAt ?? null,
    delay: timing.delay ?? 0,
    expiresAt: options.expiresAt ?? spec.expiresAt ?? null,
    strand: keyFor("strand", options.strand ?? spec.strand, payload),
    singleton: keyFor("singleton", singleton, payload),
    concurrencyKey: null,
    pipelineId: null,
    pipelineStep: null,
    settings,
  };
  addKeys(job, concurrencyFor(spec, options, payload), fairnessFor(spec, options, payload));
  const idempotency = idempotencyFor("job", spec, options, payload);
  if (idempotency) job.idempotency = idempotency;
  return job;
}

/** The payload is stored as it was given, so a schema's transforms apply once, just before the handler. */
export function prepareJob(
  spec: ParsedJob,
  input: unknown,
  options: ParsedOptions,
  maxBytes: number,
): Awaitable<NewJob> {
  const text = encode(input, "payload", maxBytes);
  const payload = validatePayload(spec, input);
  return spec.schema && isThenable(payload)
    ? payload.then((value) => buildJob(spec, options, text, value))
    : buildJob(spec, options, text, payload);
}
