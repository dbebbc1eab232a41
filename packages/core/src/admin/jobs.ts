import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Action, Backend } from "../backend/backend.js";
import type { GroupField, JobQuery, Page } from "../backend/inspection.js";
import type { Stage } from "../backend/job.js";
import { ConflictError, StrandworkError, ValidationError } from "../errors.js";
import { compareIds, isClaimed, isFinal, liveStages } from "../policy/stages.js";
import { checkKey, count, id as idSchema, parse } from "../support/input.js";
import { poll, pollWithin, type WaitOptions, waitOptions, waitTimedOut } from "../support/time.js";
import { actionQueryOf, type JobFilter, queryOf } from "./filter.js";
import { type JobDetails, type JobInfo, jobInfo } from "./job-info.js";
import { type JobStep, stepInfo } from "./step-info.js";
import { waitReason } from "./wait-reason.js";

export interface ListOptions {
  /** Default 100, at most 1,000. */
  limit?: number;
  /** The id of the last job of the page before. */
  after?: string;
  /** By id. Default `"asc"`. */
  order?: "asc" | "desc";
}

export interface GroupOptions {
  /** How many groups to give. Default 100. */
  limit?: number;
  /** Looks at no more than about this many jobs, which bounds the cost. */
  sample?: number;
}

const chunkSize = 500;
const lockPatience = 5000;
const waitingStages = liveStages.filter((stage) => !isClaimed(stage));
const listOptions = z.strictObject({
  limit: count.default(100),
  after: idSchema.optional(),
  order: z.enum(["asc", "desc"]).default("asc"),
});
const stepOptions = z.strictObject({ limit: count.max(25_000).default(1000), after: z.int32().default(-1) });
const retryOptions = z.strictObject({ fresh: z.boolean().default(false) });
const groupOptions = z.strictObject({ limit: count.default(100), sample: count.optional() });
const groupFields = ["queue", "name", "tag", "strand", "concurrencyKey"] as const satisfies GroupField[];

function pageOf(options: ListOptions, most: number): Page {
  const { limit, after, order } = parse(listOptions, options);
  return { limit: parse(count.max(most), limit, "limit"), after, descending: order === "desc" };
}

