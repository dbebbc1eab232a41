import { type AnyJob, defineJob, type JobOptions } from "@strandwork/core";
import { nameAndVersion, parsePayload } from "@strandwork/core/internal";
import { type Command, Option } from "commander";
import { count, duration, instant, priority } from "../arguments.js";
import { action, type Context } from "../context.js";
import { inboxOf, queueOf } from "../enqueue/destination.js";
import { enqueueFile, type FileOptions } from "../enqueue/file.js";
import { concurrencyList, type JobFlags, oneConcurrencyKey, optionsOf, weight } from "../enqueue/options.js";
import { Failure, messageOf } from "../failure.js";
import { note } from "../terminal/output.js";
import { number, plural, quote } from "../terminal/text.js";

type Options = JobFlags & FileOptions & { file?: string; withOptions?: boolean; direct?: boolean; jobVersion?: number };

/** With no `version`, the highest, as a worker would choose for a row of the inbox. */
function definitionOf(
  { application }: Context,
  name: string,
  { direct, jobVersion: version }: Options,
): AnyJob | undefined {
  const jobs = application.jobs ?? application.worker?.jobs;
  if (!jobs) return direct ? defineJob({ name, version }) : undefined;
  const named = jobs.filter((one) => one?.name === name).sort((a, b) => b.version - a.version);
  const job = named.find((one) => version === undefined || one.version === version);
  if (job) return job;
  if (named.length) {
    const versions = named.map((one) => one.version).reverse();
    throw new Failure(`The module has no version ${version} of ${quote(name)}. It has: ${versions.join(", ")}`);
  }
  throw new Failure(`The module has no job named ${quote(name)}. It has: ${jobs.map((one) => one?.name).join(", ")}`);
}

async function warnIfUnserved({ client }: Context, id: string) {
  // The job is stored by now, and a failure here must not make a script enqueue it again.
  const job = await client.jobs.get(id).catch(() => null);
  if (job?.waitingOn?.reason !== "worker" || job.waitingOn.workers) return;
  note(`No running worker takes ${nameAndVersion(job)} from queue ${quote(job.queue)} yet.`);
}

/** A result does not say which key dropped the job. Only a job that is still queued can have done so as a singleton. */
async function whyDropped({ client }: Context, id: string, { idempotency }: JobOptions) {
  const first = await client.jobs.get(id).catch(() => undefined);
  if (first === undefined) return `Dropped: job ${id} has that singleton or idempotency key.`;
  if (!first || first.singleton === null || (first.startedAt ?? first.finishedAt))
    return `Dropped: job ${id} was already enqueued with that idempotency key.`;
  return `Job ${id} is already queued under that singleton ${idempotency ? "or idempotency " : ""}key.`;
}

function payloadIn(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : parsePayload(text);
  } catch (error) {
    throw new Failure(`The payload ${messageOf(error)}`, [`Quote it for the shell, as in '{"id":7}' or '"text"'.`]);
  }
}

async function reportInbox({ client, report }: Context, name: string, rows: number) {
  report({ outcome: "inbox", rows }, `Put ${plural(rows, "job")} in the inbox, for a worker that has ${quote(name)}.`);
  // The rows are stored by now, and a failure here must not make a script enqueue them again.
  const waiting = await client.inbox.stats({ max: 1 }).catch(() => []);
  if (waiting.some((one) => one.name === name && !one.served)) note(`No running worker takes ${quote(name)} yet.`);
}

async function one(context: Context, job: AnyJob, payload: unknown, options: JobOptions) {
  const result = await context.client.enqueue(job, payload, options);
  const messages = {
    inserted: `Enqueued job ${result.id}.`,
    updated: `Updated job ${result.id}, which was already queued under that singleton key.`,
    dropped: result.outcome === "dropped" ? await whyDropped(context, result.id, options) : "",
    rejected: `Rejected by the job's ${result.limit}.`,
  };
  context.report(result, messages[result.outcome]);
  if (result.id === null) process.exitCode = 1;
  else await warnIfUnserved(context, result.id);
}

