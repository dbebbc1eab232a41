import type { Client, TenantInfo } from "@strandwork/core";
import type { Command } from "commander";
import { duration, integerFrom, once } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import type { Columns } from "../terminal/layout.js";
import { note } from "../terminal/output.js";
import { moment, plural, quote, span } from "../terminal/text.js";

export const tenantColumns: Columns<TenantInfo> = {
  "fairness key": (tenant) => tenant.key,
  weight: (tenant) => tenant.weight,
  waiting: (tenant) => tenant.waiting,
  "oldest wait": (tenant) => span(tenant.oldestWait),
};

async function show({ client, list }: Context, options: { fairnessKey?: string; queue?: string; limit: number }) {
  const { fairnessKey: key, queue, limit } = options;
  list(await client.tenants.list({ key, queue, limit }), "No tenant has jobs waiting.", tenantColumns);
}

type Row = { key: string; limit: number | null; pausedUntil: Date | null };

async function showLimits({ client, list }: Context) {
  const [limits, pauses, now] = await Promise.all([
    client.tenants.limits(),
    client.tenants.paused(),
    client.backend.now(),
  ]);
  const rows = new Map<string, Row>(limits.map((row) => [row.key, { ...row, pausedUntil: null }]));
  for (const { key, until } of pauses) rows.set(key, { key, limit: rows.get(key)?.limit ?? null, pausedUntil: until });
  list([...rows.values()], "No tenant is limited or paused.", {
    "fairness key": (row) => row.key,
    limit: (row) => row.limit,
    "paused until": (row) => moment(row.pausedUntil, now),
  });
}

async function warnIfUnused(client: Client, fairnessKey: string) {
  if (!(await client.jobs.count({ fairnessKey }, { max: 1 })))
    note("No stored job has that fairness key. Check its name.");
}

const pauseOf = async (client: Client, key: string) => (await client.tenants.paused()).find((one) => one.key === key);

async function limit({ client, report }: Context, key: string, limit: number) {
  await client.tenants.limit(key, limit);
  report({ key, limit }, `Tenant ${quote(key)} now runs at most ${plural(limit, "job")} at once.`);
  await warnIfUnused(client, key);
}

async function clear({ client, report }: Context, key: string) {
  if (!(await client.tenants.limits()).some((row) => row.key === key))
    throw new Failure(`No limit is set on tenant ${quote(key)}`);
  await client.tenants.clearLimit(key);
  report({ key, limit: null }, `Cleared the limit on tenant ${quote(key)}.`);
}

async function pause({ client, report }: Context, key: string, period: number) {
  await client.tenants.pause(key, period);
  const pausedUntil = (await pauseOf(client, key))?.until ?? null;
  const end = moment(pausedUntil, await client.backend.now());
  report(
    { key, pausedUntil },
    end ? `Tenant ${quote(key)} is paused until ${end}.` : `The pause of ${quote(key)} is already over.`,
  );
  await warnIfUnused(client, key);
}

async function resume({ client, report }: Context, key: string) {
  if (!(await pauseOf(client, key))) throw new Failure(`Tenant ${quote(key)} is not paused`);
  await client.tenants.resume(key);
  report({ key, pausedUntil: null }, `Resumed tenant ${quote(key)}.`);
}

export function addTenants(program: Command) {
  const tenants = program.command("tenants").description("list, limit and pause tenants");
  tenants
    .command("list", { isDefault: true })
    .description("show each fairness key's backlog and oldest wait, the largest first")
    .option("--fairness-key <key>", "only this tenant", once)
    .option("--queue <queue>", "only the jobs of this queue", once)
    .option("--limit <n>", "how many tenants to show", integerFrom(1, 1000), 50)
    .action(action(show));
  tenants.command("limits").description("show the tenants that are limited or paused").action(action(showLimits));
  tenants
    .command("limit <key>")
    .argument("<limit>", "0 stops the tenant", integerFrom(0))
    .description("set how many of a tenant's jobs run at once")
    .action(action(limit));
  tenants.command("clear <key>").description("remove a tenant's limit").action(action(clear));
  tenants
    .command("pause <key>")
    .argument("<duration>", "such as 30s or 2h", duration)
    .description("start no job of the tenant for a while")
    .action(action(pause));
  tenants.command("resume <key>").description("end a pause early").action(action(resume));
}
