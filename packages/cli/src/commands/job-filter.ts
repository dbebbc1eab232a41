import { type JobFilter, type JobState, jobStates } from "@strandwork/core";
import { parseEditedPayload } from "@strandwork/core/internal";
import { type Command, InvalidArgumentError, Option } from "commander";
import { count, once } from "../arguments.js";
import { Failure, messageOf } from "../failure.js";

export interface FilterOptions
  extends Pick<JobFilter, "queue" | "name" | "tag" | "strand" | "key" | "fairnessKey" | "text"> {
  state?: JobState[];
  jobVersion?: number;
  pipeline?: string;
  parent?: string;
  worker?: string;
  due?: true;
  future?: true;
  payload?: string;
}

function states(text: string, earlier: JobState[] = []): JobState[] {
  const given = text.split(",") as JobState[];
  if (given.every((state) => jobStates.includes(state))) return [...earlier, ...given];
  throw new InvalidArgumentError(`The states are ${jobStates.join(", ")}.`);
}

export const withFilter = (command: Command) =>
  command
    .option("--state <states>", `only these, with commas between: ${jobStates.join(", ")}`, states)
    .option("--queue <queue>", "only this queue", once)
    .option("--name <name>", "only this job name", once)
    .option("--job-version <n>", "only this version", (text, earlier?: number) =>
      count(once(text, earlier?.toString())),
    )
    .option("--tag <tag>", "only this tag", once)
    .option("--strand <strand>", "only this strand", once)
    .option("--key <key>", "only this strand, singleton or concurrency key", once)
    .option("--fairness-key <key>", "only this tenant", once)
    .option("--pipeline <id>", "only the steps of this pipeline", once)
    .option("--parent <id>", "only the children that this job called", once)
    .option("--worker <id>", "only those that this worker is running", once)
    .addOption(new Option("--due", "only unfinished jobs whose time has come").conflicts("future"))
    .option("--future", "only unfinished jobs whose time has not come");

export const withSearch = (command: Command) =>
  withFilter(command)
    .option("--payload <json>", "only payloads that contain these values, such as '{\"orderId\":4711}'", once)
    .option("--text <text>", "only payloads that have this text, in any case", once);

export function payloadFrom(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : parseEditedPayload(text);
  } catch (error) {
    throw new Failure(`The payload ${messageOf(error)}`);
  }
}

export function filterOf(options: FilterOptions): JobFilter {
  const { state, queue, name, tag, strand, key, fairnessKey, text } = options;
  const filter = {
    ...{ state, queue, name, tag, strand, key, fairnessKey, text },
    version: options.jobVersion,
    pipelineId: options.pipeline,
    parentId: options.parent,
    workerId: options.worker,
    due: options.future ? false : options.due,
    payload: payloadFrom(options.payload),
  };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}
