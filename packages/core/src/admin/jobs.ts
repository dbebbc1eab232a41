import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Action, Backend } from "../backend/backend.js";
import type { GroupField } from "../backend/inspection.js";
import type { Stage } from "../backend/job.js";
import { ConflictError, ValidationError } from "../errors.js";
import { editObstacle } from "../policy/administration.js";
import { linesOfLog } from "../policy/logs.js";
import { isFinal, liveStages, unclaimedStages } from "../policy/stages.js";
import { joining } from "../producer/enclosing-transaction.js";
import { type TransactionOption, txOptions } from "../producer/options.js";
import type { Runtime } from "../runtime/runtime.js";
import { drive } from "../support/flow.js";
import { checkKey, count, id as idSchema, parse } from "../support/input.js";
import { poll, pollWithin, type WaitOptions, waitOptions, waitTimedOut } from "../support/time.js";
import { actionSelectionOf, type JobFilter, selectionOf } from "./filter.js";
import { JobFinder, type ListOptions, type SearchOptions, type SearchResult } from "./job-finder.js";
import { historyOf } from "./job-history.js";
import { type JobDetails, type JobInfo, jobInfo } from "./job-info.js";
import { editFor, type JobChanges, noSuchJob, type UpdateOptions, updateOptions } from "./job-update.js";
import { joinedQueryOf, operationsOf, updateIn } from "./joined-actions.js";
import { type LogLine, logLine } from "./log-line.js";
import { type JobStep, stepInfo } from "./step-info.js";
import { listVersions, type VersionInfo } from "./versions.js";
import { waitReason } from "./wait-reason.js";

export interface GroupOptions {
  /** How many groups to give. Default 100. */
  limit?: number;
  /** Looks at no more than about this many jobs, which bounds the cost. */
  sample?: number;
}

type Operator = "hold" | "unhold" | "runNow" | "cancel" | "destroy";

const lockPatience = 5000;
const stepOptions = z.strictObject({ limit: count.max(25_000).default(1000), after: z.int32().default(-1) });
const unsuccessful: Stage[] = ["failed", "cancelled"];
const cancelOptions = txOptions.extend({ force: z.boolean().default(false) });
const retryOptions = txOptions.extend({ fresh: z.boolean().default(false) });
const groupOptions = z.strictObject({ limit: count.default(100), sample: count.optional() });
const groupFields = ["queue", "name", "version", "tag", "strand", "concurrencyKey"] as const satisfies GroupField[];

export class Jobs {
  readonly #runtime: Runtime;
  readonly #backend: Backend;
  readonly #finder: JobFinder;

