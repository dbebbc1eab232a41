// Released, and so never edited: a change to the tables is a new migration.

export const format1Functions = (schema: string) => [
  `create or replace function ${schema}.enqueue(
  p_queue text, p_name text, p_tag text, p_priority int, p_settings text, p_payload text, out drawn text
) language plpgsql as $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
begin
  insert into ${schema}.jobs (created_at, run_at, stage, queue, name, tag, priority, settings, payload)
  values (v_now, v_now, 5, p_queue, p_name, p_tag, p_priority, p_settings, p_payload)
  returning id::text into drawn;
end $$`,
  `create or replace function ${schema}.claim(
  p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit int, p_prefetch boolean,
  p_latency bigint, p_max_priority int, p_after_priority int, p_after_run_at bigint, p_after_id bigint
) returns table (head text, body text) language plpgsql set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set enable_hashjoin = off set enable_mergejoin = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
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
      where t.stage = 5 and t.queue = q.name
        and (t.priority, t.run_at, t.id) > (p_after_priority, p_after_run_at, p_after_id) and t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
        and not exists (select from ${schema}.paused_queues p where p.name = q.name)
      order by t.priority, t.run_at, t.id limit p_limit for update of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit p_limit
  ) c;
  if v_rows is null then return; end if;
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
    update ${schema}.jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or t.singleton = any(v_freed))
    returning concat_ws(',', t.id, t.priority, t.run_at, array_position(p_queues, t.queue),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
end $$`,
  `create or replace function ${schema}.complete(
  p_ids bigint[], p_tokens bigint[], p_channel text, p_signal text, p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit int, p_prefetch boolean,
  p_latency bigint, p_max_priority int, p_min_priority int
) returns table (head text, body text) language plpgsql set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set enable_hashjoin = off set enable_mergejoin = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
  v_nudged boolean;
  v_strands text[];
  v_passed text[];
  v_taken tid[];
  v_readied tid[];
  v_priority int;
  v_run_at bigint;
  v_id bigint;
begin
  with gone as (
    delete from ${schema}.jobs t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where t.id between c.id and c.id and t.token = c.token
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
    exists (select from nudges), array_agg(gone.strand) filter (where gone.strand is not null)
  into body, v_nudged, v_strands from gone;

  -- Admission's lock is not needed to pass a strand on: whoever looks sees the old holder until it sees the new one.
  if v_strands is not null and p_signal is not null then
    if p_limit > 0 then
      -- Only jobs that come before the next ready one may be claimed here. The lock tells which are being claimed
      -- already, and is shared so that other completions see this job too.
      select j.priority, j.run_at, j.id into v_priority, v_run_at, v_id from unnest(p_queues) q(name)
      cross join lateral (
        select t.id, t.priority, t.run_at from ${schema}.jobs t
        where t.stage = 5 and t.queue = q.name and t.priority >= p_min_priority and t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
          and not exists (select from ${schema}.paused_queues p where p.name = q.name)
        order by t.priority, t.run_at, t.id limit 1 for key share of t skip locked
      ) j
      order by j.priority, j.run_at, j.id limit 1;
    end if;

    select array_agg(c.strand), array_agg(c.ctid order by c.priority, c.run_at, c.id) filter (where c.wanted),
      array_agg(c.ctid) filter (where c.wanted is not true)
    into v_passed, v_taken, v_readied
    from (
      select t.ctid, t.strand, t.priority, t.run_at, t.id,
        p_limit > 0 and t.pipeline_id is null and t.queue = any(p_queues) and t.priority >= p_min_priority and t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
          and t.queue <> all(array(select p.name from ${schema}.paused_queues p))
          and (v_id is null or (t.priority, t.run_at, t.id) < (v_priority, v_run_at, v_id)) as wanted
      from ${schema}.jobs t where t.ctid = any(array(
        select h.ctid from unnest(v_strands) k(name) cross join lateral (
          select n.ctid from ${schema}.jobs n
          where n.strand = k.name and n.behind = 1 order by coalesce(n.place, n.id) limit 1
        ) h))
        -- Tested here, on the row as it is once locked. The sum keeps the planner off the stage index.
        and t.stage + 0 = 0 and t.run_at <= v_now and t.singleton is null and t.concurrency_key is null
      for update of t skip locked
    ) c;

    if v_taken is not null then
      perform set_config('tcp_user_timeout', '10000', true);
      v_readied := v_readied || v_taken[p_limit + 1:];
      return query update ${schema}.jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0 where t.ctid = any(v_taken[:p_limit]) returning concat_ws(',', t.id, t.priority, t.run_at, array_position(p_queues, t.queue),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
    end if;
    if cardinality(v_readied) > 0 then
      update ${schema}.jobs t set stage = 5, behind = 0 where t.ctid = any(v_readied);
    end if;
    -- Other claims passed over the job that came next while it was locked.
    if cardinality(v_readied) > 0 or v_id is not null then
      head := 'ready';
      perform pg_notify(p_channel, p_signal);
    end if;
    v_strands := case when cardinality(v_passed) = cardinality(v_strands) then null
      else array(select unnest(v_strands) except select unnest(v_passed)) end;
  end if;

  -- Also a strand that looks empty: admission may have spent a new job's nudge while the old holder was in its way.
  if v_strands is not null then
    insert into ${schema}.nudges (kind, name) select 'strand', unnest(v_strands);
  end if;
  if v_nudged or v_strands is not null then head := concat_ws(' ', head, 'gates'); end if;
  return next;
end $$`,
];
