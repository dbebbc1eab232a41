import { jobStates } from "@strandwork/core";
import { CountLink, Heading, Link, Meter } from "../components/basics.js";
import { Table } from "../components/table.js";
import { countLimit } from "../count-limit.js";
import { label, number } from "../format.js";
import { choice } from "../query.js";
import { unfinished } from "../reader.js";
import type { Page } from "../view.js";

export const tags: Page = async (read, query) => {
  const state = choice(query, "state", jobStates);
  const filter = { state: state ?? unfinished };
  const [groups, total] = await Promise.all([read.groups("tag", filter, 100), read.count(filter)]);
  const sampled = total > countLimit;
  const most = groups[0]?.count ?? 1;
  const kind = state ?? "unfinished";
  return {
    title: "Tags",
    body: (
      <>
        <Heading
          title="Tags"
          note={`The commonest among ${sampled ? `a sample of ${number(countLimit)}` : "all"} ${kind} jobs.`}
        />
        <nav class="tabs" aria-label="States">
          {[undefined, ...jobStates].map((one) => (
            <Link to="/tags" query={{ state: one }} current={one === state}>
              {label(one ?? "unfinished")}
            </Link>
          ))}
        </nav>
        <div class="card">
          <Table
            rows={groups}
            keyOf={(group) => group.value}
            empty={`No ${kind} jobs.`}
            columns={[
              {
                title: "Tag",
                kind: "main",
                cell: ({ value }) => (
                  <Link to="/jobs" query={{ tag: value, state }} class="value">
                    {value}
                  </Link>
                ),
              },
              {
                title: "Share",
                cell: ({ count }) => <Meter fraction={count / most} name="Compared with the commonest" />,
              },
              {
                title: "Jobs",
                kind: "number",
                cell: ({ value, count }) => <CountLink count={count} atLeast={sampled} query={{ tag: value, state }} />,
              },
            ]}
          />
        </div>
      </>
    ),
  };
};
