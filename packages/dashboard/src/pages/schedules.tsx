import { FilterLink, Heading, Link, None } from "../components/basics.js";
import { Pager } from "../components/controls.js";
import { NextSlot, Outcome, ScheduleButtons, ZonedTime } from "../components/schedule-parts.js";
import { Table } from "../components/table.js";
import type { Page } from "../view.js";
import { schedule } from "./schedule.js";

const pageSize = 50;

export const schedules: Page = async (read, query) => {
  if (query.name) return schedule(read, query.name);
  const all = await read.schedules();
  const from = Math.max(0, Math.floor(Number(query.from)) || 0);
  const rows = await Promise.all(
    all.slice(from, from + pageSize).map(async (row) => ({ ...row, run: (await read.schedule(row.name, 1))?.runs[0] })),
  );
  return {
    title: "Schedules",
    body: (
      <>
        <Heading title="Schedules" note="Any live worker fires them. Times are in each schedule's own zone." />
        <div class="card">
          <Table
            rows={rows}
            keyOf={(schedule) => schedule.name}
            empty="No schedule is set."
            columns={[
              {
                title: "Schedule",
                kind: "main",
                cell: ({ name, job, queue, preview }) => (
                  <>
                    <Link to="/schedules" query={{ name }} class="value title">
                      {name}
                    </Link>
                    <div class="faint">
                      <FilterLink field="name" value={job} /> in <FilterLink field="queue" value={queue} />
                    </div>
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
              {
                title: "Last",
                cell({ run, lastAt, timezone }) {
                  const at = run?.scheduledFor ?? lastAt;
                  return at ? <ZonedTime at={at} timezone={timezone} /> : <None />;
                },
              },
              { title: "Outcome", cell: ({ run }) => (run ? <Outcome run={run} /> : <None />) },
              { title: "Next", cell: (schedule) => <NextSlot schedule={schedule} /> },
              {
                title: "Action",
                kind: "action",
                cell: (schedule) => <ScheduleButtons schedule={schedule} runs={read.supports("history")} />,
              },
            ]}
          />
          <Pager
            to="/schedules"
            pages={{
              Previous: from > 0 && { from: String(Math.max(0, from - pageSize)) },
              Next: from + pageSize < all.length && { from: String(from + pageSize) },
            }}
          />
        </div>
      </>
    ),
  };
};
