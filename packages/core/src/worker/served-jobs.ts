import type { ParsedJob } from "../job/define.js";
import type { Plan } from "../pipelines/define.js";
import { routeOf } from "../policy/versions.js";

export const hasHandler = ({ run, runBatch, isolate }: ParsedJob) => Boolean(run ?? runBatch ?? isolate);

/**
 * The listed jobs, and the `onHalt` jobs and dead letters that they and the pipelines lead to, if those have handlers.
 * A listed job takes the place of another of its name and version. `queues` are those into which all of them go by default.
 */
export function servedJobs(listed: ParsedJob[], plans: Plan[], steps: ParsedJob[]) {
  const byRoute = new Map(listed.map((spec) => [routeOf(spec), spec]));
  const served = new Set([...listed, ...steps]);
  const serve = (spec: ParsedJob | undefined) => {
    if (!spec || !(byRoute.has(routeOf(spec)) || hasHandler(spec))) return;
    if (!byRoute.has(routeOf(spec))) byRoute.set(routeOf(spec), spec);
    served.add(spec);
  };
  for (const { onHalt } of plans) serve(onHalt);
  // The loop also meets what it adds, and so reaches the dead letters of dead letters.
  for (const { deadLetterJob } of served) serve(deadLetterJob);
  return { jobs: [...byRoute.values()], queues: [...served].map((spec) => spec.queue ?? "default") };
}
