// The fast paths. Once released, a function is never edited: a change to it takes a new name.
// Stages are stored as numbers: 0 waits for its strand, 5 is ready, 6 prefetched and 7 running.

const now = "floor(date_part('epoch', statement_timestamp()) * 1000)::bigint";

/** With statistics from an emptier table, the planner would sort the whole backlog. These hold it to the indexes. */
const planned = `language plpgsql set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off
  set enable_hashjoin = off set enable_mergejoin = off set jit = off set plan_cache_mode = force_generic_plan`;

/** The parameters that both functions take of a request for claims. */
const request = `p_owner text, p_token bigint, p_queues text[], p_names text[], p_limit int, p_prefetch boolean,
  p_latency bigint, p_min_priority int, p_max_priority int, p_max_bytes bigint,
  p_skipped_queues text[], p_skipped_shapes text[]`;

const times = `v_now bigint := ${now};
  v_due_by bigint := case when p_latency = 0 then 9223372036854775807 else v_now - p_latency end;`;

/** Whether the job `t` suits the request, but for its queue and its order. */
const suits = `coalesce(t.route, t.name) = any(p_names) and (t.expires_at is null or t.expires_at > v_now)
  and (p_latency = 0 or t.order_at <= v_due_by)
  and (t.shape is null or not exists (
    select from unnest(p_skipped_queues, p_skipped_shapes) s(queue, shape) where s.queue = t.queue and s.shape = t.shape))`;

const isOpen = (schema: string, queue: string) =>
  `${queue} <> all(array(select p.name from ${schema}.limits_v3 p where p.kind = 'queue'))`;

/** The first ready jobs of the queues, as `j`. The upper bound is a row, so that a scan of one priority ends on time. */
const nextReady = (
  schema: string,
  columns: string,
  from: string,
  limit: string,
  lock: string,
) => `unnest(p_queues) q(name)
    cross join lateral (
      select t.id, t.priority, t.order_at${columns} from ${schema}.jobs_v3 t
      where t.stage = 5 and t.queue = q.name and ${isOpen(schema, "q.name")}
        and ${from} and (t.priority, t.order_at) <= (p_max_priority, v_due_by) and ${suits}
      order by t.priority, t.order_at, t.id limit ${limit} for ${lock} of t skip locked
    ) j
    order by j.priority, j.order_at, j.id limit ${limit}`;

const candidate = `, t.ctid, octet_length(t.payload) as bytes,
        t.singleton is not null and t.started_at is null or t.pipeline_id is not null as linked`;

/** As `twinKeyOf` gives it. */
const twinKey = "replace(coalesce(t.route, t.name), '/', '//') || '/:' || t.singleton";

const asClaimed = `stage = case when p_prefetch or t.careful = 1 then 6 else 7 end,
  owner = p_owner, token = p_token, started_at = v_now, wake_at = null, behind = 0`;

/** All but the payload in one column, which costs the driver far less than a column each. */
const claimColumns = `concat_ws(',', t.id, t.priority, t.order_at, coalesce(array_position(p_queues, t.queue), 0),
    array_position(p_names, coalesce(t.route, t.name)), num_nonnulls(t.strand), t.salt,
    case when t.attempts > 0 or t.crashes > 0 or t.careful > 0 or t.settings is not null or t.journal is not null or t.route is not null or t.pipeline_id is not null
      then json_build_array(t.name, t.attempts, t.crashes, t.careful, t.settings, t.journal, t.pipeline_id::text, t.pipeline_step) end),
  t.payload`;

/**
 * The result is sent before the commit. A frozen client that stops reading it must not keep the rows locked. On a
 * system without this option, the server would log a line each time that it is set.
 */
const boundSending = "perform set_config('tcp_user_timeout', '10000', true) where version() ilike '%linux%'";

/** Given a plain `=`, a planner that takes the table to be nearly empty would read all of it for a list of ids. */
const sameId = "t.id between c.id and c.id";

const enqueue = (schema: string) => `create or replace function ${schema}.enqueue_v3(
  p_queue text, p_name text, p_tag text, p_priority int, p_settings text, p_payload text, p_salt bigint, out drawn text
) language plpgsql as $$
declare
  v_now bigint := ${now};
begin
  insert into ${schema}.jobs_v3 (created_at, run_at, order_at, stage, queue, name, tag, priority, settings, payload, salt)
  values (v_now, v_now, v_now, 5, p_queue, p_name, p_tag, p_priority, p_settings, p_payload, p_salt) returning id::text into drawn;
end $$`;

