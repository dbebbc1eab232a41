import type { Client, Problem } from "@strandwork/core";
import type { Finding as Check } from "@strandwork/core/backend";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { messageOf } from "../failure.js";
import { doubtfulSchedules } from "../health/schedules.js";
import { withoutPasswords } from "../terminal/text.js";

/** A `note` is about the jobs and not the installation, so even `--strict` passes with one. */
type Finding = Omit<Check, "level"> & { level: Check["level"] | "note" };

async function attempt(check: string, run: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run();
  } catch (error) {
    return [{ check, level: "error", message: withoutPasswords(messageOf(error)) }];
  }
}

/** How many of a queue's waiting jobs `client.diagnose` looks at. */
const sample = 10_000;

const lacksWorker = ({ kind }: Problem) => kind === "unserved" || kind === "inbox" || kind === "overdue";

async function coverage(client: Client): Promise<Finding[]> {
  const problems = await client.diagnose();
  const findings = problems.map(
    (problem): Finding => ({
      ...(lacksWorker(problem) ? { check: "workers", level: "warning" } : { check: "jobs", level: "note" }),
      message: problem.message,
    }),
  );
  if (problems.some(lacksWorker)) return findings;
  const waiting = await client.jobs.count({ state: ["ready", "blocked", "scheduled"] }, { max: sample + 1 });
  const verdict: Omit<Finding, "check"> =
    waiting > sample
      ? { level: "note", message: "So many jobs are waiting that only some were checked. Those have a worker" }
      : { level: "ok", message: "No waiting job or overdue schedule lacks a worker" };
  return [{ check: "workers", ...verdict }, ...findings];
}

const isError = ({ level }: Finding) => level === "error";

async function doctor({ client, list }: Context, { strict }: { strict?: boolean }) {
  const findings = await attempt("connection", async () => (await client.backend.diagnose?.()) ?? []);
  const checks = { workers: coverage, schedules: doubtfulSchedules };
  for (const [check, run] of Object.entries(checks)) {
    if (!findings.some(isError)) findings.push(...(await attempt(check, () => run(client))));
  }
  list(findings, "", { result: (row) => row.level, check: (row) => row.check, detail: (row) => row.message });
  if (findings.some(strict ? ({ level }) => level === "warning" || level === "error" : isError)) process.exitCode = 1;
}

export function addDoctor(program: Command) {
  program
    .command("doctor")
    .description("check the server, the tables, the settings, and that every job has a worker")
    .option("--strict", "fail on a warning too")
    .action(action(doctor));
}
