import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { JobSettings, NewJob } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { synchronous } from "../support/callbacks.js";
import { type Awaitable, isThenable } from "../support/flow.js";
import { checkKey, pathText } from "../support/input.js";
import { encode } from "../support/json.js";
import type { ParsedJob } from "./define.js";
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

function keyFor(field: string, option: ParsedOptions["strand"], payload: unknown): string | null {
  if (typeof option !== "function") return option ?? null;
  const computed = synchronous(field, option(payload));
  return computed === null ? null : checkKey(field, computed);
}

/** Only what was set, so that most jobs store none. */
function settingsOf(spec: ParsedOptions, options: ParsedOptions): JobSettings {
  const settings: JobSettings = {};
  for (const source of [spec, options]) {
    if (source.maxAttempts !== undefined) settings.maxAttempts = source.maxAttempts;
    if (source.maxCrashes !== undefined) settings.maxCrashes = source.maxCrashes;
    if (source.timeout !== undefined) settings.timeout = source.timeout;
    if (source.keepFailed !== undefined) settings.keepFailed = source.keepFailed;
    if (source.onConflict !== undefined) settings.onConflict = source.onConflict;
    if (source.keepCompleted !== undefined) settings.keepCompleted = source.keepCompleted || undefined;
    if (typeof source.backoff === "object") settings.backoff = source.backoff;
    if (source.concurrency) {
      const limits = Object.entries(source.concurrency).filter(
        ([name, value]) => name !== "key" && value !== undefined,
      );
      Object.assign(settings, Object.fromEntries(limits));
    }
  }
  return settings;
}

/** `payload` is what the schema made of `text`; keys are computed from it. */
export function buildJob(spec: ParsedJob, options: ParsedOptions, text: string, payload: unknown): NewJob {
  if (options.runAt !== undefined && options.delay !== undefined)
    throw new ValidationError("delay", "cannot go with runAt");
  const singleton = options.singleton ?? spec.singleton;
  if (singleton === undefined && options.onConflict) throw new ValidationError("onConflict", "needs a singleton key");
  const timing = (options.runAt ?? options.delay) === undefined ? spec : options;
  const limited = options.concurrency ?? spec.concurrency;
  return {
    name: spec.name,
    route: null,
    queue: options.queue ?? spec.queue ?? "default",
    tag: options.tag ?? spec.tag ?? spec.name,
    priority: options.priority ?? spec.priority ?? 0,
    payload: text,
    runAt: timing.runAt ?? null,
    delay: timing.delay ?? 0,
    expiresAt: options.expiresAt ?? spec.expiresAt ?? null,
    strand: keyFor("strand", options.strand ?? spec.strand, payload),
    singleton: keyFor("singleton", singleton, payload),
    concurrencyKey: limited
      ? keyFor("concurrency.key", limited.key ?? spec.concurrency?.key ?? spec.name, payload)
      : null,
    pipelineId: null,
    step: null,
    settings: settingsOf(spec, options),
  };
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

export const hasComputedKey = (spec: ParsedJob) =>
  [spec.strand, spec.singleton, spec.concurrency?.key].some((option) => typeof option === "function");
