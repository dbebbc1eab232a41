import { bounded } from "../format.js";
import { jobActions } from "../job-actions.js";
import type { PageFilter } from "../query.js";
import { useHref } from "../view.js";

/** `matching` is `undefined` until the jobs are counted, which a search's are only before an action. */
export function BulkBar({
  filter,
  matching,
  paged,
}: {
  filter: PageFilter;
  matching: number | undefined;
  paged: boolean;
}) {
  return (
    <div class="bulk" data-key="bulk">
      <label>
        <input type="checkbox" id="tick-page" autocomplete="off" /> This page
      </label>
      {paged && (matching !== undefined || filter.search) && (
        <label>
          <input type="checkbox" id="tick-all" autocomplete="off" /> All {matching !== undefined && bounded(matching)}{" "}
          matching
        </label>
      )}
      <span id="ticked" class="faint" aria-live="polite" />
      <div class="buttons">
        {jobActions
          .filter(({ states }) => !filter.state || states.includes(filter.state))
          .map(({ name, label, done, states, warning, skipsSteps }) => (
            <button
              type="button"
              disabled
              data-key={name}
              data-action={useHref(`/actions/jobs/${name}`)}
              data-ask-ticked={useHref(`/questions/jobs/${name}`)}
              data-ask-matching={useHref(`/questions/jobs/${name}`, { ...filter, all: "true" })}
              data-done={done}
              data-states={states.join(" ")}
              data-steps-note={skipsSteps && "Any that are steps of a pipeline are left alone."}
              data-warning={warning}
            >
              {label}
            </button>
          ))}
      </div>
    </div>
  );
}
