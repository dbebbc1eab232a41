import type { Client, JobFilter, JobInfo, JobState, QueueStats } from "@strandwork/core";
import { jobReader } from "../terminal/listing.js";
import { clip, number, plural, quote, relative, shellWord, span } from "../terminal/text.js";
import { blockers, describe, lastError } from "./explain.js";

export interface Problem {
  kind:
    | "unserved"
    | "inbox"
    | "paused"
    | "backlog"
    | "lost"
    | "slow"
    | "blocked"
    | "held"
    | "retrying"
    | "failed"
    | "halted"
    | "overdue";
  message: string;
  /** A command that shows more, or mends it. */
  next: string;
}

/** Counting stops here, so that a look at a vast backlog stays quick. */
export const countLimit = 100_000;

const worst = { limit: 5, sample: countLimit };
const longWait = 60_000;
const longRun = 600_000;

const jobs = (n: number, kind = "") => (n >= countLimit ? `${number(n)}+ ${kind}jobs` : plural(n, `${kind}job`));

async function oneOf(client: Client, filter: JobFilter, order: "asc" | "desc" = "asc") {
  const [job] = await client.jobs.list(filter, { limit: 1, order });
  return job ? client.jobs.get(job.id) : null;
}

export async function unservedJobs(client: Client, queues: QueueStats[]): Promise<Problem[]> {
  const workers = (await client.workers.list()).filter((worker) => worker.alive);
  const state: JobState[] = ["ready", "blocked", "scheduled"];
  const problems: Problem[] = [];
  for (const { name: queue } of queues) {
    const served = new Set(workers.flatMap((worker) => (worker.queues.includes(queue) ? worker.names : [])));
    // Ready jobs are sampled apart, since a flood of fair jobs is blocked and could fill the other sample.
    const samples = await Promise.all(
      [["ready" as const], state].map((state) => client.jobs.countBy("name", { queue, state }, { sample: countLimit })),
    );
    for (const [name, count] of new Map(samples.flat().map(({ value, count }) => [value, count]))) {
      if (served.has(name)) continue;
      const job =
        (await oneOf(client, { queue, name, state: "ready" })) ?? (await oneOf(client, { queue, name, state }));
      // A worker takes a step by its pipeline's name and not its own, so only the step's own reason tells.
      const lacksWorker = job?.waitingOn?.reason === "worker" && !job.waitingOn.workers;
      if (!job || (job.pipelineId !== null && !lacksWorker)) continue;
      problems.push({
        kind: "unserved",
        message: `No live worker takes ${quote(name)} from queue ${quote(queue)}: ${jobs(count)} waiting.`,
        next: "strandwork workers",
      });
    }
  }
  return problems;
}

export async function unservedInboxRows(client: Client): Promise<Problem[]> {
  const names = client.backend.inbox ? await client.inbox.stats({ max: countLimit }) : [];
  return names
    .filter(({ served }) => !served)
    .map(({ name, count }) => ({
      kind: "inbox",
      message: `No live worker takes ${quote(name)} from the inbox: ${count >= countLimit ? `${number(count)}+ rows` : plural(count, "row")} waiting.`,
      next: "strandwork workers",
    }));
}

export async function overdueSchedules(client: Client): Promise<Problem[]> {
  if (!client.backend.schedules) return [];
  const [schedules, now] = await Promise.all([client.schedules.list(), client.backend.now()]);
  return schedules
    .filter(({ nextAt }) => nextAt && now - nextAt.getTime() > longWait)
    .map(({ name, nextAt }) => ({
      kind: "overdue",
      message: `Schedule ${quote(name)} was due ${relative(nextAt, now)}, and no worker has fired it.`,
      next: "strandwork workers",
    }));
}

function* queueProblems(queues: QueueStats[]): Generator<Problem> {
  for (const { name, paused, ready, blocked, held, oldestWait } of queues) {
    const queue = `Queue ${quote(name)}`;
    const list = `strandwork jobs list --queue ${shellWord(name)}`;
    if (paused) {
      const message = `${queue} is paused, with ${jobs(ready + blocked)} waiting.`;
      yield { kind: "paused", message, next: `strandwork queues resume ${shellWord(name)}` };
    } else if (oldestWait > longWait) {
      const message = `${queue} has ${jobs(ready, "ready ")}, and the oldest has waited ${span(oldestWait)}.`;
      yield { kind: "backlog", message, next: `${list} --state ready --why` };
    }
    if (held) yield { kind: "held", message: `${queue} has ${jobs(held, "held ")}.`, next: `${list} --state held` };
  }
}

