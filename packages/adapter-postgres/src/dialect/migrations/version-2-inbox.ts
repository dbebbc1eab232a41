// What the inbox needs beside its table.
export const version2Inbox = (schema: string) => [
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
  `insert into ${schema}.admission (id) values (2) on conflict do nothing`,
];
