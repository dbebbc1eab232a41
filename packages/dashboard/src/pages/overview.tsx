import { jobStates, type QueueStats, type WorkerInfo } from "@strandwork/core";
import { longWait } from "@strandwork/core/internal";
import { Attention } from "../components/attention.js";
import { Badge, Card, CountLink, FilterLink, Heading, Link, None } from "../components/basics.js";
import { bucketsOf, Chart } from "../components/chart.js";
import { ActionButton } from "../components/controls.js";
import { JobTable } from "../components/job-table.js";
import { type Column, Table } from "../components/table.js";
import { Versions } from "../components/versions.js";
import { countLimit } from "../count-limit.js";
import { bounded, duration, label, number, plural, sum } from "../format.js";
import { choice } from "../query.js";
import type { Page } from "../view.js";

const hours = { "1h": 1, "6h": 6, "24h": 24 };
const periods = Object.keys(hours) as (keyof typeof hours)[];

const servers = (workers: WorkerInfo[], queue: string) =>
  workers.filter((worker) => worker.alive && worker.queues.includes(queue)).length;

const depthColumns = (["ready", "running", "blocked", "scheduled", "held"] as const).map(
  (state): Column<QueueStats> => ({
    title: label(state),
    kind: "number",
    cell: (queue) => <CountLink count={queue[state]} query={{ state, queue: queue.name }} />,
  }),
);

const Queues = ({ queues, workers }: { queues: QueueStats[]; workers: WorkerInfo[] }) => (
  <Table
    rows={queues}
    keyOf={(queue) => queue.name}
    empty="No queue has an unfinished job."
    columns={[
      {
        title: "Queue",
        kind: "main",
        cell: ({ name, paused }) => (
          <>
            <FilterLink field="queue" value={name} /> {paused && <Badge state="paused" />}
          </>
        ),
      },
      ...depthColumns,
      {
        title: "Runnable",
        kind: "number",
        cell: ({ runnable, capped }) =>
          capped ? `${number(Math.min(runnable, countLimit))}+` : runnable ? number(runnable) : <None />,
      },
      {
        title: "Oldest wait",
        kind: "number",
        cell: ({ oldestReadyAt, oldestWait, capped }) =>
          oldestReadyAt ? (
            <span class={oldestWait >= longWait ? "error" : ""}>
              {duration(oldestWait)}
              {capped && "+"}
            </span>
          ) : (
            <None />
          ),
      },
      {
        title: "Workers",
        kind: "number",
        cell: ({ name }) => servers(workers, name) || <span class="error">0</span>,
      },
      {
        title: "Action",
        kind: "action",
        cell: ({ name, paused }) => (
          <ActionButton
            action={paused ? "queues/resume" : "queues/pause"}
            query={{ queue: name }}
            label={paused ? "Resume" : "Pause"}
            subject={`the queue “${name}”`}
            warning={paused ? undefined : "No worker will take its jobs until it is resumed."}
          />
        ),
      },
    ]}
  />
);

export const overview: Page = async (read, query, refresh) => {
  const period = choice(query, "period", periods) ?? "1h";
  const span = hours[period] * 3_600_000;
  const [counts, queues, activity, workers, failures] = await Promise.all([
    read.stateCounts(),
    read.queues(),
    read.activity(span),
    read.workers(),
    read.jobs({ state: "failed" }, { limit: 5, order: "desc" }),
  ]);
  // Over a large store this can take a second, so it is left to the page's first live update, which then comes at once.
  const problems = refresh || sum(Object.values(counts)) <= countLimit ? await read.problems() : undefined;
  // Counting them reads every job, which an application with no versions should not pay for.
  const versioned = problems && (workers.some((worker) => worker.versions) || problems.some(({ version }) => version));
  const versions = versioned ? await read.versions() : [];
  const buckets = bucketsOf(activity ?? [], span);
  const failed = sum(buckets.map((bucket) => bucket.failed));
  const ended = failed + sum(buckets.map((bucket) => bucket.completed));
  const alive = workers.filter((worker) => worker.alive);
  const slots = plural(sum(alive.map((worker) => worker.concurrency)), "slot");
  return {
    title: "Overview",
    body: (
      <>
        <Heading
          title="Overview"
          note={alive.length ? `${plural(alive.length, "worker")}, ${slots}` : "No live worker"}
        >
          <nav class="switch" aria-label="Period of the charts">
            {periods.map((one) => (
              <Link to="/" query={{ period: one }} current={one === period}>
                {one}
              </Link>
            ))}
          </nav>
        </Heading>
        <Attention problems={problems} />
        <nav class="tiles" aria-label="Jobs by state">
          {jobStates.map((state) => (
            <Link to="/jobs" query={{ state }} class={state}>
              <span>{label(state)}</span> <strong class={counts[state] ? "" : "faint"}>{bounded(counts[state])}</strong>
            </Link>
          ))}
        </nav>
        {activity && (
          <div class="halves" data-key="charts">
            <Chart title="Throughput" series="completed" buckets={buckets} summary={`completed in ${period}`} />
            <Chart
              title="Failures"
              series="failed"
              buckets={buckets}
              summary={failed ? `failed, ${((failed / ended) * 100).toFixed(1)}% of attempts` : `failed in ${period}`}
            />
          </div>
        )}
        <div id="queues">
          <Card title="Queues">
            <Queues queues={queues} workers={workers} />
          </Card>
        </div>
        {versions.length > 0 && (
          <Card title="Versions">
            <Versions versions={versions} />
          </Card>
        )}
        {failures.length > 0 && (
          <Card
            title="Newest failed jobs"
            aside={
              <Link to="/jobs" query={{ state: "failed" }}>
                See all
              </Link>
            }
          >
            <JobTable jobs={failures} empty="" />
          </Card>
        )}
      </>
    ),
  };
};
