// The three ways of paging through jobs: by id, by time, and by a search.
import { exactFields, jobFilterOf, type PageFilter, type Query } from "./query.js";
import type { Reader } from "./reader.js";
import type { JobRow } from "./rows.js";

const pageSize = 25;

export interface JobPage {
  jobs: JobRow[];
  isFirst: boolean;
  /** The query that leads to each of the other pages. */
  pages: Record<string, Query | false>;
  /** The id at which a search ran out of time. */
  stoppedAt?: string;
}

/** Newest first. */
async function byId(read: Reader, filter: PageFilter, { before, after }: Query): Promise<JobPage> {
  const order = after ? "asc" : "desc";
  const { jobs: found, more } = await read.jobList(jobFilterOf(filter), {
    limit: pageSize,
    after: after || before || undefined,
    order,
  });
  const jobs = after ? found.toReversed() : found;
  const [newer, older] = after ? [more || !jobs.length, after !== "0" && jobs.length > 0] : [Boolean(before), more];
  const pages = {
    Newest: newer && filter,
    Newer: newer && jobs.length > 0 && { ...filter, after: jobs[0]?.id },
    Older: older && { ...filter, before: jobs.at(-1)?.id },
    Oldest: older && { ...filter, after: "0" },
  };
  return { jobs, isFirst: !newer, pages };
}

async function byTime(read: Reader, filter: PageFilter, { sort, after, at }: Query): Promise<JobPage> {
  const from = after ? { id: after, runAt: new Date(Number(at)) } : undefined;
  const { jobs, more } = await read.jobList(jobFilterOf(filter), { limit: pageSize, after: from, sort: "runAt" });
  const last = jobs.at(-1);
  const pages = {
    Soonest: Boolean(after) && { ...filter, sort },
    Later: more && last !== undefined && { ...filter, sort, after: last.id, at: String(last.runAt.getTime()) },
  };
  return { jobs, isFirst: !after, pages };
}

async function bySearch(read: Reader, filter: PageFilter, { before }: Query): Promise<JobPage> {
  const { jobs, next, stoppedEarly } = await read.search(jobFilterOf(filter), {
    limit: pageSize,
    after: before || undefined,
  });
  const pages = {
    Newest: Boolean(before) && filter,
    "Search older jobs": next !== null && { ...filter, before: next },
  };
  return { jobs, isFirst: !before, pages, stoppedAt: stoppedEarly ? (next as string) : undefined };
}

export const jobPage = (read: Reader, filter: PageFilter, query: Query) =>
  (filter.search ? bySearch : query.sort ? byTime : byId)(read, filter, query);

/** Spaces around a value were probably pasted with it, unless a job's name or key has them too. */
export async function withoutStraySpaces(read: Reader, { search, ...given }: PageFilter): Promise<PageFilter> {
  const filter: PageFilter = search?.trim() ? { ...given, search: search.trim() } : given;
  for (const field of exactFields) {
    const value = filter[field];
    if (value === undefined || value === value.trim()) continue;
    const isNumber = ["pipelineId", "parentId", "version"].includes(field);
    if (!isNumber && (await read.jobs({ [field]: value }, { limit: 1 })).length) continue;
    if (value.trim()) filter[field] = value.trim();
    else delete filter[field];
  }
  return filter;
}
