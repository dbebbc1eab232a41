import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { JobChanges } from "@strandwork/core";
import { editablePayload } from "@strandwork/core/internal";
import { type Command, Option } from "commander";
import { instant, once, priority } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { note, printLines } from "../terminal/output.js";
import { payloadFrom } from "./job-filter.js";
import { findJob } from "./job-show.js";

type Options = Omit<JobChanges, "payload"> & { payload?: string; payloadFile?: string };

async function textOf(path: string): Promise<string> {
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

async function update(context: Context, id: string, { payload: typed, payloadFile, priority, queue, runAt }: Options) {
  const { client, application, report } = context;
  const payload = payloadFrom(payloadFile === undefined ? typed : await textOf(payloadFile));
  const { name, version, state } = await findJob(client, id);
  const job = application.jobs?.find((one) => one.name === name && one.version === version);
  await client.jobs.update(id, { payload, priority, queue, runAt }, { job }).catch((error) => {
    const lacksDefinition = !job && error?.field === "payload" && /definition/.test(error.message);
    throw lacksDefinition
      ? new Failure(error.message, ["Pass --config with the module that exports your jobs."])
      : error;
  });
  report({ id, changed: true }, `Updated job ${id}.`);
  if (payload !== undefined && !job) note("No schema has checked the payload. To have that done, pass --config.");
  if (state === "failed" || state === "cancelled") note(`It is still ${state}. To run it: strandwork jobs retry ${id}`);
}

async function payload({ client }: Context, id: string) {
  printLines(editablePayload((await findJob(client, id)).payload).split("\n"));
}

export function addJobUpdate(jobs: Command) {
  jobs
    .command("payload <id>")
    .description("print its payload, in the form that jobs update reads")
    .action(action(payload));
  jobs
    .command("update <id>")
    .description("change a job that is waiting, failed or cancelled")
    .option("--payload <json>", "the whole new payload", once)
    .addOption(
      new Option("--payload-file <path>", 'the same from a file, or "-" for standard input').conflicts("payload"),
    )
    .option("--priority <n>", "lower runs sooner", priority)
    .option("--queue <queue>", "move it to this queue", once)
    .option("--run-at <time>", "such as 2030-01-31T09:00:00Z", instant)
    .action(action(update));
}