const claim = (schema: string) => `create or replace function ${schema}.claim_v3(
  ${request},
  p_after_priority int, p_after_order_at bigint, p_after_id bigint, p_ids bigint[]
) returns table (head text, body text) ${planned} as $$
declare
  ${times}
  v_rows tid[];
  v_bytes bigint;
  v_linked boolean;
  v_keys text[];
  v_freed text[];
  v_pipelines bigint[];
begin
  if p_ids is null then
    select array_agg(c.ctid), sum(c.bytes), bool_or(c.linked) into v_rows, v_bytes, v_linked from (
    select j.* from ${nextReady(schema, candidate, "(t.priority, t.order_at, t.id) > (p_after_priority, p_after_order_at, p_after_id)", "p_limit", "update")}
    ) c;
  else
    -- The sum keeps the planner off the stage index.
    select array_agg(j.ctid), sum(j.bytes), bool_or(j.linked) into v_rows, v_bytes, v_linked from (
      select t.id${candidate}
      from unnest(p_ids) with ordinality c(id, n) join ${schema}.jobs_v3 t on ${sameId}
      where t.stage + 0 = 5 and ${isOpen(schema, "t.queue")} and ${suits}
      order by c.n limit p_limit for update of t skip locked
    ) j;
  end if;
  if v_rows is null then return; end if;
  ${boundSending};

  if v_bytes > p_max_bytes then
    select array_agg(c.ctid) into v_rows from (
      select t.ctid, sum(octet_length(t.payload)) over (order by t.priority, t.order_at, t.id) - octet_length(t.payload) as before
      from ${schema}.jobs_v3 t where t.ctid = any(v_rows)
    ) c where c.before < p_max_bytes;
  end if;

  if v_linked then
    select array_agg(${twinKey}) filter (where t.singleton is not null and t.started_at is null),
      array_agg(t.pipeline_id) filter (where t.pipeline_id is not null)
    into v_keys, v_pipelines from ${schema}.jobs_v3 t where t.ctid = any(v_rows);
  end if;

  -- A queued singleton starts only with its key's row, which an enqueue may be holding.
  if v_keys is not null then
    with freed as (
      delete from ${schema}.enqueue_keys_v3 s where s.kind = 'singleton' and s.name = any(array(
        select k.name from ${schema}.enqueue_keys_v3 k where k.name = any(v_keys) and k.kind = 'singleton' for update skip locked))
      returning s.name)
    select coalesce(array_agg(freed.name), '{}') into v_freed from freed;
  end if;

  if v_pipelines is not null then
    update ${schema}.pipelines_v3 p set status = 'in_progress', started_at = v_now
    where p.id = any(v_pipelines) and p.status || '' = 'pending';
  end if;

  return query
    update ${schema}.jobs_v3 t set ${asClaimed}
    where t.ctid = any(v_rows) and (t.singleton is null or t.started_at is not null or ${twinKey} = any(v_freed))
    returning ${claimColumns};
end $$`;

/** Whether the request could claim the job `t` here and now, if it were ready. */
const wanted = (
  schema: string,
) => `p_limit > 0 and t.pipeline_id is null and t.queue = any(p_queues) and ${isOpen(schema, "t.queue")}
          and t.priority between p_min_priority and p_max_priority and ${suits}
          and octet_length(t.payload)::bigint * p_limit <= p_max_bytes
          and (v_id is null or (t.priority, t.order_at, t.id) < (v_priority, v_order_at, v_id))`;

/**
 * Gives each freed slot to the first waiter of its key, and leaves in `v_keys` the keys that still need admission.
 * One job takes the place of one, so admission's lock is not needed: whoever counts the key's jobs gets the same number.
 * A key that has an override, a pause or a line is left to admission. The stages of the holders are subqueries, which
 * keeps the planner off the stage index.
 */
