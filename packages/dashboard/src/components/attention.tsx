import type { Problem } from "@strandwork/core";
import type { Query } from "../query.js";
import { Link } from "./basics.js";

const mostShown = 8;

/** The page that shows more about a problem, and has the buttons that mend it. */
function placeOf({
  kind,
  queue,
  name,
  version,
  key,
  tenant,
  jobId,
  workerId,
  pipelineId,
  schedule,
}: Problem): [text: string, to: string, query?: Query] {
  if (jobId) return ["See the job", `/jobs/${jobId}`];
  if (pipelineId) return ["See the pipeline", `/pipelines/${pipelineId}`];
  if (workerId) return ["See the worker", "/workers", { id: workerId }];
  if (schedule) return ["See the schedule", "/schedules", { name: schedule }];
  if (tenant) return ["See tenants", "/tenants"];
  if (key) return ["See keys", "/keys"];
  if (kind === "inbox" || kind === "inboxStalled") return ["See workers", "/workers"];
  if (kind === "backlog") return ["See the jobs", "/jobs", { queue, when: "due" }];
  const states: Partial<Record<Problem["kind"], string>> = {
    held: "held",
    retrying: "scheduled",
    failed: "failed",
  };
  return ["See the jobs", "/jobs", { state: states[kind], queue, name, version: version?.toString() }];
}

function Item({ problem }: { problem: Problem }) {
  const { level, message, ...about } = problem;
  const [text, to, query] = placeOf(problem);
  return (
    <li class={level === "error" ? "failed" : "blocked"} data-key={JSON.stringify(about)}>
      <bdi>{message}</bdi>{" "}
      <Link to={to} query={query}>
        {text}
      </Link>
    </li>
  );
}

/** `problems` is `undefined` while they are still being looked for. */
export function Attention({ problems }: { problems: Problem[] | undefined }) {
  if (problems?.length === 0) return null;
  const items = (problems ?? [])
    .toSorted((a, b) => Number(b.level === "error") - Number(a.level === "error"))
    .map((problem) => <Item problem={problem} />);
  return (
    <ul class="attention" aria-label="Needs attention" aria-busy={problems ? undefined : "true"}>
      {problems ? items.slice(0, mostShown) : <li class="faint">Looking for problems…</li>}
      {items.length > mostShown && (
        <li data-key="more" class="more">
          <details>
            <summary>And {items.length - mostShown} more</summary>
            <ul>{items.slice(mostShown)}</ul>
          </details>
        </li>
      )}
    </ul>
  );
}
