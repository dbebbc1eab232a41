import type { TenantInfo } from "@strandwork/core";
import type { Command } from "commander";
import { integerFrom, once } from "../arguments.js";
import { action, type Context } from "../context.js";
import type { Columns } from "../terminal/layout.js";
import { span } from "../terminal/text.js";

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

export function addTenants(program: Command) {
  program
    .command("tenants")
    .description("show each fairness key's backlog and oldest wait, the largest first")
    .option("--fairness-key <key>", "only this tenant", once)
    .option("--queue <queue>", "only the jobs of this queue", once)
    .option("--limit <n>", "how many tenants to show", integerFrom(1, 1000), 50)
    .action(action(show));
}
