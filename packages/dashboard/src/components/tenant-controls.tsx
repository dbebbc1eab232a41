import { number } from "../format.js";
import { Card, FilterLink, Time } from "./basics.js";
import { ActionButton } from "./controls.js";
import { LimitForm, PauseForm } from "./key-forms.js";
import { type Column, Table } from "./table.js";

const tenantColumn: Column<{ key: string }> = {
  title: "Fairness key",
  kind: "main",
  cell: ({ key }) => <FilterLink field="fairnessKey" value={key} />,
};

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
    <LimitForm action="tenants/limit" label="Limit a tenant" title="Tenant to limit" keys={keys} />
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
    <PauseForm
      action="tenants/pause"
      label="Pause a tenant"
      title="Tenant to pause"
      submit="Pause tenant"
      keys={keys}
    />
  </Card>
);
