import { undoLabel } from "@strandwork/core/internal";
import { clip, errorText } from "../format.js";
import { awaitsOthers, type JobRow } from "../rows.js";
import { Badge, FilterLink, Link, None, Time } from "./basics.js";
import { Table } from "./table.js";

function Summary({ job }: { job: JobRow }) {
  const error = job.state === "completed" ? undefined : job.lastError;
  return (
    <>
      <Link to={`/jobs/${job.id}`} class="title">
        <bdi>{job.name}</bdi> <span class="faint">#{job.id}</span>
      </Link>
      <code class="line">{job.preview}</code>
      {error && <span class="line error">{clip(errorText(error), 200)}</span>}
    </>
  );
}

function State({ job }: { job: JobRow }) {
  const undo = undoLabel(job);
  return (
    <>
      <Badge state={job.cancelling && !job.finishedAt ? "cancelling" : job.state} />
      {undo && <span class={`line ${job.undo === "unfinished" ? "error" : "faint"}`}>{undo}</span>}
    </>
  );
}

function When({ job }: { job: JobRow }) {
  if (job.suspendedOn === "misfit") return <span class="error nowrap">waits for code that fits</span>;
  if (awaitsOthers(job))
    return <span class="faint nowrap">waits for {job.suspendedOn === "event" ? "an event" : "a child"}</span>;
  const [word, at] = job.finishedAt
    ? ["ended", job.finishedAt]
    : job.state === "running"
      ? ["started", job.startedAt]
      : [job.suspendedOn ? "wakes" : "due", job.runAt];
  return (
    <span class="nowrap">
      <span class="faint">{word}</span> <Time at={at} />
    </span>
  );
}

function Key({ job }: { job: JobRow }) {
  const key = job.strand ?? job.singleton ?? job.concurrencyKey;
  const others = [job.strand, job.singleton, ...job.concurrencyKeys].filter((one) => one !== null).length - 1;
  if (key === null) return <None />;
  return (
    <>
      <FilterLink field="key" value={key} />
      {others > 0 && <span class="faint"> +{others}</span>}
    </>
  );
}

export const JobTable = ({ jobs, empty, ticks = false }: { jobs: JobRow[]; empty: string; ticks?: boolean }) => (
  <Table
    rows={jobs}
    keyOf={(job) => job.id}
    empty={empty}
    columns={[
      ticks && {
        title: "Select",
        kind: "tick",
        cell: ({ id, state }) => (
          <input
            type="checkbox"
            name="id"
            value={id}
            data-state={state}
            autocomplete="off"
            aria-label={`Select job ${id}`}
          />
        ),
      },
      { title: "Job", kind: "main", cell: (job) => <Summary job={job} /> },
      { title: "State", cell: (job) => <State job={job} /> },
      { title: "Queue", cell: (job) => <FilterLink field="queue" value={job.queue} /> },
      { title: "Key", cell: (job) => <Key job={job} /> },
      jobs.some((job) => job.fairnessKey !== null) && {
        title: "Tenant",
        cell: ({ fairnessKey }) =>
          fairnessKey === null ? <None /> : <FilterLink field="fairnessKey" value={fairnessKey} />,
      },
      { title: "Attempts", kind: "number", cell: (job) => `${job.attempts} / ${job.maxAttempts}` },
      { title: "When", kind: "number", cell: (job) => <When job={job} /> },
    ]}
  />
);
