import { runText } from "@strandwork/core/internal";
import { scheduleRow } from "../rows.js";
import { type Action, done, notDone } from "./outcome.js";

export const scheduleActions: Record<string, Action> = {
  async "schedules/pause"(client, { name = "" }) {
    return (await client.schedules.pause(name))
      ? done(`Paused the schedule “${name}”.`)
      : notDone(`The schedule “${name}” was already paused.`);
  },
  async "schedules/resume"(client, { name = "" }) {
    return (await client.schedules.resume(name))
      ? done(`Resumed the schedule “${name}”.`)
      : notDone(`The schedule “${name}” was not paused.`);
  },
  async "schedules/runNow"(client, { name = "" }) {
    const run = await client.schedules.runNow(name);
    return run.jobId === null || run.state === "merged"
      ? notDone(`${runText(run)}.`)
      : done(`Enqueued job ${run.jobId}.`);
  },
  async "schedules/remove"(client, { name = "", was }, { redact }) {
    const schedule = was && (await client.schedules.list()).find((one) => one.name === name);
    if (schedule && scheduleRow(redact, schedule).version !== was) {
      return notDone(`The schedule “${name}” has been replaced, so it was left alone.`);
    }
    return (await client.schedules.remove(name))
      ? done(`Removed the schedule “${name}”.`)
      : notDone(`There is no schedule “${name}”.`);
  },
};