async function* workerProblems(client: Client, now: number): AsyncGenerator<Problem> {
  for (const { id, alive, seenAt } of await client.workers.list()) {
    if (alive) continue;
    const message = `Worker ${id} was last heard from ${relative(seenAt, now)}. Its jobs wait for a live worker to free them.`;
    yield { kind: "lost", message, next: "strandwork jobs list --state running" };
  }
  const slow: JobInfo[] = [];
  for await (const jobs of jobReader(client, { state: "running" })(100)) {
    slow.push(...jobs.filter(({ startedAt }) => now - Number(startedAt) > longRun).slice(0, worst.limit - slow.length));
  }
  for (const job of slow) {
    const message = `Job ${job.id} (${job.name}) was started ${relative(job.startedAt, now)} and has not ended.`;
    yield { kind: "slow", message, next: `strandwork jobs show ${job.id}` };
  }
}

async function* pauseProblems(client: Client, now: number): AsyncGenerator<Problem> {
  const pauses = client.backend.pauses ? await client.limits.paused() : [];
  for (const { key, until } of pauses.sort((a, b) => Number(b.until) - Number(a.until)).slice(0, worst.limit)) {
    const message = `Concurrency key ${quote(key)} is paused. The pause ends ${relative(until, now)}.`;
    yield { kind: "paused", message, next: `strandwork limits resume ${shellWord(key)}` };
  }
}

/** A key whose jobs are only taking turns is not stuck, so it counts once its first waiter has waited long. */
async function* keyProblems(client: Client, now: number): AsyncGenerator<Problem> {
  for (const [field, label] of [
    ["strand", "strand"],
    ["concurrencyKey", "concurrency key"],
  ] as const) {
    let found = 0;
    for (const { value: key, count } of await client.jobs.countBy(
      field,
      { state: "blocked" },
      { ...worst, limit: 20 },
    )) {
      const waiter = await oneOf(
        client,
        field === "strand" ? { state: "blocked", strand: key } : { state: "blocked", key },
      );
      const wait = waiter?.waitingOn;
      if (!waiter || !wait || !("key" in wait) || wait.key !== key) continue;
      const chain = await blockers(client, waiter);
      const cause = chain.at(-1) ?? waiter;
      const reason = cause.waitingOn;
      // A tenant's backlog is expected to wait, and a pause is reported by itself.
      if (reason?.reason === "fairness" || reason?.reason === "keyPaused") continue;
      const stopped = reason?.reason === "performLimit" && reason.limit === 0;
      const stalled = stopped || reason?.reason === "held" || reason?.reason === "time";
      if (!stalled && now - waiter.runAt.getTime() <= longWait) continue;
      yield {
        kind: "blocked",
        message: `${jobs(count)} blocked on ${label} ${quote(key)}. ${describe([cause], now)}`,
        next: stopped ? `strandwork limits clear ${shellWord(reason.key)}` : `strandwork jobs show ${cause.id}`,
      };
      // When a whole queue is behind, every key is, and a long list of them would bury the cause.
      if (++found === worst.limit) break;
    }
  }
}

async function* failureProblems(client: Client, now: number): AsyncGenerator<Problem> {
  for (const { value: name } of await client.jobs.countBy("name", { state: "scheduled" }, worst)) {
    const job = (await client.jobs.list({ name, state: "scheduled" }, { limit: 20 })).find(
      (one) => one.errors.length && !one.suspendedOn,
    );
    if (!job) continue;
    const message = `${quote(name)} is being retried. Job ${job.id} has used ${job.attempts} of ${job.maxAttempts} attempts and runs again ${relative(job.runAt, now)}: ${lastError(job)}`;
    yield { kind: "retrying", message, next: `strandwork jobs list --state scheduled --name ${shellWord(name)}` };
  }
  for (const { value: name, count } of await client.jobs.countBy("name", { state: "failed" }, worst)) {
    const job = await oneOf(client, { name, state: "failed" }, "desc");
    if (!job) continue;
    const message = `${jobs(count, `${quote(name)} `)} failed. The newest, ${relative(job.finishedAt, now)}: ${lastError(job)}`;
    yield { kind: "failed", message, next: `strandwork jobs list --state failed --name ${shellWord(name)}` };
  }
  const halted = client.backend.pipelines
    ? await client.pipelines.list({ status: "halted" }, { limit: worst.limit })
    : [];
  for (const { id, name, reason } of halted) {
    const message = `Pipeline ${id} (${name}) is halted: ${clip(reason ?? "", 160)}`;
    yield { kind: "halted", message, next: `strandwork pipelines show ${id}` };
  }
}

/** What is stuck and why, with the causes that stop the most first. */
export async function findProblems(client: Client, queues: QueueStats[]): Promise<Problem[]> {
  const now = await client.backend.now();
  const problems = [
    ...(await unservedJobs(client, queues)),
    ...(await unservedInboxRows(client)),
    ...queueProblems(queues),
  ];
  for (const find of [workerProblems, pauseProblems, keyProblems, failureProblems]) {
    for await (const problem of find(client, now)) problems.push(problem);
  }
  return [...problems, ...(await overdueSchedules(client))];
}
