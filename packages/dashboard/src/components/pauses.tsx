import { Card, FilterLink, Time } from "./basics.js";
import { ActionButton } from "./controls.js";
import { PauseForm } from "./key-forms.js";
import { Table } from "./table.js";

export const Pauses = ({ pauses, keys }: { pauses: { key: string; until: Date }[]; keys: string[] }) => (
  <Card title="Paused keys" aside="No job of a paused concurrency key starts. A pause ends by itself.">
    <Table
      rows={pauses}
      keyOf={({ key }) => key}
      empty="No key is paused."
      columns={[
        { title: "Key", kind: "main", cell: ({ key }) => <FilterLink field="key" value={key} /> },
        { title: "Ends", kind: "number", cell: ({ until }) => <Time at={until} /> },
        {
          title: "Action",
          kind: "action",
          cell: ({ key }) => (
            <ActionButton action="limits/resume" query={{ key }} label="Resume" subject={`the key “${key}”`} />
          ),
        },
      ]}
    />
    <PauseForm action="limits/pause" label="Pause a key" title="Key to pause" submit="Pause key" keys={keys} />
  </Card>
);
