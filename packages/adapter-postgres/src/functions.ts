import { stageCodes } from "@strandwork/sql";

export const now = "floor(date_part('epoch', statement_timestamp()) * 1000)::bigint";

/**
 * With statistics from an emptier table, the planner would sort the whole backlog for every claim. These hold it to
 * the indexes. They are set per function or per transaction, never on a connection that others may share.
 */
export const plannerSettings = [
  "enable_seqscan",
  "enable_bitmapscan",
  "enable_sort",
  "enable_hashjoin",
  "enable_mergejoin",
  "jit",
];

const planned = `language plpgsql ${plannerSettings.map((name) => `set ${name} = off`).join(" ")} set plan_cache_mode = force_generic_plan`;

/** Functions rather than prepared statements, so that their plans are kept behind a transaction pooler too. */
export const functions = (schema: string) => [
  `create or replace function ${schema}.claim(
  p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit int, p_prefetch boolean, p_latency bigint,
  p_max_priority int, p_after_priority int, p_after_run_at bigint, p_after_id bigint
) returns table (head text, body text) ${planned} as $$
declare
  v_now bigint := ${now};
  v_rows tid[];
  v_keys text[];
  v_freed text[];
  v_pipelines bigint[];
begin
  select array_agg(c.ctid),
    array_agg(c.singleton) filter (where c.singleton is not null and c.started_at is null),
    array_agg(c.pipeline_id) filter (where c.pipeline_id is not null)
  into v_rows, v_keys, v_pipelines
  from (
    select j.* from unnest(p_queues) q(name)
    cross join lateral (
      select t.ctid, t.id, t.priority, t.run_at, t.singleton, t.started_at, t.pipeline_id from ${schema}.jobs t
      where t.stage = ${stageCodes.ready} and t.queue = q.name
        and (t.priority, t.run_at, t.id) > (p_after_priority, p_after_run_at, p_after_id) and t.priority <= p_max_priority
        and coalesce(t.route, t.name) = any(p_names)
        and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
        and not exists (select from ${schema}.paused_queues p where p.name = q.name)
      order by t.priority, t.run_at, t.id limit p_limit for update of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit p_limit
  ) c;
  if v_rows is null then return; end if;

  -- The result is sent before the commit. A frozen client that stops reading it must not keep the rows locked.
  perform set_config('tcp_user_timeout', '10000', true);

  -- A queued singleton starts only with its key's row, which an enqueue may be holding.
  if v_keys is not null then
    with freed as (
      delete from ${schema}.singletons s where s.name = any(array(
        select k.name from ${schema}.singletons k where k.name = any(v_keys) for update skip locked))
      returning s.name)
    select coalesce(array_agg(freed.name), '{}') into v_freed from freed;
  end if;

  if v_pipelines is not null then
    update ${schema}.pipelines p set status = 'in_progress', started_at = v_now
    where p.id = any(v_pipelines) and p.status || '' = 'pending';
  end if;

  return query
    update ${schema}.jobs t
    set stage = case when p_prefetch or t.careful = 1 then ${stageCodes.prefetched} else ${stageCodes.running} end,
      owner = p_owner, token = p_token, started_at = v_now, wake_at = null
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or t.singleton = any(v_freed))
    -- All but the payload in one column, which costs the driver far less than a column each.
    returning t.id::text || ',' || t.priority::text || ',' || t.run_at::text || ',' || array_position(p_queues, t.queue)::text
      || ',' || array_position(p_names, coalesce(t.route, t.name))::text
      || case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
        then ',' || json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step)::text else '' end,
      t.payload;
end $$`,

  `create or replace function ${schema}.ready_plain_heads(p_strands text[], p_now bigint, out readied int, out waiting text)
${planned} as $$
begin
  with heads as materialized (
    select h.* from unnest(p_strands) k(name) cross join lateral (
      select t.ctid, t.strand, t.behind,
        t.stage = ${stageCodes.strand} and t.run_at <= p_now and t.singleton is null and t.concurrency_key is null as plain
      from ${schema}.jobs t where t.strand = k.name order by t.behind, coalesce(t.place, t.id) limit 1
    ) h where h.behind = 1
  ), moved as (
    -- By the row's address, which any write since the read has changed, so only what was read is moved.
    update ${schema}.jobs t set stage = ${stageCodes.ready}, behind = 0 where t.ctid = any(array(
      select l.ctid from ${schema}.jobs l where l.ctid = any(array(select heads.ctid from heads where heads.plain))
      for update skip locked))
    returning t.strand)
  select (select count(*) from moved), to_json(array(select strand from heads except select strand from moved))::text
  into readied, waiting;
end $$`,

  `create or replace function ${schema}.complete(p_ids bigint[], p_tokens bigint[], out accepted text, out nudged int)
${planned} as $$
begin
  with gone as (
    delete from ${schema}.jobs t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where t.id = c.id and t.token = c.token
    returning c.n, t.strand, t.singleton, t.concurrency_key, t.pipeline_id
  ), nudges as (
    insert into ${schema}.nudges (kind, name)
    select distinct k.kind, k.name from gone g, lateral (values
      ('strand', g.strand), ('singleton', g.singleton), ('concurrency', g.concurrency_key), ('pipeline', g.pipeline_id || '/')
    ) k(kind, name)
    where num_nonnulls(g.strand, g.singleton, g.concurrency_key, g.pipeline_id) > 0 and k.name is not null
    returning 1)
  -- Null stands for all of them.
  select case when count(*) < cardinality(p_ids) then coalesce(string_agg(gone.n::text, ','), '') end, (select count(*) from nudges)
  into accepted, nudged from gone;
end $$`,
];
