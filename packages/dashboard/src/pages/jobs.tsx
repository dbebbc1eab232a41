import { setTimeout as sleep } from "node:timers/promises";
import { type JobState, jobStates } from "@strandwork/core";
import { Heading, Link } from "../components/basics.js";
import { BulkBar } from "../components/bulk-bar.js";
import { Pager, ResumeQueue } from "../components/controls.js";
import { JobFilters } from "../components/job-filters.js";
import { JobTable } from "../components/job-table.js";
import { countLimit } from "../count-limit.js";
import { bounded, label, sum } from "../format.js";
import { type JobPage, jobPage, withoutStraySpaces } from "../job-pages.js";
import { choice, exactFields, filterFields, filterOf, jobFilterOf, type PageFilter } from "../query.js";
import { type Page, useHref, useReadOnly } from "../view.js";

/** What takes more milliseconds than this is left out of a page, whose first live update then comes at once. */
const patience = 200;
/** Jobs have no index by these, since every enqueue and claim would pay for it. */
const unindexed = ["name", "tag", "key", "fairnessKey", "strand", "when"] as const;
const unkept = "A job is kept after it completes only if it has keepCompleted.";

interface Props {
  filter: PageFilter;
  counts: Record<JobState, number> | undefined;
}

/** A search has no counts, since they would take a look at every job. */
const Tabs = ({ filter, counts, sort }: Props & { sort: string | undefined }) => (
  <nav class="tabs" aria-label="States" aria-busy={counts || filter.search ? undefined : "true"}>
    {[undefined, ...jobStates].map((state) => (
      <Link to="/jobs" query={{ ...filter, state, sort }} current={state === filter.state}>
        {label(state ?? "all")}{" "}
        {!filter.search && (
          <span class="count">{counts ? bounded(state ? counts[state] : sum(Object.values(counts))) : "…"}</span>
        )}
      </Link>
    ))}
  </nav>
);

const GoToJob = () => (
  <form class="buttons" action={useHref("/job")}>
    <input name="id" aria-label="Job id" placeholder="Job id" inputmode="numeric" size={12} required />
    <button type="submit">Open</button>
  </form>
);

function emptyText(filter: PageFilter, { stoppedAt, isFirst }: JobPage): string {
  const filtered = filterFields.some((field) => filter[field]);
  if (stoppedAt) return "Nothing found so far.";
  if (filter.state === "completed" && !filtered) return `No completed jobs. ${unkept}`;
  const kind = filter.state ? `${filter.state} jobs` : "jobs";
  return [
    `No ${kind}${filtered ? " match these filters" : ""}${isFirst ? "" : " on this page"}.`,
    exactFields.some((field) => filter[field]) && "A name, queue, tag or key must match exactly, in case too.",
    filter.search && unkept,
  ]
    .filter(Boolean)
    .join(" ");
}

function List({ filter, counts, page }: Props & { page: JobPage }) {
  const { jobs, pages, stoppedAt } = page;
  const ticks = !useReadOnly() && jobs.length > 0;
  const matching = counts && (filter.state ? counts[filter.state] : sum(Object.values(counts)));
  return (
    <section class="card" id="list" aria-label="Jobs">
      {ticks && <BulkBar filter={filter} matching={matching} paged={Object.values(pages).some(Boolean)} />}
      <JobTable jobs={jobs} ticks={ticks} empty={emptyText(filter, page)} />
      {stoppedAt && (
        <p class="faint" data-key="stopped">
          The search stopped early, at job #{stoppedAt}. Older jobs may match too.
        </p>
      )}
      <Pager to="/jobs" pages={pages} />
    </section>
  );
}

export const jobs: Page = async (read, query, refresh) => {
  const filter = await withoutStraySpaces(read, filterOf(query));
  const sort = choice(query, "sort", ["runAt"]);
  const paused = filter.queue !== undefined && (await read.pausedQueues()).includes(filter.queue);
  const small = (await read.count({})) <= countLimit;
  // Over a large store, finding a page can take seconds, and so can counting its states.
  const late = refresh || small ? new Promise<never>(() => {}) : sleep(patience, undefined, { ref: false });
  // What is slow is not even begun, because SQLite would finish it before it let this page be sent.
  const page = sort && !refresh && !small ? undefined : await Promise.race([jobPage(read, filter, query), late]);
  const slow = !refresh && !small && (!page || unindexed.some((field) => filter[field]));
  const counts = slow || filter.search ? undefined : await Promise.race([read.stateCounts(jobFilterOf(filter)), late]);
  return {
    title: filter.state ? `${label(filter.state)} jobs` : "Jobs",
    body: (
      <>
        <Heading title="Jobs">
          <GoToJob />
        </Heading>
        <Tabs filter={filter} counts={counts} sort={sort} />
        <JobFilters filter={filter} sort={sort} jobs={page?.jobs ?? []} searches={read.supports("search")} />
        {paused && (
          <p class="notice blocked" data-key="paused">
            This queue is paused. <ResumeQueue queue={filter.queue as string} />
          </p>
        )}
        {page ? (
          <List filter={filter} counts={counts} page={page} />
        ) : (
          <section class="card" id="list" aria-label="Jobs" aria-busy="true">
            <JobTable jobs={[]} empty="Searching…" />
          </section>
        )}
      </>
    ),
  };
};
