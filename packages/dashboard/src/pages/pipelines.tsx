import type { PipelineStatus } from "@strandwork/core";
import { Badge, Heading, Link, Time } from "../components/basics.js";
import { Pager } from "../components/controls.js";
import { Table } from "../components/table.js";
import { clip, label } from "../format.js";
import { choice } from "../query.js";
import { type Page, useHref } from "../view.js";

const pageSize = 25;
const statuses: PipelineStatus[] = ["pending", "in_progress", "halted", "completed", "cancelled"];

const NameFilter = ({ name, status }: { name?: string; status?: string }) => (
  <form class="buttons" action={useHref("/pipelines")}>
    {status && <input type="hidden" name="status" value={status} />}
    <input name="name" value={name} autocomplete="off" aria-label="Pipeline name" placeholder="Pipeline name" />
    <button type="submit">Filter</button>
  </form>
);

export const pipelines: Page = async (read, query) => {
  const filter = { status: choice(query, "status", statuses), name: query.name || undefined };
  const found = await read.pipelines(filter, { limit: pageSize + 1, after: query.before || undefined });
  const rows = found.slice(0, pageSize);
  return {
    title: "Pipelines",
    body: (
      <>
        <Heading title="Pipelines">
          <NameFilter {...filter} />
        </Heading>
        <nav class="tabs" aria-label="Statuses">
          {[undefined, ...statuses].map((status) => (
            <Link to="/pipelines" query={{ ...filter, status }} current={status === filter.status}>
              {label(status ?? "all")}
            </Link>
          ))}
        </nav>
        <div class="card">
          <Table
            rows={rows}
            keyOf={(pipeline) => pipeline.id}
            empty="No pipelines here."
            columns={[
              {
                title: "Pipeline",
                kind: "main",
                cell: ({ id, name, preview, reason }) => (
                  <>
                    <Link to={`/pipelines/${id}`} class="title">
                      <bdi>{name}</bdi> <span class="faint">#{id}</span>
                    </Link>
                    <code class="line">{preview}</code>
                    {reason && <span class="line error">{clip(reason, 200)}</span>}
                  </>
                ),
              },
              { title: "Status", cell: ({ status }) => <Badge state={status} /> },
              { title: "Runs", kind: "number", cell: ({ runs }) => runs.length },
              { title: "Created", kind: "number", cell: ({ createdAt }) => <Time at={createdAt} /> },
              { title: "Ended", kind: "number", cell: ({ finishedAt }) => <Time at={finishedAt} /> },
            ]}
          />
          <Pager
            to="/pipelines"
            pages={{
              Newest: Boolean(query.before) && filter,
              Older: found.length > pageSize && { ...filter, before: rows.at(-1)?.id },
            }}
          />
        </div>
      </>
    ),
  };
};
