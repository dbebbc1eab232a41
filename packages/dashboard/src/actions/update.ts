import { type JobChanges, ValidationError } from "@strandwork/core";
import { parseEditedPayload } from "@strandwork/core/internal";
import { redactJob } from "../redaction.js";
import { versionOf } from "../rows.js";
import { type Action, done, notDone } from "./outcome.js";

function payloadOf(text: string): unknown {
  if (!text.trim())
    throw new ValidationError("payload", "is empty, or a body parser took it before the dashboard could");
  try {
    return parseEditedPayload(text);
  } catch (error) {
    throw new ValidationError("payload", (error as Error).message);
  }
}

function timeOf(text: string): Date {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?) ?(?:UTC|Z)?$/i.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}Z`);
  if (!Number.isNaN(date.getTime()) && date.toISOString().startsWith(`${day}T`)) return date;
  throw new ValidationError("runAt", "expected a time in UTC, such as 2030-01-31 09:00:00");
}

/** The page sends only the fields that were changed. With `was`, the version of the old payload, the body is the new one. */
export const updateJob: Action = async (client, { id = "", was, priority, queue, runAt }, { redact, jobs, body }) => {
  const found = await client.jobs.get(id);
  if (!found) return notDone(`There is no job ${id}.`);
  if (priority !== undefined && !/^\s*-?\d+\s*$/.test(priority))
    throw new ValidationError("priority", "expected a whole number");
  const changes: JobChanges = {
    priority: priority === undefined ? undefined : Number(priority),
    queue: queue?.trim(),
    runAt: runAt === undefined ? undefined : timeOf(runAt),
  };
  if (was !== undefined) {
    if (redactJob(redact, found).redacted)
      return notDone("Part of this payload is hidden, so it cannot be edited here.");
    if (versionOf(found.payload) !== was)
      return notDone(`The payload of job ${id} has changed meanwhile, so it was left alone.`);
    changes.payload = payloadOf(await body());
  }
  if (Object.values(changes).every((value) => value === undefined)) return notDone("Nothing was changed.");
  await client.jobs.update(id, changes, {
    job: jobs.find(({ name, version }) => name === found.name && version === found.version),
  });
  return done(`Updated job ${id}.${found.finishedAt ? " Retry it to run it." : ""}`);
};
