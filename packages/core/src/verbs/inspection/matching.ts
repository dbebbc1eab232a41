import type { JobQuery, Page } from "../../backend/inspection.js";
import type { Job, StoredJob } from "../../backend/job.js";
import type { Where } from "../../backend/store.js";
import type { FieldOf } from "../../backend/tables.js";
import { keysOf } from "../../policy/lines.js";
import { compareIds, isDue, isFinal } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf, type JobTable } from "../db.js";

/** All of the query but for its keys and `due`, or `undefined` if no job in the table can match. */
export function whereOf(table: JobTable, query: JobQuery): Where<FieldOf<"jobs">> | undefined {
  const { ids, stages, version, retried, startedBefore, key, keyed, concurrencyKey, due, ...fields } = query;
  const stage = stages?.filter((one) => isFinal(one) === (table === "finished_jobs"));
  if (stage?.length === 0 || ids?.length === 0 || (due !== undefined && table !== "jobs")) return undefined;
  return {
    id: ids,
    stage,
    ...fields,
    version: version === 1 ? null : version,
    ...(retried && { attempts: { gt: 0 }, suspendedOn: null }),
    ...(startedBefore !== undefined && { startedAt: { lt: startedBefore } }),
  };
}

function fitsTheRest(job: Job, { key, keyed, concurrencyKey, due }: JobQuery, now: number): boolean {
  const has = (wanted: string) => keysOf(job).some((one) => one.key === wanted);
  return (
    (key === undefined || job.strand === key || job.singleton === key || has(key)) &&
    (concurrencyKey === undefined || has(concurrencyKey)) &&
    (!keyed || (job.strand ?? job.singleton ?? job.line) !== null) &&
    (due === undefined || isDue(job, now) === due)
  );
}

export const inOrderOf =
  ({ descending }: Pick<Page, "descending">) =>
  (a: string, b: string) =>
    compareIds(a, b) * (descending ? -1 : 1);

const atOnce = 1000;

/** Shows `visit` the table's jobs that match, in id order, until it gives `false`. */
function* walk(
  db: Db,
  table: JobTable,
  query: JobQuery,
  page: Omit<Page, "limit">,
  visit: (job: Job) => unknown,
): Flow<void> {
  const [where, { descending }, now] = [whereOf(table, query), page, yield* db.now()];
  for (let { after } = page; where; ) {
    const isBeyond = (id: string) => after === undefined || inOrderOf(page)(id, after) > 0;
    const id = query.ids?.filter(isBeyond) ?? (descending ? { lt: after } : { gt: after });
    const jobs = yield* db.jobs(table, { where: { ...where, id }, descending, limit: atOnce });
    for (const job of jobs) if (fitsTheRest(job, query, now) && visit(job) === false) return;
    if (jobs.length < atOnce) return;
    after = jobs.at(-1)?.id;
  }
}

/** The live jobs come first, so that one which ends meanwhile is not missed. */
const jobTables = ["jobs", "finished_jobs"] as const;

/** Shows `visit` every job that matches. */
export function* eachMatch(db: Db, query: JobQuery, visit: (job: Job) => void): Flow<void> {
  for (const table of jobTables) yield* walk(db, table, query, {}, visit);
}

export function* findIds(db: Db, query: JobQuery, page: Page): Flow<string[]> {
  if (db.shortcuts.findIds) return yield* db.shortcuts.findIds(query, page);
  const ids = new Set<string>();
  for (const table of jobTables) {
    let count = 0;
    yield* walk(db, table, query, page, ({ id }) => ids.add(id) && ++count < page.limit);
  }
  return [...ids].sort(inOrderOf(page)).slice(0, page.limit);
}

/** In any order. */
export function* readJobs(db: Db, query: JobQuery & { ids: string[] }): Flow<StoredJob[]> {
  if (db.shortcuts.readJobs) return yield* db.shortcuts.readJobs(query);
  const found = new Map<string, StoredJob>();
  for (const table of jobTables) {
    const jobs = new Map<string, Job>();
    yield* walk(db, table, query, {}, (job) => jobs.set(job.id, job));
    for (const { id, payload } of yield* db.sized(table, {
      where: { id: idsOf([...jobs.values()]) },
      fields: ["id", "payload"],
    }))
      found.set(id, { ...(jobs.get(id) as Job), payload });
  }
  return [...found.values()];
}
