import type { Claim, NewJob } from "../../backend/job.js";
import { ValidationError } from "../../errors.js";
import { specOf } from "../../job/define.js";
import { jobOptions } from "../../job/options.js";
import { prepareJob } from "../../job/prepare.js";
import { guardOf } from "../../job/unguarded.js";
import { requireFeaturesOf } from "../../runtime/features.js";
import type { Runtime } from "../../runtime/runtime.js";
import { parse } from "../../support/input.js";
import { deepestCall } from "./limits.js";

export interface Call {
  job: unknown;
  payload: unknown;
  options: unknown;
}

/** The job that a `ctx.call` enqueues. `strand` is that of the calling job, and `event` is what the child's end will be. */
export async function childOf(
  runtime: Runtime,
  claim: Claim,
  strand: string | null,
  event: string,
  call: Call,
): Promise<NewJob> {
  const spec = specOf(call.job);
  const options = parse(jobOptions, call.options ?? {});
  const guard = guardOf(spec) ?? guardOf(options);
  if (guard)
    throw new ValidationError(guard, "a job that is called cannot have it, since its enqueue must not be dropped");
  const child = await prepareJob(spec, call.payload, options, runtime.maxPayloadBytes);
  requireFeaturesOf(runtime.backend, child);
  const { depth = 0, strands: above = [] } = claim.settings.caller ?? {};
  const strands = strand === null ? above : [...above, strand];
  if (child.strand !== null && strands.includes(child.strand)) {
    const problem = `${JSON.stringify(child.strand)} is held by a job that would wait for this child, so it could never start`;
    throw new ValidationError("strand", problem);
  }
  if (depth >= deepestCall)
    throw new ValidationError("job", `calls are nested deeper than the limit of ${deepestCall}`);
  // No shortcut would tell the caller of its end.
  Object.assign(child.settings, { caller: { id: claim.id, event, depth: depth + 1, strands }, general: true });
  return child;
}
