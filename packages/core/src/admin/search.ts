import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Backend } from "../backend/backend.js";
import type { JobQuery, Page, SearchStore } from "../backend/inspection.js";
import { compareIds } from "../policy/stages.js";
import { type JobInfo, jobInfo } from "./job-info.js";
import type { Sought } from "./sought.js";

const candidatesAtOnce = 200;
/** Each may have a payload and a result of a megabyte, and nothing says so before it is read. */
const jobsAtOnce = 20;

/** The jobs that one statement found, and the id to go on from, which is `null` at the end. */
interface Slice {
  jobs: JobInfo[];
  reached: string | null;
}

async function* slicesOf(
  backend: Backend,
  query: JobQuery,
  { clues, matches }: Sought,
  { after, descending }: Omit<Page, "limit">,
): AsyncGenerator<Slice> {
  const search = backend.search as SearchStore;
  // Without an end fixed now, a search would chase producers for as long as they kept going.
  const [newest] = descending ? [] : await backend.findIds(query.ids ? query : {}, { limit: 1, descending: true });
  const isBeyondEnd = (id: string) => !descending && compareIds(id, newest ?? "0") > 0;
  for (let from: string | null | undefined = after; from !== null; ) {
    const scanned = await search.scan(query, clues, { after: from, descending, limit: candidatesAtOnce });
    const ids = scanned.ids.filter((id) => !isBeyondEnd(id));
    from = scanned.reached === null || isBeyondEnd(scanned.reached) ? null : scanned.reached;
    do {
      const some = ids.splice(0, jobsAtOnce);
      const found = some.length
        ? await backend.findJobs({ ...query, ids: some }, { limit: jobsAtOnce, descending })
        : [];
      const jobs = found.map(jobInfo).filter((job) => matches(job.payload));
      yield { jobs, reached: ids.length ? (some.at(-1) as string) : from };
    } while (ids.length);
  }
}

/**
 * Walks through all the jobs that fit the query, in short statements that take no lock. It rests for as long as it
 * works, so that it takes at most half of one connection's time from the workers.
 */
export async function* search(...args: Parameters<typeof slicesOf>): AsyncGenerator<Slice> {
  let owed = 0;
  let began = performance.now();
  for await (const slice of slicesOf(...args)) {
    owed += performance.now() - began;
    yield slice;
    if (slice.reached === null) return;
    // A timer cannot be short enough for one quick statement, so several share a rest.
    await (owed < 5 ? nextTurn() : sleep(Math.min(owed, 1000)));
    if (owed >= 5) owed = 0;
    began = performance.now();
  }
}
