import { shownJson } from "@strandwork/core/internal";
import { Heading, Link } from "../components/basics.js";
import { label } from "../format.js";
import type { Page, Rendered } from "../view.js";
import { noJob, noPipeline } from "./problem.js";

function whole(part: string, owner: string, back: string, value: unknown): Rendered {
  const title = `${label(part)} of ${owner}`;
  return {
    title,
    body: (
      <>
        <Heading title={title}>
          <Link to={back} class="button">
            Go back
          </Link>
        </Heading>
        <pre class="card whole">{shownJson(value, 2) ?? "None"}</pre>
      </>
    ),
  };
}

export const ofJob =
  (part: "payload" | "result" | "progress"): Page =>
  async (read, { id = "" }) => {
    const job = await read.job(id);
    return job ? whole(part, `job ${id}`, `/jobs/${id}`, job[part]) : noJob(id);
  };

export const ofPipeline =
  (part: "input" | "output"): Page =>
  async (read, { id = "" }) => {
    const pipeline = await read.pipeline(id);
    return pipeline ? whole(part, `pipeline ${id}`, `/pipelines/${id}`, pipeline[part]) : noPipeline(id);
  };
