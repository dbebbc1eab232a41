import type { HistoryEntry, JobDetails, LogLine } from "@strandwork/core";
import { duration, errorText, plural, utc } from "../format.js";
import { Card, Empty, Time, WorkerLink } from "./basics.js";

const On = ({ workerId }: { workerId: string | null }) =>
  workerId ? (
    <p class="faint">
      Worker <WorkerLink id={workerId} />
    </p>
  ) : null;

const Entry = ({
  entry: { kind, at, summary, workerId, error },
  took,
}: {
  entry: HistoryEntry;
  took: string | false;
}) => (
  <li class={kind} data-key={`${summary} ${at.getTime()}`}>
    <p>
      <strong>
        <bdi>{summary}</bdi>
      </strong>
      {took && ` in ${took}`}
      {error?.step && (
        <>
          {" "}
          in the step <bdi class="value">{error.step}</bdi>
        </>
      )}{" "}
      <span class="faint nowrap">
        · <Time at={at} />
      </span>
    </p>
    <On workerId={workerId} />
    {error && <p class="error message">{errorText(error)}</p>}
    {error?.stack?.match(/^Caused by: .*/gm)?.map((cause) => (
      <p class="message">{cause}</p>
    ))}
    {error?.stack && (
      <details>
        <summary>Stack trace</summary>
        <pre>{error.stack}</pre>
      </details>
    )}
  </li>
);

export function JobHistory({ job }: { job: JobDetails }) {
  const { state, history, startedAt, finishedAt } = job;
  const took = duration(Math.max(0, (finishedAt?.getTime() ?? Date.now()) - Number(startedAt)));
  // The first release left no note of a completion.
  const current = state === "running" || (state === "completed" && !history.some(({ kind }) => kind === "completed"));
  const crashes = job.crashes ? `, ${job.crashes} ${job.crashes > 1 ? "crashes" : "crash"}` : "";
  return (
    <Card title="History" aside={`${job.attempts} of ${plural(job.maxAttempts, "attempt")} used${crashes}`}>
      {current || history.length ? (
        <ol class="attempts">
          {current && (
            <li class={state} data-key="current">
              <p>
                <strong>Attempt {job.attempts}</strong> {finishedAt ? "completed in" : "has been running for"} {took}
              </p>
              <On workerId={job.workerId} />
            </li>
          )}
          {history.toReversed().map((entry) => (
            <Entry entry={entry} took={entry.kind === "completed" && took} />
          ))}
        </ol>
      ) : (
        <Empty>No attempt has failed or completed.</Empty>
      )}
    </Card>
  );
}

export const JobLog = ({ lines }: { lines: (Omit<LogLine, "fields"> & { fields: unknown })[] }) => (
  <Card title="Log" aside="Times are in UTC.">
    <ol class="log" tabindex={0} aria-label="Log">
      {lines.map(({ at, attempt, workerId, message, fields, skipped }, i) => (
        <li>
          {skipped > 0 && <p class="faint">{plural(skipped, "line")} dropped</p>}
          {(attempt !== lines[i - 1]?.attempt || workerId !== lines[i - 1]?.workerId) && (
            <p class="faint">
              Attempt {attempt}, on <WorkerLink id={workerId} />
            </p>
          )}
          <code>
            <time class="faint" datetime={at.toISOString()} title={utc(at)}>
              {at.toISOString().slice(11, 23)}
            </time>{" "}
            <bdi>{message}</bdi> <bdi class="faint">{JSON.stringify(fields)}</bdi>
          </code>
        </li>
      ))}
    </ol>
  </Card>
);
