import { Link } from "../components/basics.js";
import type { Rendered } from "../view.js";

export const problem = (status: Rendered["status"], title: string, message: string): Rendered => ({
  title,
  status,
  body: (
    <div class="problem" data-key="problem">
      <h1>{title}</h1>
      <p id="problem">{message}</p>
      <Link to="/" class="button">
        Go to the overview
      </Link>
    </div>
  ),
});

export const noJob = (id: string) =>
  problem(404, `There is no job ${id}`, "A job is removed when it completes, unless it has keepCompleted.");

export const noPipeline = (id: string) =>
  problem(404, `There is no pipeline ${id}`, "A finished pipeline is removed after a while.");
