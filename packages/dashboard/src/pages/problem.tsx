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
