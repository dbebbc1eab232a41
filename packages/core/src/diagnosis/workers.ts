// Work that has no worker, and workers that have gone.

import { type JobState, stateOf } from "../admin/filter.js";
import type { QueueStats } from "../admin/queues.js";
import type { VersionInfo } from "../admin/versions.js";
import { liveWorkers, serves } from "../admin/workers.js";
import type { WorkerRecord } from "../backend/backend.js";
import type { Stage } from "../backend/job.js";
import { type Cursor, handlerName } from "../policy/cursor.js";
import { liveStages } from "../policy/stages.js";
import { plural, quote, relative } from "../support/words.js";
import { type Check, counted, countLimit, groupsOf, type Problem, type Sources, worst } from "./problem.js";

/** A loss stays a problem for this long after the worker's jobs have been freed. */
const recently = 3_600_000;

const state: JobState[] = ["ready", "blocked", "scheduled"];
const waiting = liveStages.filter((stage) => state.includes(stateOf(stage)));

type Kind = { queue: string; name: string; version?: number };

/** Goes by the first of the jobs, since a worker takes a step by its pipeline's name and shape and not by its own name. */
async function lackOfWorker({ backend }: Sources, workers: WorkerRecord[], jobs: Kind) {
  const { queue, name, version } = jobs;
  const first = async (stages: Stage[]) => (await backend.findJobs({ ...jobs, stages }, { limit: 1 }))[0];
  const job = (await first(["ready"])) ?? (await first(waiting));
  if (!job || workers.some((worker) => serves(worker, queue, handlerName(job)))) return undefined;
  const lack = `No live worker takes ${version ? `version ${version} of ` : ""}${quote(name)} from queue ${quote(queue)}`;
  if (!workers.some((worker) => serves(worker, queue, job.route ?? name))) return { message: lack };
  const { pipeline }: Cursor = JSON.parse(job.settings.cursor as string);
  const pipelineId = job.pipelineId as string;
  return {
    message: `${lack}, because none has ${quote(pipeline)} in the shape that pipeline ${pipelineId} began with`,
    pipelineId,
  };
}

async function* unserved(client: Sources, workers: WorkerRecord[], jobs: Kind, count: string): AsyncGenerator<Problem> {
  const lack = await lackOfWorker(client, workers, jobs);
  if (lack) yield { kind: "unserved", level: "error", ...jobs, ...lack, message: `${lack.message}: ${count} waiting.` };
}

/** The names that have `versions` are counted in full, since a few old jobs would hide in a sample of the new ones. */
export async function* unservedJobs(
  client: Sources,
  queues: QueueStats[],
  versions: VersionInfo[],
): AsyncGenerator<Problem> {
  const workers = await liveWorkers(client.backend, await client.backend.now());
  for (const { name, version } of versions.filter(({ unfinished }) => unfinished)) {
    for (const { value: queue, count } of await client.jobs.countBy("queue", { name, version, state }))
      yield* unserved(client, workers, { queue, name, version }, plural(count, "job"));
  }
  const versioned = new Set(versions.map(({ name }) => name));
  for (const { name: queue, ready, blocked, scheduled } of queues) {
    const serving = workers.map(({ details }) => details).filter((worker) => worker.queues.includes(queue));
    const served = new Set(serving.flatMap((worker) => worker.names));
    const runsPipelines = serving.some((worker) => worker.pipelines.length);
    const groups = [
      // Ready jobs are sampled apart, since a flood of fair jobs is blocked and could fill the other sample.
      ...(ready ? await groupsOf(client, "name", { queue, state: "ready" }, 100) : []),
      ...(blocked + scheduled ? await groupsOf(client, "name", { queue, state }, 100) : []),
    ];
    for (const [name, some] of new Map(groups.map(({ value, some }) => [value, some]))) {
      if (versioned.has(name) || (served.has(name) && !runsPipelines)) continue;
      yield* unserved(client, workers, { queue, name }, some());
    }
  }
}

export const unservedInboxRows: Check = async function* ({ inbox }) {
  for (const { name, count, served } of await inbox.stats({ max: countLimit })) {
    const message = `No live worker takes ${quote(name)} from the inbox: ${counted(count, "row")} waiting.`;
    if (!served) yield { kind: "inbox", level: "error", message, name };
  }
};

export const lostWorkers: Check = async function* ({ workers }, now) {
  const silent = (await workers.list()).filter(({ alive, late }) => !alive || late);
  for (const { id, alive, seenAt } of silent.slice(0, worst.limit)) {
    const next = alive ? "It may be dead or blocked." : "Its jobs wait for a live worker to free them.";
    const message = `Worker ${id} was last heard from ${relative(seenAt, now)}. ${next}`;
    yield { kind: "lost", level: alive ? "warning" : "error", message, workerId: id };
  }
  const lost = (await workers.list({ lost: true })).filter(
    ({ id, seenAt }) => now - seenAt.getTime() < recently && !silent.some((worker) => worker.id === id),
  );
  const [latest] = lost;
  if (!latest) return;
  const others =
    lost.length > 1
      ? ` So ${lost.length > 2 ? "were" : "was"} ${plural(lost.length - 1, "other")} in the last hour.`
      : "";
  const message = `Worker ${latest.id} was lost ${relative(latest.seenAt, now)}, holding ${plural(latest.held, "job")}.${others}`;
  yield { kind: "lost", level: "warning", message, workerId: latest.id };
};
