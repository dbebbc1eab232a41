import type { JobDetails, JobInfo } from "@strandwork/core";
import {
  Badge,
  Card,
  Empty,
  Facts,
  FilterLink,
  Heading,
  JobLink,
  Json,
  Link,
  Meter,
  Time,
} from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { StepTimeline } from "../components/step-timeline.js";
import { WaitExplanation } from "../components/wait-reason.js";
import { duration, errorText, utc } from "../format.js";
import { jobActions } from "../job-actions.js";
import { awaitsOthers } from "../rows.js";
import type { Page } from "../view.js";
import { problem } from "./problem.js";

const moment = (at: Date | null) =>
  at && (
    <>
      <Time at={at} /> <span class="faint nowrap">{utc(at)}</span>
    </>
  );

const keyLink = (key: string | null) => key && <FilterLink field="key" value={key} />;

const factsOf = (job: JobInfo) => ({
  Name: <FilterLink field="name" value={job.name} />,
  Queue: <FilterLink field="queue" value={job.queue} />,
  Tag: <FilterLink field="tag" value={job.tag} />,
  Priority: String(job.priority),
  Strand: keyLink(job.strand),
  Singleton: keyLink(job.singleton),
  [job.concurrencyKeys.length > 1 ? "Concurrency keys" : "Concurrency key"]:
    job.concurrencyKey && job.concurrencyKeys.map((key, i) => [i > 0 && <br />, keyLink(key)]),
  "Fairness key": job.fairnessKey && <FilterLink field="fairnessKey" value={job.fairnessKey} />,
  Pipeline: job.pipelineId && <Link to={`/pipelines/${job.pipelineId}`}>#{job.pipelineId}</Link>,
  "Called by": job.parentId && <JobLink id={job.parentId} />,
  "Superseded by": job.supersededBy && <JobLink id={job.supersededBy} />,
  Worker: job.workerId && <Link to="/workers">{job.workerId}</Link>,
  Crashes: job.crashes || null,
  Enqueued: moment(job.createdAt),
  Due: awaitsOthers(job) ? null : moment(job.runAt),
  Expires: moment(job.expiresAt),
  Started: moment(job.startedAt),
  Ended: moment(job.finishedAt),
});

function Attempts({ job }: { job: JobInfo }) {
  const current = (job.state === "running" || job.state === "completed") && job.startedAt;
  if (!current && !job.errors.length) return <Empty>No attempt has failed or completed.</Empty>;
  return (
    <ol class="attempts">
      {current && (
        <li class={job.state} data-key="current">
          <p>
            <strong>Attempt {job.attempts}</strong> {job.finishedAt ? "completed in" : "has been running for"}{" "}
            {duration(Math.max(0, (job.finishedAt?.getTime() ?? Date.now()) - current.getTime()))}
          </p>
        </li>
      )}
      {job.errors.toReversed().map(({ attempt, at, stack, step, ...error }) => (
        <li class="failed" data-key={`${attempt} ${at.getTime()}`}>
          <p>
            <strong>Attempt {attempt}</strong> failed <Time at={at} />
            {step && (
              <>
                {" "}
                in the step <bdi class="value">{step}</bdi>
              </>
            )}
          </p>
          <p class="error message">{errorText(error)}</p>
          {stack?.match(/^Caused by: .*/gm)?.map((cause) => (
            <p class="message">{cause}</p>
          ))}
          {stack && (
            <details>
              <summary>Stack trace</summary>
              <pre>{stack}</pre>
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}

function Progress({ value }: { value: unknown }) {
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
      <Json value={value} />
    </Card>
  );
}

const actionsOf = (job: JobDetails) =>
  jobActions
    .filter(({ states }) => states.includes(job.state))
    .filter(({ skipsSteps }) => job.pipelineId === null || !skipsSteps);

export const job: Page = async (read, query) => {
  const id = (query.id ?? "").trim().replace(/^#/, "");
  const job = await read.job(id);
  if (!job) {
    return problem(404, `There is no job ${id}`, "A job is removed when it completes, unless it has keepCompleted.");
  }
  const steps = job.hasSteps && (await read.steps(id, Number(query.step ?? 0)));
  const ended = job.state === "failed" || job.state === "cancelled";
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
          {ended && job.hasSteps && job.pipelineId === null && (
            <ActionButton
              action="jobs/restart"
              query={{ id }}
              label="Start over"
              subject={`job ${id}`}
              detail={job.name}
              warning="Its stored steps are deleted, and all their work is done again."
            />
          )}
        </Heading>
        {job.waitingOn && (
          <p class={`notice ${job.state}`} data-key="waiting">
            <strong>Why it waits</strong> <WaitExplanation wait={job.waitingOn} />
          </p>
        )}
        {job.cancelling && !job.finishedAt && (
          <p class="notice blocked">It was cancelled, and ends when its handler returns.</p>
        )}
        {job.state === "failed" && job.pipelineId && (
          <p class="notice failed">
            It is a step of <Link to={`/pipelines/${job.pipelineId}`}>pipeline #{job.pipelineId}</Link>. Revive that to
            run it again.
          </p>
        )}
        <div class="split" data-key="job">
          <div>
            {job.progress !== undefined && <Progress value={job.progress} />}
            {steps && <StepTimeline id={id} page={steps} live={job.finishedAt === null} />}
            <Card title="Payload">
              <Json value={job.payload} />
            </Card>
            {job.result !== undefined && (
              <Card title="Result">
                <Json value={job.result} />
              </Card>
            )}
            <Card title="Attempts" aside={`${job.attempts} of ${job.maxAttempts} used`}>
              <Attempts job={job} />
            </Card>
          </div>
          <Card title="Details">
            <Facts facts={factsOf(job)} />
          </Card>
        </div>
      </>
    ),
  };
};
