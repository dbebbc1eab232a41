import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { clip, relative } from "../terminal/text.js";

async function show({ client, list }: Context) {
  const [workers, now] = await Promise.all([client.workers.list(), client.backend.now()]);
  list(workers, "No workers.", {
    id: (worker) => worker.id,
    status: (worker) => (worker.alive ? "alive" : "lost"),
    busy: (worker) => `${worker.running}/${worker.concurrency}`,
    started: (worker) => relative(worker.startedAt, now),
    seen: (worker) => relative(worker.seenAt, now),
    queues: (worker) => clip(worker.queues.join(", "), 40),
    "jobs and pipelines": (worker) => clip([...worker.names, ...worker.pipelines].join(", "), 60),
  });
}

export function addWorkers(program: Command) {
  const workers = program.command("workers").description("list workers");
  workers.command("list", { isDefault: true }).description("show each as of its last heartbeat").action(action(show));
}
