import type { ScheduleInfo } from "@strandwork/core";
import { runText, zonedTime } from "@strandwork/core/internal";
import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { fields, section, table } from "../terminal/layout.js";
import { jsonLines } from "../terminal/output.js";
import { clip, quote, relative } from "../terminal/text.js";

const noSchedule = (name: string) => new Failure(`There is no schedule ${quote(name)}`);

const nextText = ({ nextAt, timezone }: ScheduleInfo, now: number) =>
  nextAt ? `${zonedTime(nextAt, timezone)} (${relative(nextAt, now)})` : "paused";

async function list({ client, list }: Context) {
  const schedules = [];
  for (const schedule of await client.schedules.list())
    schedules.push({ ...schedule, lastRun: (await client.schedules.get(schedule.name, { runs: 1 }))?.runs[0] ?? null });
  const now = await client.backend.now();
  list(schedules, "No schedules.", {
    name: (schedule) => schedule.name,
    cron: (schedule) => schedule.cron,
    zone: (schedule) => schedule.timezone,
    job: (schedule) => schedule.job,
    last: ({ lastRun, lastAt }) => relative(lastRun?.scheduledFor ?? lastAt, now) || "never",
    outcome: ({ lastRun }) => lastRun?.state,
    next: (schedule) => nextText(schedule, now),
  });
}

async function show({ client, report }: Context, name: string) {
  const [schedule, now] = await Promise.all([client.schedules.get(name), client.backend.now()]);
  if (!schedule) throw noSchedule(name);
  const { cron, timezone, job, queue, payload } = schedule;
  const runs = table(schedule.runs, {
    for: (run) => zonedTime(run.scheduledFor, timezone) + (run.manual ? " (by hand)" : ""),
    outcome: (run) => run.state,
    job: (run) => run.jobId,
    ended: (run) => relative(run.finishedAt, now),
    detail: (run) => clip(runText(run), 100),
  });
  report(schedule, [
    ...fields({ Schedule: name, Cron: cron, Zone: timezone, Job: job, Queue: queue, Next: nextText(schedule, now) }),
    ...section("Payload", jsonLines(payload)),
    ...section(`Latest runs, in ${timezone} time`, runs),
  ]);
}

async function pause({ client, report }: Context, name: string) {
  const changed = await client.schedules.pause(name);
  report({ name, paused: true }, `Schedule ${quote(name)} ${changed ? "is" : "was already"} paused.`);
}

async function resume({ client, report }: Context, name: string) {
  const changed = await client.schedules.resume(name);
  report(
    { name, paused: false },
    changed ? `Resumed schedule ${quote(name)}.` : `Schedule ${quote(name)} was not paused.`,
  );
}

async function runNow({ client, report }: Context, name: string) {
  const run = await client.schedules.runNow(name);
  if (run.jobId === null) throw new Failure(`Schedule ${quote(name)} did not run. ${runText(run)}.`);
  report(run, run.state === "merged" ? `${runText(run)}: job ${run.jobId}.` : `Enqueued job ${run.jobId}.`);
}

async function remove({ client, report }: Context, name: string) {
  if (!(await client.schedules.remove(name))) throw noSchedule(name);
  report(
    { name, removed: true },
    `Removed schedule ${quote(name)}. A worker that lists it sets it again when it starts.`,
  );
}

export function addSchedules(program: Command) {
  const schedules = program.command("schedules").description("list, show, pause, resume, run and remove schedules");
  const add = (usage: string, description: string, run: (context: Context, name: string) => Promise<void>) =>
    schedules.command(usage).description(description).action(action(run));
  schedules
    .command("list", { isDefault: true })
    .description("show when each fires, in its own zone, and how its last run went")
    .action(action(list));
  add("show <name>", "show one with its latest runs", show);
  add("pause <name>", "stop it from firing, also after a deploy", pause);
  add("resume <name>", "let it fire again, from its next slot", resume);
  add("run-now <name>", "enqueue its job now, and leave its slots alone", runNow);
  add("remove <name>", "remove one; the jobs that it enqueued stay", remove);
}
