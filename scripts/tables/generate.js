// Writes each adapter's literal statements for the tables that core describes. With --check, fails if any file is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import knex from "knex";
import { storedName, tables } from "../../packages/sql/dist/schema/tables.js";
import { churning, dialects } from "./dialects.js";

const header = "// Written by `npm run tables` from packages/core/src/backend/tables.ts. Do not edit.";

/** A key of `types` in dialects.js. Users write and read the inbox in SQL, so its columns have types of their own. */
function typeOf(table, name) {
  const { type } = table.fields[name];
  if (table.drawn[0] === name) return "identity";
  return table.name === "inbox" ? { key: "checkedKey", text: "characters" }[type] : type;
}

function describeColumns(builder, table, { types }) {
  for (const [name, { column, nullable }] of Object.entries(table.fields)) {
    const type = typeOf(table, name);
    const spelled = typeof types[type] === "function" ? types[type](table.name, column) : types[type];
    const made = builder.specificType(column, spelled);
    if (!nullable && !["identity", "checkedKey"].includes(type)) made.notNullable();
    // An insert leaves out the numbers that are 0.
    if (!nullable && ["long", "int", "flag", "stage"].includes(type) && !table.key.includes(name)) made.defaultTo(0);
  }
  if (!(table.drawn.length && types.identity.includes("primary key")))
    builder.primary(table.key.map((name) => table.fields[name].column));
}

function describeIndexes(builder, table, { position, holdsToStage }, db) {
  for (const [index, fields] of Object.entries(table.indexes)) {
    const columns = fields.map((name) => (table.drawn[1] === name ? position : table.fields[name].column));
    const sparse = table.fields[fields[0]].nullable && `${columns[0]} is not null`;
    const condition = table.name === "jobs" && index === "by_stage" ? holdsToStage : sparse;
    builder.index(columns, index, condition ? { predicate: db.whereRaw(condition) } : {});
  }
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
function statementsOf(dialect, table) {
  const { client, schema, tableName, indexName, indexesInTable, tableOptions, churnOptions } = dialect;
  const db = knex({ client, useNullAsDefault: true, wrapIdentifier: (name) => name });
  const stored = storedName(table.name);
  const [create, ...others] = (schema ? db.schema.withSchema(schema) : db.schema)
    .createTable(tableName(stored), (builder) => {
      describeColumns(builder, table, dialect);
      describeIndexes(builder, table, dialect, db);
    })
    .toSQL();
  const [, target, body] = create.sql.match(/^create table (\S+) \((.*)\)$/);
  const indexes = others.map(({ sql }) => indexOf(sql));
  const lines = body.replaceAll("default '0'", "default 0").split(/, (?![^(]*\))/);
  if (indexesInTable) lines.push(...indexes.map(({ name, rest }) => `key ${name} ${rest}`));
  const options = tableOptions ?? (churning.includes(table.name) ? churnOptions : undefined) ?? "";
  return [
    `create table if not exists ${target} (\n  ${lines.join(",\n  ")}\n)${options}`,
    ...(indexesInTable ? [] : indexes).map(
      ({ name, rest }) => `create index if not exists ${indexName(stored, name)} on ${target} ${rest}`,
    ),
  ];
}

function statementsSource(database) {
  const lines = Object.values(tables).flatMap((table) => [
    `  ${table.name}: [`,
    ...statementsOf(dialects[database], table).map((statement) => `    \`${statement.replaceAll("`", "\\`")}\`,`),
    "  ],",
  ]);
  return [`export const tables = (${dialects[database].parameter}: string) => ({`, ...lines, "});"];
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
