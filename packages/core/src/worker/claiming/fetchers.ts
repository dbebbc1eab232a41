import type { Claim } from "../../backend/job.js";
import { plainTask, type Task } from "../../job/task.js";
import { StepTasks } from "../../pipelines/step-task.js";
import type { UnknownShapes } from "../../pipelines/unknown-shapes.js";
import { routeFor, routeOf } from "../../policy/versions.js";
import type { WorkerContext } from "../context.js";
import { BatchFetcher } from "./batch-fetcher.js";
import type { Fetcher } from "./fetcher.js";
import { JobFetcher } from "./job-fetcher.js";

/** Gives a function that finds how to run any job that this worker claims. */
export function taskFinder(worker: WorkerContext, unknownShapes: UnknownShapes): (claim: Claim) => Task {
  const { backend, config, maxPayloadBytes } = worker;
  const tasks = new Map(config.jobs.map((spec) => [routeOf(spec), plainTask(spec, maxPayloadBytes)]));
  const _specs = [...config.jobs, ...config.plans.flatMap((plan) => plan.nodes.flatMap((node) => node.jobs))];
  let steps: StepTasks | undefined;
  if (config.plans.length) {
    steps = new StepTasks(config.plans, backend.pipelines, maxPayloadBytes, unknownShapes);
  }
  return (claim) =>
    (claim.pipelineId === null ? tasks.get(routeFor(claim.name, claim.settings.version)) : steps?.for(claim)) as Task;
}

/** The fetcher of single jobs, if there are any, comes first. It gets half of `maxHeldBytes`, and batches share the rest. */
export function fetchersOf(
  worker: WorkerContext,
  taskFor: (claim: Claim) => Task,
  unknownShapes: UnknownShapes,
): Fetcher[] {
  const { jobs, plans, maxHeldBytes } = worker.config;
  const names = [
    ...new Set([...jobs.flatMap((spec) => (spec.batch ? [] : routeOf(spec))), ...plans.map((plan) => plan.route)]),
  ];
  const batches = jobs.flatMap((spec) => {
    const { batch } = spec;
    return batch ? Array.from({ length: batch.exclusive ? 1 : batch.concurrency }, () => ({ spec, batch })) : [];
  });
  const maxBytes = Math.ceil(maxHeldBytes / (names.length && batches.length ? 2 : 1));
  const skipShapes = () => unknownShapes.skipped;
  return [
    ...(names.length ? [new JobFetcher(worker, { names, maxBytes, taskFor, skipShapes })] : []),
    ...batches.map(({ spec, batch }) => new BatchFetcher(worker, spec, batch, Math.ceil(maxBytes / batches.length))),
  ];
}
