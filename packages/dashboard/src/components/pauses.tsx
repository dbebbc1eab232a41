import { useHref, useReadOnly } from "../view.js";
import { Card, FilterLink, Time } from "./basics.js";
import { ActionButton, Field } from "./controls.js";
import { Table } from "./table.js";

function PauseForm({ keys }: { keys: string[] }) {
  const action = useHref("/actions/limits/pause");
  if (useReadOnly()) return null;
  return (
    <form class="fields" method="dialog" autocomplete="off" data-action={action} aria-label="Pause a key">
      <Field name="key" title="Key to pause" suggestions={keys} listId="pause-list" />
      <label>
        For
        <input name="duration" placeholder="30s, 5m or 2h" required />
      </label>
      <button type="submit">Pause key</button>
    </form>
  );
}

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
    <PauseForm keys={keys} />
  </Card>
);
