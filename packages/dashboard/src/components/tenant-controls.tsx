import { number } from "../format.js";
import { useHref, useReadOnly } from "../view.js";
import { Card, FilterLink, Time } from "./basics.js";
import { ActionButton, Field } from "./controls.js";
import { type Column, Table } from "./table.js";

const tenantColumn: Column<{ key: string }> = {
  title: "Fairness key",
  kind: "main",
  cell: ({ key }) => <FilterLink field="fairnessKey" value={key} />,
};

function LimitForm({ keys }: { keys: string[] }) {
  const action = useHref("/actions/tenants/limit");
  if (useReadOnly()) return null;
  return (
    <form class="fields" method="dialog" autocomplete="off" data-action={action} aria-label="Limit a tenant">
      <Field name="key" title="Tenant to limit" suggestions={keys} />
      <label>
        Jobs at once
        <input name="limit" type="number" min={0} required />
      </label>
      <button type="submit">Set limit</button>
    </form>
  );
}

function PauseForm({ keys }: { keys: string[] }) {
  const action = useHref("/actions/tenants/pause");
  if (useReadOnly()) return null;
  return (
    <form class="fields" method="dialog" autocomplete="off" data-action={action} aria-label="Pause a tenant">
      <Field name="key" title="Tenant to pause" suggestions={keys} listId="pause-list" />
      <label>
        For
        <input name="duration" placeholder="30s, 5m or 2h" required />
      </label>
      <button type="submit">Pause tenant</button>
    </form>
  );
}

export const TenantLimits = ({ limits, keys }: { limits: { key: string; limit: number }[]; keys: string[] }) => (
  <Card title="Limits" aside="How many of a tenant's jobs run at once; 0 stops them.">
    <Table<(typeof limits)[number]>
      rows={limits}
      keyOf={({ key }) => key}
      empty="No tenant has a limit."
      columns={[
        tenantColumn,
        { title: "Jobs at once", kind: "number", cell: ({ limit }) => number(limit) },
        {
          title: "Action",
          kind: "action",
          cell: ({ key, limit }) => (
            <ActionButton
              action="tenants/clear"
              query={{ key, was: String(limit) }}
              label="Clear"
              subject={`the limit of the tenant “${key}”`}
            />
          ),
        },
      ]}
    />
    <LimitForm keys={keys} />
  </Card>
);

export const TenantPauses = ({ pauses, keys }: { pauses: { key: string; until: Date }[]; keys: string[] }) => (
  <Card title="Paused tenants" aside="No job of a paused tenant starts. A pause ends by itself.">
    <Table<(typeof pauses)[number]>
      rows={pauses}
      keyOf={({ key }) => key}
      empty="No tenant is paused."
      columns={[
        tenantColumn,
        { title: "Ends", kind: "number", cell: ({ until }) => <Time at={until} /> },
        {
          title: "Action",
          kind: "action",
          cell: ({ key }) => (
            <ActionButton action="tenants/resume" query={{ key }} label="Resume" subject={`the tenant “${key}”`} />
          ),
        },
      ]}
    />
    <PauseForm keys={keys} />
  </Card>
);
