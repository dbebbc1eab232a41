import type { QueueStats } from "@strandwork/core";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import type { Columns } from "../terminal/layout.js";
import { note } from "../terminal/output.js";
import { number, quote, span } from "../terminal/text.js";

export const queueColumns: Columns<QueueStats> = {
  queue: (queue) => queue.name,
  status: (queue) => (queue.paused ? "paused" : "active"),
  ready: (queue) => queue.ready,
  running: (queue) => queue.running,
  scheduled: (queue) => queue.scheduled,
  blocked: (queue) => queue.blocked,
  held: (queue) => queue.held,
  runnable: (queue) => (queue.capped ? `${number(queue.runnable)}+` : queue.runnable),
  "oldest wait": (queue) => queue.oldestReadyAt && `${span(queue.oldestWait)}${queue.capped ? "+" : ""}`,
};

async function show({ client, list }: Context) {
  list(await client.queues.stats(), "No queue is paused or has an unfinished job.", queueColumns);
}

async function pause({ client, report }: Context, name: string) {
  await client.queues.pause(name);
  report({ name, paused: true }, `Paused queue ${quote(name)}. Jobs that are running go on.`);
  const served = (await client.workers.list()).some((worker) => worker.queues.includes(name));
  if (served || (await client.jobs.count({ queue: name }, { max: 1 }))) return;
  note("That queue has no jobs and no workers. Check its name.");
}

async function resume({ client, report }: Context, name: string) {
  const queues = await client.queues.stats({ max: 1 });
  if (!queues.some((queue) => queue.name === name && queue.paused))
    throw new Failure(`Queue ${quote(name)} is not paused`);
  await client.queues.resume(name);
  report({ name, paused: false }, `Resumed queue ${quote(name)}.`);
}

export function addQueues(program: Command) {
  const queues = program.command("queues").description("list, pause and resume queues");
  queues
    .command("list", { isDefault: true })
    .description("show each queue's depth and oldest wait")
    .action(action(show));
  queues.command("pause <queue>").description("start no more of its jobs").action(action(pause));
  queues.command("resume <queue>").description("let its jobs start again").action(action(resume));
}
