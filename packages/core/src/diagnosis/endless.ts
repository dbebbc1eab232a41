// Jobs that may never end by themselves.
import { readJobs } from "../admin/read-jobs.js";
import type { Job } from "../backend/job.js";
import { maxInterruptionsOf } from "../policy/defaults.js";
import { endlessTopic, usual } from "../policy/endless.js";
import { liveStages } from "../policy/stages.js";
import { number } from "../support/words.js";
import { type Check, worst } from "./problem.js";

export const abandonedJobs: Check = async function* ({ jobs, workers }) {
  const named = (await workers.list()).flatMap(({ id: workerId, alive, abandoned = [] }) =>
    alive ? abandoned.map((job) => ({ ...job, workerId })) : [],
  );
  for (const { id, name, workerId } of named.slice(0, worst.limit)) {
    // The heartbeat may be older than the handler's end.
    if ((await jobs.get(id))?.workerId !== workerId) continue;
    const message = `Job ${id} (${name}) was aborted, and its handler still runs in worker ${workerId}. It keeps its keys until the handler returns or that process ends.`;
    yield { kind: "abandoned", level: "error", message, jobId: id, workerId };
  }
};

function whyEndless({ interruptions, hastySnoozes, settings }: Job): string | undefined {
  if (interruptions > usual.interruptions)
    return `was interrupted ${interruptions} times by its worker's stop, and fails at ${number(maxInterruptionsOf(settings))}. It may need longer than a drain or a worker lasts.`;
  if (hastySnoozes > usual.hastySnoozes)
    return `has snoozed ${number(hastySnoozes)} times in a row with hardly any delay, and is being slowed to one run a second.`;
}

export const endlessJobs: Check = async function* ({ backend }) {
  const noted = (await backend.history.list(endlessTopic, 200)).map(({ body }) => body);
  const ids = noted.length ? await backend.findIds({ ids: noted, stages: liveStages }, { limit: noted.length }) : [];
  const names = new Set<string>();
  for await (const job of readJobs(backend, ids)) {
    const { id, name } = job;
    const why = whyEndless(job);
    if (!why || names.has(name)) continue;
    names.add(name);
    yield { kind: "endless", level: "warning", message: `Job ${id} (${name}) ${why}`, jobId: id };
    if (names.size === worst.limit) return;
  }
};
