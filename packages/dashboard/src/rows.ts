import { createHash } from "node:crypto";
import type { Client, JobFilter, JobInfo, JobStep, PipelineFilter, PipelineInfo, ScheduleInfo } from "@strandwork/core";
import { clip, preview } from "./format.js";

// What lists show and keep. A payload or a result may be a megabyte, so a row has only the start of it.

export type JobRow = ReturnType<typeof jobRow>;
export type StepRow = ReturnType<typeof stepRow>;
export type StepPage = Awaited<ReturnType<typeof stepPage>>;
export type PipelineRow = ReturnType<typeof pipelineRow>;
export type ScheduleRow = ReturnType<typeof scheduleRow>;

const wholeRowsAtOnce = 9;

/** A copy, because in V8 a slice of a string keeps the whole string alive. */
const startOf = (value: unknown) => structuredClone(preview(value));

export function jobRow({ payload, result: _result, progress: _progress, errors, ...job }: JobInfo) {
  return { ...job, preview: startOf(payload), errorCount: errors.length, lastError: errors.at(-1) };
}

/** Its `runAt` is then only a timeout, or so far off that it means nothing. */
export const awaitsOthers = ({ suspendedOn }: Pick<JobInfo, "suspendedOn">) =>
  suspendedOn === "event" || suspendedOn === "child";

function pipelineRow({ input, output: _output, ...pipeline }: PipelineInfo) {
  return { ...pipeline, preview: startOf(input) };
}

export function scheduleRow({ payload, nextAt, lastAt, lastJobId, ...definition }: ScheduleInfo) {
  const version = createHash("sha256").update(JSON.stringify([definition, payload]));
  return { ...definition, nextAt, lastAt, lastJobId, preview: startOf(payload), version: version.digest("hex") };
}

function stepRow({ result, ...step }: JobStep) {
  const text = JSON.stringify(result) ?? "";
  return { ...step, result: text.length > 160 ? structuredClone(clip(JSON.stringify(result, null, 2), 5000)) : text };
}

const stepsShown = 100;

/** The steps from index `from` on, and where the pages before and after it begin. */
export async function stepPage(client: Client, id: string, from: number) {
  const steps = await client.jobs.steps(id, { after: from - 1, limit: stepsShown + 1 });
  const earlier = from > 0 ? Math.max(0, from - stepsShown) : undefined;
  return { steps: steps.slice(0, stepsShown).map(stepRow), earlier, later: steps[stepsShown]?.index };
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

export const jobRows = (client: Client, filter: JobFilter, options: Paging & { order?: "asc" | "desc" }) =>
  fewAtATime(options, async (page) => (await client.jobs.list(filter, { ...options, ...page })).map(jobRow));

export const pipelineRows = (client: Client, filter: PipelineFilter, options: Paging) =>
  fewAtATime(options, async (page) => (await client.pipelines.list(filter, page)).map(pipelineRow));
