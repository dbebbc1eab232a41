import { isOverdue } from "../components/attention.js";
import { Badge, FilterLink, Heading, JobLink, Time } from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { Table } from "../components/table.js";
import type { Page } from "../view.js";

export const schedules: Page = async (read) => ({
  title: "Schedules",
  body: (
    <>
      <Heading title="Schedules" note="Any live worker fires them." />
      <div class="card">
        <Table
          rows={await read.schedules()}
          keyOf={(schedule) => schedule.name}
          empty="No schedule is set."
          columns={[
            {
              title: "Schedule",
              kind: "main",
              cell: ({ name, preview }) => (
                <>
                  <bdi class="title">{name}</bdi>
                  <code class="line">{preview}</code>
                </>
              ),
            },
            {
              title: "Timing",
              cell: ({ cron, timezone }) => (
                <>
                  <code class="value">{cron}</code>
                  <div class="faint">{timezone}</div>
                </>
              ),
            },
            { title: "Job", cell: ({ job }) => <FilterLink field="name" value={job} /> },
            { title: "Queue", cell: ({ queue }) => <FilterLink field="queue" value={queue} /> },
            {
              title: "Last",
              kind: "number",
              cell: ({ lastAt, lastJobId }) => (
                <>
                  <Time at={lastAt} /> {lastJobId && <JobLink id={lastJobId} />}
                </>
              ),
            },
            {
              title: "Next",
              kind: "number",
              cell: (schedule) => (
                <>
                  {isOverdue(schedule) && <Badge state="overdue" />} <Time at={schedule.nextAt} />
                </>
              ),
            },
            {
              title: "Action",
              kind: "action",
              cell: ({ name, version, job, cron, timezone }) => (
                <ActionButton
                  action="schedules/remove"
                  query={{ name, was: version }}
                  detail={`${job}, at ${cron} (${timezone})`}
                  label="Remove"
                  subject={`the schedule “${name}”`}
                  warning="It stops firing until the application sets it again."
                />
              ),
            },
          ]}
        />
      </div>
    </>
  ),
});
