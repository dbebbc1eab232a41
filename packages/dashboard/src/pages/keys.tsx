import { Badge, Card, CountLink, FilterLink, Heading, JobLink, None } from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { LimitForm } from "../components/key-forms.js";
import { Pauses } from "../components/pauses.js";
import { Table } from "../components/table.js";
import { countLimit } from "../count-limit.js";
import { number, plural } from "../format.js";
import { type Reader, unfinished } from "../reader.js";
import type { JobRow } from "../rows.js";
import type { Page } from "../view.js";

const shown = 10;
const limitsChecked = 20;

async function busiestStrands(read: Reader) {
  const groups = await read.groups("strand", { state: unfinished }, shown);
  return Promise.all(groups.map(async (group) => ({ ...group, head: await read.strandHead(group.value) })));
}

const Head = ({ job }: { job: JobRow }) => (
  <>
    <JobLink id={job.id} /> <Badge state={job.state} />{" "}
    {job.errorCount > 0 && <span class="error nowrap">{plural(job.errorCount, "error")}</span>}
  </>
);

export const keys: Page = async (read) => {
  const [strands, concurrencyKeys, running, limits, pauses, total] = await Promise.all([
    busiestStrands(read),
    read.groups("concurrencyKey", { state: unfinished }, shown),
    read.groups("concurrencyKey", { state: "running" }, countLimit),
    read.limits(),
    read.pauses(),
    read.count({ state: unfinished }),
  ]);
  const mistakes = await Promise.all(limits.slice(0, limitsChecked).map(({ key }) => read.keyMistake(key)));
  const mistakeOf = new Map(mistakes.map((mistake, i) => [limits[i]?.key, mistake]));
  const sampled = total > countLimit;
  const runningOf = new Map(running.map(({ value, count }) => [value, count]));
  return {
    title: "Keys",
    body: (
      <>
        <Heading
          title="Keys"
          note={`Counted among ${sampled ? `a sample of up to ${number(countLimit)}` : "all"} unfinished jobs.`}
        />
        <div class="halves">
          <Card title="Busiest strands">
            <Table
              rows={strands}
              keyOf={({ value }) => value}
              empty="No unfinished job has a strand."
              columns={[
                { title: "Strand", kind: "main", cell: ({ value }) => <FilterLink field="strand" value={value} /> },
                { title: "Head", cell: ({ head }) => (head ? <Head job={head} /> : <None />) },
                {
                  title: "Jobs",
                  kind: "number",
                  cell: ({ value, count }) => <CountLink count={count} query={{ strand: value }} atLeast={sampled} />,
                },
              ]}
            />
          </Card>
          <Card title="Busiest concurrency keys">
            <Table
              rows={concurrencyKeys}
              keyOf={({ value }) => value}
              empty="No unfinished job has a concurrency key."
              columns={[
                { title: "Key", kind: "main", cell: ({ value }) => <FilterLink field="key" value={value} /> },
                {
                  title: "Running",
                  kind: "number",
                  cell: ({ value }) => (
                    <CountLink count={runningOf.get(value) ?? 0} query={{ key: value, state: "running" }} />
                  ),
                },
                {
                  title: "Jobs",
                  kind: "number",
                  cell: ({ value, count }) => <CountLink count={count} query={{ key: value }} atLeast={sampled} />,
                },
              ]}
            />
          </Card>
        </div>
        <Card title="Limits" aside="A limit overrides the performLimit of a key's jobs; 0 stops them.">
          <Table
            rows={limits}
            keyOf={({ key }) => key}
            empty="No limit is set."
            columns={[
              { title: "Key", kind: "main", cell: ({ key }) => <FilterLink field="key" value={key} /> },
              mistakes.some(Boolean) && {
                title: "Note",
                kind: "wide",
                cell: ({ key }) =>
                  mistakeOf.get(key) ? <span class="error">No effect. {mistakeOf.get(key)}</span> : <None />,
              },
              { title: "Jobs at once", kind: "number", cell: ({ limit }) => number(limit) },
              {
                title: "Action",
                kind: "action",
                cell: ({ key, limit }) => (
                  <ActionButton
                    action="limits/clear"
                    query={{ key, was: String(limit) }}
                    label="Clear"
                    subject={`the limit of “${key}”`}
                  />
                ),
              },
            ]}
          />
          <LimitForm
            action="limits/set"
            label="Set a limit"
            title="Concurrency key"
            keys={concurrencyKeys.map(({ value }) => value)}
          />
        </Card>
        {pauses && <Pauses pauses={pauses} keys={concurrencyKeys.map(({ value }) => value)} />}
      </>
    ),
  };
};
