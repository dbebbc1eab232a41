-- Written by Strandwork 0.2.0 at 2027-01-02T17:23:10.211Z, through write.js. Do not edit.


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA strandwork;

CREATE FUNCTION strandwork.announce_inbox() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  if pg_catalog.current_setting('max_prepared_transactions') = '0' then
    perform pg_catalog.pg_notify('strandwork:' || tg_table_schema, ' inbox');
  end if;
  return null;
end $$;

CREATE FUNCTION strandwork.claim(p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit integer, p_prefetch boolean, p_latency bigint, p_max_priority integer, p_after_priority integer, p_after_run_at bigint, p_after_id bigint) RETURNS TABLE(head text, body text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
      select t.ctid, t.id, t.priority, t.run_at, t.singleton, t.started_at, t.pipeline_id from "strandwork".jobs t
      where t.stage = 5 and t.queue = q.name
        and (t.priority, t.run_at, t.id) > (p_after_priority, p_after_run_at, p_after_id) and t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
        and not exists (select from "strandwork".paused_queues p where p.name = q.name)
      order by t.priority, t.run_at, t.id limit p_limit for update of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit p_limit
  ) c;
  if v_rows is null then return; end if;
  perform set_config('tcp_user_timeout', '10000', true);

  -- A queued singleton starts only with its key's row, which an enqueue may be holding.
  if v_keys is not null then
    with freed as (
      delete from "strandwork".singletons s where s.name = any(array(
        select k.name from "strandwork".singletons k where k.name = any(v_keys) for update skip locked))
      returning s.name)
    select coalesce(array_agg(freed.name), '{}') into v_freed from freed;
  end if;

  if v_pipelines is not null then
    update "strandwork".pipelines p set status = 'in_progress', started_at = v_now
    where p.id = any(v_pipelines) and p.status || '' = 'pending';
  end if;

  return query
    update "strandwork".jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or t.singleton = any(v_freed))
    returning concat_ws(',', t.id, t.priority, t.run_at, array_position(p_queues, t.queue),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
end $$;

CREATE FUNCTION strandwork.claim_2(p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit integer, p_prefetch boolean, p_latency bigint, p_min_priority integer, p_max_priority integer, p_max_bytes bigint, p_skipped_queues text[], p_skipped_settings text[], p_after_priority integer, p_after_run_at bigint, p_after_id bigint, p_ids bigint[]) RETURNS TABLE(head text, body text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
  v_due_by bigint := case when p_latency = 0 then 9223372036854775807 else v_now - p_latency end;
  v_rows tid[];
  v_bytes bigint;
  v_linked boolean;
  v_keys text[];
  v_freed text[];
  v_pipelines bigint[];
begin
  if p_ids is null then
    select array_agg(c.ctid), sum(c.bytes), bool_or(c.linked) into v_rows, v_bytes, v_linked from (
    select j.* from unnest(p_queues) q(name)
    cross join lateral (
      select t.id, t.priority, t.run_at, t.ctid, octet_length(t.payload) as bytes,
        t.singleton is not null and t.started_at is null or t.pipeline_id is not null as linked from "strandwork".jobs t
      where t.stage = 5 and t.queue = q.name and q.name <> all(array(select p.name from "strandwork".paused_queues p))
        and (t.priority, t.run_at, t.id) > (p_after_priority, p_after_run_at, p_after_id) and (t.priority, t.run_at) <= (p_max_priority, v_due_by) and coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.run_at <= v_due_by)
  and (t.route is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_settings) s(queue, part) where s.queue = t.queue and strpos(t.settings, s.part) > 0))
      order by t.priority, t.run_at, t.id limit p_limit for update of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit p_limit
    ) c;
  else
    -- The sum keeps the planner off the stage index.
    select array_agg(j.ctid), sum(j.bytes), bool_or(j.linked) into v_rows, v_bytes, v_linked from (
      select t.id, t.ctid, octet_length(t.payload) as bytes,
        t.singleton is not null and t.started_at is null or t.pipeline_id is not null as linked
      from unnest(p_ids) with ordinality c(id, n) join "strandwork".jobs t on t.id between c.id and c.id
      where t.stage + 0 = 5 and t.queue <> all(array(select p.name from "strandwork".paused_queues p)) and coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.run_at <= v_due_by)
  and (t.route is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_settings) s(queue, part) where s.queue = t.queue and strpos(t.settings, s.part) > 0))
      order by c.n limit p_limit for update of t skip locked
    ) j;
  end if;
  if v_rows is null then return; end if;
  perform set_config('tcp_user_timeout', '10000', true) where version() ilike '%linux%';

  if v_bytes > p_max_bytes then
    select array_agg(c.ctid) into v_rows from (
      select t.ctid, sum(octet_length(t.payload)) over (order by t.priority, t.run_at, t.id) - octet_length(t.payload) as before
      from "strandwork".jobs t where t.ctid = any(v_rows)
    ) c where c.before < p_max_bytes;
  end if;

  if v_linked then
    select array_agg(t.singleton) filter (where t.singleton is not null and t.started_at is null),
      array_agg(t.pipeline_id) filter (where t.pipeline_id is not null)
    into v_keys, v_pipelines from "strandwork".jobs t where t.ctid = any(v_rows);
  end if;

  -- A queued singleton starts only with its key's row, which an enqueue may be holding.
  if v_keys is not null then
    with freed as (
      delete from "strandwork".singletons s where s.name = any(array(
        select k.name from "strandwork".singletons k where k.name = any(v_keys) for update skip locked))
      returning s.name)
    select coalesce(array_agg(freed.name), '{}') into v_freed from freed;
  end if;

  if v_pipelines is not null then
    update "strandwork".pipelines p set status = 'in_progress', started_at = v_now
    where p.id = any(v_pipelines) and p.status || '' = 'pending';
  end if;

  return query
    update "strandwork".jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or t.singleton = any(v_freed))
    returning concat_ws(',', t.id, t.priority, t.run_at, coalesce(array_position(p_queues, t.queue), 0),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
end $$;

CREATE FUNCTION strandwork.complete(p_ids bigint[], p_tokens bigint[], p_channel text, p_signal text, p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit integer, p_prefetch boolean, p_latency bigint, p_max_priority integer, p_min_priority integer) RETURNS TABLE(head text, body text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
    delete from "strandwork".jobs t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where t.id between c.id and c.id and t.token = c.token
    returning c.n, t.strand, t.singleton, t.concurrency_key, t.pipeline_id
  ), nudges as (
    insert into "strandwork".nudges (kind, name)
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
        select t.id, t.priority, t.run_at from "strandwork".jobs t
        where t.stage = 5 and t.queue = q.name and t.priority >= p_min_priority and t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)
          and not exists (select from "strandwork".paused_queues p where p.name = q.name)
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
          and t.queue <> all(array(select p.name from "strandwork".paused_queues p))
          and (v_id is null or (t.priority, t.run_at, t.id) < (v_priority, v_run_at, v_id)) as wanted
      from "strandwork".jobs t where t.ctid = any(array(
        select h.ctid from unnest(v_strands) k(name) cross join lateral (
          select n.ctid from "strandwork".jobs n
          where n.strand = k.name and n.behind = 1 order by coalesce(n.place, n.id) limit 1
        ) h))
        -- Tested here, on the row as it is once locked. The sum keeps the planner off the stage index.
        and t.stage + 0 = 0 and t.run_at <= v_now and t.singleton is null and t.concurrency_key is null
      for update of t skip locked
    ) c;

    if v_taken is not null then
      perform set_config('tcp_user_timeout', '10000', true);
      v_readied := v_readied || v_taken[p_limit + 1:];
      return query update "strandwork".jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0 where t.ctid = any(v_taken[:p_limit]) returning concat_ws(',', t.id, t.priority, t.run_at, array_position(p_queues, t.queue),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
    end if;
    if cardinality(v_readied) > 0 then
      update "strandwork".jobs t set stage = 5, behind = 0 where t.ctid = any(v_readied);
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
    insert into "strandwork".nudges (kind, name) select 'strand', unnest(v_strands);
  end if;
  if v_nudged or v_strands is not null then head := concat_ws(' ', head, 'gates'); end if;
  return next;
end $$;

CREATE FUNCTION strandwork.complete_2(p_ids bigint[], p_tokens bigint[], p_channel text, p_signal text, p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit integer, p_prefetch boolean, p_latency bigint, p_min_priority integer, p_max_priority integer, p_max_bytes bigint, p_skipped_queues text[], p_skipped_settings text[]) RETURNS TABLE(head text, body text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
  v_due_by bigint := case when p_latency = 0 then 9223372036854775807 else v_now - p_latency end;
  v_nudged boolean;
  v_strands text[];
  v_keys text[];
  v_passed text[];
  v_taken tid[];
  v_readied tid[];
  v_priority int;
  v_run_at bigint;
  v_id bigint;
begin
  with gone as (
    delete from "strandwork".jobs t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where t.id between c.id and c.id and t.token = c.token and (t.settings is null or strpos(t.settings, '"general":true') = 0)
    returning c.n, t.strand, t.singleton, t.concurrency_key, t.pipeline_id
  ), nudges as (
    insert into "strandwork".nudges (kind, name)
    select distinct k.kind, k.name from gone g, lateral (values
      ('singleton', g.singleton), ('pipeline', g.pipeline_id || '/')
    ) k(kind, name)
    where num_nonnulls(g.singleton, g.pipeline_id) > 0 and k.name is not null
    returning 1)
  -- Null stands for all of them.
  select case when count(*) < cardinality(p_ids) then coalesce(string_agg(gone.n::text, ','), '') end,
    exists (select from nudges), array_agg(gone.strand) filter (where gone.strand is not null),
    array_agg(gone.concurrency_key) filter (where gone.concurrency_key is not null)
  into body, v_nudged, v_strands, v_keys from gone;

  if p_limit > 0 and (v_strands is not null or v_keys is not null and not v_nudged) then
    -- Only jobs that come before the next ready one may be claimed here. The lock tells which are being claimed
    -- already, and is shared so that other completions see this job too.
    select j.priority, j.run_at, j.id into v_priority, v_run_at, v_id
    from unnest(p_queues) q(name)
    cross join lateral (
      select t.id, t.priority, t.run_at from "strandwork".jobs t
      where t.stage = 5 and t.queue = q.name and q.name <> all(array(select p.name from "strandwork".paused_queues p))
        and t.priority >= p_min_priority and (t.priority, t.run_at) <= (p_max_priority, v_due_by) and coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.run_at <= v_due_by)
  and (t.route is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_settings) s(queue, part) where s.queue = t.queue and strpos(t.settings, s.part) > 0))
      order by t.priority, t.run_at, t.id limit 1 for key share of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit 1;
  end if;

  if v_keys is not null then
    -- A job that a strand or a singleton key lets go may be the first to want the slot.
    if p_limit > 0 and v_strands is null and not v_nudged then
      with freed as materialized (
      select k.name, k.n, (select count(*) from "strandwork".jobs h where h.concurrency_key = k.name and h.stage between (select 5) and (select 7)) as holders
      from (select f.name, count(*) as n from unnest(v_keys) f(name) group by 1) k
      where k.name <> all(array(
        select l.name from "strandwork".limits l where l.name = any(v_keys)
        union all select m.name from "strandwork".marks m where m.name = any(v_keys) and m.kind = 'pause'
        union all select s.place from "strandwork".stakes s where s.place = any(v_keys)
        union all select u.place from "strandwork".turns u where u.place = any(v_keys)
        union all select p.party from "strandwork".job_lines p where p.party = any(v_keys)))
    ), waiters as materialized (
      select f.name, f.n, w.* from freed f cross join lateral (
        select q.ctid, q.priority, q.run_at, q.id, row_number() over firsts as nth,
          bool_and(q.wanted and coalesce(f.holders + q.nth <= q.most, false)) over firsts as goes,
          q.open and f.holders + q.nth > q.most as stays
        from (
          select *, row_number() over (order by c.priority, c.run_at, c.id) as nth from (
            select t.ctid, t.priority, t.run_at, t.id, t.queue <> all(array(select p.name from "strandwork".paused_queues p)) as open,
              nullif(split_part(translate(split_part(t.settings, '"performLimit":', 2), '}', ','), ',', 1), '')::int as most,
              t.careful = 0 and t.singleton is null and (t.settings is null or strpos(t.settings, '"general":true') = 0) and p_limit > 0 and t.pipeline_id is null and t.queue = any(p_queues) and t.queue <> all(array(select p.name from "strandwork".paused_queues p))
          and t.priority between p_min_priority and p_max_priority and coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.run_at <= v_due_by)
  and (t.route is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_settings) s(queue, part) where s.queue = t.queue and strpos(t.settings, s.part) > 0))
          and octet_length(t.payload)::bigint * p_limit <= p_max_bytes
          and (v_id is null or (t.priority, t.run_at, t.id) < (v_priority, v_run_at, v_id)) as wanted
            from "strandwork".jobs t where t.concurrency_key = f.name and t.stage = 3
            order by t.priority, t.run_at, t.id limit f.n + 1
          ) c
        ) q window firsts as (order by q.priority, q.run_at, q.id rows unbounded preceding)
      ) w
    ), taken as materialized (
      select t.ctid, t.concurrency_key as name from "strandwork".jobs t
      where t.ctid = any(array(
        select w.ctid from waiters w where w.goes and w.nth <= w.n order by w.priority, w.run_at, w.id limit p_limit))
        and t.stage + 0 = 3
      for update of t skip locked
    )
    select array(select k.ctid from taken k), array(
      select unnest(v_keys) except
      select k.name from (
        select a.name, -1 as open_slots from taken a
        union all select f.name, f.n from freed f
        union all select w.name, w.n from waiters w where w.nth > w.n and w.stays is not true
      ) k group by 1 having sum(k.open_slots) = 0)
    into v_taken, v_keys;
      if cardinality(v_taken) > 0 then
        perform set_config('tcp_user_timeout', '10000', true) where version() ilike '%linux%';
        return query update "strandwork".jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0 where t.ctid = any(v_taken) returning concat_ws(',', t.id, t.priority, t.run_at, coalesce(array_position(p_queues, t.queue), 0),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
      end if;
    end if;
    if cardinality(v_keys) > 0 then
      insert into "strandwork".nudges (kind, name) select distinct 'concurrency', unnest(v_keys);
      v_nudged := true;
    end if;
  end if;

  -- Admission's lock is not needed to pass a strand on: whoever looks sees the old holder until it sees the new one.
  if v_strands is not null and p_signal is not null then
    select array_agg(c.strand), array_agg(c.ctid order by c.priority, c.run_at, c.id) filter (where c.wanted),
      array_agg(c.ctid) filter (where c.wanted is not true)
    into v_passed, v_taken, v_readied
    from (
      select t.ctid, t.strand, t.priority, t.run_at, t.id,
        p_limit > 0 and t.pipeline_id is null and t.queue = any(p_queues) and t.queue <> all(array(select p.name from "strandwork".paused_queues p))
          and t.priority between p_min_priority and p_max_priority and coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.run_at <= v_due_by)
  and (t.route is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_settings) s(queue, part) where s.queue = t.queue and strpos(t.settings, s.part) > 0))
          and octet_length(t.payload)::bigint * p_limit <= p_max_bytes
          and (v_id is null or (t.priority, t.run_at, t.id) < (v_priority, v_run_at, v_id)) as wanted
      from "strandwork".jobs t where t.ctid = any(array(
        select h.ctid from unnest(v_strands) k(name) cross join lateral (
          select n.ctid from "strandwork".jobs n
          where n.strand = k.name and n.behind = 1 order by coalesce(n.place, n.id) limit 1
        ) h))
        -- Tested here, on the row as it is once locked. The sum keeps the planner off the stage index.
        and t.stage + 0 = 0 and t.run_at <= v_now and t.singleton is null and t.concurrency_key is null
        and (t.settings is null or strpos(t.settings, '"general":true') = 0)
      for update of t skip locked
    ) c;

    if v_taken is not null then
      perform set_config('tcp_user_timeout', '10000', true) where version() ilike '%linux%';
      v_readied := v_readied || v_taken[p_limit + 1:];
      return query update "strandwork".jobs t set stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0 where t.ctid = any(v_taken[:p_limit]) returning concat_ws(',', t.id, t.priority, t.run_at, coalesce(array_position(p_queues, t.queue), 0),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload;
    end if;
    if cardinality(v_readied) > 0 then
      update "strandwork".jobs t set stage = 5, behind = 0 where t.ctid = any(v_readied);
    end if;
    v_strands := case when cardinality(v_passed) = cardinality(v_strands) then null
      else array(select unnest(v_strands) except select unnest(v_passed)) end;
  end if;

  -- Other claims passed over the job that came next while it was locked.
  if cardinality(v_readied) > 0 or v_id is not null then
    head := 'ready';
    perform pg_notify(p_channel, p_signal);
  end if;

  -- Also a strand that looks empty: admission may have spent a new job's nudge while the old holder was in its way.
  if v_strands is not null then
    insert into "strandwork".nudges (kind, name) select 'strand', unnest(v_strands);
  end if;
  if v_nudged or v_strands is not null then head := concat_ws(' ', head, 'gates'); end if;
  return next;
end $$;

CREATE FUNCTION strandwork.delete_if_plain(p_id bigint, p_token bigint) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  delete from "strandwork".jobs t where t.id = p_id and t.token = p_token
    and num_nonnulls(t.strand, t.singleton, t.concurrency_key, t.pipeline_id) = 0 and (t.settings is null or strpos(t.settings, '"general":true') = 0);
  return found;
end $$;

CREATE FUNCTION strandwork.enqueue(p_queue text, p_name text, p_tag text, p_priority integer, p_settings text, p_payload text, OUT drawn text) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
begin
  insert into "strandwork".jobs (created_at, run_at, stage, queue, name, tag, priority, settings, payload)
  values (v_now, v_now, 5, p_queue, p_name, p_tag, p_priority, p_settings, p_payload)
  returning id::text into drawn;
end $$;

CREATE FUNCTION strandwork.store_steps(p_ids bigint[], p_tokens bigint[], p_swept integer[], p_slots integer[], p_took bigint[], p_details text[], p_bodies text[]) RETURNS TABLE(n integer, journal text, now_ms bigint)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  v_now bigint := floor(date_part('epoch', statement_timestamp()) * 1000)::bigint;
  v_journals text[];
  v_renewed bigint[];
begin
  select array_agg(j.journal order by c.n), array_agg(j.id) filter (where j.renews) into v_journals, v_renewed
  from unnest(p_ids, p_tokens, p_swept) with ordinality c(id, token, swept, n) left join lateral (
    select t.id, k.name = '' or t.attempts > 0 or t.crashes > 0 as renews,
      coalesce(nullif(k.name, ''), coalesce(t.place, t.id)::text) as journal
    from "strandwork".jobs t,
      lateral (select coalesce(split_part(split_part(t.settings, '"journal":{"name":"', 2), '"', 1), '') as name) k
    where t.id between c.id and c.id and t.token = c.token and strpos(coalesce(t.settings, ''), '"hurried":true') = 0
      and (c.swept = 0 or strpos(t.settings, '"swept":true') > 0)
    for update of t
  ) j on true;

  update "strandwork".jobs t set attempts = 0, crashes = 0, settings = case
    when strpos(t.settings, '"journal":{') > 0 then t.settings
    else concat(coalesce(nullif(left(t.settings, -1), '{') || ',', '{'), '"journal":{"name":"', coalesce(t.place, t.id), '","round":0}',
      case when (t.settings is null or strpos(t.settings, '"general":true') = 0) then ',"general":true' end, '}') end
  from (select distinct unnest(v_renewed)) c(id) where t.id between c.id and c.id;

  insert into "strandwork".steps (name, slot, started_at, finished_at, details, body)
  select s.name, s.slot, v_now - s.took, v_now, s.details, s.body
  from unnest(v_journals, p_slots, p_took, p_details, p_bodies) s(name, slot, took, details, body) where s.name is not null
  on conflict (name, slot) do update set
    started_at = excluded.started_at, finished_at = excluded.finished_at, details = excluded.details, body = excluded.body;

  perform set_config('tcp_user_timeout', '10000', true) where version() ilike '%linux%';
  return query select s.n::int, s.name, v_now from unnest(v_journals) with ordinality s(name, n) where s.name is not null;
end $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE strandwork.activity (
    id bigint NOT NULL,
    completed bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL
);

CREATE TABLE strandwork.additions (
    id integer NOT NULL
);

CREATE TABLE strandwork.admission (
    id integer NOT NULL
);

CREATE TABLE strandwork.counters (
    name text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL
);

CREATE TABLE strandwork.events (
    name text NOT NULL COLLATE pg_catalog."C",
    emitted_at bigint,
    expires_at bigint,
    remove_at bigint,
    failure text,
    payload text
);

CREATE TABLE strandwork.failure_notices (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    created_at bigint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);

ALTER TABLE strandwork.failure_notices ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.failure_notices_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.fan_ins (
    pipeline_id bigint NOT NULL,
    width bigint NOT NULL,
    arrived bigint DEFAULT 0 NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    job text NOT NULL
);

CREATE TABLE strandwork.finished_jobs (
    id bigint NOT NULL,
    finished_at bigint NOT NULL,
    remove_at bigint,
    superseded_by bigint,
    created_at bigint NOT NULL,
    run_at bigint NOT NULL,
    place bigint,
    token bigint,
    started_at bigint,
    expires_at bigint,
    wake_at bigint,
    pipeline_id bigint,
    priority integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    step integer,
    stage smallint NOT NULL,
    behind smallint DEFAULT 0 NOT NULL,
    careful smallint DEFAULT 0 NOT NULL,
    cancelling smallint DEFAULT 0 NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    tag text NOT NULL COLLATE pg_catalog."C",
    route text COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    strand text COLLATE pg_catalog."C",
    singleton text COLLATE pg_catalog."C",
    concurrency_key text COLLATE pg_catalog."C",
    settings text,
    errors text,
    progress text,
    payload text NOT NULL,
    result text
);

CREATE TABLE strandwork.guards (
    name text NOT NULL COLLATE pg_catalog."C",
    inserted bigint DEFAULT 0 NOT NULL
);

CREATE TABLE strandwork.idempotency_keys (
    name text NOT NULL COLLATE pg_catalog."C",
    job_id bigint,
    token bigint,
    expires_at bigint
);

CREATE TABLE strandwork.inbox (
    name text NOT NULL COLLATE pg_catalog."C",
    payload text,
    options text,
    id bigint NOT NULL,
    CONSTRAINT inbox_name_has_1_to_255_bytes CHECK (((octet_length(name) >= 1) AND (octet_length(name) <= 255)))
);

ALTER TABLE strandwork.inbox ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.inbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.job_keys (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE strandwork.job_lines (
    name text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    route text NOT NULL COLLATE pg_catalog."C",
    party text COLLATE pg_catalog."C",
    priority integer NOT NULL,
    run_at bigint NOT NULL,
    job_id bigint NOT NULL,
    weight bigint,
    details text NOT NULL
);

CREATE TABLE strandwork.job_logs (
    id bigint NOT NULL,
    written_at bigint,
    check_at bigint,
    body text
);

CREATE TABLE strandwork.jobs (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    run_at bigint NOT NULL,
    place bigint,
    token bigint,
    started_at bigint,
    expires_at bigint,
    wake_at bigint,
    pipeline_id bigint,
    priority integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    step integer,
    stage smallint NOT NULL,
    behind smallint DEFAULT 0 NOT NULL,
    careful smallint DEFAULT 0 NOT NULL,
    cancelling smallint DEFAULT 0 NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    tag text NOT NULL COLLATE pg_catalog."C",
    route text COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    strand text COLLATE pg_catalog."C",
    singleton text COLLATE pg_catalog."C",
    concurrency_key text COLLATE pg_catalog."C",
    settings text,
    errors text,
    progress text,
    payload text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

ALTER TABLE strandwork.jobs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.limits (
    name text NOT NULL COLLATE pg_catalog."C",
    max_running integer NOT NULL
);

CREATE TABLE strandwork.locks (
    name text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    token bigint DEFAULT 0 NOT NULL,
    acquired_at bigint DEFAULT 0 NOT NULL,
    expires_at bigint DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

CREATE TABLE strandwork.marks (
    id bigint NOT NULL,
    expires_at bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

ALTER TABLE strandwork.marks ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.marks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.migrations (
    id integer NOT NULL
);

CREATE TABLE strandwork.nudges (
    id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

ALTER TABLE strandwork.nudges ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.nudges_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.paused_queues (
    name text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE strandwork.pipeline_records (
    pipeline_id bigint NOT NULL,
    slot bigint NOT NULL,
    step integer,
    topic text NOT NULL COLLATE pg_catalog."C",
    body text
);

CREATE TABLE strandwork.pipelines (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    started_at bigint,
    finished_at bigint,
    remove_at bigint,
    run integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    reason text,
    earlier_runs text NOT NULL,
    plan text NOT NULL,
    input text NOT NULL,
    output text
);

ALTER TABLE strandwork.pipelines ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.pipelines_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.progress_notes (
    name text NOT NULL COLLATE pg_catalog."C",
    job_id bigint NOT NULL,
    token bigint NOT NULL,
    progress text NOT NULL
);

CREATE TABLE strandwork.records (
    name text NOT NULL COLLATE pg_catalog."C",
    topic text NOT NULL COLLATE pg_catalog."C",
    happened_at bigint NOT NULL,
    remove_at bigint NOT NULL,
    body text NOT NULL
);

CREATE TABLE strandwork.schedules (
    name text NOT NULL COLLATE pg_catalog."C",
    spec text,
    next_at bigint,
    last_at bigint,
    last_job_id bigint,
    revision text COLLATE pg_catalog."C"
);

CREATE TABLE strandwork.singletons (
    name text NOT NULL COLLATE pg_catalog."C",
    job_id bigint DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

CREATE TABLE strandwork.stakes (
    name text NOT NULL COLLATE pg_catalog."C",
    place text NOT NULL COLLATE pg_catalog."C",
    line text NOT NULL COLLATE pg_catalog."C",
    reserves integer NOT NULL
);

CREATE TABLE strandwork.steps (
    name text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    started_at bigint NOT NULL,
    finished_at bigint,
    details text NOT NULL,
    body text NOT NULL
);

CREATE TABLE strandwork.tickets (
    id bigint NOT NULL,
    name text COLLATE pg_catalog."C"
);

ALTER TABLE strandwork.tickets ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME strandwork.tickets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE strandwork.turns (
    name text NOT NULL COLLATE pg_catalog."C",
    place text NOT NULL COLLATE pg_catalog."C",
    priority integer NOT NULL,
    turn bigint NOT NULL,
    credit bigint NOT NULL
);

CREATE TABLE strandwork.waits (
    name text NOT NULL COLLATE pg_catalog."C",
    journal text NOT NULL COLLATE pg_catalog."C",
    awaits text NOT NULL COLLATE pg_catalog."C",
    job_id bigint NOT NULL,
    child_id bigint,
    since bigint NOT NULL,
    run integer NOT NULL,
    answered integer NOT NULL
);

CREATE TABLE strandwork.workers (
    name text NOT NULL COLLATE pg_catalog."C",
    details text,
    started_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    expires_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

INSERT INTO strandwork.activity (id, completed, failed) VALUES (1798910520000, 8, 5);

INSERT INTO strandwork.additions (id) VALUES (2);

INSERT INTO strandwork.admission (id) VALUES (1);
INSERT INTO strandwork.admission (id) VALUES (2);

INSERT INTO strandwork.counters (name, amount) VALUES ('pauses', 80410516970095);
INSERT INTO strandwork.counters (name, amount) VALUES ('turn', 8);

INSERT INTO strandwork.events (name, emitted_at, expires_at, remove_at, failure, payload) VALUES ('approved early', 1798910570387, 1798996970387, 1798997030387, NULL, '{"by":"mail"}');

INSERT INTO strandwork.failure_notices (id, job_id, created_at, queue, name) VALUES (1, 52, 1798910570481, 'durable', 'late');

INSERT INTO strandwork.fan_ins (pipeline_id, width, arrived, topic, job) VALUES (1, 2, 1, '1:', '{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"1","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":2}}"}}');
INSERT INTO strandwork.fan_ins (pipeline_id, width, arrived, topic, job) VALUES (2, 3, 1, '1:', '{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"2","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":3}}"}}');

INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (1, 1798910567471, NULL, NULL, 1798910567349, 1798910567349, 1, NULL, 1798910567457, NULL, NULL, NULL, -3, 1, 0, NULL, 9, 0, 0, 0, 'default', 'task', 'größe', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910567471,"attempt":1,"workerId":"vm:32105:f6210b16"}]}', NULL, NULL, '{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', '{"echo":{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (2, 1798910567491, NULL, NULL, 1798910567485, 1798910567485, 2, NULL, 1798910567487, NULL, NULL, NULL, 0, 1, 0, NULL, 10, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', '[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910567491,"workerId":"vm:32105:f6210b16"}]', NULL, '{"label":"failed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (3, 1798910567508, NULL, NULL, 1798910567501, 1798914167501, 3, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 11, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"cancelled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (7, 1798910567553, NULL, NULL, 1798910567535, 1798910567535, 7, NULL, 1798910567550, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 1, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'search', '{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000},"notes":[{"kind":"completed","at":1798910567553,"attempt":1,"workerId":"vm:32105:f6210b16"}]}', NULL, NULL, '{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', '{"echo":{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (12, 1798910567602, NULL, NULL, 1798910567592, 1798910567592, 12, NULL, 1798910567594, NULL, NULL, 1, 0, 1, 0, 1, 10, 0, 0, 0, 'default', 'square', 'square', 'strandwork:squares', NULL, NULL, NULL, NULL, '{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}', '[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910567602,"workerId":"vm:32105:f6210b16"}]', NULL, '5', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (25, 1798910569011, NULL, NULL, 1798910569006, 1798910569000, 25, NULL, 1798910569010, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'default', 'task', 'tick', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"run":{"schedule":"tick","slot":1798910569000,"record":"run:77395449745171:1798910569000"},"general":true,"notes":[{"kind":"completed","at":1798910569011,"attempt":1,"workerId":"vm:32105:f6210b16"}]}', NULL, NULL, '{"label":"tick"}', '{"echo":{"label":"tick"}}');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (39, 1798910569939, NULL, NULL, 1798910569896, 1798910569896, 39, NULL, 1798910569910, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'asleep', 'helper', 'helper', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"caller":{"id":"33","event":"strandwork:33:79178750735411:1","depth":1,"strands":[]},"general":true,"notes":[{"kind":"completed","at":1798910569939,"attempt":1,"workerId":"vm:32173:bfb2950a"}]}', NULL, NULL, '{"way":"helper","waits":false}', '"helper"');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (46, 1798910570369, NULL, NULL, 1798910570359, 1798910570359, 46, NULL, 1798910570362, NULL, NULL, NULL, 0, 1, 0, NULL, 10, 0, 0, 0, 'durable', 'order', 'failed', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"journal":{"name":"46","round":0},"general":true}', '[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","step":"ship","attempt":1,"at":1798910570369,"workerId":"vm:32173:f44be6ee"}]', NULL, '{"label":"failed","waitsFor":"nothing"}', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (47, 1798910570401, NULL, NULL, 1798910570390, 1798910570390, 47, NULL, 1798910570394, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'durable', 'work', 'logged', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910570401,"attempt":1,"workerId":"vm:32173:f44be6ee"}]}', NULL, NULL, '"logged"', '');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (48, 1798910570412, NULL, NULL, 1798910570408, 1798910570408, 48, NULL, 1798910570409, NULL, NULL, NULL, 0, 1, 0, NULL, 10, 0, 0, 0, 'durable', 'fragile', 'broken', NULL, NULL, NULL, NULL, NULL, '{"deadLetter":"{\"name\":\"alert\",\"route\":null,\"queue\":\"durable\",\"tag\":\"alert\",\"priority\":0,\"payload\":\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}","keepCompleted":true}', '[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910570412,"workerId":"vm:32173:f44be6ee"}]', NULL, '"broken"', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (49, 1798910570416, NULL, NULL, 1798910570412, 1798910570412, 49, NULL, 1798910570415, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'durable', 'alert', 'alert', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910570416,"attempt":1,"workerId":"vm:32173:f44be6ee"}]}', NULL, NULL, '{"id":"48","name":"fragile","error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"},"payload":"broken"}', '');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (50, 1798910570430, NULL, NULL, 1798910570423, 1798910570423, 50, NULL, 1798910570428, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'durable', 'work', 'once', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910570430,"attempt":1,"workerId":"vm:32173:f44be6ee"}]}', NULL, NULL, '"once"', '');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (51, 1798910570449, NULL, NULL, 1798910570441, 1798910570441, 51, NULL, 1798910570445, NULL, NULL, 3, 0, 1, 0, 0, 9, 0, 0, 0, 'durable', 'pay', 'pay', 'strandwork:payout', NULL, NULL, NULL, NULL, '{"keepCompleted":true,"cursor":"{\"pipeline\":\"payout\",\"shape\":\"B-K-18vDOUKc\",\"node\":0,\"path\":[]}","notes":[{"kind":"completed","at":1798910570449,"attempt":1,"workerId":"vm:32173:f44be6ee"}]}', NULL, NULL, '"paid once"', '');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (52, 1798910570481, NULL, NULL, 1798910570480, 1798910570480, 52, NULL, NULL, 1798910570479, NULL, NULL, 0, 0, 0, NULL, 10, 0, 1, 0, 'durable', 'late', 'expired', NULL, NULL, NULL, NULL, NULL, NULL, '[{"name":"ExpiredError","message":"The job expired before it could run","code":"expired","attempt":1,"at":1798910570481}]', NULL, '"expired"', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (53, 1798910570529, NULL, NULL, 1798910570516, 1798910570516, 53, NULL, 1798910570520, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'durable', 'work', 'work', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"run":{"schedule":"yearly","slot":1798910570514,"record":"run:24004687468915:1798910570514","manual":true},"general":true,"notes":[{"kind":"completed","at":1798910570529,"attempt":1,"workerId":"vm:32173:f44be6ee"}]}', NULL, NULL, '"by hand"', '');

INSERT INTO strandwork.guards (name, inserted) VALUES ('export', 0);
INSERT INTO strandwork.guards (name, inserted) VALUES ('tenant:a', 0);

INSERT INTO strandwork.idempotency_keys (name, job_id, token, expires_at) VALUES ('event:1', 50, 203963845347589, 1798996970423);
INSERT INTO strandwork.idempotency_keys (name, job_id, token, expires_at) VALUES ('strandwork:pipeline:NpUxKN3gflksxBNL0kWjezcHcKa6hMFV4DyxnNueCkY', 3, 28314225867647, 1798996970441);

INSERT INTO strandwork.inbox (name, payload, options, id) VALUES ('work', '"from the inbox"', NULL, 1);

INSERT INTO strandwork.job_keys (id, name) VALUES (55, 'erp');
INSERT INTO strandwork.job_keys (id, name) VALUES (55, 'tenant:a');
INSERT INTO strandwork.job_keys (id, name) VALUES (56, 'erp');
INSERT INTO strandwork.job_keys (id, name) VALUES (56, 'tenant:a');

INSERT INTO strandwork.job_lines (name, queue, route, party, priority, run_at, job_id, weight, details) VALUES ('strandwork:line:kETVnztiBPLm-vqHG', 'durable', 'work', 'erp', 0, 1798910570612, 56, NULL, '{"priority":0,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"place":"erp","bounces":1,"holding":true}');
INSERT INTO strandwork.job_lines (name, queue, route, party, priority, run_at, job_id, weight, details) VALUES ('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', 'durable', 'work', 'strandwork:line:p6otmfGy7aaIntfNi__xd', 0, 1798910570658, 62, 1000, '{"priority":0,"keys":[],"fairness":{"tenant":"acme","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');
INSERT INTO strandwork.job_lines (name, queue, route, party, priority, run_at, job_id, weight, details) VALUES ('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt', 'durable', 'work', 'strandwork:line:pnYJSydtafkE8wKz4cDbd', 0, 1798910570658, 68, 1000, '{"priority":0,"keys":[],"fairness":{"tenant":"zenith","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');

INSERT INTO strandwork.job_logs (id, written_at, check_at, body) VALUES (47, 1798910570399, 1798910630399, '[{"message":"naïve 🧵","fields":"{\"n\":1}","attempt":1,"workerId":"vm:32173:f44be6ee","at":1798910570399}]');

INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (4, 1798910567510, 1798914167510, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 8, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"held","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (5, 1798910567515, 1798914167515, NULL, NULL, NULL, NULL, 1798914167515, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"delayed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (6, 1798910567519, 1798914167527, NULL, NULL, 1798910567522, NULL, 1798914167527, NULL, 0, 1, 0, NULL, 1, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0}}', '[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","attempt":1,"at":1798910567527,"workerId":"vm:32105:f6210b16"}]', NULL, '{"label":"backing off","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (8, 1798910567564, 1798910567564, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 1, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'search', '{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}', NULL, NULL, '{"label":"throttled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (9, 1798910567565, 1798910567565, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 4, 0, 0, 0, 'reports', 'task', 'task', NULL, NULL, NULL, NULL, 'reports', '{"keepCompleted":true,"performLimit":1}', NULL, NULL, '{"label":"paused","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (15, 1798910567640, 1798910567640, NULL, 237050079664683, 1798910567642, NULL, NULL, 2, 0, 0, 0, 1, 7, 0, 0, 0, 'default', 'square', 'square', 'strandwork:squares', 'vm:32105:f6210b16', NULL, NULL, NULL, '{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}', NULL, '{"percent":40}', '2');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (20, 1798910567759, 1798910567759, NULL, 64236924952597, 1798910567771, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:32105:f6210b16', NULL, 'reindex', NULL, '{"keepCompleted":true,"onConflict":"useEarliest"}', NULL, '{"percent":40}', '{"label":"singleton running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (17, 1798910567655, 1798910567655, NULL, 227619663128741, 1798910567663, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:32105:f6210b16', 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, '{"percent":40}', '{"label":"strand running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (18, 1798910567754, 1798910567754, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"strand second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (19, 1798910567756, 1798910567756, NULL, NULL, NULL, NULL, NULL, NULL, -10, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"strand third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (26, 1798910569017, 1798910569017, NULL, 125950988030308, 1798910569018, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:32105:f6210b16', NULL, NULL, NULL, '{"keepCompleted":true}', NULL, '{"percent":40}', '{"label":"running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (21, 1798910567864, 1798910567864, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 2, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, 'reindex', NULL, '{"keepCompleted":true,"onConflict":"useEarliest"}', NULL, NULL, '{"label":"singleton queued","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (22, 1798910567869, 1798910567869, NULL, 59736091967947, 1798910567874, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:32105:f6210b16', NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, '{"percent":40}', '{"label":"limit running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (23, 1798910567970, 1798910567970, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, NULL, '{"label":"limit second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (24, 1798910567972, 1798910567972, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, NULL, '{"label":"limit third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (27, 1798910569110, 1798910569110, NULL, 266309732480313, 1798910569112, NULL, NULL, NULL, 0, 0, 0, NULL, 6, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:32105:f6210b16', NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"prefetched","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (28, 1798910569131, 1798910569131, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'export', '{"keepCompleted":true,"totalLimit":1}', NULL, NULL, '{"label":"ready","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (29, 1798910569148, 1798910569148, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'mail', 'mail', 'mail', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"mail 1"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (30, 1798910569148, 1798910569148, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'mail', 'mail', 'mail', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"mail 2"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (31, 1798910569701, 1798914169891, NULL, NULL, 1798910569717, NULL, 1798914169891, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'sleep', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"31","round":0},"general":true,"suspension":{"kind":"sleep","step":"cool off","waiting":1,"size":2,"timed":true}}', NULL, NULL, '"sleep"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (34, 1798910569724, 1801502569924, NULL, NULL, 1798910569735, NULL, 1801502569924, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'open race', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"34","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":2,"size":3,"timed":true}}', NULL, NULL, '"open race"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (33, 1798910569711, 4952510570007, NULL, NULL, 1798910569981, NULL, 4952510570007, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'calls', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"33","round":0,"swept":true},"general":true,"suspension":{"kind":"call","step":"waits: true","childId":"40","waiting":1,"size":3,"timed":false}}', NULL, NULL, '"calls"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (36, 1798910569729, 4952510569995, NULL, NULL, 1798910569735, NULL, 4952510569995, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'race of steps', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"36","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":6,"timed":false}}', NULL, NULL, '"race of steps"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (44, 1798910570332, 4952510570347, NULL, NULL, 1798910570332, NULL, 4952510570347, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'durable', 'order', 'child', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"journal":{"name":"44","round":0,"swept":true},"general":true,"suspension":{"kind":"call","step":"pack","childId":"45","waiting":1,"size":2,"timed":false}}', NULL, NULL, '{"label":"child","waitsFor":"child"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (35, 1798910569726, 1801502569924, NULL, NULL, 1798910569971, NULL, 1801502569924, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'won race', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"35","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":2,"size":4,"timed":true}}', NULL, NULL, '"won race"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (37, 1798910569739, 1798914169939, NULL, NULL, 1798910569746, NULL, 1798914169939, NULL, 0, 1, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'retrying', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"37","round":0},"general":true}', '[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","step":"flaky","attempt":1,"at":1798910569939,"workerId":"vm:32173:bfb2950a"}]', NULL, '"retrying"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (32, 1798910569706, 4952510569939, NULL, NULL, 1798910569717, NULL, 4952510569939, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'event', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"32","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":2,"timed":false}}', NULL, NULL, '"event"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (41, 1798910570177, 1798910570000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'default', 'task', 'tick', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"run":{"schedule":"tick","slot":1798910570000,"record":"run:30564897708565:1798910570000"},"general":true}', NULL, NULL, '{"label":"tick"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (38, 1798910569745, 1798914169965, NULL, NULL, 1798910569746, NULL, 1798914169965, NULL, 0, 1, 0, NULL, 1, 0, 0, 0, 'asleep', 'sleeper', 'caught', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"38","round":0},"general":true}', '[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","step":"flaky","attempt":1,"at":1798910569965,"workerId":"vm:32173:bfb2950a"}]', NULL, '"caught"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (40, 1798910569896, 4952510569978, NULL, NULL, 1798910569910, NULL, 4952510569978, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'asleep', 'helper', 'helper', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"caller":{"id":"33","event":"strandwork:33:79178750735411:2","depth":1,"strands":[]},"general":true,"journal":{"name":"40","round":0,"swept":true},"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":2,"timed":false}}', NULL, NULL, '{"way":"helper","waits":true}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (42, 1798910570210, 1798914170279, NULL, NULL, 1798910570214, NULL, 1798914170279, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'durable', 'order', 'sleep', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"journal":{"name":"42","round":0},"general":true,"suspension":{"kind":"sleep","step":"cool off","waiting":1,"size":2,"timed":true}}', NULL, NULL, '{"label":"sleep","waitsFor":"sleep"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (43, 1798910570291, 1798996970300, NULL, NULL, 1798910570293, NULL, 1798996970300, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'durable', 'order', 'event', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"journal":{"name":"43","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event approved event","event":"approved event","waiting":1,"size":2,"timed":true}}', NULL, NULL, '{"label":"event","waitsFor":"event"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (45, 1798910570339, 1798914170339, NULL, NULL, NULL, NULL, 1798914170339, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'durable', 'pack', 'pack', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"caller":{"id":"44","event":"strandwork:44:17488301237579:1","depth":1,"strands":[]},"general":true}', NULL, NULL, '"pack child"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (54, 1798910570566, 1798910570566, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'key paused', NULL, NULL, NULL, NULL, 'api', '{"keepCompleted":true,"performLimit":2}', NULL, NULL, '"key paused"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (55, 1798910570574, 1798910570574, NULL, 7564275192508, 1798910570596, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'durable', 'work', 'two keys, running', NULL, 'vm:32173:f44be6ee', NULL, NULL, 'strandwork:line:kETVnztiBPLm-vqHG', '{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}', NULL, NULL, '"two keys, running"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (56, 1798910570612, 1798910570612, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'two keys, waiting', NULL, NULL, NULL, NULL, 'strandwork:line:kETVnztiBPLm-vqHG', '{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}', NULL, NULL, '"two keys, waiting"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (57, 1798910570615, 1798910570615, NULL, 17809515082166, 1798910570617, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'durable', 'order', 'running', NULL, 'vm:32173:f44be6ee', NULL, NULL, NULL, '{"keepCompleted":true,"journal":{"name":"57","round":0},"general":true}', NULL, NULL, '{"label":"running","waitsFor":"nothing"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (58, 1798910570628, 1798910570628, NULL, 145472991064701, 1798910570629, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'durable', 'work', 'in a transaction, running', NULL, 'vm:32173:f44be6ee', NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '"in a transaction, running"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (59, 1798910570642, 1798910570643, NULL, 78085774408697, 1798910570653, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'durable', 'work', 'fair, running', NULL, 'vm:32173:f44be6ee', NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair, running"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (62, 1798910570658, 1798910570658, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 2"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (63, 1798910570658, 1798910570658, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 3"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (64, 1798910570658, 1798910570658, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 4"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (65, 1798910570658, 1798910570658, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 5"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (60, 1798910570658, 1798910570664, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 0"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (61, 1798910570658, 1798910570664, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', '{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}', NULL, NULL, '"fair acme 1"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (68, 1798910570658, 1798910570658, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt', '{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}', NULL, NULL, '"fair zenith 2"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (66, 1798910570658, 1798910570664, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt', '{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}', NULL, NULL, '"fair zenith 0"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (67, 1798910570658, 1798910570664, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'durable', 'work', 'fair', NULL, NULL, NULL, NULL, 'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt', '{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}', NULL, NULL, '"fair zenith 1"');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (69, 1798910570754, 1798910570754, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:2', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"not yet admitted","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');

INSERT INTO strandwork.limits (name, max_running) VALUES ('crm', 1);

INSERT INTO strandwork.locks (name, owner, token, acquired_at, expires_at) VALUES ('nightly report', 'reporter', 1, 1798910567326, 1798914167326);

INSERT INTO strandwork.marks (id, expires_at, kind, name) VALUES (1, 1798914167550, 'start', 'search');
INSERT INTO strandwork.marks (id, expires_at, kind, name) VALUES (2, 1798914170552, 'pause', 'api');

INSERT INTO strandwork.migrations (id) VALUES (1);

INSERT INTO strandwork.nudges (id, kind, name) VALUES (49, 'strand', 'account:2');

INSERT INTO strandwork.paused_queues (name) VALUES ('reports');

INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (1, 10, 0, '', NULL);
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (1, 0, 1, '1:', '16');
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 13, 0, '', NULL);
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 0, 1, '1:', '1');
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 2, 1, '1:', '9');
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (3, 0, 0, 'output', '');

INSERT INTO strandwork.pipelines (id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output) VALUES (1, 1798910567580, 1798910567585, 1798910567605, NULL, 1, 'squares', 'halted', 'Step "square" (job 12) failed: No good', '[]', '{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}', '[4,5]', NULL);
INSERT INTO strandwork.pipelines (id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output) VALUES (2, 1798910567633, 1798910567636, NULL, NULL, 1, 'squares', 'in_progress', NULL, '[]', '{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}', '[1,2,3]', NULL);
INSERT INTO strandwork.pipelines (id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output) VALUES (3, 1798910570441, 1798910570445, 1798910570453, 1799515370453, 1, 'payout', 'completed', NULL, '[]', '{"steps":[{"name":"pay","kind":"start","level":0,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}', '"paid once"', '');

INSERT INTO strandwork.progress_notes (name, job_id, token, progress) VALUES ('58:145472991064701', 58, 145472991064701, '{"percent":70}');

INSERT INTO strandwork.records (name, topic, happened_at, remove_at, body) VALUES ('run:77395449745171:1798910569000', 'runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs', 1798910569000, 1833470569000, '{"state":"completed","jobId":"25","finishedAt":1798910569013}');
INSERT INTO strandwork.records (name, topic, happened_at, remove_at, body) VALUES ('run:30564897708565:1798910570000', 'runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs', 1798910570000, 1833470570000, '{"state":"enqueued","jobId":"41"}');
INSERT INTO strandwork.records (name, topic, happened_at, remove_at, body) VALUES ('run:24004687468915:1798910570514', 'runs:vTA4B40bsXJTRSvnknVqhmIc9GzUTJoZeoXvw8N1yiY', 1798910570514, 1833470570514, '{"state":"completed","jobId":"53","finishedAt":1798910570530,"manual":true}');

INSERT INTO strandwork.schedules (name, spec, next_at, last_at, last_job_id, revision) VALUES ('tick', '{"cron":"* * * * * *","timezone":"Europe/Paris","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"task","route":null,"queue":"default","tag":"tick","priority":0,"payload":"{\"label\":\"tick\"}","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}', 1798910571000, 1798910570000, 41, '30564897708565');
INSERT INTO strandwork.schedules (name, spec, next_at, last_at, last_job_id, revision) VALUES ('yearly', '{"cron":"0 0 1 1 *","timezone":"UTC","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"work","route":null,"queue":"durable","tag":"work","priority":0,"payload":"\"by hand\"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}', NULL, NULL, 53, '130966545299010');

INSERT INTO strandwork.singletons (name, job_id) VALUES ('reindex', 21);

INSERT INTO strandwork.stakes (name, place, line, reserves) VALUES ('strandwork:line:kETVnztiBPLm-vqHG:0', 'erp', 'strandwork:line:kETVnztiBPLm-vqHG', 0);
INSERT INTO strandwork.stakes (name, place, line, reserves) VALUES ('strandwork:line:kETVnztiBPLm-vqHG:1', 'tenant:a', 'strandwork:line:kETVnztiBPLm-vqHG', 0);
INSERT INTO strandwork.stakes (name, place, line, reserves) VALUES ('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy:0', 'strandwork:line:w2i-V-WBzbHO0w_UVmFqB', 'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy', 0);
INSERT INTO strandwork.stakes (name, place, line, reserves) VALUES ('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt:0', 'strandwork:line:w2i-V-WBzbHO0w_UVmFqB', 'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt', 0);

INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('31', 0, 1798910569737, 1798910569738, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge sleep"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('32', 0, 1798910569738, 1798910569738, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge event"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('33', 0, 1798910569738, 1798910569738, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge calls"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('34', 0, 1798910569891, 1798910569891, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge open race"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('35', 0, 1798910569891, 1798910569891, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge won race"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 0, 1798910569891, 1798910569891, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge race of steps"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('37', 0, 1798910569891, 1798910569891, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge retrying"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('38', 0, 1798910569891, 1798910569891, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge caught"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('31', 1, 1798910569891, NULL, '{"name":"cool off","kind":"sleep","round":0,"duration":3600000}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('32', 1, 1798910569891, NULL, '{"name":"event wake","kind":"event","round":0,"wait":"strandwork:32:79178750735411:1","event":"wake"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('33', 2, 1798910569891, NULL, '{"name":"waits: true","kind":"call","round":0,"wait":"strandwork:33:79178750735411:2","event":"strandwork:33:79178750735411:2","childId":"40"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('34', 1, 1798910569924, NULL, '{"name":"deadline","kind":"sleep","round":0,"duration":2592000000}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('34', 2, 1798910569924, NULL, '{"name":"event wake","kind":"event","round":0,"wait":"strandwork:34:221013711807762:2","event":"wake"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('35', 1, 1798910569924, NULL, '{"name":"deadline","kind":"sleep","round":0,"duration":2592000000}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 2, 1798910569924, 1798910569924, '{"name":"quote","kind":"step","round":0,"order":2}', '"quote race of steps"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('38', 1, 1798910569924, 1798910569924, '{"name":"doomed","kind":"step","round":0,"order":2,"error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"}}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 3, 1798910569947, 1798910569947, '{"name":"confirm","kind":"step","round":0,"order":3}', '"confirm race of steps"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('40', 0, 1798910569947, 1798910569947, '{"name":"charge","kind":"step","round":0,"order":1}', '"charge helper"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('40', 1, 1798910569956, NULL, '{"name":"event wake","kind":"event","round":0,"wait":"strandwork:40:189888921540350:1","event":"wake"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 4, 1798910569956, 1798910569956, '{"name":"book quick","kind":"step","round":0,"order":4}', '"book quick race of steps"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 1, 1798910569926, 1798910569973, '{"name":"slow","kind":"step","round":0,"order":5}', '"slow race of steps"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('36', 5, 1798910569973, NULL, '{"name":"event wake","kind":"event","round":0,"wait":"strandwork:36:221013711807762:5","event":"wake"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('35', 2, 1798910569924, 1798910569991, '{"name":"brief","kind":"sleep","round":0,"duration":1,"order":2}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('33', 1, 1798910569891, 1798910569998, '{"name":"waits: false","kind":"call","round":0,"wait":"strandwork:33:79178750735411:1","event":"strandwork:33:79178750735411:1","childId":"39","order":2}', '"helper"');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('35', 3, 1798910570005, NULL, '{"name":"event wake","kind":"event","round":0,"wait":"strandwork:35:237096136162296:3","event":"wake"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('42', 0, 1798910570241, 1798910570241, '{"name":"charge","kind":"step","round":0,"order":1}', '{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('42', 1, 1798910570279, NULL, '{"name":"cool off","kind":"sleep","round":0,"duration":3600000}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('43', 0, 1798910570296, 1798910570296, '{"name":"charge","kind":"step","round":0,"order":1}', '{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('43', 1, 1798910570300, NULL, '{"name":"event approved event","kind":"event","round":0,"wait":"strandwork:43:152048647009606:1","event":"approved event","duration":86400000}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('44', 0, 1798910570335, 1798910570335, '{"name":"charge","kind":"step","round":0,"order":1}', '{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('44', 1, 1798910570336, NULL, '{"name":"pack","kind":"call","round":0,"wait":"strandwork:44:17488301237579:1","event":"strandwork:44:17488301237579:1","childId":"45"}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('46', 0, 1798910570364, 1798910570364, '{"name":"charge","kind":"step","round":0,"order":1}', '{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('46', 1, 1798910570365, 1798910570365, '{"name":"ship","kind":"step","round":0,"order":2,"error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"}}', '');
INSERT INTO strandwork.steps (name, slot, started_at, finished_at, details, body) VALUES ('57', 0, 1798910570618, 1798910570618, '{"name":"charge","kind":"step","round":0,"order":1}', '{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');

INSERT INTO strandwork.turns (name, place, priority, turn, credit) VALUES ('strandwork:line:p6otmfGy7aaIntfNi__xd', 'strandwork:line:w2i-V-WBzbHO0w_UVmFqB', 0, 7, 1000000000);
INSERT INTO strandwork.turns (name, place, priority, turn, credit) VALUES ('strandwork:line:pnYJSydtafkE8wKz4cDbd', 'strandwork:line:w2i-V-WBzbHO0w_UVmFqB', 0, 8, 1000000000);

INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:32:79178750735411:1', '32', 'wake', 32, NULL, 1798910569891, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:33:79178750735411:2', '33', 'strandwork:33:79178750735411:2', 33, 40, 1798910569891, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:34:221013711807762:2', '34', 'wake', 34, NULL, 1798910569924, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:40:189888921540350:1', '40', 'wake', 40, NULL, 1798910569956, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:36:221013711807762:5', '36', 'wake', 36, NULL, 1798910569973, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:35:237096136162296:3', '35', 'wake', 35, NULL, 1798910570005, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:43:152048647009606:1', '43', 'approved event', 43, NULL, 1798910570300, 0, 0);
INSERT INTO strandwork.waits (name, journal, awaits, job_id, child_id, since, run, answered) VALUES ('strandwork:44:17488301237579:1', '44', 'strandwork:44:17488301237579:1', 44, 45, 1798910570336, 0, 0);

INSERT INTO strandwork.workers (name, details, started_at, seen_at, expires_at) VALUES ('vm:32105:f6210b16', '{"host":"vm","pid":32105,"queues":["default"],"names":["task","mail","strandwork:squares","strandwork:squares@4V_tedd8VdqW"],"pipelines":["squares"],"concurrency":5,"running":5,"lease":1000,"revision":2}', 1798910567342, 1798910569131, 1798910570131);
INSERT INTO strandwork.workers (name, details, started_at, seen_at, expires_at) VALUES ('vm:32173:f44be6ee', '{"host":"vm","pid":32173,"queues":["durable"],"names":["pack","alert","fragile","order","work","strandwork:payout","strandwork:payout@B-K-18vDOUKc"],"pipelines":["payout"],"concurrency":4,"running":0,"lease":20000,"revision":2}', 1798910570205, 1798910570205, 1798910590205);

SELECT pg_catalog.setval('strandwork.failure_notices_id_seq', 1, true);

SELECT pg_catalog.setval('strandwork.inbox_id_seq', 1, true);

SELECT pg_catalog.setval('strandwork.jobs_id_seq', 69, true);

SELECT pg_catalog.setval('strandwork.marks_id_seq', 2, true);

SELECT pg_catalog.setval('strandwork.nudges_id_seq', 49, true);

SELECT pg_catalog.setval('strandwork.pipelines_id_seq', 3, true);

SELECT pg_catalog.setval('strandwork.tickets_id_seq', 1, true);

ALTER TABLE ONLY strandwork.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.additions
    ADD CONSTRAINT additions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.admission
    ADD CONSTRAINT admission_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.failure_notices
    ADD CONSTRAINT failure_notices_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.fan_ins
    ADD CONSTRAINT fan_ins_pkey PRIMARY KEY (pipeline_id, topic);

ALTER TABLE ONLY strandwork.finished_jobs
    ADD CONSTRAINT finished_jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.guards
    ADD CONSTRAINT guards_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.job_keys
    ADD CONSTRAINT job_keys_pkey PRIMARY KEY (id, name);

ALTER TABLE ONLY strandwork.job_lines
    ADD CONSTRAINT job_lines_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.job_logs
    ADD CONSTRAINT job_logs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.limits
    ADD CONSTRAINT limits_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.locks
    ADD CONSTRAINT locks_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.nudges
    ADD CONSTRAINT nudges_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.paused_queues
    ADD CONSTRAINT paused_queues_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.pipeline_records
    ADD CONSTRAINT pipeline_records_pkey PRIMARY KEY (pipeline_id, topic, slot);

ALTER TABLE ONLY strandwork.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.progress_notes
    ADD CONSTRAINT progress_notes_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.singletons
    ADD CONSTRAINT singletons_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.stakes
    ADD CONSTRAINT stakes_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (name, slot);

ALTER TABLE ONLY strandwork.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);

CREATE INDEX events_by_removal ON strandwork.events USING btree (remove_at);

CREATE INDEX failure_notices_by_job ON strandwork.failure_notices USING btree (job_id);

CREATE INDEX failure_notices_by_name ON strandwork.failure_notices USING btree (name);

CREATE INDEX failure_notices_by_time ON strandwork.failure_notices USING btree (created_at);

CREATE INDEX finished_jobs_by_pipeline ON strandwork.finished_jobs USING btree (pipeline_id, stage, id) WHERE (pipeline_id IS NOT NULL);

CREATE INDEX finished_jobs_by_removal ON strandwork.finished_jobs USING btree (remove_at) WHERE (remove_at IS NOT NULL);

CREATE INDEX finished_jobs_by_stage ON strandwork.finished_jobs USING btree (stage, id);

CREATE INDEX idempotency_keys_by_time ON strandwork.idempotency_keys USING btree (expires_at);

CREATE INDEX inbox_by_name ON strandwork.inbox USING btree (name, id);

CREATE INDEX job_keys_by_key ON strandwork.job_keys USING btree (name, id);

CREATE INDEX job_lines_by_party ON strandwork.job_lines USING btree (party, priority, run_at, job_id);

CREATE INDEX job_lines_by_weight ON strandwork.job_lines USING btree (queue, weight);

CREATE INDEX job_logs_by_time ON strandwork.job_logs USING btree (check_at);

CREATE INDEX jobs_by_key ON strandwork.jobs USING btree (concurrency_key, stage, priority, run_at, id) WHERE (concurrency_key IS NOT NULL);

CREATE INDEX jobs_by_pipeline ON strandwork.jobs USING btree (pipeline_id, id) WHERE (pipeline_id IS NOT NULL);

CREATE INDEX jobs_by_singleton ON strandwork.jobs USING btree (singleton) WHERE (singleton IS NOT NULL);

CREATE INDEX jobs_by_stage ON strandwork.jobs USING btree (stage, queue, priority, run_at, id) WHERE (stage >= 0);

CREATE INDEX jobs_by_strand ON strandwork.jobs USING btree (strand, behind, COALESCE(place, id)) WHERE (strand IS NOT NULL);

CREATE INDEX jobs_by_time ON strandwork.jobs USING btree (wake_at) WHERE (wake_at IS NOT NULL);

CREATE INDEX marks_by_key ON strandwork.marks USING btree (name, kind, expires_at);

CREATE INDEX marks_by_time ON strandwork.marks USING btree (expires_at);

CREATE INDEX pipelines_by_removal ON strandwork.pipelines USING btree (remove_at) WHERE (remove_at IS NOT NULL);

CREATE INDEX pipelines_by_status ON strandwork.pipelines USING btree (status, id);

CREATE INDEX records_by_removal ON strandwork.records USING btree (remove_at);

CREATE INDEX records_by_topic ON strandwork.records USING btree (topic, happened_at);

CREATE INDEX schedules_by_time ON strandwork.schedules USING btree (next_at) WHERE (next_at IS NOT NULL);

CREATE INDEX stakes_by_place ON strandwork.stakes USING btree (place);

CREATE INDEX turns_by_place ON strandwork.turns USING btree (place, priority, turn);

CREATE INDEX waits_by_event ON strandwork.waits USING btree (awaits, answered, since);

CREATE INDEX waits_by_journal ON strandwork.waits USING btree (journal, answered);

CREATE TRIGGER announce AFTER INSERT ON strandwork.inbox FOR EACH STATEMENT EXECUTE FUNCTION strandwork.announce_inbox();

