import type { Client, JobFilter, JobInfo, JobState } from "@strandwork/core";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { confirm } from "../terminal/confirm.js";
import { idReader } from "../terminal/listing.js";
import { note } from "../terminal/output.js";
import { plural } from "../terminal/text.js";
import { type FilterOptions, filterOf, withSearch } from "./job-filter.js";

interface Verb {
  name: "hold" | "unhold" | "runNow" | "cancel" | "retry" | "destroy";
  done: string;
  description: string;
  appliesTo: string;
  /** For the count that a destructive action shows before it asks. */
  destroys?: JobState[];
}

const verbs: Verb[] = [
  { name: "hold", done: "Held", description: "keep waiting jobs from running", appliesTo: "waiting jobs" },
  {
    name: "unhold",
    done: "Unheld",
    description: "let held jobs go, with their attempts reset",
    appliesTo: "held jobs",
  },
  {
    name: "runNow",
    done: "Brought forward",
    description: "end the delay, backoff or sleep of scheduled jobs",
    appliesTo: "scheduled jobs",
  },
  {
    name: "cancel",
    done: "Cancelled",
    description: "cancel unfinished jobs, aborting those that run",
    appliesTo: "unfinished jobs",
    destroys: ["scheduled", "blocked", "ready", "running", "held"],
  },
  {
    name: "retry",
    done: "Retried",
    description: "enqueue failed and cancelled jobs again, to go on after their stored steps",
    appliesTo:
      "failed and cancelled jobs; one that was undone takes --fresh, a scheduled job takes jobs run-now, a pipeline's steps take pipelines revive, and a child is retried with the job that called it",
  },
  {
    name: "destroy",
    done: "Destroyed",
    description: "delete jobs, but none that is running or is a pipeline's step",
    appliesTo: "jobs that are neither running nor steps of a pipeline",
    destroys: ["scheduled", "blocked", "ready", "held", "completed", "failed", "cancelled"],
  },
];

const commandOf = ({ name }: Verb) => name.replace("runNow", "run-now");

type ActionOptions = FilterOptions & { all?: boolean; yes?: boolean; fresh?: boolean; force?: boolean };

function perform({ jobs }: Client, { name }: Verb, filter: JobFilter, { fresh, force }: ActionOptions) {
  if (name === "retry") return jobs.retry(filter, { fresh });
  return name === "cancel" ? jobs.cancel(filter, { force }) : jobs[name](filter);
}

/** A job that is enqueued while the question is on the screen was not in the count, so it is left alone. */
async function askThenAct(client: Client, verb: Verb, filter: JobFilter, options: ActionOptions): Promise<number> {
  const [last] = await client.jobs.ids(filter, { limit: 1, order: "desc" });
  if (!last) return 0;
  await confirm(`${verb.name} ${plural(await client.jobs.count(filter), "job")}`);
  let changed = 0;
  for await (const found of idReader(client, filter)(Infinity)) {
    const ids = found.filter((id) => BigInt(id) <= BigInt(last));
    if (!ids.length) break;
    changed += await perform(client, verb, { ...filter, ids }, options);
  }
  return changed;
}

/** Why the action passes over a job whose state suits it. */
function obstacleOf({ name }: Verb, job: JobInfo, { fresh, force }: ActionOptions): string | undefined {
  if (name === "retry" && job.undo === "done" && !fresh && job.pipelineId === null)
    return `Job ${job.id} was undone, so it cannot go on after its steps. Add --fresh to start it over.`;
  if (name === "retry" && job.undo === "unfinished" && fresh)
    return `Job ${job.id} has an undo left, which starting over would forget. Retry it without --fresh first.`;
  if (name === "cancel" && job.unwinding && !force)
    return `Job ${job.id} is unwinding already. Add --force to end it without its undos.`;
}

async function statesOf(client: Client, verb: Verb, ids: string[], options: ActionOptions): Promise<string[]> {
  const jobs = await client.jobs.list({ ids }, { limit: ids.length });
  return ids.map((id) => {
    const job = jobs.find((found) => found.id === id);
    if (!job) return `There is no job ${id}.`;
    const obstacle = obstacleOf(verb, job, options);
    if (obstacle) return obstacle;
    const pipeline = job.pipelineId && `, and is a step of pipeline ${job.pipelineId}`;
    return `Job ${id} is ${job.state}${pipeline ?? (job.parentId ? `, and was called by job ${job.parentId}` : "")}.`;
  });
}

const mostNamed = 20;

/** A job that was retried may have run and been undone by now, so these are looked for beforehand. */
async function undoneAmong(client: Client, verb: Verb, filter: JobFilter, options: ActionOptions): Promise<string[]> {
  if (verb.name !== "retry" || options.fresh) return [];
  const state = (["failed", "cancelled"] as const).filter((one) => options.state?.includes(one) ?? true);
  const jobs = state.length ? await client.jobs.list({ ...filter, state }, { limit: mostNamed }) : [];
  return jobs.flatMap((job) => obstacleOf(verb, job, options) ?? []);
}

async function act({ client, report }: Context, verb: Verb, given: string[], options: ActionOptions) {
  const ids = [...new Set(given)];
  const filter: JobFilter = { ...filterOf(options), ...(ids.length > 0 && { ids }) };
  if (!Object.keys(filter).length) {
    if (!options.all)
      throw new Failure(`Name the jobs to ${commandOf(verb)}: give ids, a filter such as --queue, or --all`);
    filter.all = true;
  }
  const state = verb.destroys?.filter((one) => options.state?.includes(one) ?? true);
  const undone = await undoneAmong(client, verb, filter, options);
  const changed =
    state?.length && ids.length !== 1 && !options.yes
      ? await askThenAct(client, verb, { ...filter, state }, options)
      : await perform(client, verb, filter, options);
  report({ changed }, `${verb.done} ${plural(changed, "job")}.`);
  if (changed || !ids.length) note(...undone);
  if (changed && changed >= ids.length) return;
  if (!changed) note(...(ids.length ? await statesOf(client, verb, ids.slice(0, mostNamed), options) : []));
  else note(`${plural(ids.length - changed, "job")} did not change.`);
  note(`This command applies to ${verb.appliesTo}.`);
  if (ids.length) process.exitCode = 1;
}

export function addJobActions(jobs: Command) {
  for (const verb of verbs) {
    const command = withSearch(jobs.command(`${commandOf(verb)} [ids...]`));
    if (verb.name === "retry")
      command.option("--fresh", "delete their stored steps, so that all the work is done again");
    if (verb.name === "cancel") command.option("--force", "end jobs that have steps at once, with no undo or cleanup");
    command
      .description(verb.description)
      .option("--all", "every job, in place of ids or a filter")
      .option("-y, --yes", verb.destroys ? "do not ask first" : "has no effect: this action never asks")
      .action(action((context, ids: string[], options: ActionOptions) => act(context, verb, ids, options)));
  }
}
