import type { Claim } from "../backend/job.js";
import { requireFeature } from "../client/runtime.js";
import { StepTasks } from "../pipelines/step-task.js";
import type { UnknownShapes } from "../pipelines/unknown-shapes.js";
import { BatchLane } from "./batch-lane.js";
import { JobLane } from "./job-lane.js";
import type { Lane } from "./lane.js";
import type { Shift } from "./shift.js";
import { plainTask, type Task } from "./task.js";

/** Gives a function that finds how to run any job that this worker claims. */
export function taskFinder(shift: Shift, unknownShapes: UnknownShapes): (claim: Claim) => Task {
  const { backend, config, maxPayloadBytes } = shift;
  const tasks = new Map(config.jobs.map((spec) => [spec.name, plainTask(spec, maxPayloadBytes)]));
  let steps: StepTasks | undefined;
  if (config.plans.length) {
    requireFeature(backend, "pipelines");
    steps = new StepTasks(config.plans, backend.pipelines, maxPayloadBytes, unknownShapes);
  }
  return (claim) => (claim.pipelineId === null ? tasks.get(claim.name) : steps?.for(claim)) as Task;
}

/** The lane of single jobs, if there are any, comes first. It gets half of `maxHeldBytes`, and batches share the rest. */
export function lanesOf(shift: Shift, taskFor: (claim: Claim) => Task, unknownShapes: UnknownShapes): Lane[] {
  const { jobs, plans, maxHeldBytes } = shift.config;
  const names = [
    ...new Set([...jobs.flatMap((spec) => (spec.batch ? [] : spec.name)), ...plans.map((plan) => plan.route)]),
  ];
  const batches = jobs.flatMap((spec) => {
    const { batch } = spec;
    if (batch?.exclusive) requireFeature(shift.backend, "locks");
    return batch ? Array.from({ length: batch.exclusive ? 1 : batch.concurrency }, () => ({ spec, batch })) : [];
  });
  const maxBytes = Math.ceil(maxHeldBytes / (names.length && batches.length ? 2 : 1));
  const skipCursors = () => unknownShapes.skipped;
  return [
    ...(names.length ? [new JobLane(shift, { names, maxBytes, taskFor, skipCursors })] : []),
    ...batches.map(({ spec, batch }) => new BatchLane(shift, spec, batch, Math.ceil(maxBytes / batches.length))),
  ];
}
