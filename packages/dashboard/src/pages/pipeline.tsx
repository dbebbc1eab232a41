import type { PipelineInfo } from "@strandwork/core";
import { Badge, Card, Heading, Json, Link, Time } from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { JobTable } from "../components/job-table.js";
import { PipelineGraph } from "../components/pipeline-graph.js";
import { bounded, duration, label } from "../format.js";
import type { Page } from "../view.js";
import { noPipeline } from "./problem.js";

const Runs = ({ runs }: Pick<PipelineInfo, "runs">) => (
  <ol class="attempts">
    {runs.toReversed().map(({ number, status, startedAt, finishedAt, reason }) => (
      <li class={status} data-key={number}>
        <p>
          <strong>Run {number}</strong> {label(status).toLowerCase()} {finishedAt && <Time at={finishedAt} />}
          {startedAt && finishedAt && `, after ${duration(Math.max(0, finishedAt.getTime() - startedAt.getTime()))}`}
        </p>
        {reason && <p class="error message">{reason}</p>}
      </li>
    ))}
  </ol>
);

const halts: Record<NonNullable<PipelineInfo["code"]>, string> = {
  step_failed: "A step failed.",
  step_cancelled: "A step was cancelled.",
  unknown_shape: "No step is at fault: no worker had the definition that this run began with.",
};

export const pipeline: Page = async (read, { id = "" }) => {
  const pipeline = await read.pipeline(id);
  if (!pipeline) return noPipeline(id);
  const { name, status, steps } = pipeline;
  // Not by the steps' counts: the jobs that gather and spread branches are no step's, and can fail too.
  const failed = { pipelineId: id, state: "failed" } as const;
  const [failures, failedCount] = await Promise.all([read.jobs(failed, { limit: 5 }), read.count(failed)]);
  const about = { query: { id }, subject: `pipeline ${id}`, detail: name };
  return {
    title: `Pipeline ${id}`,
    body: (
      <>
        <Heading
          title={
            <>
              <bdi>{name}</bdi> <span class="faint">#{id}</span> <Badge state={status} />
            </>
          }
        >
          {status === "halted" && <ActionButton {...about} action="pipelines/revive" label="Revive" primary />}
          {status !== "completed" && status !== "cancelled" && (
            <ActionButton
              {...about}
              action="pipelines/cancel"
              label="Cancel"
              warning="It cannot be revived afterwards."
            />
          )}
        </Heading>
        {pipeline.code && (
          <p class="notice halted" data-key="halt">
            <strong>Why it halted</strong> {halts[pipeline.code]} <code>{pipeline.code}</code>
          </p>
        )}
        {failures.length > 0 && (
          <Card
            title="Failed steps"
            aside={
              <>
                {status === "halted" && "Reviving redoes only what did not complete. "}
                {failedCount > failures.length && (
                  <Link to="/jobs" query={failed}>
                    See all {bounded(failedCount)}
                  </Link>
                )}
              </>
            }
          >
            <JobTable jobs={failures} empty="" />
          </Card>
        )}
        <div class="split" data-key="pipeline">
          <Card
            title="Steps"
            aside={
              <Link to="/jobs" query={{ pipelineId: id }}>
                See its jobs
              </Link>
            }
          >
            <PipelineGraph steps={steps} pipelineId={id} />
          </Card>
          <div>
            <Card title="Runs">
              <Runs runs={pipeline.runs} />
            </Card>
            <Card title="Input">
              <Json value={pipeline.input} whole={`/pipelines/${id}/input`} />
            </Card>
            {status === "completed" && (
              <Card title="Output">
                <Json value={pipeline.output} whole={`/pipelines/${id}/output`} />
              </Card>
            )}
          </div>
        </div>
      </>
    ),
  };
};
