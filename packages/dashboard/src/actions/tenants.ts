import { type Client, type Duration, ValidationError } from "@strandwork/core";
import { utc } from "../format.js";
import { type Action, done, notDone } from "./outcome.js";

const pauseOf = async (client: Client, key: string) => (await client.tenants.paused()).find((one) => one.key === key);

/** Spaces around a key were probably pasted with it, unless a job's key has them too. */
const meant = async (client: Client, key: string) =>
  key === key.trim() || (await client.jobs.count({ fairnessKey: key }, { max: 1 })) ? key : key.trim();

export const tenantActions: Record<string, Action> = {
  async "tenants/limit"(client, { key: typed = "", limit = "" }) {
    const key = await meant(client, typed);
    if (!/^\d+$/.test(limit)) throw new ValidationError("limit", "expected a whole number, 0 or more");
    await client.tenants.limit(key, Number(limit));
    return done(`Set the limit of the tenant “${key}” to ${Number(limit)}.`);
  },
  async "tenants/clear"(client, { key = "", was }) {
    const set = (await client.tenants.limits()).find((one) => one.key === key);
    if (set && was !== undefined && String(set.limit) !== was)
      return notDone(`The limit of the tenant “${key}” has been changed to ${set.limit}, so it was left alone.`);
    if (key && !set) return notDone(`No limit is set on the tenant “${key}”.`);
    await client.tenants.clearLimit(key);
    return done(`Cleared the limit of the tenant “${key}”.`);
  },
  async "tenants/pause"(client, { key: typed = "", duration = "" }) {
    const key = await meant(client, typed);
    await client.tenants.pause(key, duration.trim() as Duration);
    const pause = await pauseOf(client, key);
    return pause
      ? done(`The tenant “${key}” is paused until ${utc(pause.until)}.`)
      : notDone(`The pause of “${key}” is already over.`);
  },
  async "tenants/resume"(client, { key = "" }) {
    if (key && !(await pauseOf(client, key))) return notDone(`The tenant “${key}” was not paused.`);
    await client.tenants.resume(key);
    return done(`Resumed the tenant “${key}”.`);
  },
};
