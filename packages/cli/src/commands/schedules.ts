import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { moment, quote, relative } from "../terminal/text.js";

async function show({ client, list }: Context) {
  const [schedules, now] = await Promise.all([client.schedules.list(), client.backend.now()]);
  list(schedules, "No schedules.", {
    name: (schedule) => schedule.name,
    cron: (schedule) => schedule.cron,
    zone: (schedule) => schedule.timezone,
    job: (schedule) => schedule.job,
    last: (schedule) => relative(schedule.lastAt, now) || "never",
    next: (schedule) => moment(schedule.nextAt, now) ?? "never",
  });
}

async function remove({ client, report }: Context, name: string) {
  if (!(await client.schedules.remove(name))) throw new Failure(`There is no schedule ${quote(name)}`);
  report(
    { name, removed: true },
    `Removed schedule ${quote(name)}. A worker that lists it sets it again when it starts.`,
  );
}

export function addSchedules(program: Command) {
  const schedules = program.command("schedules").description("list and remove schedules");
  schedules.command("list", { isDefault: true }).description("show when each fires").action(action(show));
  schedules.command("remove <name>").description("remove one; the jobs that it enqueued stay").action(action(remove));
}
