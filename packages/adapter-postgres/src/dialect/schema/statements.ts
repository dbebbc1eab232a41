import { type SchemaStatements, sql, storedName, tableNames } from "@strandwork/sql";
import { functions } from "./functions.js";
import { tables } from "./tables.js";

const announcing = (schema: string) => [
  // A transaction that has sent NOTIFY cannot be prepared, so a server that allows two-phase commits is left to polling.
  `create or replace function ${schema}.announce_inbox() returns trigger language plpgsql as $$
begin
  if pg_catalog.current_setting('max_prepared_transactions') = '0' then
    perform pg_catalog.pg_notify('strandwork:' || tg_table_schema, ' inbox');
  end if;
  return null;
end $$`,
  `drop trigger if exists announce on ${schema}.inbox`,
  `create trigger announce after insert on ${schema}.inbox for each statement execute function ${schema}.announce_inbox()`,
];

/** Each role may do with a new table what it could with the old one, or with the jobs if there was none. */
function inheritGrants(schema: string): string {
  const renamed = tableNames.filter((name) => storedName(name) !== name);
  return `do $$
declare
  g record;
begin
  for g in
    select t.name, a.privilege_type, case a.grantee when 0 then 'public' else a.grantee::regrole::text end as role
    from unnest('{${renamed.join(",")}}'::text[]) t(name)
    join pg_catalog.pg_class c
      on c.oid = coalesce(to_regclass('${schema}.' || t.name || '_moving'), to_regclass('${schema}.jobs_moving')),
    aclexplode(coalesce(c.relacl, acldefault('r', c.relowner))) a
  loop
    execute format('grant %s on ${schema}.%I to %s', g.privilege_type, g.name || '_v3', g.role);
  end loop;
end $$`;
}

const request = "text, bigint, text[], text[], int, boolean, bigint, int, int";

/** With their parameters, since an application that shares the schema may have a function of the same name. */
const oldFunctions = [
  "enqueue(text, text, text, int, text, text)",
  `claim(${request}, bigint, bigint)`,
  `complete(bigint[], bigint[], text, text, ${request})`,
  `claim_2(${request}, bigint, text[], text[], int, bigint, bigint, bigint[])`,
  `complete_2(bigint[], bigint[], text, text, ${request}, bigint, text[], text[])`,
  "delete_if_plain(bigint, bigint)",
  "store_steps(bigint[], bigint[], int[], int[], bigint[], text[], text[])",
];

export function postgresSchema(name: string): SchemaStatements {
  const schema = `"${name}"`;
  const statements = tables(schema);
  const sequenceOf = (table: string) => `pg_get_serial_sequence('${schema}.${table}', 'id')`;
  return {
    setUp: [`create schema if not exists ${schema}`],
    // Creating a schema takes a right on the whole database, even if it exists.
    *isSetUp(db) {
      return Boolean(yield* db.first(sql`select 1 as found from pg_catalog.pg_namespace where nspname = ${name}`));
    },
    tables: { ...statements, inbox: [...statements.inbox, ...announcing(schema)] },
    functions: functions(schema),
    random: "floor(random() * 2 ^ 48)::bigint",
    rename: (pairs) => pairs.map(([from, to]) => `alter table ${schema}.${from} rename to ${to}`),
    takeOver: [inheritGrants(schema), ...oldFunctions.map((old) => `drop function if exists ${schema}.${old}`)],
    carryCounter: (old, table) => [
      `select setval(${sequenceOf(storedName(table))}, nextval(${sequenceOf(old)}), false)::text`,
    ],
  };
}
