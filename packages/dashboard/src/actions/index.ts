import { type Client, ValidationError } from "@strandwork/core";
import { parsePayload } from "@strandwork/core/internal";
import { type JobAction, jobActions } from "../job-actions.js";
import { actOnJobs } from "./jobs.js";
import { limitActions } from "./limits.js";
import { type Action, done, notDone } from "./outcome.js";
import { explainRestart } from "./reasons.js";
import { scheduleActions } from "./schedules.js";
import { tenantActions } from "./tenants.js";
import { updateJob } from "./update.js";

const retry = jobActions.find(({ name }) => name === "retry") as JobAction;

const isPaused = async (client: Client, queue: string) => (await client.backend.pausedQueues()).includes(queue);

async function pipelineRefusal(client: Client, id: string, problem: string) {
  const pipeline = await client.pipelines.get(id);
  if (!pipeline) return notDone(`There is no pipeline ${id}.`);
  return notDone(`Pipeline ${id} ${problem}. It is ${pipeline.status.replace("_", " ")}.`);
}

function payloadOf(text: string): unknown {
  try {
    return text.trim() ? parsePayload(text) : undefined;
  } catch (error) {
    throw new ValidationError("payload", (error as Error).message);
  }
}

/** `was` and `fence` say what the page showed. If that has been replaced since, the action leaves it alone. */
export const actions: Record<string, Action> = {
  ...Object.fromEntries(jobActions.map((action) => [`jobs/${action.name}`, actOnJobs(action)])),
  ...limitActions,
  ...tenantActions,
  ...scheduleActions,
  "jobs/update": updateJob,
  async "jobs/restart"(client, { id = "" }, source) {
    if (await client.jobs.retry({ ids: [id] }, { fresh: true })) return done(`Job ${id} starts over.`);
    return notDone(`Job ${id} did not start over. ${await explainRestart(source, retry, id)}`);
  },
  async "jobs/forceCancel"(client, { id = "" }) {
    return (await client.jobs.cancel({ ids: [id] }, { force: true }))
      ? done(`Cancelled job ${id} with force.`)
      : notDone(`Job ${id} has ended, or was cancelled with force already.`);
  },
  async "events/emit"(client, { key = "", payload = "" }) {
    return (await client.events.emit(key, payloadOf(payload)))
      ? done(`Emitted the event “${key}”.`)
      : notDone(`The event “${key}” was emitted before, and the first one stands.`);
  },
  async "queues/pause"(client, { queue = "" }) {
    const paused = await isPaused(client, queue);
    await client.queues.pause(queue);
    return paused ? notDone(`The queue “${queue}” was already paused.`) : done(`Paused the queue “${queue}”.`);
  },
  async "queues/resume"(client, { queue = "" }) {
    const paused = await isPaused(client, queue);
    await client.queues.resume(queue);
    return paused ? done(`Resumed the queue “${queue}”.`) : notDone(`The queue “${queue}” was not paused.`);
  },
  async "locks/release"(client, { name = "", fence }) {
    const lock = (await client.locks.list()).find((held) => held.name === name);
    if (!lock) return notDone(`The lock “${name}” was not held.`);
    if (String(lock.token) !== fence) return notDone(`The lock “${name}” has a new holder, so it was left alone.`);
    // By its token, because the lock can change hands between the read above and this write.
    return (await client.backend.locks.release(name, lock.token))
      ? done(`Released the lock “${name}”.`)
      : notDone(`That holder had just lost the lock “${name}”, so it was left alone.`);
  },
  async "pipelines/revive"(client, { id = "" }) {
    if (await client.pipelines.revive(id)) return done(`Revived pipeline ${id}.`);
    return pipelineRefusal(client, id, "is not halted");
  },
  async "pipelines/cancel"(client, { id = "" }) {
    if (await client.pipelines.cancel(id)) return done(`Cancelled pipeline ${id}.`);
    return pipelineRefusal(client, id, "has already ended");
  },
};
