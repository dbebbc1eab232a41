import type { ScheduleRun } from "@strandwork/core";
import { longWait, zonedTime } from "@strandwork/core/internal";
import type { ScheduleRow } from "../rows.js";
import { Badge, Time } from "./basics.js";
import { ActionButton } from "./controls.js";

/** A moment by the clocks of the schedule's zone, and how far off it is. */
export const ZonedTime = ({ at, timezone }: { at: Date; timezone: string }) => (
  <>
    {zonedTime(at, timezone)
      .split(" ")
      .map((part) => [<span class="nowrap">{part}</span>, " "])}
    <div class="faint">
      <Time at={at} />
    </div>
  </>
);

export const NextSlot = ({ schedule: { nextAt, timezone } }: { schedule: ScheduleRow }) =>
  nextAt ? (
    <>
      {nextAt.getTime() < Date.now() - longWait && <Badge state="overdue" />}{" "}
      <ZonedTime at={nextAt} timezone={timezone} />
    </>
  ) : (
    <Badge state="paused" />
  );

export const Outcome = ({ run }: { run: ScheduleRun }) => (
  <>
    <Badge state={run.state} /> {run.manual && <span class="faint nowrap">by hand</span>}
  </>
);

export function ScheduleButtons({
  schedule,
  runs,
  leaveTo,
}: {
  schedule: ScheduleRow;
  runs: boolean;
  leaveTo?: string;
}) {
  const { name, version, paused, job, cron, timezone } = schedule;
  const about = { query: { name }, subject: `the schedule “${name}”`, detail: `${job}, at ${cron} (${timezone})` };
  return (
    <>
      {runs && (
        <ActionButton
          {...about}
          action="schedules/runNow"
          label="Run now"
          warning="Its job is enqueued once more, beside its usual runs."
        />
      )}{" "}
      {paused ? (
        <ActionButton {...about} action="schedules/resume" label="Resume" />
      ) : (
        <ActionButton
          {...about}
          action="schedules/pause"
          label="Pause"
          warning="The runs that it misses are not made up for."
        />
      )}{" "}
      <ActionButton
        {...about}
        action="schedules/remove"
        query={{ name, was: version }}
        label="Remove"
        warning="It stops firing until the application sets it again."
        leaveTo={leaveTo}
      />
    </>
  );
}
