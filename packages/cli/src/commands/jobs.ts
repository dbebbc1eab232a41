import type { Client, JobFilter, JobInfo, SearchResult } from "@strandwork/core";
import { lastError, undoLabel, waitText } from "@strandwork/core/internal";
import { type Command, Option } from "commander";
import { count, duration, withPaging } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import type { Columns } from "../terminal/layout.js";
import { jobReader, type Paging, printPaged } from "../terminal/listing.js";
import { note } from "../terminal/output.js";
import { clip, preview, quote, relative, span } from "../terminal/text.js";
import { addJobActions } from "./job-actions.js";
import { type FilterOptions, filterOf, withFilter, withSearch } from "./job-filter.js";
import { addJobShow, awaitsOthers } from "./job-show.js";
import { addJobUpdate } from "./job-update.js";

type ListOptions = FilterOptions &
  Paging & { order: "asc" | "desc"; sort: "id" | "runAt"; timeout: number; why?: boolean; keys?: boolean };

function keysText({ strand, singleton, concurrencyKeys, fairnessKey }: JobInfo): string {
  const kinds = { strand: [strand], singleton: [singleton], concurrency: concurrencyKeys, fairness: [fairnessKey] };
  return Object.entries(kinds)
    .flatMap(([kind, keys]) => keys.flatMap((key) => (key === null ? [] : `${kind} ${quote(clip(key, 40))}`)))
    .join(", ");
}

function dueText(job: JobInfo, now: number): string {
  if (job.suspendedOn === "misfit") return "on code that fits";
  return awaitsOthers(job) ? `on its ${job.suspendedOn}` : relative(job.runAt, now);
}

/** A search has the time `timeout` in all. Once that is over, `onStop` is given the id to go on from. */
function searchReader(
  client: Client,
  filter: JobFilter,
  { order, timeout }: ListOptions,
  onStop: (next: string) => void,
) {
  const deadline = performance.now() + timeout;
  return async function* (limit: number, from?: string) {
    for (let left = limit, after: string | null | undefined = from; left > 0 && after !== null; ) {
      const time = Math.max(0, deadline - performance.now());
      const found: SearchResult = await client.jobs.search(filter, {
        limit: Math.min(left, 10),
        after,
        order,
        timeout: time,
      });
      if (found.jobs.length) yield found.jobs;
      if (found.stoppedEarly) return onStop(found.next as string);
      left -= found.jobs.length;
      after = found.next;
    }
  };
}

async function list({ client, json }: Context, options: ListOptions) {
  const { order, sort, why, keys } = options;
  const filter = filterOf(options);
  const searches = "payload" in filter || "text" in filter;
  if (searches && sort !== "id")
    throw new Failure("A search by --payload or --text is always in id order. Leave out --sort.");
  let stoppedAt: string | undefined;
  const reader = searches
    ? searchReader(client, filter, options, (next) => (stoppedAt = next))
    : jobReader(client, filter, { order, sort });
  const now = await client.backend.now();
  async function* read(limit: number, after?: string) {
    for await (const jobs of reader(limit, after))
      yield why ? await Promise.all(jobs.map(async (job) => (await client.jobs.get(job.id)) ?? job)) : jobs;
  }
  const columns: Columns<JobInfo> = {
    id: (job) => job.id,
    state: (job) => [job.state, undoLabel(job)].filter(Boolean).join(", "),
    name: (job) => clip(job.name, 40),
    queue: (job) => clip(job.queue, 30),
    tries: (job) => `${job.attempts}/${job.maxAttempts}`,
    due: (job) => dueText(job, now),
    payload: (job) => preview(job.payload, 48),
    ...(keys && { keys: keysText }),
    ...(why && { "waits for": (job: JobInfo) => waitText(job, now) }),
    "last error": (job) => lastError(job, 60),
  };
  await printPaged("jobs", read, columns, { ...options, json }, searches ? "No job was found." : undefined);
  if (stoppedAt === undefined) return;
  note(
    `The search stopped after ${span(options.timeout)}, and there may be more: go on with --after ${stoppedAt}, or raise --timeout.`,
  );
  process.exitCode = 1;
}

async function tags({ client, list }: Context, options: FilterOptions & { limit: number }) {
  const rows = await client.jobs.tagCounts(filterOf(options), { limit: options.limit });
  list(rows, "No jobs.", { tag: (row) => row.tag, jobs: (row) => row.count });
}

export function addJobs(program: Command) {
  const jobs = program
    .command("jobs")
    .description("list, search, show, update, hold, unhold, cancel, retry and destroy jobs");
  withPaging(withSearch(jobs.command("list", { isDefault: true })))
    .description("show jobs, each with the start of its payload")
    .addOption(new Option("--order <order>", "of the sort").choices(["asc", "desc"]).default("asc"))
    .addOption(new Option("--sort <field>", "what to sort by").choices(["id", "runAt"]).default("id"))
    .addOption(
      new Option("--timeout <duration>", "when a search stops early").argParser(duration).default(30_000, "30s"),
    )
    .option("--keys", "add each job's keys")
    .option("--why", "add what each job waits for")
    .action(action(list));
  addJobShow(jobs);
  addJobUpdate(jobs);
  addJobActions(jobs);
}

export function addTags(program: Command) {
  withFilter(program.command("tags"))
    .description("count jobs by tag, the commonest first")
    .option("--limit <n>", "how many tags to show", count, 50)
    .action(action(tags));
}
