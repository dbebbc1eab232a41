import type { JobDetails, JobInfo, PipelineStatus } from "@strandwork/core";
import { undoText } from "@strandwork/core/internal";
import {
  Badge,
  Card,
  Facts,
  FilterLink,
  Heading,
  JobLink,
  Json,
  Link,
  Meter,
  Time,
  WorkerLink,
} from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { JobHistory, JobLog } from "../components/job-history.js";
import { StepTimeline } from "../components/step-timeline.js";
import { WaitExplanation } from "../components/wait-reason.js";
import { plural, utc } from "../format.js";
import { isUndoRetry, jobActions } from "../job-actions.js";
import { awaitsOthers } from "../rows.js";
import { type Page, useReadOnly } from "../view.js";
import { isEditable } from "./job-edit.js";
import { noJob } from "./problem.js";

const moment = (at: Date | null) =>
  at && (
    <>
      <Time at={at} /> <span class="faint nowrap">{utc(at)}</span>
    </>
  );

const keyLink = (key: string | null) => key && <FilterLink field="key" value={key} />;

const factsOf = (job: JobInfo) => ({
  Name: <FilterLink field="name" value={job.name} />,
  Version: job.version > 1 ? String(job.version) : null,
  Queue: <FilterLink field="queue" value={job.queue} />,
  Tag: <FilterLink field="tag" value={job.tag} />,
  Priority: String(job.priority),
  "ctx.idempotencyKey": job.idempotencyKey,
  Strand: keyLink(job.strand),
  Singleton: keyLink(job.singleton),
  [job.concurrencyKeys.length > 1 ? "Concurrency keys" : "Concurrency key"]:
    job.concurrencyKey && job.concurrencyKeys.map((key, i) => [i > 0 && <br />, keyLink(key)]),
  "Fairness key": job.fairnessKey && <FilterLink field="fairnessKey" value={job.fairnessKey} />,
  Pipeline: job.pipelineId && <Link to={`/pipelines/${job.pipelineId}`}>#{job.pipelineId}</Link>,
  "Called by": job.parentId && <JobLink id={job.parentId} />,
  Children: job.hasSteps ? (
    <Link to="/jobs" query={{ parentId: job.id }}>
      The jobs that it called
    </Link>
  ) : null,
  "Superseded by": job.supersededBy && <JobLink id={job.supersededBy} />,
  Schedule: job.schedule && (
    <Link to="/schedules" query={{ name: job.schedule }} class="value">
      {job.schedule}
    </Link>
  ),
  "Scheduled for": moment(job.scheduledFor),
  Worker: job.workerId && <WorkerLink id={job.workerId} />,
  Crashes: job.crashes || null,
  Interruptions: job.interruptions || null,
  Continued: job.continuations ? plural(job.continuations, "time") : null,
  Enqueued: moment(job.createdAt),
  Due: awaitsOthers(job) ? null : moment(job.runAt),
  Expires: moment(job.expiresAt),
  Started: moment(job.startedAt),
  Ended: moment(job.finishedAt),
});

function Progress({ id, value }: { id: string; value: unknown }) {
  const { done, total } = Object(value);
  const measurable = typeof done === "number" && typeof total === "number" && total > 0;
  return (
    <Card
      title="Progress"
      aside={
        measurable && (
          <>
            <Meter fraction={done / total} name="Progress" /> {Math.floor((done / total) * 100)}%
          </>
        )
      }
    >
      <Json value={value} whole={`/jobs/${id}/progress`} />
    </Card>
  );
}

/** For a step that has failed or was cancelled, by the status of its pipeline. */
const prospects: Partial<Record<PipelineStatus, string>> = {
  halted: "Revive that to run it again.",
  cancelled: "That was cancelled, so the step will not run again.",
  completed: "That has completed.",
};

const EditLink = ({ id }: { id: string }) =>
  useReadOnly() ? null : (
    <Link to={`/jobs/${id}/edit`} class="button">
      Edit
    </Link>
  );

