import type { KeyLimits, NewJob } from "../../backend/job.js";
import type { KeyRow } from "../../backend/tables.js";
import type { KeyLoad } from "../../policy/enqueue.js";
import { keysOf } from "../../policy/lines.js";
import { claimedStages, isClaimed, unclaimedStages } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";

/** How far these jobs' limits need a key's jobs and marks counted, so that a small limit costs little whatever the key holds. */
export function depthsFor(jobs: NewJob[]): { jobs: number; marks: number } {
  const all = jobs.flatMap(keysOf);
  const highest = (limitOf: (limits: KeyLimits) => number) =>
    all.reduce((most, one) => Math.max(most, limitOf(one)), 0);
  const mostJobs = highest(({ enqueueLimit = 0, totalLimit = 0 }) => Math.max(enqueueLimit, totalLimit));
  return {
    // Each of the jobs may find that its twin has expired, and take that off the count.
    jobs: mostJobs && mostJobs + jobs.length,
    marks: highest(({ enqueueThrottle }) => enqueueThrottle?.limit ?? 0),
  };
}

export function* countLoads(db: Db, keys: KeyRow[], jobs: NewJob[]): Flow<KeyLoad[]> {
  const [depths, now] = [depthsFor(jobs), yield* db.now()];
  const loads: KeyLoad[] = [];
  for (const { key } of keys) {
    const lined = yield* db.values("job_keys", "id", { index: "by_key", where: { key, finished: false } });
    const stages = yield* db.values("jobs", "stage", { where: { id: lined } });
    const inLine = (stage: readonly string[], limit?: number) =>
      db.values("jobs", "stage", { index: "by_line", where: { line: key, stage }, limit });
    const all = stages.concat(yield* inLine(unclaimedStages, depths.jobs), yield* inLine(claimedStages));
    const where = { key, kind: "enqueue", expiresAt: { gt: now } };
    const marks = yield* db.values("marks", "id", { index: "by_key", where, limit: depths.marks });
    loads.push({
      key,
      waiting: all.filter((stage) => !isClaimed(stage)).length,
      unfinished: all.length,
      enqueues: marks.length,
    });
  }
  return loads;
}
