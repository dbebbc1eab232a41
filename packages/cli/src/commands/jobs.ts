import type { JobInfo } from "@strandwork/core";
import { type Command, Option } from "commander";
import { count, withPaging } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { explain, lastError, waitText } from "../health/explain.js";
import { type Columns, fields, section } from "../terminal/layout.js";
import { jobReader, type Paging, printPaged } from "../terminal/listing.js";
import { jsonLines } from "../terminal/output.js";
import { clip, moment, preview, quote, relative, shellWord } from "../terminal/text.js";
import { addJobActions } from "./job-actions.js";
import { type FilterOptions, filterOf, withFilter } from "./job-filter.js";
import { allSteps, stepLines } from "./job-steps.js";

type ListOptions = FilterOptions & Paging & { order: "asc" | "desc"; why?: boolean; keys?: boolean };

function keysText({ strand, singleton, concurrencyKeys, fairnessKey }: JobInfo): string {
  const kinds = { strand: [strand], singleton: [singleton], concurrency: concurrencyKeys, fairness: [fairnessKey] };
  return Object.entries(kinds)
    .flatMap(([kind, keys]) => keys.flatMap((key) => (key === null ? [] : `${kind} ${quote(clip(key, 40))}`)))
    .join(", ");
}

/** Its `runAt` is then only a timeout, or so far off that it means nothing. */
const awaitsOthers = ({ suspendedOn }: JobInfo) => suspendedOn === "event" || suspendedOn === "child";

async function list({ client, json }: Context, options: ListOptions) {
  const { order, why, keys } = options;
  const now = await client.backend.now();
  async function* read(limit: number, after?: string) {
    for await (const jobs of jobReader(client, filterOf(options), order)(limit, after))
      yield why ? await Promise.all(jobs.map(async (job) => (await client.jobs.get(job.id)) ?? job)) : jobs;
  }
  const columns: Columns<JobInfo> = {
    id: (job) => job.id,
    state: (job) => job.state,
    name: (job) => clip(job.name, 40),
    queue: (job) => clip(job.queue, 30),
    tries: (job) => `${job.attempts}/${job.maxAttempts}`,
    due: (job) => (awaitsOthers(job) ? `on its ${job.suspendedOn}` : relative(job.runAt, now)),
    payload: (job) => preview(job.payload, 48),
    ...(keys && { keys: keysText }),
    ...(why && { "waits for": (job: JobInfo) => waitText(job, now) }),
    "last error": (job) => lastError(job, 60),
  };
  await printPaged("jobs", read, columns, { ...options, json });
}

function errorLines({ errors }: JobInfo, now: number): string[] {
  return errors.flatMap(({ attempt, at, name, code, message, stack = "", step }, i) => [
    `Attempt ${attempt}${step ? ` in step ${quote(step)}` : ""}, ${moment(at, now)}: ${name}${code ? ` [${code}]` : ""}: ${message}`,
    ...stack
      .split("\n")
      .filter((line) => line.startsWith("Caused by: ") || (i === errors.length - 1 && /^\s+at /.test(line))),
  ]);
}

async function show({ client, report }: Context, id: string) {
  const job = await client.jobs.get(id);
  if (!job)
    throw new Failure(`There is no job ${id}. A job is removed when it completes, unless it has keepCompleted.`);
  const now = await client.backend.now();
  const steps = await allSteps(client, job);
  const why = job.waitingOn ? await explain(client, job, now) : [];
  if (job.waitingOn?.reason === "event")
    why.push(`To emit it: strandwork events emit ${shellWord(job.waitingOn.key)} [payload]`);
  report({ ...job, steps }, [
    ...fields({
      Job: job.id,
      Name: job.name,
      State: job.cancelling ? `${job.state}, and told to cancel` : job.state,
      Queue: job.queue,
      Priority: job.priority,
      Tag: job.tag,
      Attempts: `${job.attempts} of ${job.maxAttempts}`,
      Crashes: job.crashes || null,
      Strand: job.strand,
      Singleton: job.singleton,
      ...(job.concurrencyKeys.length > 1
        ? { "Concurrency keys": job.concurrencyKeys.map(quote).join(", ") }
        : { "Concurrency key": job.concurrencyKey }),
      "Fairness key": job.fairnessKey,
      Pipeline: job.pipelineId,
      "Called by": job.parentId && `job ${job.parentId}`,
      Worker: job.workerId,
      "Superseded by": job.supersededBy,
      Created: moment(job.createdAt, now),
      Due: !awaitsOthers(job) && moment(job.runAt, now),
      Expires: moment(job.expiresAt, now),
      Started: moment(job.startedAt, now),
      Finished: moment(job.finishedAt, now),
    }),
    ...section("Why it waits", why),
    ...section("Steps", stepLines(steps, now)),
    ...section("Payload", jsonLines(job.payload)),
    ...section("Progress", jsonLines(job.progress)),
    ...section("Result", jsonLines(job.result)),
    ...section("Errors", errorLines(job, now)),
  ]);
}

async function tags({ client, list }: Context, options: FilterOptions & { limit: number }) {
  const rows = await client.jobs.tagCounts(filterOf(options), { limit: options.limit });
  list(rows, "No jobs.", { tag: (row) => row.tag, jobs: (row) => row.count });
}

export function addJobs(program: Command) {
  const jobs = program.command("jobs").description("list, show, hold, unhold, cancel, retry and destroy jobs");
  withPaging(withFilter(jobs.command("list", { isDefault: true })))
    .description("show jobs, each with the start of its payload")
    .addOption(new Option("--order <order>", "by id").choices(["asc", "desc"]).default("asc"))
    .option("--keys", "add each job's keys")
    .option("--why", "add what each job waits for")
    .action(action(list));
  jobs.command("show <id>").description("show one job in full, with its steps, and why it waits").action(action(show));
  addJobActions(jobs);
}

export function addTags(program: Command) {
  withFilter(program.command("tags"))
    .description("count jobs by tag, the commonest first")
    .option("--limit <n>", "how many tags to show", count, 50)
    .action(action(tags));
}
