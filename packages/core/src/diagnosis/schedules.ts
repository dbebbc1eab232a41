import { liveWorkers, serves } from "../admin/workers.js";
import type { Schedule } from "../backend/schedules.js";
import { handlerName } from "../policy/cursor.js";
import { nameAndVersion } from "../policy/versions.js";
import { largestPile, type ScheduleSpec } from "../schedules/fire.js";
import { pagesOf } from "../schedules/pacing.js";
import { quote, relative } from "../support/words.js";
import { type Check, longWait, worst } from "./problem.js";

export const idleSchedules: Check = async function* ({ backend }, now) {
  const all: Schedule[] = [];
  if (backend.schedules) for await (const page of pagesOf(backend.schedules)) all.push(...page);
  const first = (test: (schedule: Schedule) => boolean) => all.filter(test).slice(0, worst.limit);
  for (const { name, nextAt } of first(({ nextAt }) => nextAt !== null && now - nextAt > longWait)) {
    const message = `Schedule ${quote(name)} was due ${relative(new Date(Number(nextAt)), now)}, and no worker has fired it.`;
    yield { kind: "overdue", level: "error", message, schedule: name };
  }
  const workers = all.some(({ unserved }) => unserved) ? await liveWorkers(backend, now) : [];
  const specOf = ({ spec }: Schedule): ScheduleSpec => JSON.parse(spec);
  const lacksWorker = ({ job }: ScheduleSpec) => !workers.some((worker) => serves(worker, job.queue, handlerName(job)));
  for (const schedule of first((one) => one.unserved > 0 && one.nextAt !== null && lacksWorker(specOf(one)))) {
    const spec = specOf(schedule);
    const most = largestPile(spec);
    const effect =
      schedule.unserved < most
        ? `It will stop firing when ${most} of them wait`
        : "It has stopped firing until one does";
    const message = `Schedule ${quote(schedule.name)} enqueues ${nameAndVersion({ name: spec.job.name, version: spec.job.settings.version })} jobs, which no live worker takes. ${effect}. If the job is gone for good, remove the schedule.`;
    yield { kind: "unserved", level: "error", message, schedule: schedule.name };
  }
  for (const { name } of first(({ nextAt }) => nextAt === null))
    yield { kind: "paused", level: "warning", message: `Schedule ${quote(name)} is paused.`, schedule: name };
};