export class Jobs {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** `null` if there is no such job, as after one has completed without `keepCompleted`. */
  async get(id: string): Promise<JobDetails | null> {
    const job = await this.#find(id);
    return job ? { ...jobInfo(job), waitingOn: await waitReason(this.#backend, job) } : null;
  }

  /** The job's durable steps, in the order in which they began. `limit` is 1,000 by default, and `after` is an `index`. */
  async steps(id: string, options: { limit?: number; after?: number } = {}): Promise<JobStep[]> {
    const page = parse(stepOptions, options);
    const journal = (await this.#find(id))?.settings.journal;
    return ((journal && (await this.#backend.steps?.read(journal.name, page))) ?? []).map(stepInfo);
  }

  /** The job that holds the strand, or else the first in line. `null` if the strand has no unfinished job. */
  async strandHead(strand: string): Promise<JobDetails | null> {
    const id = await this.#backend.strandHead(checkKey("strand", strand));
    return id === null ? null : this.get(id);
  }

  /** Resolves once the job is completed, failed or cancelled. It must have been enqueued with `keepCompleted`. */
  async wait(id: string, options: WaitOptions = {}): Promise<JobInfo> {
    const { timeout, signal } = parse(waitOptions, options);
    const probe = async () => {
      const job = await this.#find(id);
      if (!job)
        throw new StrandworkError(
          "not_found",
          `There is no job ${id}. A completed job is removed unless it has keepCompleted.`,
        );
      if (job.settings.keepCompleted === undefined) {
        throw new ValidationError("keepCompleted", `job ${id} was enqueued without it, so it cannot be waited for`);
      }
      return isFinal(job.stage) ? jobInfo(job) : null;
    };
    const finished = await pollWithin(probe, timeout, signal);
    if (!finished) throw waitTimedOut(`Job ${id}`);
    return finished;
  }

  async list(filter: JobFilter = {}, options: ListOptions = {}): Promise<JobInfo[]> {
    return (await this.#backend.findJobs(queryOf(this.#backend, filter), pageOf(options, 1000))).map(jobInfo);
  }

  /** The ids that `list` would give, without the jobs' payloads. A page may have up to 10,000. */
  async ids(filter: JobFilter = {}, options: ListOptions = {}): Promise<string[]> {
    return this.#backend.findIds(queryOf(this.#backend, filter), pageOf(options, 10_000));
  }

  /** With `max`, it stops counting there, which bounds the cost. */
  async count(filter: JobFilter = {}, options: { max?: number } = {}): Promise<number> {
    return this.#backend.countJobs(
      queryOf(this.#backend, filter),
      parse(z.strictObject({ max: count.optional() }), options).max,
    );
  }

  /** The largest groups first. */
  async countBy(
    field: (typeof groupFields)[number],
    filter: JobFilter = {},
    options: GroupOptions = {},
  ): Promise<{ value: string; count: number }[]> {
    return this.#backend.groupJobs(
      queryOf(this.#backend, filter),
      parse(z.enum(groupFields), field, "field"),
      parse(groupOptions, options),
    );
  }

  /** The commonest tags first. */
  async tagCounts(filter: JobFilter = {}, options: GroupOptions = {}): Promise<{ tag: string; count: number }[]> {
    return (await this.countBy("tag", filter, options)).map(({ value, count }) => ({ tag: value, count }));
  }

  /** Keeps waiting jobs from running. A held job keeps its place in its strand. */
  async hold(filter: JobFilter): Promise<number> {
    return this.#act(
      filter,
      waitingStages.filter((stage) => stage !== "held"),
      { kind: "hold" },
    );
  }

  /** Lets held jobs go, with their attempts reset. */
  async unhold(filter: JobFilter): Promise<number> {
    return this.#act(filter, ["held"], { kind: "unhold" });
  }

  /** Ends the delay, backoff or sleep of scheduled jobs. Each keeps its attempts, and its place in its strand. */
  async runNow(filter: JobFilter): Promise<number> {
    return this.#act(filter, ["time"], { kind: "runNow" });
  }

  /** Cancels unfinished jobs. A running one has its signal aborted, and ends when its handler does. */
  async cancel(filter: JobFilter): Promise<number> {
    return this.#act(filter, liveStages, { kind: "cancel" });
  }

  /** Deletes jobs, but never one that is running or is a step of a pipeline. */
  async destroy(filter: JobFilter): Promise<number> {
    return this.#act(filter, [...waitingStages, "completed", "failed", "cancelled"], { kind: "destroy" });
  }

  /**
   * Enqueues failed and cancelled jobs again, under their old ids. Each resumes after its stored steps, unless `fresh`
   * deletes those. A pipeline's steps take `pipelines.revive`, and a child is retried by the job that called it.
   */
  async retry(filter: JobFilter, options: { fresh?: boolean } = {}): Promise<number> {
    const restarting = parse(retryOptions, options).fresh ? this.#backend.steps : undefined;
    let retried = 0;
    for await (const ids of this.#chunks(actionQueryOf(this.#backend, filter, ["failed", "cancelled"]))) {
      retried += await (restarting ? restarting.restart(ids) : this.#backend.retry(ids));
    }
    return retried;
  }

  /** Puts waiting jobs under a new key, so that at most `maxConcurrent` of them (default 1) run at once. */
  async applyTempStrand(
    filter: JobFilter,
    options: { maxConcurrent?: number } = {},
  ): Promise<{ count: number; key: string }> {
    const { maxConcurrent } = parse(z.strictObject({ maxConcurrent: count.default(1) }), options);
    for await (const [keyed] of this.#chunks({ ...actionQueryOf(this.#backend, filter, waitingStages), keyed: true })) {
      const problem = `matches job ${keyed}, which already has a strand, singleton or concurrency key, or a fairness key`;
      throw new ValidationError("filter", problem);
    }
    const key = `temp:${randomUUID()}`;
    return { count: await this.#act(filter, waitingStages, { kind: "throttle", key, maxConcurrent }), key };
  }

  async #find(id: string) {
    return (await this.#backend.findJobs({ ids: [parse(idSchema, id, "id")] }, { limit: 1 }))[0];
  }

  async *#chunks(query: JobQuery): AsyncGenerator<string[]> {
    if (query.ids) {
      const ids = [...new Set(query.ids)].sort(compareIds);
      for (let i = 0; i < ids.length; i += chunkSize) {
        const found = await this.#backend.findIds({ ...query, ids: ids.slice(i, i + chunkSize) }, { limit: chunkSize });
        if (found.length) yield found;
      }
      return;
    }
    // Without an end fixed now, an action would chase producers for as long as they kept going.
    const [last] = await this.#backend.findIds(query, { limit: 1, descending: true });
    for (let after: string | undefined; last && after !== last; ) {
      const page = await this.#backend.findIds(query, { limit: chunkSize, after });
      const ids = page.filter((id) => compareIds(id, last) <= 0);
      if (!ids.length) return;
      yield ids;
      after = ids.at(-1);
    }
  }

  async #act(filter: JobFilter, stages: Stage[], action: Action): Promise<number> {
    let total = 0;
    const stuck: string[] = [];
    const query = actionQueryOf(this.#backend, filter, stages);
    for await (let ids of this.#chunks(query)) {
      const attempt = async () => {
        const { changed, busy } = await this.#backend.administer(ids, { ...action, stages: query.stages });
        total += changed;
        ids = busy;
        return busy.length ? null : true;
      };
      if (!(await poll(attempt, lockPatience))) stuck.push(...ids);
    }
    if (!stuck.length) return total;
    throw new ConflictError(
      `${total} job(s) changed, but an open transaction holds ${stuck.length} more, such as job ${stuck[0]}`,
    );
  }
}