  /** @internal */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#backend = runtime.backend;
    this.#finder = new JobFinder(runtime.backend);
  }

  /** `null` if there is no such job, as after one has completed without `keepCompleted`. */
  async get(id: string): Promise<JobDetails | null> {
    const job = await this.#find(id);
    return job ? { ...jobInfo(job), history: historyOf(job), waitingOn: await waitReason(this.#backend, job) } : null;
  }

  /** The job's durable steps, in the order in which they began. `limit` is 1,000 by default, and `after` is an `index`. */
  async steps(id: string, options: { limit?: number; after?: number } = {}): Promise<JobStep[]> {
    const page = parse(stepOptions, options);
    const job = await this.#find(id);
    if (!job?.settings.journal) return [];
    const records = await this.#backend.steps.read(job.settings.journal.name, page);
    return records.map((record) => stepInfo(record, isFinal(job.stage)));
  }

  /** What the job's handler gave to `ctx.log`, in all its runs, oldest first. A log goes when its job does. */
  async logs(id: string): Promise<LogLine[]> {
    const backend = this.#backend;
    return linesOfLog(await backend.history.readLog(parse(idSchema, id, "id"))).map(logLine);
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
      const job = await this.#require(id);
      if (job.settings.keepCompleted === undefined) {
        throw new ValidationError("keepCompleted", `job ${id} was enqueued without it, so it cannot be waited for`);
      }
      return isFinal(job.stage) ? jobInfo(job) : null;
    };
    const finished = await pollWithin(probe, timeout, signal);
    if (!finished) throw waitTimedOut(`Job ${id}`);
    return finished;
  }

  /** With `payload` or `text`, it searches until the page is full, however long that takes. `search` stops in time. */
  async list(filter: JobFilter = {}, options: ListOptions = {}): Promise<JobInfo[]> {
    return this.#finder.jobs(selectionOf(filter), options);
  }

  /** Looks for jobs by `payload` or `text` for a bounded time, and says where to go on. */
  async search(filter: JobFilter, options: SearchOptions = {}): Promise<SearchResult> {
    return this.#finder.search(selectionOf(filter), options);
  }

  /** The ids that `list` would give, without the jobs' payloads. A page may have up to 10,000. */
  async ids(filter: JobFilter = {}, options: ListOptions = {}): Promise<string[]> {
    return this.#finder.ids(selectionOf(filter), options);
  }

  /** With `max`, it stops counting there, which bounds the cost. */
  async count(filter: JobFilter = {}, options: { max?: number } = {}): Promise<number> {
    return this.#finder.count(selectionOf(filter), parse(z.strictObject({ max: count.optional() }), options).max);
  }

  /** The largest groups first. */
  async countBy(
    field: (typeof groupFields)[number],
    filter: JobFilter = {},
    options: GroupOptions = {},
  ): Promise<{ value: string; count: number }[]> {
    const { query, sought } = selectionOf(filter);
    if (sought) throw new ValidationError("filter", "jobs cannot be counted in groups by payload or text");
    return this.#backend.groupJobs(query, parse(z.enum(groupFields), field, "field"), parse(groupOptions, options));
  }

  /** For each name that has had a version above 1, the versions that still have jobs, schedules or workers. It is exact. */
  versions(): Promise<VersionInfo[]> {
    return listVersions(this.#backend);
  }

  /** The commonest tags first. */
  async tagCounts(filter: JobFilter = {}, options: GroupOptions = {}): Promise<{ tag: string; count: number }[]> {
    return (await this.countBy("tag", filter, options)).map(({ value, count }) => ({ tag: value, count }));
  }

  /**
   * Changes a job that is waiting, failed or cancelled, and leaves it so. A new payload must pass the job's schema, and
   * give the keys that the job has.
   */
  update(id: string, changes: JobChanges, options: UpdateOptions = {}): Promise<void> {
    return joining(this.#backend, options, (given) => this.#update(id, changes, given));
  }

  async #update(id: string, changes: JobChanges, options: unknown): Promise<void> {
    const backend = this.#backend;
    const { tx, job } = parse(updateOptions, options);
    if (tx) return drive(updateIn(this.#runtime, tx, parse(idSchema, id, "id"), changes, job));
    const edit = await drive(editFor(this.#runtime, await this.#require(id), changes, job));
    const attempt = async () => {
      if (await backend.edit(id, edit)) return true;
      const obstacle = editObstacle(await this.#require(id), edit);
      if (obstacle) throw new ConflictError(`Job ${id} ${obstacle}`);
      return null;
    };
    if (!(await poll(attempt, lockPatience))) throw new ConflictError(`An open transaction holds job ${id}`);
  }

  /** Keeps waiting jobs from running. A held job keeps its position in its strand. */
  hold(filter: JobFilter, options: TransactionOption = {}): Promise<number> {
    return this.#join(
      filter,
      unclaimedStages.filter((stage) => stage !== "held"),
      "hold",
      options,
    );
  }

  /** Lets held jobs go, with their attempts reset. */
  unhold(filter: JobFilter, options: TransactionOption = {}): Promise<number> {
    return this.#join(filter, ["held"], "unhold", options);
  }

  /** Ends the delay, backoff or sleep of scheduled jobs. Each keeps its attempts, and its position in its strand. */
  runNow(filter: JobFilter, options: TransactionOption = {}): Promise<number> {
    return this.#join(filter, ["time"], "runNow", options);
  }

  /**
   * Cancels unfinished jobs. A running one has its signal aborted, and ends when its handler does. One that has steps
   * is woken, so that its `catch`, `finally` and undos run, unless `force` ends it at once.
   */
  cancel(filter: JobFilter, options: TransactionOption & { force?: boolean } = {}): Promise<number> {
    return this.#join(filter, liveStages, "cancel", options);
  }

  /** Deletes jobs, but never one that is running or is a step of a pipeline. */
  destroy(filter: JobFilter, options: TransactionOption = {}): Promise<number> {
    return this.#join(filter, [...unclaimedStages, "completed", "failed", "cancelled"], "destroy", options);
  }

  /**
   * Enqueues failed and cancelled jobs again, under their old ids. Each resumes after its stored steps, unless `fresh`
   * deletes those. A pipeline's steps take `pipelines.revive`, and a child is retried by the job that called it.
   */
  retry(filter: JobFilter, options: TransactionOption & { fresh?: boolean } = {}): Promise<number> {
    return joining(this.#backend, options, (given) => this.#retry(filter, given));
  }

  async #retry(filter: JobFilter, options: unknown): Promise<number> {
    const { tx, fresh } = parse(retryOptions, options);
    if (tx) return operationsOf(this.#backend).retry(joinedQueryOf(filter, unsuccessful), fresh, tx);
    let retried = 0;
    for await (const ids of this.#finder.chunks(actionSelectionOf(filter, unsuccessful))) {
      retried += await this.#backend.retry(ids, fresh);
    }
    return retried;
  }

  /** Puts waiting jobs under a new key, so that at most `maxConcurrent` of them (default 1) run at once. */
  async applyTempStrand(
    filter: JobFilter,
    options: { maxConcurrent?: number } = {},
  ): Promise<{ count: number; key: string }> {
    const { maxConcurrent } = parse(z.strictObject({ maxConcurrent: count.default(1) }), options);
    const { query, sought } = actionSelectionOf(filter, unclaimedStages);
    for await (const [keyed] of this.#finder.chunks({ query: { ...query, keyed: true }, sought })) {
      const problem = `matches job ${keyed}, which already has a strand, singleton or concurrency key, or a fairness key`;
      throw new ValidationError("filter", problem);
    }
    const key = `temp:${randomUUID()}`;
    return { count: await this.#act(filter, unclaimedStages, { kind: "throttle", key, maxConcurrent }), key };
  }

  async #find(id: string) {
    return (await this.#backend.findJobs({ ids: [parse(idSchema, id, "id")] }, { limit: 1 }))[0];
  }

  async #require(id: string) {
    const job = await this.#find(id);
    if (job) return job;
    throw noSuchJob(id);
  }

  #join(filter: JobFilter, stages: Stage[], kind: Operator, options: unknown): Promise<number> {
    return joining(this.#backend, options, async (given) => {
      const { tx, ...more } = parse(kind === "cancel" ? cancelOptions : txOptions, given);
      const action = { kind, ...more };
      if (!tx) return this.#act(filter, stages, action);
      return operationsOf(this.#backend).administer(joinedQueryOf(filter, stages), action, tx);
    });
  }

  async #act(filter: JobFilter, stages: Stage[], action: Action): Promise<number> {
    let total = 0;
    const stuck: string[] = [];
    const selection = actionSelectionOf(filter, stages);
    for await (let ids of this.#finder.chunks(selection)) {
      const attempt = async () => {
        const { changed, busy } = await this.#backend.administer(ids, { ...action, stages: selection.query.stages });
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
