import type { Command } from "commander";
import { integerFrom } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { note } from "../terminal/output.js";
import { plural, quote } from "../terminal/text.js";

async function show({ client, list }: Context) {
  list(await client.limits.list(), "No limits are set.", { key: (row) => row.key, limit: (row) => row.limit });
}

async function set({ client, report }: Context, key: string, limit: number) {
  await client.limits.set(key, limit);
  report({ key, limit }, `Concurrency key ${quote(key)} now runs at most ${plural(limit, "job")} at once.`);
  if (!(await client.jobs.count({ key }, { max: 1 }))) note("No stored job has that key. Check its name.");
}

async function clear({ client, report }: Context, key: string) {
  if (!(await client.limits.list()).some((row) => row.key === key))
    throw new Failure(`No limit is set on ${quote(key)}`);
  await client.limits.clear(key);
  report({ key, limit: null }, `Cleared the limit on ${quote(key)}. Its jobs' own limits apply again.`);
}

export function addLimits(program: Command) {
  const limits = program.command("limits").description("override how many jobs of a concurrency key run at once");
  limits.command("list", { isDefault: true }).description("show the overrides").action(action(show));
  limits
    .command("set <key>")
    .argument("<limit>", "0 stops the key", integerFrom(0))
    .description("set an override")
    .action(action(set));
  limits.command("clear <key>").description("remove an override").action(action(clear));
}
