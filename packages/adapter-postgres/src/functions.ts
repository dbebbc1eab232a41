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

/**
 * Joins the table `t` to a list of ids. Given a plain `=`, a planner that takes the table to be nearly empty would
 * read all of it, and search the list for each row.
 */
export const sameId = (id: string) => `t.id between ${id} and ${id}`;

const planned = `language plpgsql ${plannerSettings.map((name) => `set ${name} = off`).join(" ")} set plan_cache_mode = force_generic_plan`;

/** The parameters that both functions take of a request for claims. */
const request = `p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit int, p_prefetch boolean,
  p_latency bigint, p_max_priority int`;

/** Whether the job `t` suits the request, but for its queue and its lowest priority. */
const suits = `t.priority <= p_max_priority and coalesce(t.route, t.name) = any(p_names)
  and (p_latency = 0 or t.run_at <= v_now - p_latency) and (t.expires_at is null or t.expires_at > v_now)`;

const asClaimed = `stage = case when p_prefetch or t.careful = 1 then ${stageCodes.prefetched} else ${stageCodes.running} end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0`;

/** All but the payload in one column, which costs the driver far less than a column each. */
const claimColumns = `concat_ws(',', t.id, t.priority, t.run_at, array_position(p_queues, t.queue),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand),
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.pipeline_id::text, t.step) end),
  t.payload`;

/** The result is sent before the commit. A frozen client that stops reading it must not keep the rows locked. */
const boundSending = "perform set_config('tcp_user_timeout', '10000', true)";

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
  ${request}, p_after_priority int, p_after_run_at bigint, p_after_id bigint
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
        and (t.priority, t.run_at, t.id) > (p_after_priority, p_after_run_at, p_after_id) and ${suits}
        and not exists (select from ${schema}.paused_queues p where p.name = q.name)
      order by t.priority, t.run_at, t.id limit p_limit for update of t skip locked
    ) j
    order by j.priority, j.run_at, j.id limit p_limit
  ) c;
  if v_rows is null then return; end if;
  ${boundSending};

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
    update ${schema}.jobs t set ${asClaimed}
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or t.singleton = any(v_freed))
    returning ${claimColumns};
end $$`,

  // Its last row is no claim, but the hints to give and the positions of the claims that were good.
  `create or replace function ${schema}.complete(
  p_ids bigint[], p_tokens bigint[], p_channel text, p_signal text, ${request}, p_min_priority int
) returns table (head text, body text) ${planned} as $$
declare
  v_now bigint := ${now};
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
    where ${sameId("c.id")} and t.token = c.token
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
        where t.stage = ${stageCodes.ready} and t.queue = q.name and t.priority >= p_min_priority and ${suits}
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
        p_limit > 0 and t.pipeline_id is null and t.queue = any(p_queues) and t.priority >= p_min_priority and ${suits}
          and t.queue <> all(array(select p.name from ${schema}.paused_queues p))
          and (v_id is null or (t.priority, t.run_at, t.id) < (v_priority, v_run_at, v_id)) as wanted
      from ${schema}.jobs t where t.ctid = any(array(
        select h.ctid from unnest(v_strands) k(name) cross join lateral (
          select n.ctid from ${schema}.jobs n
          where n.strand = k.name and n.behind = 1 order by coalesce(n.place, n.id) limit 1
        ) h))
        -- Tested here, on the row as it is once locked. The sum keeps the planner off the stage index.
        and t.stage + 0 = ${stageCodes.strand} and t.run_at <= v_now and t.singleton is null and t.concurrency_key is null
      for update of t skip locked
    ) c;

    if v_taken is not null then
      ${boundSending};
      v_readied := v_readied || v_taken[p_limit + 1:];
      return query update ${schema}.jobs t set ${asClaimed} where t.ctid = any(v_taken[:p_limit]) returning ${claimColumns};
    end if;
    if cardinality(v_readied) > 0 then
      update ${schema}.jobs t set stage = ${stageCodes.ready}, behind = 0 where t.ctid = any(v_readied);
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
