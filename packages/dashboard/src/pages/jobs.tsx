import { setTimeout as sleep } from "node:timers/promises";
import { type JobState, jobStates } from "@strandwork/core";
import { Heading, Link } from "../components/basics.js";
import { Field, Pager } from "../components/controls.js";
import { JobTable } from "../components/job-table.js";
import { countLimit } from "../count-limit.js";
import { bounded, label, sum } from "../format.js";
import { jobActions } from "../job-actions.js";
import { fieldTitles, filterFields, filterOf, type PageFilter, type Query } from "../query.js";
import type { Reader } from "../reader.js";
import type { JobRow } from "../rows.js";
import { type Page, useHref, useReadOnly } from "../view.js";

const pageSize = 25;
/** What takes more milliseconds than this is left out of a page, whose first live update then comes at once. */
const patience = 250;
/** Jobs have no index by these, since every enqueue and claim would pay for it. */
const unindexed = ["name", "tag", "key", "fairnessKey", "strand"] as const;

interface Props {
  filter: PageFilter;
  counts: Record<JobState, number> | undefined;
}

const Tabs = ({ filter, counts }: Props) => (
  <nav class="tabs" aria-label="States" aria-busy={counts ? undefined : "true"}>
    {[undefined, ...jobStates].map((state) => (
      <Link to="/jobs" query={{ ...filter, state }} current={state === filter.state}>
        {label(state ?? "all")}{" "}
        <span class="count">{counts ? bounded(state ? counts[state] : sum(Object.values(counts))) : "…"}</span>
      </Link>
    ))}
  </nav>
);

const valuesOf = (job: JobRow, field: keyof typeof fieldTitles) =>
  (field === "key" ? [job.strand, job.singleton, ...job.concurrencyKeys] : [job[field]]).filter(
    (value) => value !== null,
  );

const isOffered = (field: keyof typeof fieldTitles, jobs: JobRow[]) =>
  field === "fairnessKey" ? jobs.some((job) => job.fairnessKey !== null) : field !== "strand" && field !== "pipelineId";

const Filters = ({ filter, jobs }: { filter: PageFilter; jobs: JobRow[] }) => (
  <form class="fields" id="filters" action={useHref("/jobs")} aria-label="Filters">
    {filter.state && <input type="hidden" name="state" value={filter.state} />}
    {filterFields
      .filter((field) => filter[field] || isOffered(field, jobs))
      .map((field) => (
        <Field
          name={field}
          title={fieldTitles[field]}
          value={filter[field]}
          suggestions={jobs.flatMap((job) => valuesOf(job, field))}
        />
      ))}
    <button type="submit">Filter</button>
    {filterFields.some((field) => filter[field]) && (
      <Link to="/jobs" query={{ state: filter.state }} class="button">
        Clear
      </Link>
    )}
  </form>
);

const GoToJob = () => (
  <form class="buttons" action={useHref("/job")}>
    <input name="id" aria-label="Job id" placeholder="Job id" inputmode="numeric" size={12} required />
    <button type="submit">Open</button>
  </form>
);

function BulkBar({ filter, counts, paged }: Props & { paged: boolean }) {
  const matching = counts && (filter.state ? counts[filter.state] : sum(Object.values(counts)));
  return (
    <div class="bulk" data-key="bulk">
      <label>
        <input type="checkbox" id="tick-page" autocomplete="off" /> This page
      </label>
      {paged && matching !== undefined && (
        <label>
          <input type="checkbox" id="tick-all" autocomplete="off" /> All {bounded(matching)} matching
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

function List({ filter, counts, jobs, newer, older }: Props & Awaited<ReturnType<typeof pageOf>>) {
  const ticks = !useReadOnly() && jobs.length > 0;
  const filtered = filterFields.some((field) => filter[field]);
  const kind = filter.state ? `${filter.state} jobs` : "jobs";
  return (
    <section class="card" id="list" aria-label="Jobs">
      {ticks && <BulkBar filter={filter} counts={counts} paged={newer || older} />}
      <JobTable
        jobs={jobs}
        ticks={ticks}
        empty={
          filter.state === "completed" && !filtered
            ? "No completed jobs. A job is kept after it completes only if it has keepCompleted."
            : `No ${kind}${filtered ? " match these filters" : ""}${newer ? " on this page" : ""}.`
        }
      />
      <Pager
        to="/jobs"
        pages={{
          Newest: newer && filter,
          Newer: newer && jobs.length > 0 && { ...filter, after: jobs[0]?.id },
          Older: older && { ...filter, before: jobs.at(-1)?.id },
          Oldest: older && { ...filter, after: "0" },
        }}
      />
    </section>
  );
}

/** Newest first. One job more than a page is read, to learn whether there is another page. */
async function pageOf(read: Reader, filter: PageFilter, { before, after }: Query) {
  const found = await read.jobs(filter, {
    limit: pageSize + 1,
    after: after || before || undefined,
    order: after ? "asc" : "desc",
  });
  const jobs = found.slice(0, pageSize);
  const more = found.length > pageSize;
  return after
    ? { jobs: jobs.reverse(), newer: more || !jobs.length, older: after !== "0" && jobs.length > 0 }
    : { jobs, newer: Boolean(before), older: more };
}

/** Over a large store, a search can take a second, and counting its states several. */
async function firstView(read: Reader, filter: PageFilter, query: Query) {
  const late = sleep(patience, undefined, { ref: false });
  const page = await Promise.race([pageOf(read, filter, query), late]);
  // Not even begun, because SQLite would finish them before it let this page be sent.
  const slow = !page || unindexed.some((field) => filter[field]);
  return [page, slow ? undefined : await Promise.race([read.stateCounts(filter), late])] as const;
}

export const jobs: Page = async (read, query, refresh) => {
  const filter = filterOf(query);
  const [page, counts] = await (refresh || (await read.count({})) <= countLimit
    ? Promise.all([pageOf(read, filter, query), read.stateCounts(filter)])
    : firstView(read, filter, query));
  return {
    title: filter.state ? `${label(filter.state)} jobs` : "Jobs",
    body: (
      <>
        <Heading title="Jobs">
          <GoToJob />
        </Heading>
        <Tabs filter={filter} counts={counts} />
        <Filters filter={filter} jobs={page?.jobs ?? []} />
        {page ? (
          <List filter={filter} counts={counts} {...page} />
        ) : (
          <section class="card" id="list" aria-label="Jobs">
            <JobTable jobs={[]} empty="Searching…" />
          </section>
        )}
      </>
    ),
  };
};
