-- Written by Strandwork 0.1.0 at 2026-12-26T09:18:26.049Z, through write.js. Do not edit.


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

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE strandwork.activity (
    id bigint NOT NULL,
    completed bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL
);

CREATE TABLE strandwork.admission (
    id integer NOT NULL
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

CREATE TABLE strandwork.workers (
    name text NOT NULL COLLATE pg_catalog."C",
    details text,
    started_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    expires_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='1');

INSERT INTO strandwork.activity (id, completed, failed) VALUES (1798276680000, 7, 3);

INSERT INTO strandwork.admission (id) VALUES (1);

INSERT INTO strandwork.fan_ins (pipeline_id, width, arrived, topic, job) VALUES (1, 2, 1, '1:', '{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"1","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":2}}"}}');
INSERT INTO strandwork.fan_ins (pipeline_id, width, arrived, topic, job) VALUES (2, 3, 1, '1:', '{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"2","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":3}}"}}');

INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (1, 1798276703982, NULL, NULL, 1798276703824, 1798276703824, 1, NULL, 1798276703958, NULL, NULL, NULL, -3, 1, 0, NULL, 9, 0, 0, 0, 'default', 'task', 'größe', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', '{"echo":{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (2, 1798276704012, NULL, NULL, 1798276703996, 1798276703996, 2, NULL, 1798276704000, NULL, NULL, NULL, 0, 1, 0, NULL, 10, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', '[{"name":"PermanentError","message":"No good","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798276704012}]', NULL, '{"label":"failed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (3, 1798276704041, NULL, NULL, 1798276704029, 1798280304029, 3, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 11, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"cancelled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (7, 1798276704107, NULL, NULL, 1798276704079, 1798276704079, 7, NULL, 1798276704102, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 1, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'search', '{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}', NULL, NULL, '{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}', '{"echo":{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (12, 1798276704170, NULL, NULL, 1798276704158, 1798276704158, 12, NULL, 1798276704162, NULL, NULL, 1, 0, 1, 0, 1, 10, 0, 0, 0, 'default', 'square', 'square', 'strandwork:squares', NULL, NULL, NULL, NULL, '{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}', '[{"name":"PermanentError","message":"No good","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798276704170}]', NULL, '5', NULL);
INSERT INTO strandwork.finished_jobs (id, finished_at, remove_at, superseded_by, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload, result) VALUES (25, 1798276705018, NULL, NULL, 1798276705010, 1798276705000, 25, NULL, 1798276705014, NULL, NULL, NULL, 0, 1, 0, NULL, 9, 0, 0, 0, 'default', 'task', 'tick', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"tick"}', '{"echo":{"label":"tick"}}');

INSERT INTO strandwork.guards (name, inserted) VALUES ('export', 0);

INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (4, 1798276704045, 1798280304045, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 8, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"held","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (5, 1798276704055, 1798280304055, NULL, NULL, NULL, NULL, 1798280304055, NULL, 0, 0, 0, NULL, 1, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"delayed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (6, 1798276704061, 1798280304067, NULL, NULL, 1798276704064, NULL, 1798280304067, NULL, 0, 1, 0, NULL, 1, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0}}', '[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","attempt":1,"at":1798276704067}]', NULL, '{"label":"backing off","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (8, 1798276704118, 1798276704118, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 1, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'search', '{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}', NULL, NULL, '{"label":"throttled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (9, 1798276704121, 1798276704121, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 4, 0, 0, 0, 'reports', 'task', 'task', NULL, NULL, NULL, NULL, 'reports', '{"keepCompleted":true,"performLimit":1}', NULL, NULL, '{"label":"paused","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (15, 1798276704214, 1798276704214, NULL, 84958452265392, 1798276704217, NULL, NULL, 2, 0, 0, 0, 1, 7, 0, 0, 0, 'default', 'square', 'square', 'strandwork:squares', 'vm:11709:80201262', NULL, NULL, NULL, '{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}', NULL, '{"percent":40}', '2');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (20, 1798276704333, 1798276704333, NULL, 265624106415219, 1798276704346, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:11709:80201262', NULL, 'reindex', NULL, '{"keepCompleted":true,"onConflict":"useEarliest"}', NULL, '{"percent":40}', '{"label":"singleton running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (17, 1798276704235, 1798276704235, NULL, 182050058506890, 1798276704244, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:11709:80201262', 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, '{"percent":40}', '{"label":"strand running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (18, 1798276704327, 1798276704327, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"strand second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (19, 1798276704329, 1798276704329, NULL, NULL, NULL, NULL, NULL, NULL, -10, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:1', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"strand third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (21, 1798276704433, 1798276704433, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 2, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, 'reindex', NULL, '{"keepCompleted":true,"onConflict":"useEarliest"}', NULL, NULL, '{"label":"singleton queued","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (27, 1798276705105, 1798276705105, NULL, 276862258911785, 1798276705107, NULL, NULL, NULL, 0, 0, 0, NULL, 6, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:11709:80201262', NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"prefetched","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (22, 1798276704436, 1798276704436, NULL, 43813450510423, 1798276704444, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:11709:80201262', NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, '{"percent":40}', '{"label":"limit running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (23, 1798276704546, 1798276704546, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, NULL, '{"label":"limit second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (24, 1798276704550, 1798276704550, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 3, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'crm', '{"keepCompleted":true,"performLimit":3}', NULL, NULL, '{"label":"limit third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (26, 1798276705034, 1798276705034, NULL, 97892791009739, 1798276705036, NULL, NULL, NULL, 0, 0, 0, NULL, 7, 0, 0, 0, 'default', 'task', 'task', NULL, 'vm:11709:80201262', NULL, NULL, NULL, '{"keepCompleted":true}', NULL, '{"percent":40}', '{"label":"running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (28, 1798276705122, 1798276705122, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'default', 'task', 'task', NULL, NULL, NULL, NULL, 'export', '{"keepCompleted":true,"totalLimit":1}', NULL, NULL, '{"label":"ready","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (29, 1798276705138, 1798276705138, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'mail', 'mail', 'mail', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"mail 1"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (30, 1798276705138, 1798276705138, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 5, 0, 0, 0, 'mail', 'mail', 'mail', NULL, NULL, NULL, NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"mail 2"}');
INSERT INTO strandwork.jobs (id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes, step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings, errors, progress, payload) VALUES (31, 1798276705205, 1798276705205, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 1, 0, 0, 'default', 'task', 'task', NULL, NULL, 'account:2', NULL, NULL, '{"keepCompleted":true}', NULL, NULL, '{"label":"not yet admitted","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');

INSERT INTO strandwork.limits (name, max_running) VALUES ('crm', 1);

INSERT INTO strandwork.locks (name, owner, token, acquired_at, expires_at) VALUES ('nightly report', 'reporter', 1, 1798276703797, 1798280303797);

INSERT INTO strandwork.marks (id, expires_at, kind, name) VALUES (1, 1798280304102, 'start', 'search');

INSERT INTO strandwork.migrations (id) VALUES (1);

INSERT INTO strandwork.nudges (id, kind, name) VALUES (26, 'strand', 'account:2');

INSERT INTO strandwork.paused_queues (name) VALUES ('reports');

INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (1, 10, 0, '', NULL);
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (1, 0, 1, '1:', '16');
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 13, 0, '', NULL);
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 0, 1, '1:', '1');
INSERT INTO strandwork.pipeline_records (pipeline_id, slot, step, topic, body) VALUES (2, 2, 1, '1:', '9');

INSERT INTO strandwork.pipelines (id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output) VALUES (1, 1798276704138, 1798276704147, 1798276704176, NULL, 1, 'squares', 'halted', 'Step "square" (job 12) failed: No good', '[]', '{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}', '[4,5]', NULL);
INSERT INTO strandwork.pipelines (id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output) VALUES (2, 1798276704199, 1798276704203, NULL, NULL, 1, 'squares', 'in_progress', NULL, '[]', '{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}', '[1,2,3]', NULL);

INSERT INTO strandwork.schedules (name, spec, next_at, last_at, last_job_id, revision) VALUES ('tick', '{"cron":"* * * * * *","timezone":"Europe/Paris","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"task","route":null,"queue":"default","tag":"tick","priority":0,"payload":"{\"label\":\"tick\"}","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}', 1798276706000, 1798276705000, 25, '109888005943640');

INSERT INTO strandwork.singletons (name, job_id) VALUES ('reindex', 21);

INSERT INTO strandwork.workers (name, details, started_at, seen_at, expires_at) VALUES ('vm:11709:80201262', '{"host":"vm","pid":11709,"queues":["default"],"names":["task","mail","strandwork:squares","strandwork:squares@4V_tedd8VdqW"],"pipelines":["squares"],"concurrency":5,"running":4}', 1798276703814, 1798276705024, 1798276706024);

SELECT pg_catalog.setval('strandwork.jobs_id_seq', 31, true);

SELECT pg_catalog.setval('strandwork.marks_id_seq', 1, true);

SELECT pg_catalog.setval('strandwork.nudges_id_seq', 26, true);

SELECT pg_catalog.setval('strandwork.pipelines_id_seq', 2, true);

SELECT pg_catalog.setval('strandwork.tickets_id_seq', 1, true);

ALTER TABLE ONLY strandwork.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.admission
    ADD CONSTRAINT admission_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.fan_ins
    ADD CONSTRAINT fan_ins_pkey PRIMARY KEY (pipeline_id, topic);

ALTER TABLE ONLY strandwork.finished_jobs
    ADD CONSTRAINT finished_jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.guards
    ADD CONSTRAINT guards_pkey PRIMARY KEY (name);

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

ALTER TABLE ONLY strandwork.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.singletons
    ADD CONSTRAINT singletons_pkey PRIMARY KEY (name);

ALTER TABLE ONLY strandwork.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);

ALTER TABLE ONLY strandwork.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);

CREATE INDEX finished_jobs_by_pipeline ON strandwork.finished_jobs USING btree (pipeline_id, stage, id) WHERE (pipeline_id IS NOT NULL);

CREATE INDEX finished_jobs_by_removal ON strandwork.finished_jobs USING btree (remove_at) WHERE (remove_at IS NOT NULL);

CREATE INDEX finished_jobs_by_stage ON strandwork.finished_jobs USING btree (stage, id);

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

CREATE INDEX schedules_by_time ON strandwork.schedules USING btree (next_at) WHERE (next_at IS NOT NULL);