const handOverSlots = (schema: string) => `with freed as materialized (
      select k.name, k.n, (select count(*) from ${schema}.jobs_v3 h where h.line = k.name and h.stage between (select 5) and (select 7)) as holders
      from (select f.name, count(*) as n from unnest(v_keys) f(name) group by 1) k
      where k.name <> all(array(
        select l.name from ${schema}.limits_v3 l where l.name = any(v_keys) and l.kind || '' = 'key'
        union all select s.place from ${schema}.stakes_v3 s where s.place = any(v_keys)
        union all select u.place from ${schema}.turns_v3 u where u.place = any(v_keys)
        union all select p.party from ${schema}.job_lines_v3 p where p.party = any(v_keys)))
    ), waiters as materialized (
      select f.name, f.n, w.* from freed f cross join lateral (
        select q.ctid, q.priority, q.order_at, q.id, row_number() over firsts as nth,
          bool_and(q.wanted and coalesce(f.holders + q.nth <= q.most, false)) over firsts as goes,
          q.open and f.holders + q.nth > q.most as stays
        from (
          select *, row_number() over (order by c.priority, c.order_at, c.id) as nth from (
            select t.ctid, t.priority, t.order_at, t.id, ${isOpen(schema, "t.queue")} as open, t.perform_limit as most,
              t.careful = 0 and t.singleton is null and t.needs_policy is null and ${wanted(schema)} as wanted
            from ${schema}.jobs_v3 t where t.line = f.name and t.stage = 3
            order by t.priority, t.order_at, t.id limit f.n + 1
          ) c
        ) q window firsts as (order by q.priority, q.order_at, q.id rows unbounded preceding)
      ) w
    ), taken as materialized (
      select t.ctid, t.line as name from ${schema}.jobs_v3 t
      where t.ctid = any(array(
        select w.ctid from waiters w where w.goes and w.nth <= w.n order by w.priority, w.order_at, w.id limit p_limit))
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
    into v_taken, v_keys`;

/** Its last row is no claim, but the hints to give and the positions of the claims that were good. */
const complete = (schema: string) => `create or replace function ${schema}.complete_v3(
  p_ids bigint[], p_tokens bigint[], p_channel text, p_signal text, ${request}
) returns table (head text, body text) ${planned} as $$
declare
  ${times}
  v_nudged boolean;
  v_strands text[];
  v_keys text[];
  v_passed text[];
  v_taken tid[];
  v_readied tid[];
  v_priority int;
  v_order_at bigint;
  v_id bigint;
begin
  with gone as (
    delete from ${schema}.jobs_v3 t using unnest(p_ids, p_tokens) with ordinality c(id, token, n)
    where ${sameId} and t.token = c.token and t.needs_policy is null
    returning c.n, t.strand, t.singleton, t.line, t.pipeline_id
  ), nudges as (
    insert into ${schema}.nudges_v3 (kind, name)
    select distinct k.kind, k.name from gone g, lateral (values
      ('singleton', g.singleton), ('pipeline', g.pipeline_id || '/')
    ) k(kind, name)
    where num_nonnulls(g.singleton, g.pipeline_id) > 0 and k.name is not null
    returning 1)
  -- Null stands for all of them.
  select case when count(*) < cardinality(p_ids) then coalesce(string_agg(gone.n::text, ','), '') end,
    exists (select from nudges), array_agg(gone.strand) filter (where gone.strand is not null),
    array_agg(gone.line) filter (where gone.line is not null)
  into body, v_nudged, v_strands, v_keys from gone;

  if p_limit > 0 and (v_strands is not null or v_keys is not null and not v_nudged) then
    -- Only jobs that come before the next ready one may be claimed here. The lock tells which are being claimed
    -- already, and is shared so that other completions see this job too.
    select j.priority, j.order_at, j.id into v_priority, v_order_at, v_id
    from ${nextReady(schema, "", "t.priority >= p_min_priority", "1", "key share")};
  end if;

  if v_keys is not null then
    -- A job that a strand or a singleton key lets go may be the first to want the slot.
    if p_limit > 0 and v_strands is null and not v_nudged then
      ${handOverSlots(schema)};
      if cardinality(v_taken) > 0 then
        ${boundSending};
        return query update ${schema}.jobs_v3 t set ${asClaimed} where t.ctid = any(v_taken) returning ${claimColumns};
      end if;
    end if;
    if cardinality(v_keys) > 0 then
      insert into ${schema}.nudges_v3 (kind, name) select distinct 'concurrency', unnest(v_keys);
      v_nudged := true;
    end if;
  end if;

  -- Admission's lock is not needed to pass a strand on: whoever looks sees the old holder until it sees the new one.
  if v_strands is not null and p_signal is not null then
    select array_agg(c.strand), array_agg(c.ctid order by c.priority, c.order_at, c.id) filter (where c.wanted),
      array_agg(c.ctid) filter (where c.wanted is not true)
    into v_passed, v_taken, v_readied
    from (
      select t.ctid, t.strand, t.priority, t.order_at, t.id,
        ${wanted(schema)} as wanted
      from ${schema}.jobs_v3 t where t.ctid = any(array(
        select h.ctid from unnest(v_strands) k(name) cross join lateral (
          select n.ctid from ${schema}.jobs_v3 n
          where n.strand = k.name and n.behind = 1 order by coalesce(n.strand_position, n.id) limit 1
        ) h))
        -- Tested here, on the row as it is once locked. The sum keeps the planner off the stage index.
        and t.stage + 0 = 0 and t.run_at <= v_now and t.singleton is null and t.line is null
        and t.needs_policy is null
      for update of t skip locked
    ) c;

    if v_taken is not null then
      ${boundSending};
      v_readied := v_readied || v_taken[p_limit + 1:];
      return query update ${schema}.jobs_v3 t set ${asClaimed} where t.ctid = any(v_taken[:p_limit]) returning ${claimColumns};
    end if;
    if cardinality(v_readied) > 0 then
      update ${schema}.jobs_v3 t set stage = 5, behind = 0 where t.ctid = any(v_readied);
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
    insert into ${schema}.nudges_v3 (kind, name) select 'strand', unnest(v_strands);
  end if;
  if v_nudged or v_strands is not null then head := concat_ws(' ', head, 'gates'); end if;
  return next;
end $$`;

