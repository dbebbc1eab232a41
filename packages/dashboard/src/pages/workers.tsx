import { Badge, Heading, Meter, Time } from "../components/basics.js";
import { Table } from "../components/table.js";
import { plural } from "../format.js";
import type { Page } from "../view.js";

const Names = ({ names }: { names: string[] }) => (
  <span class="chips">
    {names.map((name) => (
      <bdi>{name}</bdi>
    ))}
  </span>
);

export const workers: Page = async (read) => ({
  title: "Workers",
  body: (
    <>
      <Heading
        title="Workers"
        note="A worker is silent once its lease has run out. The others then take over its jobs."
      />
      <div class="card">
        <Table
          rows={await read.workers()}
          keyOf={(worker) => worker.id}
          empty="No worker is running."
          columns={[
            {
              title: "Worker",
              kind: "main",
              cell: ({ id, host, pid }) => (
                <>
                  <bdi class="title">{host}</bdi> <span class="faint">pid {pid}</span>
                  <code class="line">{id}</code>
                </>
              ),
            },
            { title: "State", cell: ({ alive }) => <Badge state={alive ? "alive" : "silent"} /> },
            {
              title: "Busy",
              cell: ({ running, concurrency }) => (
                <span class="nowrap">
                  <Meter fraction={running / concurrency} name="Busy slots" /> {running} / {concurrency}
                </span>
              ),
            },
            {
              title: "Serves",
              kind: "wide",
              cell: ({ queues, names, pipelines }) => (
                <>
                  <Names names={queues} />
                  <details>
                    <summary>
                      {plural(names.length, "job name")}
                      {pipelines.length > 0 && `, ${plural(pipelines.length, "pipeline")}`}
                    </summary>
                    <Names names={[...names, ...pipelines]} />
                  </details>
                </>
              ),
            },
            { title: "Started", kind: "number", cell: ({ startedAt }) => <Time at={startedAt} /> },
            { title: "Last seen", kind: "number", cell: ({ seenAt }) => <Time at={seenAt} /> },
          ]}
        />
      </div>
    </>
  ),
});
