import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { JobQuery, Page } from "../backend/inspection.js";
import { ValidationError } from "../errors.js";
import { compareIds } from "../policy/stages.js";
import { callback, count, type Duration, duration, id, parse } from "../support/input.js";
import type { Selection } from "./filter.js";
import { type JobInfo, jobInfo } from "./job-info.js";
import { search } from "./search.js";
import type { Sought } from "./sought.js";

export interface ListOptions {
  /** Default 100, at most 1,000. */
  limit?: number;
  /** The id of the last job of the page before. Under `sort: "runAt"`, that job itself, or its `id` and `runAt`. */
  after?: string | { id: string; runAt: Date };
  /** Default `"asc"`. */
  order?: "asc" | "desc";
  /** Default `"id"`. */
  sort?: "id" | "runAt";
}

export interface SearchOptions extends Pick<ListOptions, "limit" | "order"> {
  /** The `next` of the search to go on with. */
  after?: string;
  /** It stops early once it has taken this long. Default 1 s. */
  timeout?: Duration;
  /** A job is found only if what this makes of its payload matches too, and it is given with that payload. */
  redact?(payload: unknown, job: JobInfo): unknown;
}

export interface SearchResult {
  jobs: JobInfo[];
  /** Pass it as `after` to go on. `null` once every job has been looked at. */
  next: string | null;
  /** The time ran out before the search had `limit` jobs or had looked at all. */
  stoppedEarly: boolean;
}

const chunkSize = 500;
const order = z.enum(["asc", "desc"]).default("asc");
const listOptions = z.strictObject({
  limit: count.default(100),
  after: z.unknown().optional(),
  order,
  sort: z.enum(["id", "runAt"]).default("id"),
});
const searchOptions = z.strictObject({
  limit: count.max(1000).default(100),
  after: id.optional(),
  order,
  timeout: duration.default(1000),
  redact: callback<NonNullable<SearchOptions["redact"]>>().optional(),
});
const timedJob = z.object(
  { id, runAt: z.date().transform(Number) },
  "expected the last job of the page before, or its { id, runAt }",
);

/** Finds the jobs of a selection, by the store's indexes or by a search. */
export class JobFinder {
  constructor(private readonly backend: Backend) {}

  async jobs(selection: Selection, options: ListOptions): Promise<JobInfo[]> {
    const { query, sought } = selection;
    const { page, byTime } = await this.#plan(selection, options, 1000);
    if (sought) return this.#gather(query, sought, page, (job) => job);
    if (!byTime) return (await this.backend.findJobs(query, page)).map(jobInfo);
    const found = new Map((await this.backend.findJobs({ ...query, ids: byTime }, page)).map((job) => [job.id, job]));
    return byTime.flatMap((id) => found.get(id) ?? []).map(jobInfo);
  }

  async ids(selection: Selection, options: ListOptions): Promise<string[]> {
    const { query, sought } = selection;
    const { page, byTime } = await this.#plan(selection, options, 10_000);
    return sought ? this.#gather(query, sought, page, (job) => job.id) : (byTime ?? this.backend.findIds(query, page));
  }

  async count({ query, sought }: Selection, max: number | undefined): Promise<number> {
    if (!sought) return this.backend.countJobs(query, max);
    let total = 0;
    for await (const { jobs } of search(this.backend, query, sought, {})) {
      total += jobs.length;
      if (max !== undefined && total >= max) return max;
    }
    return total;
  }

  async search({ query, sought }: Selection, options: SearchOptions): Promise<SearchResult> {
    if (!sought) throw new ValidationError("filter", "needs payload or text to search for");
    const { limit, after, order, timeout, redact } = parse(searchOptions, options);
    const deadline = performance.now() + timeout;
    const jobs: JobInfo[] = [];
    for await (const slice of search(this.backend, query, sought, { after, descending: order === "desc" })) {
      for (const found of slice.jobs) {
        const job = redact ? { ...found, payload: redact(found.payload, found) } : found;
        if (redact && !sought.matches(job.payload)) continue;
        if (jobs.push(job) === limit) return { jobs, next: job.id, stoppedEarly: false };
      }
      if (slice.reached !== null && performance.now() >= deadline)
        return { jobs, next: slice.reached, stoppedEarly: true };
    }
    return { jobs, next: null, stoppedEarly: false };
  }

  /** The ids of all the jobs, some at a time and in order, for an action. It never stops early. */
  async *chunks({ query, sought }: Selection): AsyncGenerator<string[]> {
    if (query.ids && query.ids.length > chunkSize) {
      const ids = [...new Set(query.ids)].sort(compareIds);
      while (ids.length) yield* this.chunks({ query: { ...query, ids: ids.splice(0, chunkSize) }, sought });
    } else if (sought) {
      for await (const { jobs } of search(this.backend, query, sought, {}))
        if (jobs.length) yield jobs.map((job) => job.id);
    } else if (query.ids) {
      const found = query.ids.length ? await this.backend.findIds(query, { limit: chunkSize }) : [];
      if (found.length) yield found;
    } else yield* this.#walk(query);
  }

  async *#walk(query: JobQuery): AsyncGenerator<string[]> {
    // Without an end fixed now, an action would chase producers for as long as they kept going.
    const [last] = await this.backend.findIds(query, { limit: 1, descending: true });
    for (let after: string | undefined; last && after !== last; ) {
      const page = await this.backend.findIds(query, { limit: chunkSize, after });
      const ids = page.filter((id) => compareIds(id, last) <= 0);
      if (!ids.length) return;
      yield ids;
      after = ids.at(-1);
    }
  }

  /** The page to read or, under `sort: "runAt"`, the ids that are on it. */
  async #plan(
    { query, sought }: Selection,
    options: ListOptions,
    most: number,
  ): Promise<{ page: Page; byTime?: string[] }> {
    const { backend } = this;
    const { after, order, sort, ...given } = parse(listOptions, options);
    const limit = parse(count.max(most), given.limit, "limit");
    const descending = order === "desc";
    if (sort === "id") return { page: { limit, descending, after: parse(id.optional(), after, "after") } };
    if (sought) throw new ValidationError("sort", "a search by payload or text is always in id order");
    const byTime = await backend.search.byTime(query, {
      limit,
      descending,
      after: parse(timedJob.optional(), after, "after"),
    });
    return { page: { limit }, byTime };
  }

  async #gather<T>(query: JobQuery, sought: Sought, page: Page, keep: (job: JobInfo) => T): Promise<T[]> {
    const found: T[] = [];
    for await (const { jobs } of search(this.backend, query, sought, page)) {
      if (found.push(...jobs.map(keep)) >= page.limit) break;
    }
    return found.slice(0, page.limit);
  }
}
