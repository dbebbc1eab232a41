import { type Client, type JobFilter, ValidationError } from "@strandwork/core";
import { plural } from "./format.js";
import { jobActions } from "./job-actions.js";
import { filterFields, filterOf, type Query } from "./query.js";

/** Does it, and says what came of it. */
type Action = (client: Client, query: Query) => Promise<string>;

/** A field that is missing, empty or misspelt must never widen an action to other jobs. */
function targetOf({ ids, all, ...query }: Query): JobFilter {
  for (const [field, value] of Object.entries(query)) {
    if (!["state", ...filterFields].includes(field)) throw new ValidationError(field, "there is no such filter");
    if (!value) throw new ValidationError(field, "must not be empty");
  }
  if (ids !== undefined) return { ...filterOf(query), ids: ids.split(",") };
  if (all === "true") return { ...filterOf(query), all: true };
  throw new ValidationError("ids", "select at least one job");
}

const onJobs = jobActions.map(({ name, done }): [string, Action] => [
  `jobs/${name}`,
  async (client, query) => {
    const target = targetOf(query);
    const changed = await client.jobs[name](target);
    const left = (target.ids?.length ?? 0) - changed;
    const rest = left > 0 ? ` It did not apply to ${plural(left, "job")}.` : "";
    return `${done} ${plural(changed, "job")}.${rest}`;
  },
]);

export const actions: Record<string, Action> = {
  ...Object.fromEntries(onJobs),
  async "queues/pause"(client, { queue = "" }) {
    await client.queues.pause(queue);
    return `Paused the queue “${queue}”.`;
  },
  async "queues/resume"(client, { queue = "" }) {
    await client.queues.resume(queue);
    return `Resumed the queue “${queue}”.`;
  },
  async "limits/set"(client, { key = "", limit = "" }) {
    if (!/^\d+$/.test(limit)) throw new ValidationError("limit", "expected a whole number, 0 or more");
    await client.limits.set(key, Number(limit));
    return `Set the limit of “${key}” to ${Number(limit)}.`;
  },
  async "limits/clear"(client, { key = "" }) {
    await client.limits.clear(key);
    return `Cleared the limit of “${key}”.`;
  },
  async "locks/release"(client, { name = "", fence }) {
    const lock = (await client.locks.list()).find((held) => held.name === name);
    if (lock && String(lock.token) !== fence) return `The lock “${name}” has a new holder, so it was left alone.`;
    return lock && (await client.locks.forceRelease(name))
      ? `Released the lock “${name}”.`
      : `The lock “${name}” was not held.`;
  },
  async "schedules/remove"(client, { name = "" }) {
    return (await client.schedules.remove(name))
      ? `Removed the schedule “${name}”.`
      : `There is no schedule “${name}”.`;
  },
  async "pipelines/revive"(client, { id = "" }) {
    return (await client.pipelines.revive(id)) ? `Revived pipeline ${id}.` : `Pipeline ${id} is not halted.`;
  },
  async "pipelines/cancel"(client, { id = "" }) {
    return (await client.pipelines.cancel(id)) ? `Cancelled pipeline ${id}.` : `Pipeline ${id} has already ended.`;
  },
};
