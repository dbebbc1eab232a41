import { jobStates } from "@strandwork/core";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { nextStep } from "../health/next-step.js";
import { fields, section, table } from "../terminal/layout.js";
import { number, plural } from "../terminal/text.js";
import { queueColumns } from "./queues.js";
import { tenantColumns } from "./tenants.js";

const tenantsShown = 10;
/** Counting stops here, so that a look at a vast backlog stays quick. */
const countLimit = 100_000;

async function stats({ client, report }: Context, { exact }: { exact?: boolean }) {
  const max = exact ? undefined : countLimit;
  const [counts, queues, workers, minutes, tenants] = await Promise.all([
    Promise.all(jobStates.map(async (state) => [state, await client.jobs.count({ state }, { max })] as const)),
    client.queues.stats({ max }),
    client.workers.list(),
    client.queues.activity(),
    client.tenants.list({ limit: tenantsShown }),
  ]);
  const problems = (await client.diagnose()).map((problem) => ({ ...problem, next: nextStep(problem) }));
  // Counting them reads every job, which an application with no versions should not pay for.
  const versioned = exact || workers.some((worker) => worker.versions) || problems.some(({ version }) => version);
  const versions = versioned ? await client.jobs.versions() : [];
  const live = workers.filter((worker) => worker.alive);
  const lost = workers.length - live.length;
  const slots = live.reduce((sum, worker) => sum + worker.concurrency, 0);
  const lastHour = minutes && {
    completed: minutes.reduce((sum, minute) => sum + minute.completed, 0),
    failed: minutes.reduce((sum, minute) => sum + minute.failed, 0),
  };
  const capped = counts.some(([, n]) => n === max);
  report(
    {
      jobs: Object.fromEntries(counts),
      capped,
      workers: { alive: live.length, lost, slots },
      lastHour,
      queues,
      tenants,
      ...(versions.length > 0 && { versions }),
      problems,
    },
    [
      ...fields({
        Jobs: counts.map(([state, n]) => `${number(n)}${n === max ? "+" : ""} ${state}`).join(", "),
        Workers: `${live.length} alive with ${plural(slots, "slot")}${lost ? `, ${lost} lost` : ""}`,
        "Last hour":
          lastHour && `${number(lastHour.completed)} completed, ${plural(lastHour.failed, "failed attempt")}`,
        Note: capped && `Counts stop at ${number(countLimit)}. Pass --exact to count all.`,
      }),
      ...section("Queues", table(queues, queueColumns)),
      ...section(
        tenants.length < tenantsShown ? "Tenants" : "Tenants with the largest backlogs",
        table(tenants, tenantColumns),
      ),
      ...section(
        "Versions",
        table(versions, {
          name: (one) => one.name,
          version: (one) => one.version,
          unfinished: (one) => one.unfinished,
          retriable: (one) => one.retriable,
          pipelines: (one) => one.pipelines,
          schedules: (one) => one.schedules.length,
          workers: (one) => one.workers,
        }),
      ),
      ...section(
        "Needs attention",
        problems.flatMap(({ message, next }) => [`- ${message}`, `    ${next}`]),
      ),
      ...(problems.length ? [] : ["", "Nothing needs attention."]),
    ],
  );
}

export function addStats(program: Command) {
  program
    .command("stats")
    .description("show the counts, and what is stuck and why")
    .option("--exact", `count beyond ${number(countLimit)}`)
    .action(action(stats));
}
