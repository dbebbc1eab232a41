import type { ParsedJob } from "../job/define.js";
import type { Plan } from "../pipelines/define.js";

export const hasHandler = ({ run, runBatch, isolate }: ParsedJob) => Boolean(run ?? runBatch ?? isolate);

/**
 * The listed jobs, and the `onHalt` jobs and dead letters that they and the pipelines lead to, if those have handlers.
 * A listed job takes the place of another of its name. `queues` are those into which all of them go by default.
 */
export function servedJobs(listed: ParsedJob[], plans: Plan[], steps: ParsedJob[]) {
  const byName = new Map(listed.map((spec) => [spec.name, spec]));
  const served = new Set([...listed, ...steps]);
  const serve = (spec: ParsedJob | undefined) => {
    if (!spec || !(byName.has(spec.name) || hasHandler(spec))) return;
    if (!byName.has(spec.name)) byName.set(spec.name, spec);
    served.add(spec);
  };
  for (const { onHalt } of plans) serve(onHalt);
  // The loop also meets what it adds, and so reaches the dead letters of dead letters.
  for (const { deadLetterJob } of served) serve(deadLetterJob);
  return { jobs: [...byName.values()], queues: [...served].map((spec) => spec.queue ?? "default") };
}
