import type { LostWorker, WorkerInfo } from "@strandwork/core";
import { servedText } from "@strandwork/core/internal";
import { Badge, Card, Heading, Link, Meter, Time } from "../components/basics.js";
import { Table } from "../components/table.js";
import { plural } from "../format.js";
import type { Page } from "../view.js";
import { stateOf, worker } from "./worker.js";

const mostLost = 50;

const Names = ({ names }: { names: string[] }) => (
  <span class="chips">
    {names.map((name) => (
      <bdi>{name}</bdi>
    ))}
  </span>
);

const Identity = ({ worker: { id, host, pid } }: { worker: WorkerInfo }) => (
  <>
    <Link to="/workers" query={{ id }} class="value title">
      {host}
    </Link>{" "}
    <span class="faint">pid {pid}</span>
    <code class="line">{id}</code>
  </>
);

const Lost = ({ workers }: { workers: LostWorker[] }) => (
  <Card title="Lost in the last day" aside={workers.length > mostLost && `The latest ${mostLost} of ${workers.length}`}>
    <Table
      rows={workers.slice(0, mostLost)}
      keyOf={({ id, seenAt }) => `${id} ${seenAt.getTime()}`}
      empty="No worker was lost."
      columns={[
        { title: "Worker", kind: "main", cell: (worker) => <Identity worker={worker} /> },
        { title: "Since", cell: ({ alive }) => (alive ? "Came back" : "Gone") },
        {
          title: "Held",
          kind: "number",
          cell: ({ id, held }) => (
            <Link to="/workers" query={{ id }}>
              {plural(held, "job")}
            </Link>
          ),
        },
        { title: "Started", kind: "number", cell: ({ startedAt }) => <Time at={startedAt} /> },
        { title: "Last seen", kind: "number", cell: ({ seenAt }) => <Time at={seenAt} /> },
      ]}
    />
  </Card>
);

export const workers: Page = async (read, { id }) =>
  id
    ? worker(read, id)
    : {
        title: "Workers",
        body: (
          <>
            <Heading
              title="Workers"
              note="A worker is late once it has missed two heartbeats, and silent once its lease has run out. The others then take over its jobs."
            />
            <div class="card">
              <Table
                rows={await read.workers()}
                keyOf={(worker) => worker.id}
                empty="No worker is running."
                columns={[
                  { title: "Worker", kind: "main", cell: (worker) => <Identity worker={worker} /> },
                  { title: "State", cell: (worker) => <Badge state={stateOf(worker)} /> },
                  {
                    title: "Busy",
                    cell: ({ id, running, concurrency }) => (
                      <span class="nowrap">
                        <Meter fraction={running / concurrency} name="Busy slots" />{" "}
                        <Link to="/workers" query={{ id }}>
                          {running} / {concurrency}
                        </Link>
                      </span>
                    ),
                  },
                  {
                    title: "Serves",
                    kind: "wide",
                    cell: (worker) => (
                      <>
                        <Names names={worker.queues} />
                        <details>
                          <summary>
                            {plural(worker.names.length, "job name")}
                            {worker.pipelines.length > 0 && `, ${plural(worker.pipelines.length, "pipeline")}`}
                          </summary>
                          <Names names={servedText(worker)} />
                        </details>
                      </>
                    ),
                  },
                  { title: "Started", kind: "number", cell: ({ startedAt }) => <Time at={startedAt} /> },
                  { title: "Last seen", kind: "number", cell: ({ seenAt }) => <Time at={seenAt} /> },
                ]}
              />
            </div>
            {read.supports("history") && <Lost workers={await read.lostWorkers()} />}
          </>
        ),
      };
