import { runText } from "@strandwork/core/internal";
import { Card, Facts, FilterLink, Heading, JobLink, None, Time } from "../components/basics.js";
import { NextSlot, Outcome, ScheduleButtons, ZonedTime } from "../components/schedule-parts.js";
import { Table } from "../components/table.js";
import { clip } from "../format.js";
import type { Reader } from "../reader.js";
import type { Rendered } from "../view.js";
import { problem } from "./problem.js";

export async function schedule(read: Reader, name: string): Promise<Rendered> {
  const found = await read.schedule(name);
  if (!found) return problem(404, `There is no schedule “${name}”`, "It may have been removed.");
  const { runs, timezone } = found;
  const ids = runs.flatMap(({ jobId }) => jobId ?? []);
  // Most jobs are removed as they complete, and a link to one would lead nowhere.
  const stored = new Set(await read.ids({ ids }));
  return {
    title: `Schedule ${name}`,
    body: (
      <>
        <Heading title={<bdi>{name}</bdi>} note={`Times are those of ${timezone}.`}>
          <ScheduleButtons schedule={found} runs={read.supports("history")} leaveTo="/schedules" />
        </Heading>
        {found.warnings?.map((warning) => (
          <p class="notice blocked">{warning}</p>
        ))}
        <div class="split" data-key="schedule">
          <Card title="Latest runs">
            <Table
              rows={runs}
              keyOf={({ scheduledFor, jobId }) => `${scheduledFor.getTime()} ${jobId}`}
              empty="No run is recorded."
              columns={[
                { title: "For", cell: ({ scheduledFor }) => <ZonedTime at={scheduledFor} timezone={timezone} /> },
                { title: "Outcome", cell: (run) => <Outcome run={run} /> },
                {
                  title: "Job",
                  cell: ({ jobId }) =>
                    jobId === null ? (
                      <None />
                    ) : stored.has(jobId) ? (
                      <JobLink id={jobId} />
                    ) : (
                      <span class="faint">#{jobId}</span>
                    ),
                },
                { title: "Ended", cell: ({ finishedAt }) => <Time at={finishedAt} /> },
                {
                  title: "Detail",
                  kind: "wide",
                  cell: (run) =>
                    runText(run) ? (
                      <bdi class={run.error ? "value error" : "value"}>{clip(runText(run), 200)}</bdi>
                    ) : (
                      <None />
                    ),
                },
              ]}
            />
          </Card>
          <Card title="Details">
            <Facts
              facts={{
                Cron: <code class="value">{found.cron}</code>,
                Zone: timezone,
                Next: <NextSlot schedule={found} />,
                Job: <FilterLink field="name" value={found.job} />,
                Queue: <FilterLink field="queue" value={found.queue} />,
                Payload: found.preview ? <code>{found.preview}</code> : null,
                "Catches up": found.catchUp,
              }}
            />
          </Card>
        </div>
      </>
    ),
  };
}
