import { createHash } from "node:crypto";
import type {
  JobFilter,
  JobInfo,
  JobStep,
  ListOptions,
  PipelineFilter,
  PipelineInfo,
  ScheduleInfo,
} from "@strandwork/core";
import { shownJson } from "@strandwork/core/internal";
import { clip, preview } from "./format.js";
import { type Redact, redactPayload } from "./redaction.js";
import type { Source } from "./source.js";

// What lists show and keep. A payload or a result may be a megabyte, so a row has only the start of it.

export type JobRow = ReturnType<typeof jobRow>;
export type StepRow = ReturnType<typeof stepRow>;
export type StepPage = Awaited<ReturnType<typeof stepPage>>;
export type PipelineRow = ReturnType<typeof pipelineRow>;
export type ScheduleRow = ReturnType<typeof scheduleRow>;

const wholeRowsAtOnce = 9;

/** A copy, because in V8 a slice of a string keeps the whole string alive. */
const startOf = (value: unknown) => structuredClone(preview(value));

export const versionOf = (value: unknown) =>
  createHash("sha256")
    .update(JSON.stringify([value]))
    .digest("hex");

export function jobRow(redact: Redact, { payload, result: _result, progress: _progress, errors, ...job }: JobInfo) {
  return {
    ...job,
    preview: startOf(redactPayload(redact)(payload, job)),
    errorCount: errors.length,
    lastError: errors.at(-1),
  };
}

/** Its `runAt` is then only a timeout, or so far off that it means nothing. */
export const awaitsOthers = ({ suspendedOn }: Pick<JobInfo, "suspendedOn">) =>
  suspendedOn === "event" || suspendedOn === "child";

function pipelineRow(redact: Redact, { input, output: _output, ...pipeline }: PipelineInfo) {
  return { ...pipeline, preview: startOf(redact(input, { kind: "input", name: pipeline.name })) };
}

export function scheduleRow(
  redact: Redact,
  { payload, paused, nextAt, lastAt, lastJobId, ...definition }: ScheduleInfo,
) {
  const shown = redactPayload(redact)(payload, { name: definition.job });
  return {
    ...definition,
    paused,
    nextAt,
    lastAt,
    lastJobId,
    preview: startOf(shown),
    version: versionOf([definition, shown]),
  };
}

function stepRow({ result, ...step }: JobStep) {
  const text = shownJson(result) ?? "";
  return { ...step, result: text.length > 160 ? structuredClone(clip(shownJson(result, 2) ?? "", 5000)) : text };
}

const stepsShown = 100;

/** The steps from index `from` on, and where the pages before and after it begin. */
export async function stepPage({ client, redact }: Source, id: string, name: string, from: number) {
  const steps = await client.jobs.steps(id, { after: from - 1, limit: stepsShown + 1 });
  const earlier = from > 0 ? Math.max(0, from - stepsShown) : undefined;
  const rows = steps
    .slice(0, stepsShown)
    .map((step) => stepRow({ ...step, result: redact(step.result, { kind: "step", name }) }));
  return { steps: rows, earlier, later: steps[stepsShown]?.index };
}

export interface Paging {
  limit: number;
  after?: string;
}

/** A page of jobs. Finding them can cost a scan or a sort, so that is done once, and they are then read by id. */
export async function jobList({ client, redact }: Source, filter: JobFilter, options: ListOptions & { limit: number }) {
  const found = await client.jobs.ids(filter, { ...options, limit: options.limit + 1 });
  const ids = found.slice(0, options.limit);
  const jobs: JobRow[] = [];
  for (let from = 0; from < ids.length; from += wholeRowsAtOnce) {
    const some = await client.jobs.list({ ...filter, ids: ids.slice(from, from + wholeRowsAtOnce) });
    jobs.push(...some.map((job) => jobRow(redact, job)));
  }
  // Jobs may have finished since their ids were read, so a short page need not be the last.
  return { jobs: jobs.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)), more: found.length > ids.length };
}

export const jobRows = async (...args: Parameters<typeof jobList>) => (await jobList(...args)).jobs;

/** In milliseconds. The page does not wait this long: it shows the outcome with its first live update. */
const searchTime = 5000;

/** Newest first. */
export async function searchRows({ client, redact }: Source, filter: JobFilter, { limit, after }: Paging) {
  const options = { limit, after, order: "desc", timeout: searchTime, redact: redactPayload(redact) } as const;
  const { jobs, ...rest } = await client.jobs.search(filter, options);
  return { ...rest, jobs: jobs.map((job) => jobRow((redacted) => redacted, job)) };
}

export async function pipelineRows({ client, redact }: Source, filter: PipelineFilter, { limit, after }: Paging) {
  const rows: PipelineRow[] = [];
  while (rows.length < limit) {
    const page = { limit: Math.min(wholeRowsAtOnce, limit - rows.length), after: rows.at(-1)?.id ?? after };
    const found = await client.pipelines.list(filter, page);
    rows.push(...found.map((one) => pipelineRow(redact, one)));
    if (found.length < page.limit) break;
  }
  return rows;
}
