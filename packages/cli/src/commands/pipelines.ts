import type { Client, PipelineDetails, PipelineFilter } from "@strandwork/core";
import { lastError } from "@strandwork/core/internal";
import type { Command } from "commander";
import { once, withPaging } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { fields, section, table } from "../terminal/layout.js";
import { type Paging, printPaged, rowReader } from "../terminal/listing.js";
import { jsonLines } from "../terminal/output.js";
import { clip, moment, number, preview, relative } from "../terminal/text.js";

async function find(client: Client, id: string): Promise<PipelineDetails> {
  const pipeline = await client.pipelines.get(id);
  if (!pipeline) throw new Failure(`There is no pipeline ${id}`);
  return pipeline;
}

async function list({ client, json }: Context, { name, status, ...paging }: PipelineFilter & Paging) {
  const now = await client.backend.now();
  await printPaged(
    "pipelines",
    rowReader((page) => client.pipelines.list({ name, status }, page)),
    {
      id: (pipeline) => pipeline.id,
      status: (pipeline) => pipeline.status,
      name: (pipeline) => pipeline.name,
      created: (pipeline) => relative(pipeline.createdAt, now),
      input: (pipeline) => preview(pipeline.input, 40),
      reason: (pipeline) => clip(pipeline.reason ?? "", 80),
    },
    { ...paging, json },
  );
}

async function show({ client, report }: Context, id: string) {
  const pipeline = await find(client, id);
  const now = await client.backend.now();
  const failed = await client.jobs.list({ pipelineId: id, state: "failed" }, { limit: 10 });
  const failures = failed.length ? await client.jobs.count({ pipelineId: id, state: "failed" }) : 0;
  const steps = table(pipeline.steps, {
    step: (step) => step.name,
    kind: ({ kind, route }) => (route === null ? kind : `${kind}: ${route}`),
    pending: ({ counts }) => counts.pending,
    "in progress": ({ counts }) => counts.in_progress,
    completed: ({ counts }) => counts.completed,
    failed: ({ counts }) => counts.failed,
    cancelled: ({ counts }) => counts.cancelled,
  });
  const runs = table(pipeline.runs, {
    run: (run) => run.number,
    status: (run) => run.status,
    started: (run) => relative(run.startedAt, now),
    finished: (run) => relative(run.finishedAt, now),
    reason: (run) => run.reason,
  });
  report(pipeline, [
    ...fields({
      Pipeline: id,
      Name: pipeline.name,
      Status: pipeline.status,
      Reason: pipeline.reason,
      Code: pipeline.code,
      Created: moment(pipeline.createdAt, now),
      Finished: moment(pipeline.finishedAt, now),
      "Its jobs": `strandwork jobs list --pipeline ${id} --why`,
    }),
    ...section("Steps", steps),
    ...section(
      failures > failed.length ? `Failed jobs (${failed.length} of ${number(failures)})` : "Failed jobs",
      table(failed, { id: (job) => job.id, name: (job) => job.name, error: (job) => lastError(job) }),
    ),
    ...section("Runs", runs),
    ...section("Input", jsonLines(pipeline.input)),
    ...section("Output", jsonLines(pipeline.output)),
  ]);
}

const change =
  (verb: "cancel" | "revive", done: string) =>
  async ({ client, report }: Context, id: string) => {
    if (await client.pipelines[verb](id)) return report({ id, changed: true }, `${done} pipeline ${id}.`);
    throw new Failure(`Cannot ${verb} pipeline ${id}: it is ${(await find(client, id)).status}`);
  };

export function addPipelines(program: Command) {
  const pipelines = program.command("pipelines").description("list, show, cancel and revive pipelines");
  withPaging(pipelines.command("list", { isDefault: true }))
    .description("show the newest first")
    .option("--name <name>", "only those of this definition", once)
    .option("--status <status>", "pending, in_progress, completed, halted or cancelled", once)
    .action(action(list));
  pipelines.command("show <id>").description("show its steps, runs and failures").action(action(show));
  pipelines
    .command("cancel <id>")
    .description("cancel its unfinished steps")
    .action(action(change("cancel", "Cancelled")));
  pipelines
    .command("revive <id>")
    .description("go on with a halted one, redoing only what did not complete")
    .action(action(change("revive", "Revived")));
}
