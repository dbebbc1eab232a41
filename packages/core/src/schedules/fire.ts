import type { Backend } from "../backend/backend.js";
import type { NewJob } from "../backend/job.js";
import type { Schedule } from "../backend/optional.js";
import { isFinal } from "../policy/stages.js";
import type * as Cron from "./cron.js";
import { saveFiring } from "./runs.js";

export interface ScheduleSpec extends Cron.Timing {
  catchUp: "none" | "last" | "all";
  maxCatchUp: number;
  skipIfUnfinished: boolean;
  job: NewJob;
  /** The expression as it was given, if `cron` is a rewriting of it. */
  written?: string;
}

/** A slot that no worker has fired this long after its time was missed. */
const lateness = 60_000;

/** Loaded on first use: the parser takes 9 MB, and most processes have no schedule. */
export const loadCron = () => import("./cron.js");

function slotsToFire({ lastSlots }: typeof Cron, spec: ScheduleSpec, first: number, now: number): number[] {
  const slots = lastSlots(spec, first, now, spec.catchUp === "all" && !spec.skipIfUnfinished ? spec.maxCatchUp : 1);
  return spec.catchUp === "none" ? slots.filter((slot) => now - slot <= lateness) : slots;
}

/** The work of a job that was superseded goes on in its heir. */
export async function mustSkip(backend: Backend, { skipIfUnfinished }: ScheduleSpec, { lastJobId }: Schedule) {
  for (let id = skipIfUnfinished ? lastJobId : null; id !== null; ) {
    const [job] = await backend.findJobs({ ids: [id] }, { limit: 1 });
    if (job && !isFinal(job.stage)) return true;
    id = job?.supersededBy ?? null;
  }
  return false;
}

/**
 * Any worker may try. The revision lets exactly one succeed, whatever has become of the slot's job by then.
 * Says whether this one did.
 */
export async function fireSchedule(backend: Backend, schedule: Schedule, now: number): Promise<boolean> {
  const spec: ScheduleSpec = JSON.parse(schedule.spec);
  const skip = await mustSkip(backend, spec, schedule);
  const cron = await loadCron();
  const first = schedule.nextAt as number;
  const slots = skip ? [] : slotsToFire(cron, spec, first, now);
  const next = {
    nextAt: cron.nextSlot(spec, Math.max(now, cron.endOfSlot(spec, first))),
    lastAt: slots.at(-1) ?? schedule.lastAt,
  };
  const passed = slots[0] === first ? undefined : ({ slot: first, state: skip ? "skipped" : "missed" } as const);
  return (await saveFiring(backend, schedule, next, { job: spec.job, slots, passed })) !== null;
}
