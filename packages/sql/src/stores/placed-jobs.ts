import { type Flow, type Job, windowPrefix } from "@strandwork/core/backend";
import { liveColumns, startsWith, toJob } from "../schema/job-rows.js";
import type { Session } from "../statements/session.js";
import { sql } from "../statements/sql.js";
import { stakedWhere } from "../verbs/line-gates.js";

/** The fair jobs that are ready, whose `run_at` is their place in claim order and not their time. Windows keep them few. */
export function* placedJobs(db: Session): Flow<Job[]> {
  const ready = stakedWhere(db, startsWith("s.place", windowPrefix), "ready");
  return (yield* db.all(sql`select ${liveColumns(db.dialect)} ${ready}`)).map(toJob);
}
