import type { LostWorker, WorkerInfo } from "@strandwork/core";
import { servedText } from "@strandwork/core/internal";
import { Badge, Card, Facts, Heading, Link, Time } from "../components/basics.js";
import { JobTable } from "../components/job-table.js";
import { plural, utc } from "../format.js";
import type { Reader } from "../reader.js";
import type { Rendered } from "../view.js";
import { problem } from "./problem.js";

const jobsShown = 25;

export const stateOf = ({ alive, late }: WorkerInfo) => (late ? "late" : alive ? "alive" : "silent");

async function heldCard(read: Reader, { held, heldIds, seenAt }: LostWorker) {
  const jobs = await read.jobs({ ids: heldIds }, { limit: heldIds.length });
  const gone = heldIds.filter((id) => !jobs.some((job) => job.id === id));
  return (
    <Card
      title="What it held when it was lost"
      aside={`${plural(held, "job")}, at ${utc(seenAt)}${held > heldIds.length ? `. These are ${heldIds.length} of them` : ""}`}
    >
      <JobTable jobs={jobs} empty={held ? "None of them is still stored." : "It held no job."} />
      {gone.length > 0 && <p class="faint">Completed or removed since: {gone.map((id) => `#${id}`).join(", ")}</p>}
    </Card>
  );
}

export async function worker(read: Reader, id: string): Promise<Rendered> {
  const [current, loss] = await Promise.all([
    read.workers().then((all) => all.find((one) => one.id === id)),
    read.supports("history") ? read.lostWorkers().then((all) => all.find((one) => one.id === id)) : undefined,
  ]);
  const found = current ?? loss;
  if (!found)
    return problem(404, `There is no worker ${id}`, "It was stopped cleanly, or was lost more than a day ago.");
  const jobs = current && read.supports("search") && (await read.jobs({ workerId: id }, { limit: jobsShown }));
  return {
    title: `Worker ${id}`,
    body: (
      <>
        <Heading
          title={
            <>
              <bdi>{id}</bdi> <Badge state={current ? stateOf(current) : "lost"} />
            </>
          }
        />
        {jobs && (
          <Card
            title="Running now"
            aside={
              jobs.length === jobsShown && (
                <Link to="/jobs" query={{ workerId: id }}>
                  See all
                </Link>
              )
            }
          >
            <JobTable jobs={jobs} empty="It has no job." />
          </Card>
        )}
        {loss && (await heldCard(read, loss))}
        <Card title="Details">
          <Facts
            facts={{
              Host: <bdi>{found.host}</bdi>,
              Process: String(found.pid),
              Slots: String(found.concurrency),
              Queues: <bdi>{found.queues.join(", ")}</bdi>,
              Runs: <bdi>{servedText(found).join(", ")}</bdi>,
              Started: <Time at={found.startedAt} />,
              "Last seen": <Time at={found.seenAt} />,
            }}
          />
        </Card>
      </>
    ),
  };
}
