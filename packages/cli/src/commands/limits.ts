import type { Client } from "@strandwork/core";
import { keyMistake } from "@strandwork/core/internal";
import type { Command } from "commander";
import { duration, integerFrom } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { note } from "../terminal/output.js";
import { moment, plural, quote } from "../terminal/text.js";

type Row = { key: string; limit: number | null; pausedUntil?: Date };

async function show({ client, list }: Context) {
  const [limits, pauses, now] = await Promise.all([client.limits.list(), client.limits.paused(), client.backend.now()]);
  const rows = new Map<string, Row>(limits.map((row) => [row.key, row]));
  for (const { key, until } of pauses) rows.set(key, { key, limit: rows.get(key)?.limit ?? null, pausedUntil: until });
  list([...rows.values()], "No limits are set, and no key is paused.", {
    key: (row) => row.key,
    limit: (row) => row.limit,
    ...(pauses.length > 0 && { "paused until": (row: Row) => moment(row.pausedUntil ?? null, now) }),
  });
}

async function warnIfUnused(client: Client, key: string) {
  const mistake = await keyMistake(client.backend, key);
  if (mistake) note(`That has no effect on any job now. ${mistake}`);
  else if (!(await client.jobs.count({ key }, { max: 1 }))) note("No stored job has that key. Check its name.");
}

const pauseOf = async (client: Client, key: string) => (await client.limits.paused()).find((one) => one.key === key);

async function set({ client, report }: Context, key: string, limit: number) {
  await client.limits.set(key, limit);
  report({ key, limit }, `Concurrency key ${quote(key)} now runs at most ${plural(limit, "job")} at once.`);
  await warnIfUnused(client, key);
}

async function clear({ client, report }: Context, key: string) {
  if (!(await client.limits.list()).some((row) => row.key === key))
    throw new Failure(`No limit is set on ${quote(key)}`);
  await client.limits.clear(key);
  report({ key, limit: null }, `Cleared the limit on ${quote(key)}. Its jobs' own limits apply again.`);
}

async function pause({ client, report }: Context, key: string, period: number) {
  await client.limits.pause(key, period);
  const pausedUntil = (await pauseOf(client, key))?.until ?? null;
  const end = moment(pausedUntil, await client.backend.now());
  report(
    { key, pausedUntil },
    end ? `Concurrency key ${quote(key)} is paused until ${end}.` : `The pause of ${quote(key)} is already over.`,
  );
  await warnIfUnused(client, key);
}

async function resume({ client, report }: Context, key: string) {
  if (!(await pauseOf(client, key))) throw new Failure(`Concurrency key ${quote(key)} is not paused`);
  await client.limits.resume(key);
  report({ key, pausedUntil: null }, `Resumed concurrency key ${quote(key)}.`);
}

export function addLimits(program: Command) {
  const limits = program.command("limits").description("override a concurrency key's limit, or pause the key");
  limits.command("list", { isDefault: true }).description("show the overrides and pauses").action(action(show));
  limits
    .command("set <key>")
    .argument("<limit>", "0 stops the key", integerFrom(0))
    .description("set an override")
    .action(action(set));
  limits.command("clear <key>").description("remove an override").action(action(clear));
  limits
    .command("pause <key>")
    .argument("<duration>", "such as 30s or 2h", duration)
    .description("start no job of the key for a while")
    .action(action(pause));
  limits.command("resume <key>").description("end a pause early").action(action(resume));
}
