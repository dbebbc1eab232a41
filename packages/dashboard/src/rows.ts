import { createHash } from "node:crypto";
import type { JobFilter, JobInfo, JobStep, PipelineFilter, PipelineInfo, ScheduleInfo } from "@strandwork/core";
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
  const text = JSON.stringify(result) ?? "";
  return { ...step, result: text.length > 160 ? structuredClone(clip(JSON.stringify(result, null, 2), 5000)) : text };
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

async function fewAtATime<Row extends { id: string }>(
  { limit, after }: Paging,
  read: (page: Paging) => Promise<Row[]>,
) {
  const rows: Row[] = [];
  while (rows.length < limit) {
    const page = { limit: Math.min(wholeRowsAtOnce, limit - rows.length), after: rows.at(-1)?.id ?? after };
    const found = await read(page);
    rows.push(...found);
    if (found.length < page.limit) break;
  }
  return rows;
}

export const jobRows = ({ client, redact }: Source, filter: JobFilter, options: Paging & { order?: "asc" | "desc" }) =>
  fewAtATime(options, async (page) =>
    (await client.jobs.list(filter, { ...options, ...page })).map((job) => jobRow(redact, job)),
  );

/** The ids come first, since each read in this order costs a sort of all that match. */
export async function jobRowsByTime(
  source: Source,
  filter: JobFilter,
  limit: number,
  after?: { id: string; runAt: Date },
) {
  const ids = await source.client.jobs.ids(filter, { limit, after, sort: "runAt" });
  const rows = await jobRows(source, { ...filter, ids }, { limit });
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** In milliseconds. The page does not wait this long: it shows the outcome with its first live update. */
const searchTime = 5000;

/** Newest first. */
export async function searchRows({ client, redact }: Source, filter: JobFilter, { limit, after }: Paging) {
  const options = { limit, after, order: "desc", timeout: searchTime, redact: redactPayload(redact) } as const;
  const { jobs, ...rest } = await client.jobs.search(filter, options);
  return { ...rest, jobs: jobs.map((job) => jobRow((redacted) => redacted, job)) };
}

export const pipelineRows = ({ client, redact }: Source, filter: PipelineFilter, options: Paging) =>
  fewAtATime(options, async (page) =>
    (await client.pipelines.list(filter, page)).map((one) => pipelineRow(redact, one)),
  );
