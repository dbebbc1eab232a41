import type { WaitReason } from "@strandwork/core";
import { duration, plural, utc } from "../format.js";
import { FilterLink, JobLink, Link, Time } from "./basics.js";
import { ResumeQueue } from "./controls.js";

export function WaitExplanation({ wait }: { wait: WaitReason }) {
  const key = "key" in wait && <FilterLink field="key" value={wait.key} />;
  const others = "steps" in wait && wait.steps > 1 && ` It also waits in ${plural(wait.steps - 1, "other step")}.`;
  switch (wait.reason) {
    case "strand":
      return (
        <>
          Job <JobLink id={wait.jobId} /> is ahead of it in the strand {key}.
        </>
      );
    case "singleton":
      return (
        <>
          Job <JobLink id={wait.jobId} /> has the same singleton key, {key}.
        </>
      );
    case "performLimit":
      return wait.jobId === null ? (
        <>
          The key {key} has a <Link to="/keys">limit</Link> of {wait.limit}.
        </>
      ) : (
        <>
          The key {key} is at its <Link to="/keys">limit</Link> of {wait.limit}. Job <JobLink id={wait.jobId} /> holds a
          slot.
        </>
      );
    case "performThrottle":
      return (
        <>
          The key {key} is throttled to {plural(wait.limit, "start")} in {duration(wait.per)}.
        </>
      );
    case "turn":
      return <>An earlier job of the key {key} goes first.</>;
    case "keyPaused":
      return (
        <>
          The key {key} is <Link to="/keys">paused</Link>. The pause ends <Time at={wait.until} />.
        </>
      );
    case "fairness":
      return (
        <>
          It waits for its turn, as one of the jobs of the <Link to="/tenants">tenant</Link>{" "}
          <FilterLink field="fairnessKey" value={wait.key} />.
        </>
      );
    case "tenantLimit":
      return (
        <>
          The tenant <FilterLink field="fairnessKey" value={wait.key} /> is at its <Link to="/tenants">limit</Link> of{" "}
          {wait.limit}.
        </>
      );
    case "tenantPaused":
      return (
        <>
          The tenant <FilterLink field="fairnessKey" value={wait.key} /> is <Link to="/tenants">paused</Link>. The pause
          ends <Time at={wait.until} />.
        </>
      );
    case "time":
      return (
        <>
          It is due <Time at={wait.until} />, at {utc(wait.until)}.
        </>
      );
    case "sleep":
      return (
        <>
          It sleeps in the step <bdi class="value">{wait.step}</bdi>, and wakes <Time at={wait.until} />.{others}
        </>
      );
    case "event":
      return (
        <>
          It waits for the event <bdi class="value">{wait.key}</bdi>
          {wait.until && (
            <>
              , and wakes <Time at={wait.until} /> at the latest
            </>
          )}
          .{others}
        </>
      );
    case "child":
      return (
        <>
          It waits for job <JobLink id={wait.jobId} />, which it called in the step <bdi class="value">{wait.step}</bdi>
          .{others}
        </>
      );
    case "misfit":
      return (
        <>
          Its handler does not ask for the stored step <bdi class="value">{wait.step}</bdi>, so it waits for code that
          does. It is tried again <Time at={wait.until} />, and whenever a worker starts.
        </>
      );
    case "paused":
      return (
        <>
          The queue <bdi class="value">{wait.queue}</bdi> is <Link to="/#queues">paused</Link>.{" "}
          <ResumeQueue queue={wait.queue} />
        </>
      );
    case "held":
      return <>It is held, and stays so until someone unholds it.</>;
    case "worker":
      return wait.workers ? (
        <>
          It needs a free slot on the <Link to="/workers">{plural(wait.workers, "worker")}</Link> that can run it.
        </>
      ) : (
        <>
          No live <Link to="/workers">worker</Link> serves both its queue and its name.
        </>
      );
  }
}
