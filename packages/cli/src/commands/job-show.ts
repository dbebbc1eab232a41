import type { Client, JobDetails, JobInfo, LogLine } from "@strandwork/core";
import { explain, undoText } from "@strandwork/core/internal";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { fields, section } from "../terminal/layout.js";
import { jsonLines } from "../terminal/output.js";
import { moment, plural, quote, shellWord } from "../terminal/text.js";
import { allSteps, stepLines } from "./job-steps.js";

const logLinesShown = 20;

/** Its `runAt` is then only a timeout, or so far off that it means nothing. */
export const awaitsOthers = ({ suspendedOn }: JobInfo) => suspendedOn === "event" || suspendedOn === "child";

function historyLines({ history }: JobDetails, now: number): string[] {
  const latest = history.findLast(({ error }) => error)?.error;
  return history.flatMap(({ kind, attempt, at, workerId, summary, error }) => {
    const what = kind === "failed" ? `Attempt ${attempt}` : summary;
    const start = `${what}${error?.step ? ` in step ${quote(error.step)}` : ""}, ${moment(at, now)}`;
    const worker = workerId ? [`    on worker ${workerId}`] : [];
    if (!error) return [start, ...worker];
    const { name, code, message, stack = "" } = error;
    return [
      `${start}: ${name}${code ? ` [${code}]` : ""}: ${message}`,
      ...worker,
      ...(error === latest && error.fields ? [`    with ${JSON.stringify(error.fields)}`] : []),
      ...stack
        .split("\n")
        .filter((line) => line.startsWith("Caused by: ") || (error === latest && /^\s+at /.test(line))),
    ];
  });
}

const logLines = (log: LogLine[]) =>
  log.flatMap(({ at, attempt, message, fields, skipped }) => [
    ...(skipped ? [`… ${plural(skipped, "line")} dropped`] : []),
    `${at.toISOString()} #${attempt} ${message}${fields ? ` ${JSON.stringify(fields)}` : ""}`,
  ]);

export async function findJob(client: Client, id: string): Promise<JobDetails> {
  const job = await client.jobs.get(id);
  if (job) return job;
  throw new Failure(`There is no job ${id}. A job is removed when it completes, unless it has keepCompleted.`);
}

async function show({ client, report }: Context, id: string) {
  const job = await findJob(client, id);
  const log = await client.jobs.logs(id);
  const now = await client.backend.now();
  const steps = await allSteps(client, job);
  const why = job.waitingOn ? await explain(client, job, now) : [];
  if (job.waitingOn?.reason === "event")
    why.push(`To emit it: strandwork events emit ${shellWord(job.waitingOn.key)} [payload]`);
  if (job.waitingOn?.reason === "misfit")
    why.push(
      "It goes on by itself once a worker has code that fits: put the change under ctx.patched, or give a renamed step its old name as was.",
      `To give it up, with no undo: strandwork jobs cancel ${id} --force`,
    );
  report({ ...job, steps, log }, [
    ...fields({
      Job: job.id,
      Name: job.name,
      Version: job.version > 1 && job.version,
      State: job.cancelling && !job.unwinding ? `${job.state}, and told to cancel` : job.state,
      [job.unwinding ? "Unwinding" : "Undo"]: undoText(job),
      Queue: job.queue,
      Priority: job.priority,
      Tag: job.tag,
      Attempts: `${job.attempts} of ${job.maxAttempts}`,
      Crashes: job.crashes || null,
      Interruptions: job.interruptions || null,
      Continued: job.continuations > 0 && plural(job.continuations, "time"),
      "ctx.idempotencyKey": job.idempotencyKey,
      Strand: job.strand,
      Singleton: job.singleton,
      ...(job.concurrencyKeys.length > 1
        ? { "Concurrency keys": job.concurrencyKeys.map(quote).join(", ") }
        : { "Concurrency key": job.concurrencyKey }),
      "Fairness key": job.fairnessKey,
      Pipeline: job.pipelineId,
      "Called by": job.parentId && `job ${job.parentId}`,
      Schedule: job.schedule && `${quote(job.schedule)}, for ${job.scheduledFor?.toISOString()}`,
      Worker: job.workerId,
      "Superseded by": job.supersededBy,
      Created: moment(job.createdAt, now),
      Due: !awaitsOthers(job) && moment(job.runAt, now),
      Expires: moment(job.expiresAt, now),
      Started: moment(job.startedAt, now),
      Finished: moment(job.finishedAt, now),
    }),
    ...section("Why it waits", why),
    ...section("Steps", stepLines(job, steps, now)),
    ...section("Payload", jsonLines(job.payload)),
    ...section("Progress", jsonLines(job.progress)),
    ...section("Result", jsonLines(job.result)),
    ...section("History", historyLines(job, now)),
    ...section(
      log.length > logLinesShown ? `End of its log (all of it: strandwork jobs logs ${id})` : "Log",
      logLines(log.slice(-logLinesShown)),
    ),
  ]);
}

async function logs({ client, report }: Context, id: string) {
  await findJob(client, id);
  const log = await client.jobs.logs(id);
  report(log, log.length ? logLines(log) : `Job ${id} has logged nothing.`);
}

export function addJobShow(jobs: Command) {
  jobs.command("show <id>").description("show one job in full, with its steps, and why it waits").action(action(show));
  jobs.command("logs <id>").description("show all that its handler gave to ctx.log").action(action(logs));
}
