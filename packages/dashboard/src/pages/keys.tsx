import { Card, CountLink, FilterLink, Heading, Link, Meter } from "../components/basics.js";
import { ActionButton, Field } from "../components/controls.js";
import { Table } from "../components/table.js";
import { number } from "../format.js";
import { countLimit, unfinished } from "../reader.js";
import { type Page, useHref, useReadOnly } from "../view.js";

const shown = 20;

function Busiest({
  title,
  field,
  groups,
}: {
  title: string;
  field: string;
  groups: { value: string; count: number }[];
}) {
  const most = groups[0]?.count ?? 1;
  return (
    <Table
      rows={groups}
      keyOf={(group) => group.value}
      empty={`No unfinished job has a ${title.toLowerCase()}.`}
      columns={[
        { title, kind: "main", cell: ({ value }) => <FilterLink field={field} value={value} /> },
        { title: "Share", cell: ({ count }) => <Meter fraction={count / most} name="Compared with the busiest" /> },
        {
          title: "Jobs",
          kind: "number",
          cell: ({ value, count }) => <CountLink count={count} query={{ [field]: value }} />,
        },
        {
          title: "Front of the line",
          kind: "action",
          cell: ({ value }) => (
            <Link to="/jobs" query={{ [field]: value, state: "blocked", after: "0" }}>
              Blocked
            </Link>
          ),
        },
      ]}
    />
  );
}

function LimitForm() {
  const action = useHref("/actions/limits/set");
  if (useReadOnly()) return null;
  return (
    <form class="fields" data-action={action} aria-label="Set a limit">
      <Field name="key" title="Concurrency key" />
      <label>
        Jobs at once
        <input name="limit" type="number" min={0} required />
      </label>
      <button type="submit">Set limit</button>
    </form>
  );
}

export const keys: Page = async (read) => {
  const [strands, concurrencyKeys, limits] = await Promise.all([
    read.groups("strand", { state: unfinished }, shown),
    read.groups("concurrencyKey", { state: unfinished }, shown),
    read.limits(),
  ]);
  return {
    title: "Keys",
    body: (
      <>
        <Heading title="Keys" note={`Counted among up to ${number(countLimit)} unfinished jobs.`} />
        <div class="halves">
          <Card title="Busiest strands">
            <Busiest title="Strand" field="strand" groups={strands} />
          </Card>
          <Card title="Busiest concurrency keys">
            <Busiest title="Concurrency key" field="key" groups={concurrencyKeys} />
          </Card>
        </div>
        <Card title="Limits" aside="A limit overrides the performLimit of a key's jobs; 0 stops them.">
          <Table
            rows={limits}
            keyOf={({ key }) => key}
            empty="No limit is set."
            columns={[
              { title: "Key", kind: "main", cell: ({ key }) => <FilterLink field="key" value={key} /> },
              { title: "Jobs at once", kind: "number", cell: ({ limit }) => number(limit) },
              {
                title: "Action",
                kind: "action",
                cell: ({ key }) => (
                  <ActionButton action="limits/clear" query={{ key }} label="Clear" subject={`the limit of “${key}”`} />
                ),
              },
            ]}
          />
          <LimitForm />
        </Card>
      </>
    ),
  };
};
