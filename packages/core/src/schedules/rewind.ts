import type { Backend } from "../backend/backend.js";
import type { Schedule, ScheduleStore } from "../backend/schedules.js";
import { newToken } from "../policy/random.js";
import type * as Cron from "./cron.js";
import { loadCron, type ScheduleSpec } from "./fire.js";

/** When the clock is put back by no more than this, a schedule waits for it, and fires no slot twice. */
const smallStep = 10_000;

/** The moment up to which slots count as fired. A last slot far in the future was fired by a wrong clock. */
export const firedUntil = (lastAt: number | null, now: number) =>
  lastAt !== null && lastAt > now && lastAt <= now + smallStep ? lastAt : now;

function rightNextSlot({ nextSlot, endOfSlot }: typeof Cron, spec: ScheduleSpec, lastAt: number | null, now: number) {
  const slot = nextSlot(spec, firedUntil(lastAt, now));
  // The clock was ahead by just this one slot, which has had its job.
  return lastAt !== null && endOfSlot(spec, lastAt) === slot ? nextSlot(spec, slot) : slot;
}

/**
 * Brings back a schedule whose next slot was chosen while the database's clock was ahead. Says whether it did.
 * `now` must have been read after the schedule, or a slot that was fired in between would look like one from the future.
 */
export async function rewindSchedule(
  backend: Backend,
  store: ScheduleStore,
  schedule: Schedule,
  now: number,
): Promise<boolean> {
  if (schedule.nextAt === null || schedule.nextAt <= now + smallStep) return false;
  const spec: ScheduleSpec = JSON.parse(schedule.spec);
  const cron = await loadCron();
  const nextAt = rightNextSlot(cron, spec, schedule.lastAt, now);
  if (nextAt >= schedule.nextAt || cron.isSameSlot(spec, schedule.nextAt, nextAt)) return false;
  let { lastJobId } = schedule;
  // A job that waits for the wrong clock's time would have every slot until then skipped.
  if (spec.skipIfUnfinished && lastJobId !== null && Number(schedule.lastAt) > nextAt) {
    if (await backend.countJobs({ ids: [lastJobId], stages: ["time"] })) lastJobId = null;
  }
  return store.save({ ...schedule, nextAt, lastJobId, revision: newToken() }, schedule.revision, []);
}
