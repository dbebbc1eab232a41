import type { Client } from "@strandwork/core";
import type { Command } from "commander";
import { integerFrom } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { note } from "../terminal/output.js";

const unversioned = ({ backend }: Client) => new Failure(`The ${backend.name} backend has no migrations to show`);

async function up({ client, report }: Context) {
  const before = await client.backend.migrationStatus?.();
  let shownAt = -Infinity;
  await client.migrate({
    onProgress({ moved, total }) {
      if (moved < total && performance.now() - shownAt < 1000) return;
      shownAt = performance.now();
      note(`Moved ${moved} of ${total} rows.`);
    },
  });
  if (!before) return report({}, "Migrated.");
  const { current: from, latest } = before;
  report(
    { from, to: Math.max(from, latest) },
    from < latest ? `Migrated from version ${from} to ${latest}.` : `Already at version ${from}.`,
  );
}

async function status({ client, report }: Context) {
  const found = await client.backend.migrationStatus?.();
  if (!found) throw unversioned(client);
  const { current, latest, rewriting } = found;
  if (current === latest) return report(found, `At version ${current}, which is the latest.`);
  const advice = current < latest ? 'Run "strandwork migrate".' : "Upgrade Strandwork.";
  report(
    found,
    rewriting
      ? `The upgrade from version ${current} to ${latest} is not finished: the rows have yet to be rewritten. ${advice} That needs no right to create or change tables.`
      : `At version ${current}, and this release uses version ${latest}. ${advice}`,
  );
  process.exitCode = 1;
}

async function sql({ client, report }: Context, { from }: { from: number }) {
  const statements = client.backend.migrationSql?.(from);
  if (!statements) throw unversioned(client);
  // The semicolon goes before any comment that follows.
  const script = statements.map((statement) => statement.trim().replace(/;?((?:\n--.*)*)$/, ";$1")).join("\n\n");
  report(statements, script.split("\n"));
}

export function addMigrate(program: Command) {
  const migrate = program.command("migrate").description("create or upgrade the tables, or print the SQL that does");
  migrate.command("up", { isDefault: true }).description("create or upgrade the tables").action(action(up, "create"));
  migrate.command("status").description("show the version; fails unless it is the latest").action(action(status));
  migrate
    .command("sql")
    .description("print the statements without connecting, for your own migration tool")
    .option("--from <version>", "the version that the tables are at", integerFrom(0), 0)
    .action(action(sql, "offline"));
}
