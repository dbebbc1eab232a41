import { liveWorkers, serves } from "../admin/workers.js";
import type { Backend, WorkerDetails } from "../backend/backend.js";
import type { NewJob } from "../backend/job.js";
import type { Schedule } from "../backend/schedules.js";
import { handlerName } from "../policy/cursor.js";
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
async function isUnfinished(backend: Backend, { lastJobId }: Schedule) {
  for (let id = lastJobId; id !== null; ) {
    const [job] = await backend.findJobs({ ids: [id] }, { limit: 1 });
    if (job && !isFinal(job.stage)) return true;
    id = job?.supersededBy ?? null;
  }
  return false;
}

export const mustSkip = async (backend: Backend, { skipIfUnfinished }: ScheduleSpec, schedule: Schedule) =>
  skipIfUnfinished && isUnfinished(backend, schedule);

/** Enough that a deploy, or workers that start on demand, cost no run. */
const smallestPile = 10;

/** How many of its jobs may wait while no worker takes them. */
export const largestPile = ({ catchUp, maxCatchUp }: ScheduleSpec) =>
  Math.max(smallestPile, catchUp === "all" ? maxCatchUp : 0);

/** What the worker that fires a schedule takes itself. */
type Served = Pick<WorkerDetails, "queues" | "names">;

/** How many of its jobs wait for a worker that is not there. */
async function pileOf(backend: Backend, schedule: Schedule, job: NewJob, now: number, own: Served) {
  const [queue, name] = [job.queue, handlerName(job)];
  if (schedule.lastJobId === null || (own.queues.includes(queue) && own.names.includes(name))) return 0;
  if ((await liveWorkers(backend, now)).some((worker) => serves(worker, queue, name))) return 0;
  return (await isUnfinished(backend, schedule)) ? Math.max(1, schedule.unserved) : 0;
}

/**
 * Any worker may try. The revision lets exactly one succeed, whatever has become of the slot's job by then.
 * Says whether this one did.
 */
export async function fireSchedule(backend: Backend, schedule: Schedule, now: number, own: Served): Promise<boolean> {
  const spec: ScheduleSpec = JSON.parse(schedule.spec);
  const skip = await mustSkip(backend, spec, schedule);
  const cron = await loadCron();
  const first = schedule.nextAt as number;
  const pile = await pileOf(backend, schedule, spec.job, now, own);
  const room = Math.max(0, largestPile(spec) - pile);
  const slots = skip || !room ? [] : slotsToFire(cron, spec, first, now).slice(-room);
  const next = {
    nextAt: cron.nextSlot(spec, Math.max(now, cron.endOfSlot(spec, first))),
    lastAt: slots.at(-1) ?? schedule.lastAt,
    unserved: pile && pile + slots.length,
  };
  const state = skip ? "skipped" : room ? "missed" : "unserved";
  const passed = slots[0] === first ? undefined : ({ slot: first, state } as const);
  return (await saveFiring(backend, schedule, next, { job: spec.job, slots, passed })) !== null;
}
