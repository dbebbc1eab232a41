import type { Claim, Job, NewJob } from "../../backend/job.js";
import { ValidationError } from "../../errors.js";
import { type ParsedJob, specOf } from "../../job/define.js";
import type { ParsedOptions } from "../../job/options.js";
import { prepareJob } from "../../job/prepare.js";
import { guardOf } from "../../job/unguarded.js";
import type { Runtime } from "../../runtime/runtime.js";
import { deepestCall } from "./limits.js";

export interface Call {
  job: unknown;
  payload: unknown;
  options: ParsedOptions;
  undoes: true | undefined;
}

/** What a claim does not say of its job. */
export type Parent = Pick<Job, "strand" | "singleton" | "priority" | "tag">;

/** The child's own options, and its parent's for those that neither the call nor its definition sets. */
function inheriting(claim: Claim, parent: Parent, spec: ParsedJob, own: ParsedOptions): ParsedOptions {
  const options = { ...own, priority: own.priority ?? spec.priority ?? parent.priority };
  // A job that was given no tag has its name for one.
  if (parent.tag !== claim.name) options.tag ??= spec.tag ?? parent.tag;
  const { fairness } = claim.settings;
  if (fairness && (own.fairness?.key ?? spec.fairness?.key) === undefined)
    options.fairness = {
      key: fairness.tenant,
      weight: own.fairness?.weight ?? spec.fairness?.weight ?? fairness.weight,
    };
  return options;
}

/** The job that a `ctx.call` enqueues. `event` is what the child's end will be. */
export async function childOf(
  runtime: Runtime,
  claim: Claim,
  parent: Parent,
  event: string,
  call: Call,
): Promise<NewJob> {
  const spec = specOf(call.job);
  const guard = guardOf(spec) ?? guardOf(call.options);
  if (guard)
    throw new ValidationError(guard, "a job that is called cannot have it, since its enqueue must not be dropped");
  const options = inheriting(claim, parent, spec, call.options);
  const child = await prepareJob(spec, call.payload, options, runtime.maxPayloadBytes);
  const { depth = 0, strands: above = [] } = claim.settings.caller ?? {};
  const strands = parent.strand === null ? above : [...above, parent.strand];
  if (child.strand !== null && strands.includes(child.strand)) {
    const problem = `${JSON.stringify(child.strand)} is held by a job that would wait for this child, so it could never start`;
    throw new ValidationError("strand", problem);
  }
  if (depth >= deepestCall)
    throw new ValidationError("job", `calls are nested deeper than the limit of ${deepestCall}`);
  const caller = { id: claim.id, event, depth: depth + 1, strands, undoes: call.undoes };
  // No shortcut would tell the caller of its end.
  Object.assign(child.settings, { caller });
  return child;
}
