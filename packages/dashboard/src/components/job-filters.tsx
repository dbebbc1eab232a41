import { exactFields, fieldTitles, filterFields, type PageFilter } from "../query.js";
import type { JobRow } from "../rows.js";
import { useHref } from "../view.js";
import { Link } from "./basics.js";
import { Field, Select } from "./controls.js";

type ExactField = (typeof exactFields)[number];

const valuesOf = (job: JobRow, field: ExactField) =>
  (field === "key" ? [job.strand, job.singleton, ...job.concurrencyKeys] : [job[field]]).flatMap((value) =>
    value === null ? [] : String(value),
  );

/** The others are reached by links, and shown once they are in force. */
const isOffered = (field: ExactField, jobs: JobRow[]) =>
  field === "fairnessKey"
    ? jobs.some((job) => job.fairnessKey !== null)
    : ["queue", "name", "tag", "key"].includes(field);

interface Props {
  filter: PageFilter;
  sort: string | undefined;
  jobs: JobRow[];
  /** The backend can search and sort. */
  searches: boolean;
}

export const JobFilters = ({ filter, sort, jobs, searches }: Props) => (
  <form class="fields" id="filters" action={useHref("/jobs")} aria-label="Filters">
    {filter.state && <input type="hidden" name="state" value={filter.state} />}
    {searches && (
      <label class="broad">
        {fieldTitles.search}
        <input
          name="search"
          type="search"
          value={filter.search}
          placeholder={'Any text, or values such as {"orderId": 4711}'}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
        />
      </label>
    )}
    {exactFields
      .filter((field) => filter[field] || isOffered(field, jobs))
      .map((field) => (
        <Field
          name={field}
          title={fieldTitles[field]}
          value={filter[field]}
          suggestions={jobs.flatMap((job) => valuesOf(job, field))}
        />
      ))}
    {searches && (
      <Select
        name="when"
        title={fieldTitles.when}
        value={filter.when}
        options={{ "": "Any", due: "Due", future: "In the future" }}
      />
    )}
    {searches && !filter.search && (
      <Select name="sort" title="Order" value={sort} options={{ "": "Newest first", runAt: "Soonest due" }} />
    )}
    <button type="submit">Filter</button>
    {filterFields.some((field) => filter[field]) && (
      <Link to="/jobs" query={{ state: filter.state }} class="button">
        Clear
      </Link>
    )}
  </form>
);
