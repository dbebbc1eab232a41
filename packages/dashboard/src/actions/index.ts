import { type Client, type Duration, ValidationError } from "@strandwork/core";
import { parsePayload } from "@strandwork/core/internal";
import { utc } from "../format.js";
import { type JobAction, jobActions } from "../job-actions.js";
import { scheduleRow } from "../rows.js";
import { actOnJobs } from "./jobs.js";
import { type Action, done, notDone } from "./outcome.js";
import { explain } from "./reasons.js";

const retry = jobActions.find(({ name }) => name === "retry") as JobAction;

const isPaused = async (client: Client, queue: string) => (await client.backend.pausedQueues()).includes(queue);

const pauseOf = async (client: Client, key: string) => (await client.limits.paused()).find((one) => one.key === key);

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
  async "jobs/restart"(client, { id = "" }) {
    if (await client.jobs.retry({ ids: [id] }, { fresh: true })) return done(`Job ${id} starts over.`);
    return notDone(`Job ${id} did not start over. ${await explain(client, retry, [id])}`);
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
  async "limits/set"(client, { key = "", limit = "" }) {
    if (!/^\d+$/.test(limit)) throw new ValidationError("limit", "expected a whole number, 0 or more");
    await client.limits.set(key, Number(limit));
    return done(`Set the limit of “${key}” to ${Number(limit)}.`);
  },
  async "limits/clear"(client, { key = "", was }) {
    const set = (await client.limits.list()).find((one) => one.key === key);
    if (set && was !== undefined && String(set.limit) !== was) {
      return notDone(`The limit of “${key}” has been changed to ${set.limit}, so it was left alone.`);
    }
    if (key && !set) return notDone(`No limit is set on “${key}”.`);
    await client.limits.clear(key);
    return done(`Cleared the limit of “${key}”.`);
  },
  async "limits/pause"(client, { key = "", duration = "" }) {
    await client.limits.pause(key, duration as Duration);
    const pause = await pauseOf(client, key);
    return pause
      ? done(`The key “${key}” is paused until ${utc(pause.until)}.`)
      : notDone(`The pause of “${key}” is already over.`);
  },
  async "limits/resume"(client, { key = "" }) {
    if (key && !(await pauseOf(client, key))) return notDone(`The key “${key}” was not paused.`);
    await client.limits.resume(key);
    return done(`Resumed the key “${key}”.`);
  },
  async "locks/release"(client, { name = "", fence }) {
    const lock = (await client.locks.list()).find((held) => held.name === name);
    if (!lock) return notDone(`The lock “${name}” was not held.`);
    if (String(lock.token) !== fence) return notDone(`The lock “${name}” has a new holder, so it was left alone.`);
    // By its token, because the lock can change hands between the read above and this write.
    return (await client.backend.locks?.release(name, lock.token))
      ? done(`Released the lock “${name}”.`)
      : notDone(`That holder had just lost the lock “${name}”, so it was left alone.`);
  },
  async "schedules/remove"(client, { name = "", was }) {
    const schedule = was && (await client.schedules.list()).find((one) => one.name === name);
    if (schedule && scheduleRow(schedule).version !== was) {
      return notDone(`The schedule “${name}” has been replaced, so it was left alone.`);
    }
    return (await client.schedules.remove(name))
      ? done(`Removed the schedule “${name}”.`)
      : notDone(`There is no schedule “${name}”.`);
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