async function enqueue(context: Context, name: string, payload: string | undefined, given: Options) {
  const { file, batchSize, atomic, fromLine, withOptions, direct: _, jobVersion, ...flags } = given;
  const options = optionsOf(flags);
  if (withOptions && file === undefined) throw new Failure("--with-options needs --file");
  if (file !== undefined && flags.idempotencyKey !== undefined) {
    throw new Failure("With one --idempotency-key, every line but the first would be dropped", [
      "Give each line its own key with --with-options, or let the definition compute it with --config.",
    ]);
  }
  const job = definitionOf(context, name, given);
  const destination = job ? queueOf(context.client, job) : inboxOf(context.client, name, jobVersion);
  if (file === undefined) {
    if (job) return one(context, job, payloadIn(payload), options);
    await destination.store([{ payload: payloadIn(payload), options }]);
    return reportInbox(context, name, 1);
  }
  if (payload !== undefined) throw new Failure("Give a payload or --file, not both");
  const template = { destination, options, withOptions };
  const { stored, tally } = await enqueueFile(context.client, file, template, { batchSize, atomic, fromLine });
  if (!job) return reportInbox(context, name, stored);
  const { inserted, updated, dropped, rejected, firstId } = tally;
  const others = Object.entries({ updated, dropped, rejected }).filter(([, n]) => n);
  context.report(
    tally,
    `${[`Enqueued ${plural(inserted, "job")}`, ...others.map(([outcome, n]) => `${number(n)} ${outcome}`)].join(", ")}.`,
  );
  if (dropped) note("A line is dropped if its idempotency key was used before, or its singleton key has a queued job.");
  if (rejected) process.exitCode = 1;
  if (firstId !== null) await warnIfUnserved(context, firstId);
}

export function addEnqueue(program: Command) {
  program
    .command("enqueue")
    .description("enqueue a job, or one for each line of a file")
    .argument("<name>", "the job's name; without its definition from --config, the job goes through the inbox")
    .argument("[payload]", "JSON")
    .option("--direct", "without a definition, store the job at once with only the options given here")
    .option("--job-version <n>", "default: the highest that the module or the worker has, or 1 with --direct", count)
    .option("--queue <queue>", 'default: the definition\'s, or "default"')
    .option("--priority <n>", "lower numbers run first", priority)
    .option("--tag <tag>", "default: the name")
    .option("--delay <duration>", "such as 30s or 2h", duration)
    .option("--run-at <time>", "such as 2030-01-31T09:00:00Z", instant)
    .option("--expires-at <time>", "fail it if it has not started by then", instant)
    .option("--max-attempts <n>", "default: 10", count)
    .option("--timeout <duration>", "fail an attempt that runs longer", duration)
    .option("--keep-completed <duration>", "keep it and its result after it completes", duration)
    .option("--strand <strand>", "run it after the earlier jobs of this strand")
    .option("--singleton <key>", "queue at most one job under this key")
    .option("--on-conflict <mode>", "latest (the default), useEarliest, overwrite, replace, patient or loose")
    .option("--concurrency-key <key>", "default: the name", oneConcurrencyKey)
    .option("--perform-limit <n>", "run at most this many of the concurrency key at once", count)
    .addOption(
      new Option(
        "--concurrency <json>",
        `a key with its limits, such as '{"key":"crm","performLimit":5}'; repeat it for up to 8`,
      )
        .argParser(concurrencyList)
        .conflicts(["concurrencyKey", "performLimit"]),
    )
    .option("--fairness-key <key>", "the tenant, which takes turns with the others")
    .option("--fairness-weight <n>", "the tenant's share of starts; default: 1", weight)
    .option("--idempotency-key <key>", "drop it if this key was enqueued before")
    .option("--idempotency-scope <scope>", "share keys with other jobs of this scope; default: the name")
    .option("--idempotency-for <duration>", "how long the key is remembered; default: 24h", duration)
    .optionsGroup("File options:")
    .option("-f, --file <path>", 'JSON Lines, with a payload on each line; "-" is standard input')
    .option("--with-options", 'each line is {"payload": …, "options": {…}}')
    .option("--batch-size <n>", "the most jobs in one transaction", count, 20_000)
    .addOption(new Option("--atomic", "use one transaction, with the whole file in memory").conflicts("batchSize"))
    .option("--from-line <n>", "pass over the lines before this one", count, 1)
    .action(action(enqueue));
}
