import type { QueueStats } from "../admin/queues.js";
import { usesVersions } from "../admin/versions.js";
import type { JobQuery } from "../backend/inspection.js";
import { clip, quote, relative, span } from "../support/words.js";
import { abandonedJobs, endlessJobs } from "./endless.js";
import { lastError } from "./explain.js";
import { stalledInbox } from "./inbox.js";
import { blockedKeys, stoppedKeys, stoppedTenants } from "./keys.js";
import {
  type Check,
  counted,
  countLimit,
  groupsOf,
  longWait,
  oneOf,
  type Problem,
  type Sources,
  worst,
} from "./problem.js";
import { idleSchedules } from "./schedules.js";
import { slowJobs } from "./slow-jobs.js";
import { misfitJobs, undosLeft } from "./steps.js";
import { oldVersions } from "./versions.js";
import { lostWorkers, unservedInboxRows, unservedJobs } from "./workers.js";

function* queueProblems(queues: QueueStats[]): Generator<Problem> {
  for (const { name, paused, ready, blocked, held, runnable, oldestWait, capped } of queues) {
    const queue = `Queue ${quote(name)}`;
    const about = { level: "warning", queue: name } as const;
    if (paused)
      yield {
        ...about,
        kind: "paused",
        message: `${queue} is paused, with ${counted(ready + blocked, "job")} waiting.`,
      };
    else if (oldestWait > longWait) {
      const waiting = counted(runnable, runnable > ready ? "runnable job" : "ready job", capped);
      const message = `${queue} has ${waiting}, and the oldest has waited ${capped ? "at least " : ""}${span(oldestWait)}.`;
      yield { ...about, kind: "backlog", message };
    }
    if (held) yield { ...about, kind: "held", message: `${queue} has ${counted(held, "held job")}.` };
  }
}

const failures: Check = async function* (client, now) {
  const retrying: JobQuery = { stages: ["time"], retried: true };
  for (const { value: name } of await client.backend.groupJobs(retrying, "name", { limit: worst.limit })) {
    const [job] = await client.jobs.list({ ids: await client.backend.findIds({ ...retrying, name }, { limit: 1 }) });
    if (!job) continue;
    const message = `${quote(name)} is being retried. Job ${job.id} has used ${job.attempts} of ${job.maxAttempts} attempts and runs again ${relative(job.runAt, now)}: ${lastError(job)}`;
    yield { kind: "retrying", level: "warning", message, name };
  }
  for (const { value: name, some } of await groupsOf(client, "name", { state: "failed" }, worst.limit)) {
    const job = await oneOf(client, { name, state: "failed" }, "desc");
    if (!job) continue;
    const message = `${some(`${quote(name)} job`)} failed. The newest, ${relative(job.finishedAt, now)}: ${lastError(job)}`;
    yield { kind: "failed", level: "error", message, name };
  }
  const { backend, pipelines } = client;
  for (const { id, name, reason } of backend.pipelines
    ? await pipelines.list({ status: "halted" }, { limit: worst.limit })
    : []) {
    const message = `Pipeline ${id} (${name}) is halted: ${clip(reason ?? "", 160)}`;
    yield { kind: "halted", level: "error", message, pipelineId: id };
  }
};

export async function findProblems(client: Sources): Promise<Problem[]> {
  const [queues, now] = await Promise.all([client.queues.stats({ max: countLimit }), client.backend.now()]);
  const versions = (await usesVersions(client.backend, countLimit)) ? await client.jobs.versions() : [];
  const found = [
    unservedJobs(client, queues, versions),
    unservedInboxRows(client, now),
    stalledInbox(client, now),
    queueProblems(queues),
    ...[
      lostWorkers,
      abandonedJobs,
      endlessJobs,
      misfitJobs,
      undosLeft,
      slowJobs,
      stoppedKeys,
      stoppedTenants,
      blockedKeys,
      failures,
      idleSchedules,
    ].map((check) => check(client, now)),
    oldVersions(versions),
  ];
  const problems: Problem[] = [];
  for (const some of found) for await (const problem of some) problems.push(problem);
  return problems;
}