/** A scan of the table would make serializable transactions conflict with each other. */
const deleteIfPlain = (
  schema: string,
) => `create or replace function ${schema}.delete_if_plain_v3(p_id bigint, p_token bigint)
returns boolean language plpgsql set enable_seqscan = off as $$
begin
  delete from ${schema}.jobs_v3 t where t.id = p_id and t.token = p_token
    and num_nonnulls(t.strand, t.singleton, t.line, t.pipeline_id) = 0 and t.needs_policy is null;
  return found;
end $$`;

/**
 * A select keeps its lock on a row that was changed under it, even if the row then fails its condition. So if a job was
 * claimed just then, the block is undone, and run again without that job.
 */
const lockUnclaimed = (schema: string) => `create or replace function ${schema}.lock_unclaimed_v3(p_ids bigint[])
returns text ${planned} as $$
declare
  v_claimed boolean;
begin
  loop
    begin
      select array_agg(j.id) filter (where not j.claimed), bool_or(j.claimed) into p_ids, v_claimed from (
        select t.id, t.stage in (6, 7) as claimed from ${schema}.jobs_v3 t where t.id = any(p_ids) for update skip locked
      ) j;
      if v_claimed then raise exception 'claimed'; end if;
      return array_to_string(p_ids, ',');
    exception when raise_exception then null;
    end;
  end loop;
end $$`;

const journal = "coalesce(t.journal, coalesce(t.strand_position, t.id)::text)";

/**
 * Stores steps that have ended and that have no wait, as core's `planSteps` would. Gives the journal of each, joined by
 * commas. It gives none for a job that is being cancelled, or whose claim is stale.
 */
const storeSteps = (schema: string) => `create or replace function ${schema}.store_steps_v3(
  p_ids bigint[], p_tokens bigint[], p_slots int[], p_took bigint[], p_details text, p_bodies text[]
) returns table (journals text, now_ms bigint) ${planned} as $$
declare
  v_now bigint := ${now};
  v_journals text[];
  v_renewed bigint[];
begin
  select array_agg(j.journal order by c.n), array_agg(j.id) filter (where j.renews) into v_journals, v_renewed
  from unnest(p_ids, p_tokens) with ordinality c(id, token, n) left join lateral (
    select t.id, t.journal is null or t.attempts > 0 or t.crashes > 0 as renews, ${journal} as journal
    from ${schema}.jobs_v3 t where ${sameId} and t.token = c.token and t.cancelling = 0
    for update of t
  ) j on true;

  update ${schema}.jobs_v3 t set attempts = 0, crashes = 0, journal = ${journal}, needs_policy = 1
  from (select distinct unnest(v_renewed)) c(id) where ${sameId};

  insert into ${schema}.steps_v3 (name, slot, started_at, finished_at, details, body)
  select s.name, s.slot, v_now - s.took, v_now, s.details, s.body
  from unnest(v_journals, p_slots, p_took, string_to_array(p_details, chr(10)), p_bodies) s(name, slot, took, details, body)
  where s.name is not null
  on conflict (name, slot) do update set
    started_at = excluded.started_at, finished_at = excluded.finished_at, details = excluded.details, body = excluded.body;

  ${boundSending};
  return query select array_to_string(v_journals, ',', ''), v_now;
end $$`;

/** Functions rather than prepared statements, so that their plans are kept behind a transaction pooler too. */
export const functions = (schema: string) => [
  enqueue(schema),
  claim(schema),
  complete(schema),
  deleteIfPlain(schema),
  lockUnclaimed(schema),
  storeSteps(schema),
];
