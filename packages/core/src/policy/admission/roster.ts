// A job that no live worker takes steps aside into the stage `paused`, as one of a paused queue does.
import type { RosterSearch } from "../../backend/roster.js";
import { type Flow, wait } from "../../support/flow.js";
import type { Roster } from "../roster.js";
import { compareBytes, moved } from "../stages.js";
import { type Pass, passSize } from "./pass.js";

export interface RosterChange {
  /** The stored digest, as it was before the workers were listed. If that has changed, the list may be the older. */
  from: string | null;
  to: Roster;
}

export function* changeRoster(pass: Pass, { from, to }: RosterChange): Flow<void> {
  if (pass.store.roster.digest !== from) return;
  const before = yield* pass.roster();
  yield* pass.setRoster(to);
  if (before && to.exceeds(before)) pass.nudges.add("served", "");
  if (before && !before.exceeds(to)) return;
  pass.nudges.add("unserved", "");
  for (const line of (yield* wait((yield* pass.linesInUse())?.reservers())) ?? [])
    pass.nudges.add("concurrency", line.name);
}

/** The nudge's key is the concurrency key from which to go on. */
function* sweep(pass: Pass, kind: "served" | "unserved"): Flow<void> {
  const [from] = pass.nudges.take(kind).sort(compareBytes);
  const roster = from === undefined ? undefined : yield* pass.roster();
  if (from === undefined || !roster) return;
  const paused = yield* pass.pausedQueues();
  const services = roster.services
    .map((service) => ({
      ...service,
      queues: service.queues.filter((queue) => kind === "unserved" || !paused.has(queue)),
    }))
    .filter(({ queues }) => queues.length);
  const served = kind === "served";
  const search: RosterSearch = { stage: served ? "paused" : "ready", services, served, from, limit: passSize };
  const found = services.length ? yield* wait(pass.store.roster.find(search)) : [];
  const locked = yield* pass.lock(found.map(({ id }) => id));
  const jobs = [...locked.values()].filter(({ stage }) => stage === search.stage);
  // The concurrency gate decides again about each, in whichever direction it goes.
  yield* pass.write(jobs.map((job) => ({ before: job, after: moved(job, "concurrency") })));
  pass.stuck.add(kind, found.find(({ id }) => !locked.has(id))?.line ?? null);
  if (found.length >= passSize && locked.size) pass.nudges.add(kind, found.at(-1)?.line ?? null);
}

/** Takes slots back from the jobs whose workers have gone, and lets those whose workers have come wait again. */
export function* followRoster(pass: Pass): Flow<void> {
  yield* sweep(pass, "unserved");
  yield* sweep(pass, "served");
}
