import type { JobDetails, JobStep } from "@strandwork/core";
import { misfitAt } from "@strandwork/core/internal";
import { duration, errorText, plural } from "../format.js";
import type { Query } from "../query.js";
import type { StepPage, StepRow } from "../rows.js";
import { useHref, useReadOnly } from "../view.js";
import { Card, JobLink, Time } from "./basics.js";
import { Pager } from "./controls.js";

const tones: Record<JobStep["state"], string> = {
  waiting: "scheduled",
  completed: "completed",
  timedOut: "blocked",
  started: "running",
  retrying: "scheduled",
  stopped: "cancelled",
  failed: "failed",
};

function workStory({ state, attempts, crashes }: StepRow, took: string | null): string {
  const stories: Partial<Record<JobStep["state"], string>> = {
    started: "has started",
    retrying: "is to be tried again",
    stopped: "was stopped",
    failed: `failed after ${took}`,
  };
  const counts = [
    attempts > (state === "retrying" || state === "stopped" || crashes ? 0 : 1) && plural(attempts, "attempt"),
    crashes > 0 && `${crashes} ${crashes > 1 ? "crashes" : "crash"}`,
  ].filter(Boolean);
  return `${stories[state] ?? `completed in ${took}`}${counts.length ? ` (${counts.join(", ")})` : ""}`;
}

function Story({ step }: { step: StepRow }) {
  const { kind, state, childId, until, startedAt, finishedAt } = step;
  const took = finishedAt && duration(Math.max(0, finishedAt.getTime() - startedAt.getTime()));
  const event = <bdi class="value">{step.event}</bdi>;
  if (kind === "patch") return <>is a patch, and the job took the new code</>;
  if (kind === "step" || kind === "undo") return <>{workStory(step, took)}</>;
  if (state === "stopped")
    return (
      <>
        {childId && (
          <>
            called <JobLink id={childId} />, and{" "}
          </>
        )}
        was stopped after {took}
      </>
    );
  if (childId)
    return (
      <>
        called <JobLink id={childId} />, {took ? `which ${state} after ${took}` : "and waits for it"}
      </>
    );
  if (state === "failed") return <>failed after {took}</>;
  if (kind === "sleep")
    return took ? (
      <>slept for {took}</>
    ) : (
      <>
        sleeps, and wakes <Time at={until} />
      </>
    );
  if (took)
    return state === "timedOut" ? (
      <>
        gave up on {event} after {took}
      </>
    ) : (
      <>
        got {event} after {took}
      </>
    );
  return (
    <>
      waits for {event}
      {until && (
        <>
          , and gives up <Time at={until} />
        </>
      )}
    </>
  );
}

function EmitForm({ event }: { event: string }) {
  const action = useHref("/actions/events/emit", { key: event });
  if (useReadOnly()) return null;
  return (
    <form class="fields" method="dialog" autocomplete="off" data-action={action} aria-label={`Emit ${event}`}>
      <label>
        Payload, as JSON
        <input name="payload" placeholder="Optional" autocapitalize="off" spellcheck={false} />
      </label>
      <button type="submit">Emit event</button>
    </form>
  );
}

const Misfit = ({ asked }: { asked: string | null }) => (
  <p>
    <strong class="error">It does not fit the deployed code.</strong>{" "}
    {asked === null ? (
      "The handler no longer asks for it."
    ) : (
      <>
        The handler asks for{" "}
        <strong>
          <bdi class="value">{asked}</bdi>
        </strong>{" "}
        instead.
      </>
    )}{" "}
    Put the change under <code>ctx.patched</code>, or give a renamed step its old name as <code>was</code>. To give the
    job up, cancel it with force.
  </p>
);

interface StepProps {
  step: StepRow;
  /** The job has not ended, so an event could still move it on. */
  live: boolean;
  misfit: { asked: string | null } | undefined;
}

const Step = ({ step, live, misfit }: StepProps) => (
  <li class={misfit ? "misfit" : tones[step.state]} data-key={String(step.index)}>
    <p>
      <strong>
        {step.kind === "undo" && <em>Undo of </em>}
        <bdi>{step.name}</bdi>
      </strong>{" "}
      <Story step={step} />{" "}
      <span class="faint nowrap">
        · began <Time at={step.startedAt} />
      </span>
    </p>
    {misfit && <Misfit asked={misfit.asked} />}
    {step.error && (
      <p class={`${step.state === "stopped" ? "faint" : "error"} message`}>
        {step.state === "retrying" && "Last error: "}
        {errorText(step.error)}
      </p>
    )}
    {step.result.length > 160 ? (
      <details>
        <summary>Result</summary>
        <pre>{step.result}</pre>
      </details>
    ) : (
      step.result && <code class="message">{step.result}</code>
    )}
    {live && step.state === "waiting" && step.event !== null && <EmitForm event={step.event} />}
  </li>
);

export function StepTimeline({ job, page }: { job: JobDetails; page: StepPage }) {
  const from = (index: number | undefined): Query | false => index !== undefined && { step: String(index) };
  return (
    <Card title="Steps">
      <ol class="attempts">
        {page.steps.map((step) => (
          <Step step={step} live={job.finishedAt === null} misfit={misfitAt(job, step)} />
        ))}
      </ol>
      <Pager to={`/jobs/${job.id}`} pages={{ "Earlier steps": from(page.earlier), "Later steps": from(page.later) }} />
    </Card>
  );
}
