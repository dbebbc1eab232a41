import type { JobInfo } from "@strandwork/core";
import { editablePayload } from "@strandwork/core/internal";
import { Empty, Heading, Link } from "../components/basics.js";
import { utc } from "../format.js";
import { versionOf } from "../rows.js";
import { type Page, useHref, useReadOnly } from "../view.js";
import { noJob, problem } from "./problem.js";

export const isEditable = ({ state }: JobInfo) => state !== "running" && state !== "completed";

function Form({ job }: { job: JobInfo & { redacted: boolean } }) {
  const { id } = job;
  const [action, next] = [useHref("/actions/jobs/update", { id }), useHref(`/jobs/${id}`)];
  if (useReadOnly()) return <Empty>The dashboard is read-only.</Empty>;
  return (
    <form
      class="fields"
      id="edit"
      method="dialog"
      autocomplete="off"
      data-action={action}
      data-next={next}
      data-version={versionOf(job.payload)}
    >
      {job.redacted ? (
        <p class="broad faint">Part of the payload is hidden, so it cannot be edited here.</p>
      ) : (
        <label class="broad">
          Payload, as JSON
          <textarea name="payload" rows={16} autocapitalize="off" spellcheck={false}>
            {editablePayload(job.payload)}
          </textarea>
        </label>
      )}
      <label>
        Queue
        <input name="queue" value={job.queue} required autocapitalize="off" spellcheck={false} />
      </label>
      <label>
        Priority (lower runs sooner)
        <input name="priority" type="number" value={String(job.priority)} required />
      </label>
      {!job.finishedAt && !job.suspendedOn && (
        <label>
          Run at
          <input name="runAt" value={utc(job.runAt)} required />
        </label>
      )}
      <button type="submit" class="primary">
        Save
      </button>
      <Link to={`/jobs/${id}`} class="button">
        Go back
      </Link>
    </form>
  );
}

export const jobEdit: Page = async (read, { id = "" }) => {
  const job = await read.job(id);
  if (!job) return noJob(id);
  if (!isEditable(job))
    return problem(409, `Job ${id} is ${job.state}`, "Only a job that is waiting, failed or cancelled can be edited.");
  const note =
    job.finishedAt || job.state === "held"
      ? `It stays ${job.state} when you save.`
      : "It may start while you edit. Hold it first to prevent that.";
  return {
    title: `Edit job ${id}`,
    body: (
      <>
        <Heading
          title={
            <>
              Edit <bdi>{job.name}</bdi> <span class="faint">#{id}</span>
            </>
          }
          note={note}
        />
        <Form job={job} />
      </>
    ),
  };
};
