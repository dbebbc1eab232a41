import type { Client } from "@strandwork/core";
import type { Finding } from "@strandwork/core/backend";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { messageOf } from "../failure.js";
import { overdueSchedules, unservedInboxRows, unservedJobs } from "../health/problems.js";
import { doubtfulSchedules } from "../health/schedules.js";
import { withoutPasswords } from "../terminal/text.js";

async function attempt(check: string, run: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run();
  } catch (error) {
    return [{ check, level: "error", message: withoutPasswords(messageOf(error)) }];
  }
}

async function coverage(client: Client): Promise<Finding[]> {
  const problems = [
    ...(await unservedJobs(client, await client.queues.stats({ max: 1 }))),
    ...(await unservedInboxRows(client)),
    ...(await overdueSchedules(client)),
  ];
  if (!problems.length) return [{ check: "workers", level: "ok", message: "No job or schedule lacks a worker" }];
  return problems.map(({ message }) => ({ check: "workers", level: "warning", message }));
}

async function outdatedWorkers(client: Client): Promise<Finding[]> {
  return (await client.workers.list())
    .filter(({ alive, outdated }) => alive && outdated)
    .map(({ id }) => ({
      check: "releases",
      level: "warning",
      message: `Worker ${id} runs an older Strandwork, and ignores newer options. Upgrade every worker before you use fairness, several concurrency keys, pauses or idempotency keys.`,
    }));
}

const isError = ({ level }: Finding) => level === "error";

async function doctor({ client, list }: Context, { strict }: { strict?: boolean }) {
  const findings = await attempt("connection", async () => (await client.backend.diagnose?.()) ?? []);
  const checks = { workers: coverage, releases: outdatedWorkers, schedules: doubtfulSchedules };
  for (const [check, run] of Object.entries(checks)) {
    if (!findings.some(isError)) findings.push(...(await attempt(check, () => run(client))));
  }
  list(findings, "", { result: (row) => row.level, check: (row) => row.check, detail: (row) => row.message });
  if (findings.some(strict ? ({ level }) => level !== "ok" : isError)) process.exitCode = 1;
}

export function addDoctor(program: Command) {
  program
    .command("doctor")
    .description("check the server, the tables, the settings, and that every job has a worker")
    .option("--strict", "fail on a warning too")
    .action(action(doctor));
}