const actionsOf = (job: JobDetails) =>
  jobActions
    .filter(({ states }) => states.includes(job.state))
    .filter((action) => job.pipelineId === null || !action.skipsSteps || isUndoRetry(action, job))
    .filter(({ name }) => !(name === "retry" && job.undo === "done") && !(name === "cancel" && job.unwinding))
    .map((action) => (isUndoRetry(action, job) ? { ...action, label: "Retry undo" } : action));

function UndoNotice({ job }: { job: JobInfo }) {
  const text = undoText(job);
  if (!text) return null;
  const [tone, title] = job.unwinding
    ? ["unwinding", "Unwinding"]
    : job.undo === "done"
      ? ["undone", "Undone"]
      : ["undoLeft", "Undo left"];
  return (
    <p class={`notice ${tone}`} data-key="undo">
      <strong>{title}</strong> {text}
    </p>
  );
}

export const job: Page = async (read, query) => {
  const id = (query.id ?? "").trim().replace(/^#/, "");
  const job = await read.job(id);
  if (!job) return noJob(id);
  const ended = job.state === "failed" || job.state === "cancelled";
  const [steps, log, pipeline] = await Promise.all([
    job.hasSteps && read.steps(id, job.name, Number(query.step ?? 0)),
    read.supports("history") ? read.logs(id, job.name) : [],
    ended && job.pipelineId !== null && read.pipeline(job.pipelineId),
  ]);
  return {
    title: `Job ${id}`,
    body: (
      <>
        <Heading
          title={
            <>
              <bdi>{job.name}</bdi> <span class="faint">#{id}</span> <Badge state={job.state} />
            </>
          }
        >
          {actionsOf(job).map(({ name, label, warning }) => (
            <ActionButton
              action={`jobs/${name}`}
              query={{ ids: job.id }}
              label={label}
              subject={`job ${id}`}
              detail={job.name}
              warning={warning}
              primary={name === "retry" || name === "unhold"}
              leaveTo={name === "destroy" ? "/jobs" : undefined}
            />
          ))}
          {read.supports("edit") && isEditable(job) && <EditLink id={id} />}
          {ended && job.hasSteps && job.pipelineId === null && job.undo !== "unfinished" && (
            <ActionButton
              action="jobs/restart"
              query={{ id }}
              label="Start over"
              subject={`job ${id}`}
              detail={job.name}
              warning="Its stored steps are deleted, and all their work is done again."
              primary={job.undo === "done"}
            />
          )}
          {(job.unwinding || job.suspendedOn === "misfit") && (
            <ActionButton
              action="jobs/forceCancel"
              query={{ id }}
              label="Force cancel"
              subject={`job ${id}`}
              detail={job.name}
              warning="It ends with no more cleanup or undos, so the effects of its steps may stand."
            />
          )}
        </Heading>
        <UndoNotice job={job} />
        {job.waitingOn && (
          <p class={`notice ${job.waitingOn.reason === "misfit" ? "misfit" : job.state}`} data-key="waiting">
            <strong>Why it waits</strong> <WaitExplanation wait={job.waitingOn} />
          </p>
        )}
        {job.cancelling && !job.finishedAt && !job.unwinding && (
          <p class="notice blocked">It was cancelled, and ends when its handler returns.</p>
        )}
        {pipeline && (
          <p class={`notice ${job.state}`}>
            It is a step of <Link to={`/pipelines/${pipeline.id}`}>pipeline #{pipeline.id}</Link>.{" "}
            {prospects[pipeline.status] ?? "That is about to halt, and can then be revived."}
          </p>
        )}
        <div class="split" data-key="job">
          <div>
            {job.progress !== undefined && <Progress id={id} value={job.progress} />}
            {steps && <StepTimeline job={job} page={steps} />}
            <Card title="Payload">
              <Json value={job.payload} whole={`/jobs/${id}/payload`} />
            </Card>
            {job.result !== undefined && (
              <Card title="Result">
                <Json value={job.result} whole={`/jobs/${id}/result`} />
              </Card>
            )}
            <JobHistory job={job} />
            {log.length > 0 && <JobLog lines={log} />}
          </div>
          <Card title="Details">
            <Facts facts={factsOf(job)} />
          </Card>
        </div>
      </>
    ),
  };
};
