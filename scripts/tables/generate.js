// Writes each adapter's literal statements for the described tables. With --check, fails if any file is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import knex from "knex";
import { dialects } from "./dialects.js";
import { tables } from "./version-2.js";

for (const type of Object.keys(dialects.postgres.types)) {
  knex.TableBuilder.extend(type, function (name) {
    const { types, table } = this.client.config.described;
    const spelled = typeof types[type] === "function" ? types[type](table, name) : types[type];
    if (type === "identity" && !spelled.includes("primary key")) this.primary([name]);
    return this.specificType(name, spelled);
  });
}

/** Reads one of the ways in which knex adds an index. */
function indexOf(statement) {
  const { unique, name, rest } =
    statement.match(/^create (?<unique>unique )?index (?<name>\w+) on \S+ (?<rest>\(.*)$/)?.groups ??
    statement.match(/^alter table \S+ add (?:index |(?<unique>unique ))(?<name>\w+)(?<rest>\(.*)$/)?.groups ??
    statement.match(/^alter table \S+ add constraint (?<name>\w+) (?<unique>unique )(?<rest>\(.*)$/)?.groups ??
    {};
  if (!name) throw new Error(`This is not safe to run twice, so write it by hand in version-2.ts: ${statement}`);
  return { unique: unique ?? "", name, rest };
}

/** knex's statements for one table, in forms that can run twice. */
function statementsOf(dialect, table, describe) {
  const { client, types, schema, tableName, indexName, indexesInTable, tableOptions = "" } = dialect;
  const builder = knex({
    client,
    described: { types, table },
    useNullAsDefault: true,
    wrapIdentifier: (name) => name,
  }).schema;
  if (schema) builder.withSchema(schema);
  const [create, ...others] = builder.createTable(tableName(table), describe).toSQL();
  const [, target, body] = create.sql.match(/^create table (\S+) \((.*)\)$/);
  const indexes = others.map(({ sql }) => indexOf(sql));
  const lines = body.split(/, (?![^(]*\))/);
  if (indexesInTable) lines.push(...indexes.map(({ unique, name, rest }) => `${unique}key ${name} ${rest}`));
  return [
    `create table if not exists ${target} (\n  ${lines.join(",\n  ")}\n)${tableOptions}`,
    ...(indexesInTable ? [] : indexes).map(
      ({ unique, name, rest }) => `create ${unique}index if not exists ${indexName(table, name)} on ${target} ${rest}`,
    ),
  ];
}

function sourceOf(dialect) {
  const statements = Object.entries(tables).flatMap(([table, describe]) => statementsOf(dialect, table, describe));
  return [
    "// Written by `npm run tables` from scripts/tables/version-2.js. Do not edit.",
    `export const version2Tables = (${dialect.parameter}: string) => [`,
    ...statements.map((statement) => `  \`${statement.replaceAll("`", "\\`")}\`,`),
    "];\n",
  ].join("\n");
}

for (const [name, dialect] of Object.entries(dialects)) {
  const path = `packages/adapter-${name}/src/dialect/migrations/version-2-tables.ts`;
  const file = new URL(`../../${path}`, import.meta.url);
  const source = sourceOf(dialect);
  if (!process.argv.includes("--check")) writeFileSync(file, source);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== source) {
    console.error(`${path} is stale. Run \`npm run tables\`.`);
    process.exitCode = 1;
  }
}
