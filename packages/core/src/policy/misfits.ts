// A job whose stored steps its handler does not ask for is a misfit. It waits, with nothing run, for code that fits.
import type { HistoryRecord } from "../backend/history.js";
import type { Change, Job } from "../backend/job.js";
import { handlerName } from "./cursor.js";

/**
 * How long until it is tried again. The first tries come soon, since in a rolling deploy the right worker may be there
 * already. A worker that starts does not wait for this.
 */
export const misfitDelay = (tries: number) => Math.min(1000 * 2 ** tries, 300_000);

export const isMisfit = (job: Pick<Job, "settings">) => job.settings.suspension?.kind === "misfit";

export const becomesMisfit = ({ before, after }: Change) => after !== null && isMisfit(after) && !isMisfit(before);

export const misfitTopic = "misfit jobs";

/** Lets a worker and the diagnosis find the job with no index on it. */
export const misfitRecord = (job: Job, now: number): HistoryRecord => ({
  name: `misfit:${job.id}`,
  topic: misfitTopic,
  at: now,
  removeAt: now + 35 * 86_400_000,
  body: `${job.id} ${handlerName(job)}`,
});

export function readMisfit({ body }: HistoryRecord): { id: string; handler: string } {
  const space = body.indexOf(" ");
  return { id: body.slice(0, space), handler: body.slice(space + 1) };
}
