import { FilterLink, Heading, Meter } from "../components/basics.js";
import { Table } from "../components/table.js";
import { TenantLimits, TenantPauses } from "../components/tenant-controls.js";
import { duration, number } from "../format.js";
import type { Page } from "../view.js";

const shown = 100;

export const tenants: Page = async (read) => {
  const [rows, limits, pauses] = await Promise.all([read.tenants(shown), read.tenantLimits(), read.tenantPauses()]);
  const keys = rows.map(({ key }) => key);
  const most = rows[0]?.waiting ?? 1;
  const which = rows.length < shown ? "Each fairness key that has jobs waiting" : `The ${shown} largest backlogs`;
  return {
    title: "Tenants",
    body: (
      <>
        <Heading title="Tenants" note={`${which}. Tenants take turns, so one's backlog does not hold up another.`} />
        <div class="card">
          <Table
            rows={rows}
            keyOf={({ key }) => key}
            empty="No job with a fairness key is waiting."
            columns={[
              {
                title: "Fairness key",
                kind: "main",
                cell: ({ key }) => <FilterLink field="fairnessKey" value={key} />,
              },
              {
                title: "Backlog",
                cell: ({ waiting }) => <Meter fraction={waiting / most} name="Compared with the largest" />,
              },
              { title: "Waiting", kind: "number", cell: ({ waiting }) => number(waiting) },
              { title: "Oldest wait", kind: "number", cell: ({ oldestWait }) => duration(oldestWait) },
              { title: "Weight", kind: "number", cell: ({ weight }) => number(weight) },
            ]}
          />
        </div>
        <TenantLimits limits={limits} keys={keys} />
        {pauses && <TenantPauses pauses={pauses} keys={keys} />}
      </>
    ),
  };
};
