import { servedText } from "@strandwork/core/internal";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { clip, moment, relative } from "../terminal/text.js";

async function showLost({ client, list }: Context) {
  const [workers, now] = await Promise.all([client.workers.list({ lost: true }), client.backend.now()]);
  list(workers, "No worker was lost in the last day.", {
    id: (worker) => worker.id,
    "last seen": (worker) => moment(worker.seenAt, now),
    since: (worker) => (worker.alive ? "came back" : "gone"),
    held: (worker) => worker.held,
    jobs: (worker) => clip(worker.heldIds.join(" "), 60),
  });
}

async function show({ client, list }: Context) {
  const [workers, now] = await Promise.all([client.workers.list(), client.backend.now()]);
  list(workers, "No workers.", {
    id: (worker) => worker.id,
    status: (worker) => (worker.late ? "late" : worker.alive ? "alive" : "lost"),
    busy: (worker) => `${worker.running}/${worker.concurrency}`,
    started: (worker) => relative(worker.startedAt, now),
    seen: (worker) => relative(worker.seenAt, now),
    queues: (worker) => clip(worker.queues.join(", "), 40),
    "jobs and pipelines": (worker) => clip(servedText(worker).join(", "), 60),
  });
}

export function addWorkers(program: Command) {
  const workers = program.command("workers").description("list workers");
  workers
    .command("list", { isDefault: true })
    .description("show each as of its last heartbeat; jobs list --worker shows what one is running")
    .option("--lost", "those that were lost in the last day, and the jobs that they held")
    .action(action((context, { lost }: { lost?: boolean }) => (lost ? showLost : show)(context)));
}
