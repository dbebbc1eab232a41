// Jobs that may never end by themselves.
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
