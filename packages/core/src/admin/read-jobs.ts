import type { Backend } from "../backend/backend.js";
import type { Stage, StoredJob } from "../backend/job.js";

const atOnce = 10;

/** Reads a few at a time, since each may have a payload of a megabyte. */
export async function* readJobs(
  backend: Backend,
  ids: string[],
  only: { stages?: Stage[] } = {},
): AsyncGenerator<StoredJob> {
  for (let from = 0; from < ids.length; from += atOnce)
    yield* await backend.findJobs({ ids: ids.slice(from, from + atOnce), ...only }, { limit: atOnce });
}
