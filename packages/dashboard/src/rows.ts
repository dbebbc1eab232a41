import { createHash } from "node:crypto";
import type { Client, JobFilter, JobInfo, PipelineFilter, PipelineInfo, ScheduleInfo } from "@strandwork/core";
import { preview } from "./format.js";

// What lists show and keep. A payload or a result may be a megabyte, so a row has only the start of it.

export type JobRow = ReturnType<typeof jobRow>;
export type PipelineRow = ReturnType<typeof pipelineRow>;
export type ScheduleRow = ReturnType<typeof scheduleRow>;

const wholeRowsAtOnce = 9;

/** A copy, because in V8 a slice of a string keeps the whole string alive. */
const startOf = (value: unknown) => structuredClone(preview(value));

export function jobRow({ payload, result: _result, progress: _progress, errors, ...job }: JobInfo) {
  return { ...job, preview: startOf(payload), errorCount: errors.length, lastError: errors.at(-1) };
}

function pipelineRow({ input, output: _output, ...pipeline }: PipelineInfo) {
  return { ...pipeline, preview: startOf(input) };
}

export function scheduleRow({ payload, nextAt, lastAt, lastJobId, ...definition }: ScheduleInfo) {
  const version = createHash("sha256").update(JSON.stringify([definition, payload]));
  return { ...definition, nextAt, lastAt, lastJobId, preview: startOf(payload), version: version.digest("hex") };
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
