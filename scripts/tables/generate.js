// Writes each adapter's literal statements for the described tables, and the list of their columns.
// With --check, fails if any file is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import knex from "knex";
import { dialects, sentAs } from "./dialects.js";
import { churning, tables } from "./format-3.js";

const header = "// Written by `npm run tables` from scripts/tables/format-3.js. Do not edit.";
const columns = {};

/** As in packages/sql/src/schema/tables.ts, which cannot be built before this has run. */
const storedName = (table) => (table === "migrations" || table === "inbox" ? table : `${table}_v3`);

for (const type of Object.keys(dialects.postgres.types)) {
  knex.TableBuilder.extend(type, function (name) {
    const { types, table } = this.client.config.described;
    const spelled = typeof types[type] === "function" ? types[type](table, name) : types[type];
    if (type === "identity" && !spelled.includes("primary key")) this.primary([name]);
    columns[table] = { ...columns[table], [name]: sentAs[type] ?? type };
    return this.specificType(name, spelled);
  });
}

/** Reads one of the ways in which knex adds an index. */
function indexOf(statement) {
  const { name, rest } =
    statement.match(/^create index (?<name>\w+) on \S+ (?<rest>\(.*)$/)?.groups ??
    statement.match(/^alter table \S+ add index (?<name>\w+)(?<rest>\(.*)$/)?.groups ??
    {};
  if (!name) throw new Error(`This is not safe to run twice, so write it by hand in the adapter: ${statement}`);
  return { name, rest };
}

/** knex's statements for one table, in forms that can run twice. */
function statementsOf(database, table, describe) {
  const { client, types, schema, tableName, indexName, indexesInTable, tableOptions, churnOptions } =
    dialects[database];
  const db = knex({ client, described: { types, table }, useNullAsDefault: true, wrapIdentifier: (name) => name });
  const where = (condition) => ({ predicate: db.whereRaw(condition) });
  const helpers = { database, where, having: (column) => where(`${column} is not null`) };
  const stored = storedName(table);
  const builder = schema ? db.schema.withSchema(schema) : db.schema;
  const [create, ...others] = builder.createTable(tableName(stored), (one) => describe(one, helpers)).toSQL();
  const [, target, body] = create.sql.match(/^create table (\S+) \((.*)\)$/);
  const indexes = others.map(({ sql }) => indexOf(sql));
  const lines = body.replaceAll("default '0'", "default 0").split(/, (?![^(]*\))/);
  if (indexesInTable) lines.push(...indexes.map(({ name, rest }) => `key ${name} ${rest}`));
  const options = tableOptions ?? (churning.includes(table) ? churnOptions : undefined) ?? "";
  return [
    `create table if not exists ${target} (\n  ${lines.join(",\n  ")}\n)${options}`,
    ...(indexesInTable ? [] : indexes).map(
      ({ name, rest }) => `create index if not exists ${indexName(stored, name)} on ${target} ${rest}`,
    ),
  ];
}

function statementsSource(database) {
  const lines = Object.entries(tables).flatMap(([table, describe]) => [
    `  ${table}: [`,
    ...statementsOf(database, table, describe).map((statement) => `    \`${statement.replaceAll("`", "\\`")}\`,`),
    "  ],",
  ]);
  return [`export const tables = (${dialects[database].parameter}: string) => ({`, ...lines, "});"];
}

function columnsSource() {
  const types = (ofTable) => Object.entries(ofTable).map(([name, type]) => `${name}: "${type}"`);
  const lines = Object.entries(columns).map(([table, ofTable]) => `  ${table}: { ${types(ofTable).join(", ")} },`);
  return ["export const columns = {", ...lines, "} as const;"];
}

function write(path, lines) {
  const file = new URL(`../../packages/${path}`, import.meta.url);
  const source = [header, "// biome-ignore format: generated", ...lines, ""].join("\n");
  if (!process.argv.includes("--check")) writeFileSync(file, source);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== source) {
    console.error(`packages/${path} is stale. Run \`npm run tables\`.`);
    process.exitCode = 1;
  }
}

for (const database of Object.keys(dialects))
  write(`adapter-${database}/src/dialect/schema/tables.ts`, statementsSource(database));
write("sql/src/schema/columns.ts", columnsSource());
