import { type JobFilter, type JobState, jobStates } from "@strandwork/core";
import { type Command, InvalidArgumentError } from "commander";
import { once } from "../arguments.js";

export interface FilterOptions extends Pick<JobFilter, "queue" | "name" | "tag" | "strand" | "key" | "fairnessKey"> {
  state?: JobState[];
  pipeline?: string;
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
    .option("--tag <tag>", "only this tag", once)
    .option("--strand <strand>", "only this strand", once)
    .option("--key <key>", "only this strand, singleton or concurrency key", once)
    .option("--fairness-key <key>", "only this tenant", once)
    .option("--pipeline <id>", "only the steps of this pipeline", once);

export function filterOf({ state, queue, name, tag, strand, key, fairnessKey, pipeline }: FilterOptions): JobFilter {
  const filter = { state, queue, name, tag, strand, key, fairnessKey, pipelineId: pipeline };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}
