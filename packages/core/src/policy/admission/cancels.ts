import type { Job, Nudge } from "../../backend/job.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { administerJob } from "../administration.js";
import type { Pass } from "./pass.js";

/**
 * Asks admission to cancel a job. A caller's transaction must not lock a running job, since its worker writes that row
 * together with those of other jobs. The position spares a job that has since ended and been retried by hand.
 */
export const cancelNudge = ({ id, position }: Pick<Job, "id" | "position">, force = false): Nudge => ({
  kind: "cancel",
  key: `${id}/${position}${force ? "/force" : ""}`,
});

export function* requestedCancels(pass: Pass): Flow<void> {
  const requests = groupBy(pass.nudges.take("cancel"), (key) => key.slice(0, key.indexOf("/")));
  if (!requests.size) return;
  const locked = yield* pass.lock([...requests.keys()]);
  const changes = [...locked.values()].flatMap((job) => {
    const isAsked = (force: boolean) => requests.get(job.id)?.includes(cancelNudge(job, force).key);
    const force = isAsked(true);
    return ((force || isAsked(false)) && administerJob(job, { kind: "cancel", force }, pass.now)) || [];
  });
  yield* pass.write(changes);
  const others = [...requests.keys()].filter((id) => !locked.has(id));
  const busy = yield* wait(pass.store.unfinished(others));
  for (const key of busy.flatMap((id) => requests.get(id) ?? [])) pass.stuck.add("cancel", key);
}
