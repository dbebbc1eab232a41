import { type Client, type Duration, ValidationError } from "@strandwork/core";
import { keyMistake } from "@strandwork/core/internal";
import { utc } from "../format.js";
import { type Action, done, notDone } from "./outcome.js";

const pauseOf = async (client: Client, key: string) => (await client.limits.paused()).find((one) => one.key === key);

/** Spaces around a key were probably pasted with it, unless a job's key has them too. */
const meant = async (client: Client, key: string) =>
  key === key.trim() || (await client.jobs.count({ key }, { max: 1 })) ? key : key.trim();

async function doneUnlessMistaken(client: Client, key: string, text: string) {
  const mistake = await keyMistake(client.backend, key);
  return mistake ? notDone(`${text} That has no effect on any job now. ${mistake}`) : done(text);
}

export const limitActions: Record<string, Action> = {
  async "limits/set"(client, { key: typed = "", limit = "" }) {
    const key = await meant(client, typed);
    if (!/^\d+$/.test(limit)) throw new ValidationError("limit", "expected a whole number, 0 or more");
    await client.limits.set(key, Number(limit));
    return doneUnlessMistaken(client, key, `Set the limit of “${key}” to ${Number(limit)}.`);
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
  async "limits/pause"(client, { key: typed = "", duration = "" }) {
    const key = await meant(client, typed);
    await client.limits.pause(key, duration.trim() as Duration);
    const pause = await pauseOf(client, key);
    return pause
      ? doneUnlessMistaken(client, key, `The key “${key}” is paused until ${utc(pause.until)}.`)
      : notDone(`The pause of “${key}” is already over.`);
  },
  async "limits/resume"(client, { key = "" }) {
    if (key && !(await pauseOf(client, key))) return notDone(`The key “${key}” was not paused.`);
    await client.limits.resume(key);
    return done(`Resumed the key “${key}”.`);
  },
};
