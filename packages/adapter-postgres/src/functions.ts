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
  `create or replace function ${schema}.enqueue(
  p_queue text, p_name text, p_tag text, p_priority int, p_settings text, p_payload text, out drawn text
) language plpgsql as $$
declare
  v_now bigint := ${now};
begin
  insert into ${schema}.jobs (created_at, run_at, stage, queue, name, tag, priority, settings, payload)
  values (v_now, v_now, ${stageCodes.ready}, p_queue, p_name, p_tag, p_priority, p_settings, p_payload)
  returning id::text into drawn;
end $$`,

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

  `create or replace function ${schema}.complete(
  p_ids bigint[], p_tokens bigint[], p_hand_over boolean, out accepted text, out nudged int, out readied int
) ${planned} as $$
declare
  v_strands text[];
begin
  with gone as (
    delete from ${schema}.jobs t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where t.id = c.id and t.token = c.token
    returning c.n, t.strand, t.singleton, t.concurrency_key, t.pipeline_id
  ), nudges as (
    insert into ${schema}.nudges (kind, name)
    select distinct k.kind, k.name from gone g, lateral (values
      ('singleton', g.singleton), ('concurrency', g.concurrency_key), ('pipeline', g.pipeline_id || '/')
    ) k(kind, name)
    where num_nonnulls(g.singleton, g.concurrency_key, g.pipeline_id) > 0 and k.name is not null
    returning 1)
  -- Null stands for all of them.
  select case when count(*) < cardinality(p_ids) then coalesce(string_agg(gone.n::text, ','), '') end,
    (select count(*) from nudges), array_agg(gone.strand) filter (where gone.strand is not null)
  into accepted, nudged, v_strands from gone;
  if v_strands is null then return; end if;

  -- Admission's lock is not needed to pass a strand on: whoever looks sees the old holder until it sees the new one.
  if p_hand_over then
    with moved as (
      -- By the row's address, which any write since the read has changed, so only what was read is moved.
      update ${schema}.jobs t set stage = ${stageCodes.ready}, behind = 0 where t.ctid = any(array(
        select l.ctid from ${schema}.jobs l where l.ctid = any(array(
          select h.ctid from unnest(v_strands) k(name) cross join lateral (
            select n.ctid, n.stage, n.run_at, n.singleton, n.concurrency_key from ${schema}.jobs n
            where n.strand = k.name and n.behind = 1 order by coalesce(n.place, n.id) limit 1
          ) h
          where h.stage = ${stageCodes.strand} and h.run_at <= (select ${now}) and h.singleton is null and h.concurrency_key is null))
        for update skip locked))
      returning t.strand)
    select (select count(*) from moved), array(select unnest(v_strands) except select strand from moved)
    into readied, v_strands;
  end if;

  -- Also a strand that looks empty: admission may have spent a new job's nudge while the old holder was in its way.
  insert into ${schema}.nudges (kind, name) select 'strand', unnest(v_strands);
  nudged := nudged + cardinality(v_strands);
end $$`,
];
