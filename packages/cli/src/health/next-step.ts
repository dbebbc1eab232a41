import type { Problem } from "@strandwork/core";
import { shellWord } from "../terminal/text.js";

/** The command that shows more about a problem, or mends it. */
export function nextStep({
  kind,
  level,
  queue = "",
  name = "",
  version,
  key,
  tenant,
  jobId,
  pipelineId,
  schedule,
}: Problem): string {
  const inQueue = `jobs list --queue ${shellWord(queue)}`;
  const [control, controlled] = tenant ? ["tenants", tenant] : ["limits", key];
  const clear = `${control} clear ${shellWord(controlled ?? "")}`;
  const [noun, paused] = controlled ? [control, controlled] : schedule ? ["schedules", schedule] : ["queues", queue];
  const commands: Record<Problem["kind"], string> = {
    unserved: "workers",
    inbox: "workers",
    inboxStalled: "workers",
    overdue: "workers",
    lost: level === "error" ? "jobs list --state running" : "workers list --lost",
    paused: `${noun} resume ${shellWord(paused)}`,
    backlog: `${inQueue} --due --why`,
    held: `${inQueue} --state held`,
    slow: `jobs show ${jobId}`,
    endless: `jobs show ${jobId}`,
    misfit: `jobs show ${jobId}`,
    undoLeft: `jobs retry ${jobId}`,
    abandoned: `jobs show ${jobId}`,
    blocked: jobId ? `jobs show ${jobId}` : clear,
    stopped: clear,
    unusedLimit: clear,
    retrying: `jobs list --state scheduled --name ${shellWord(name)}`,
    failed: `jobs list --state failed --name ${shellWord(name)}`,
    oldVersion: `jobs list --name ${shellWord(name)} --job-version ${version}`,
    halted: `pipelines show ${pipelineId}`,
  };
  return `strandwork ${commands[kind]}`;
}
