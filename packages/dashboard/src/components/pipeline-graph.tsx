import type { StepInfo } from "@strandwork/core";
import { label, number } from "../format.js";
import { Link } from "./basics.js";

type Status = keyof StepInfo["counts"];

const byUrgency: Status[] = ["failed", "in_progress", "pending", "cancelled", "completed"];
const statusOf = (step: StepInfo) => byUrgency.find((status) => step.counts[status]) ?? "unreached";

function Step({ step, pipelineId }: { step: StepInfo; pipelineId: string }) {
  const statuses = byUrgency.filter((status) => step.counts[status]).reverse();
  return (
    <div class={`step ${statusOf(step)}`}>
      <span class="kind">
        {step.kind}
        {step.kind === "divert" && <bdi>: {step.route ?? "otherwise"}</bdi>}
      </span>
      {statuses.some((status) => status !== "completed") ? (
        <Link to="/jobs" query={{ pipelineId, name: step.name }} class="title">
          {step.name}
        </Link>
      ) : (
        <span class="title">{step.name}</span>
      )}
      <span class="counts">
        {statuses.map((status) => (
          <span class={`badge ${status}`}>
            {number(step.counts[status])} {label(status).toLowerCase()}
          </span>
        ))}
        {!statuses.length && <span class="faint">not reached</span>}
      </span>
    </div>
  );
}

/** A level of more steps is wrapped in a box, since a phone would otherwise show only an empty corner of the graph. */
const isWide = (level: StepInfo[]) => level.length > 3;
/** The edges of such a box meet in its middle. */
const endsOf = (level: StepInfo[]) =>
  isWide(level) ? [level.find((step) => statusOf(step) !== "unreached") ?? (level[0] as StepInfo)] : level;

/** Each level shares its width equally among its steps, so the curves can be drawn without measuring anything. */
function Edges({ from, to }: { from: StepInfo[]; to: StepInfo[] }) {
  const x = (i: number, level: StepInfo[]) => (((i + 0.5) / level.length) * 100).toFixed(2);
  return (
    <svg viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
      {from.flatMap((source, i) =>
        to.map((target, j) => (
          <path
            class={[source, target].map(statusOf).includes("unreached") ? "unreached" : undefined}
            d={`M${x(i, from)} 0C${x(i, from)} 7 ${x(j, to)} 3 ${x(j, to)} 10`}
          />
        )),
      )}
    </svg>
  );
}

export function PipelineGraph({ steps, pipelineId }: { steps: StepInfo[]; pipelineId: string }) {
  const levels = [...new Set(steps.map((step) => step.level))].map((n) => steps.filter((step) => step.level === n));
  return (
    <div class="graph">
      <ol>
        {levels.map((level, i) => (
          <li>
            {i > 0 && <Edges from={endsOf(levels[i - 1] as StepInfo[])} to={endsOf(level)} />}
            <div class={isWide(level) ? "level wide" : "level"}>
              {level.map((step) => (
                <Step step={step} pipelineId={pipelineId} />
              ))}
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
}
