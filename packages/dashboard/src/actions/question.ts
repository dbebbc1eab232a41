import { ValidationError } from "@strandwork/core";
import { clip, label, number, plural } from "../format.js";
import type { JobAction } from "../job-actions.js";
import { fieldTitles, filterFields, type PageFilter, type Query } from "../query.js";
import { jobRows } from "../rows.js";
import type { Source } from "../source.js";
import { listReasons, mostNamed, obstacle } from "./reasons.js";
import { suitedIds, targetOf } from "./target.js";

/** So many ids fit in an address that proxies accept, however long each is. */
const idsPerRequest = 300;
const idsPerRead = 20 * idsPerRequest;
const mostJobs = 1_000_000;

/**
 * What the page asks before it acts on jobs. It comes with the very ids that were counted, so a job that comes to
 * match while the question is open is left alone, whichever process then gets the action.
 */
interface Question {
  subject: string;
  details: string[];
  /** The queries to send if the answer is yes. There are none if the action suits no job. */
  requests: Query[];
  /** How many ticked jobs are left out, and why. */
  skipped: number;
  why: string;
}

async function aboutTicked(source: Source, action: JobAction, ids: string[]): Promise<Question> {
  if (ids.length > mostNamed) throw new ValidationError("ids", `expected at most ${mostNamed}`);
  const found = await jobRows(source, { ids }, { limit: ids.length, order: "desc" });
  const jobs = found.filter((job) => !obstacle(action, job));
  const byId = new Map(found.map((job) => [job.id, job]));
  const reasons = ids.flatMap((id): [string, string][] => {
    const reason = obstacle(action, byId.get(id));
    return reason ? [[id, reason]] : [];
  });
  return {
    subject: plural(jobs.length, "job"),
    details: jobs.map(({ id, name, state }) => `#${id} ${clip(name, 60)} (${state})`),
    requests: jobs.length ? [{ ids: jobs.map((job) => job.id).join(",") }] : [],
    skipped: reasons.length,
    why: listReasons(reasons),
  };
}

function describe(action: JobAction, filter: PageFilter): string[] {
  const fields = filterFields.filter((field) => filter[field]);
  return [
    `State: ${(filter.state ? [filter.state] : action.states).map(label).join(", ")}`,
    ...fields.map((field) => `${fieldTitles[field]}: “${filter[field]}”`),
    ...(fields.length ? [] : ["No filter: every queue, name, tag and key"]),
  ];
}

async function aboutMatching(source: Source, action: JobAction, filter: PageFilter): Promise<Question> {
  // A failed job that someone retries meanwhile is no longer what "all failed jobs" meant, and this cannot be undone.
  const state = action.name === "destroy" ? filter.state : undefined;
  const requests: Query[] = [];
  let count = 0;
  for (let after: string | undefined; count < mostJobs; ) {
    const ids = await suitedIds(source, action, filter, Math.min(idsPerRead, mostJobs - count), after);
    for (let i = 0; i < ids.length; i += idsPerRequest) {
      requests.push({ state, ids: ids.slice(i, i + idsPerRequest).join(",") });
    }
    count += ids.length;
    after = ids.at(-1);
    if (ids.length < idsPerRead) break;
  }
  return {
    subject: count < mostJobs ? plural(count, "matching job") : `the oldest ${number(count)} matching jobs`,
    details: describe(action, filter),
    requests,
    skipped: 0,
    why: count ? "" : "No job that it applies to matches now.",
  };
}

export function questionFor(source: Source, action: JobAction, query: Query): Promise<Question> {
  const { ids, ...filter } = targetOf(query);
  return ids ? aboutTicked(source, action, ids) : aboutMatching(source, action, filter);
}
