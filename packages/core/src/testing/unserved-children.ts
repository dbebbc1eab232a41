import { serves } from "../admin/workers.js";
import type { Backend } from "../backend/backend.js";
import type { StoredJob } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { handlerName } from "../policy/cursor.js";
import { liveStages } from "../policy/stages.js";
import { jobNamesOf, nameAndVersion, versionOf } from "../policy/versions.js";

const described = (job: StoredJob) => `${nameAndVersion({ name: job.name, version: versionOf(job) })} (job ${job.id})`;

/** An error for the first child that no worker takes, once the worker `workerId` is idle. Its parent would wait for ever. */
export async function unservedChild(backend: Backend, workerId: string): Promise<Error | undefined> {
  const workers = await backend.listWorkers();
  // It has stopped, so what it would have taken is no longer known.
  if (!workers.some(({ id }) => id === workerId)) return undefined;
  const jobs = await backend.findJobs({ stages: liveStages }, { limit: Infinity });
  const child = jobs.find(
    (job) =>
      job.settings.caller && job.stage !== "held" && !workers.some((one) => serves(one, job.queue, handlerName(job))),
  );
  if (!child) return undefined;
  const id = child.settings.caller?.id as string;
  const [parent] = await backend.findJobs({ ids: [id] }, { limit: 1 });
  const call = `${parent ? described(parent) : `job ${id}`} called ${described(child)}`;
  const inOtherVersion = workers.some(({ details }) => jobNamesOf(details).includes(child.name));
  return workers.some(({ details }) => details.names.includes(handlerName(child)))
    ? new ValidationError("queues", `${call} in queue ${JSON.stringify(child.queue)}, which is not among them`)
    : new ValidationError("jobs", `${call}, which is not among them${inOtherVersion ? " in that version" : ""}`);
}
