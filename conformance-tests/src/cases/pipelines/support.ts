import assert from "node:assert/strict";
import { type AnyPipeline, defineJob, type JobContext, type JobOptions, type PipelineDetails } from "@strandwork/core";
import type { Case, Need } from "../../case.js";
import type { Trial } from "../../trial.js";

export const needing = (need: Need, cases: Case[]): Case[] =>
  cases.map((one) => ({ ...one, needs: [need, ...(one.needs ?? [])] }));

export const step = <Payload, Result>(
  name: string,
  run: (payload: Payload, context: JobContext) => Result | Promise<Result>,
  options: JobOptions<string | ((payload: Payload) => string)> = {},
) => defineJob<Payload, Result>({ name, run, ...options });

export const range = (length: number) => Array.from({ length }, (_, i) => i);

export const upTo = step("up-to", range);
export const double = step("double", (n: number) => n * 2);
export const collect = step("collect", (numbers: number[]) => numbers);

/** Makes handlers wait until it is opened, which it is at the latest when the case ends. */
export function latch(trial: Trial) {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  trial.defer(open);
  return { open, opened };
}

export const ended = (trial: Trial, id: string) => trial.client.pipelines.wait(id, { timeout: "50s" });

export async function run<Input>(trial: Trial, pipeline: AnyPipeline<Input>, input: Input): Promise<PipelineDetails> {
  return ended(trial, await start(trial, pipeline, input));
}

export async function start(trial: Trial, pipeline: AnyPipeline, input?: unknown): Promise<string> {
  return (await trial.client.pipelines.start(pipeline, input)).id;
}

export function outputOf({ status, reason, output }: PipelineDetails): unknown {
  assert.deepEqual({ status, reason }, { status: "completed", reason: null });
  return output;
}

/** Each step's counts, without the zeros. */
export const countsOf = ({ steps }: PipelineDetails) =>
  Object.fromEntries(
    steps.map(({ name, counts }) => [name, Object.fromEntries(Object.entries(counts).filter(([, n]) => n))]),
  );

export const details = async (trial: Trial, id: string) => (await trial.client.pipelines.get(id)) as PipelineDetails;

export const claimStep = (trial: Trial, pipeline: AnyPipeline) =>
  trial.claim({ names: [`strandwork:${pipeline.name}`] });
