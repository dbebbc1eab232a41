import type { JobStep } from "@strandwork/core";
import { duration, errorText } from "../format.js";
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

function Story({ step }: { step: StepRow }) {
  const { kind, state, childId, until, startedAt, finishedAt } = step;
  const took = finishedAt && duration(Math.max(0, finishedAt.getTime() - startedAt.getTime()));
  const event = <bdi class="value">{step.event}</bdi>;
  if (childId)
    return (
      <>
        called <JobLink id={childId} />, {took ? `which ${state} after ${took}` : "and waits for it"}
      </>
    );
  if (kind === "step") return <>{`${state} ${state === "failed" ? "after" : "in"} ${took}`}</>;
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

const Step = ({ step, live }: { step: StepRow; live: boolean }) => (
  <li class={tones[step.state]} data-key={String(step.index)}>
    <p>
      <strong>
        <bdi>{step.name}</bdi>
      </strong>{" "}
      <Story step={step} />{" "}
      <span class="faint nowrap">
        · began <Time at={step.startedAt} />
      </span>
    </p>
    {step.error && <p class="error message">{errorText(step.error)}</p>}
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

/** `live`: the job has not ended, so an event could still move it on. */
export function StepTimeline({ id, page, live }: { id: string; page: StepPage; live: boolean }) {
  const from = (index: number | undefined): Query | false => index !== undefined && { step: String(index) };
  return (
    <Card title="Steps">
      <ol class="attempts">
        {page.steps.map((step) => (
          <Step step={step} live={live} />
        ))}
      </ol>
      <Pager to={`/jobs/${id}`} pages={{ "Earlier steps": from(page.earlier), "Later steps": from(page.later) }} />
    </Card>
  );
}
