import { type SchemaStatements, sql, storedName, type TableName } from "@strandwork/sql";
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

/** Each role may do with a new table what it could with those whose work that does. */
function inheritGrants(schema: string, forebears: [TableName, string][]): string {
  const heirs = forebears.map(([table, old]) => `('${storedName(table)}', '${old}', null)`);
  // An enqueue now reads these too.
  const read = (["state", "history"] as const).map((table) => `('${storedName(table)}', 'jobs_moving', 'SELECT')`);
  return `do $$
declare
  g record;
begin
  for g in
    select distinct t.name, coalesce(t.privilege, a.privilege_type) as privilege,
      case a.grantee when 0 then 'public' else a.grantee::regrole::text end as role
    from (values
      ${[...heirs, ...read].join(",\n      ")}
    ) t(name, forebear, privilege)
    join pg_catalog.pg_class c on c.oid = to_regclass('${schema}.' || t.forebear),
    aclexplode(coalesce(c.relacl, acldefault('r', c.relowner))) a
    where t.privilege is null or a.privilege_type = 'INSERT'
  loop
    execute format('grant %s on ${schema}.%I to %s', g.privilege, g.name, g.role);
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
    unlessStored: () => "on conflict do nothing",
    takeOver: (forebears) => [
      inheritGrants(schema, forebears),
      ...oldFunctions.map((old) => `drop function if exists ${schema}.${old}`),
    ],
    carryCounter: (old, table) => [
      `select setval(${sequenceOf(storedName(table))}, nextval(${sequenceOf(old)}), false)::text`,
    ],
  };
}
