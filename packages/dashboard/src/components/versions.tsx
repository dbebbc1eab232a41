import type { VersionInfo } from "@strandwork/core";
import { number } from "../format.js";
import { FilterLink, Link, None } from "./basics.js";
import { Table } from "./table.js";

const counted = (n: number) => (n ? number(n) : <None />);

export const Versions = ({ versions }: { versions: VersionInfo[] }) => (
  <Table
    rows={versions}
    keyOf={({ name, version }) => `${version} ${name}`}
    empty=""
    columns={[
      { title: "Name", kind: "main", cell: ({ name }) => <FilterLink field="name" value={name} /> },
      {
        title: "Version",
        kind: "number",
        cell: ({ name, version }) => (
          <Link to="/jobs" query={{ name, version: String(version) }}>
            {version}
          </Link>
        ),
      },
      { title: "Unfinished", kind: "number", cell: ({ unfinished }) => counted(unfinished) },
      { title: "Retriable", kind: "number", cell: ({ retriable }) => counted(retriable) },
      { title: "Pipelines", kind: "number", cell: ({ pipelines }) => counted(pipelines) },
      { title: "Schedules", kind: "number", cell: ({ schedules }) => counted(schedules.length) },
      { title: "Workers", kind: "number", cell: ({ workers }) => counted(workers) },
    ]}
  />
);
