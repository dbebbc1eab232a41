-- Written by Strandwork 0.1.0 at 2026-12-26T09:18:36.078Z, through write.js. Do not edit.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE strandwork_migrations (
  id integer not null,
  primary key (id)
);
INSERT INTO strandwork_migrations VALUES(1);
CREATE TABLE strandwork_jobs (
  id integer primary key autoincrement,
  created_at integer not null,
  run_at integer not null,
  place integer,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  queue text not null,
  name text not null,
  tag text not null,
  route text,
  owner text,
  strand text,
  singleton text,
  concurrency_key text,
  settings text,
  errors text,
  progress text,
  payload text not null
);
INSERT INTO strandwork_jobs VALUES(4,1798276713986,1798280313986,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"held","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(5,1798276713990,1798280313990,NULL,NULL,NULL,NULL,1798280313990,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"delayed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(6,1798276713992,1798280313996,NULL,NULL,1798276713994,NULL,1798280313996,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0}}','[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","attempt":1,"at":1798276713996}]',NULL,'{"label":"backing off","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(8,1798276714022,1798276714022,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}',NULL,NULL,'{"label":"throttled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(9,1798276714025,1798276714025,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{"keepCompleted":true,"performLimit":1}',NULL,NULL,'{"label":"paused","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(15,1798276714060,1798276714060,NULL,244711767377394,1798276714062,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:11840:7b28a0a3',NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}',NULL,'{"percent":40}','2');
INSERT INTO strandwork_jobs VALUES(17,1798276714071,1798276714071,NULL,89307279153906,1798276714075,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11840:7b28a0a3','account:1',NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"strand running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(18,1798276714148,1798276714148,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(19,1798276714151,1798276714151,NULL,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(20,1798276714156,1798276714156,NULL,185182049550374,1798276714165,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11840:7b28a0a3',NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,'{"percent":40}','{"label":"singleton running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(21,1798276714257,1798276714257,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,NULL,'{"label":"singleton queued","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(22,1798276714260,1798276714260,NULL,38630421905944,1798276714264,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11840:7b28a0a3',NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,'{"percent":40}','{"label":"limit running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(23,1798276714357,1798276714357,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(24,1798276714360,1798276714360,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(26,1798276715012,1798276715012,NULL,234199058171266,1798276715013,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11840:7b28a0a3',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(27,1798276715097,1798276715097,NULL,246989473941727,1798276715099,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:11840:7b28a0a3',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"prefetched","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(28,1798276715109,1798276715109,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{"keepCompleted":true,"totalLimit":1}',NULL,NULL,'{"label":"ready","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(29,1798276715113,1798276715113,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 1"}');
INSERT INTO strandwork_jobs VALUES(30,1798276715113,1798276715113,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 2"}');
INSERT INTO strandwork_jobs VALUES(31,1798276715156,1798276715156,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"not yet admitted","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
CREATE TABLE strandwork_finished_jobs (
  id integer not null,
  finished_at integer not null,
  remove_at integer,
  superseded_by integer,
  created_at integer not null,
  run_at integer not null,
  place integer,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  queue text not null,
  name text not null,
  tag text not null,
  route text,
  owner text,
  strand text,
  singleton text,
  concurrency_key text,
  settings text,
  errors text,
  progress text,
  payload text not null,
  result text,
  primary key (id)
);
INSERT INTO strandwork_finished_jobs VALUES(1,1798276713849,NULL,NULL,1798276713838,1798276713838,1,NULL,1798276713844,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(2,1798276713970,NULL,NULL,1798276713965,1798276713965,2,NULL,1798276713968,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}','[{"name":"PermanentError","message":"No good","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798276713970}]',NULL,'{"label":"failed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(3,1798276713985,NULL,NULL,1798276713980,1798280313980,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"cancelled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(7,1798276714016,NULL,NULL,1798276714007,1798276714007,7,NULL,1798276714014,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}',NULL,NULL,'{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(12,1798276714042,NULL,NULL,1798276714038,1798276714038,12,NULL,1798276714040,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}','[{"name":"PermanentError","message":"No good","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798276714042}]',NULL,'5',NULL);
INSERT INTO strandwork_finished_jobs VALUES(25,1798276715010,NULL,NULL,1798276715006,1798276715000,25,NULL,1798276715009,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"tick"}','{"echo":{"label":"tick"}}');
CREATE TABLE strandwork_nudges (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_nudges VALUES(26,'strand','account:2');
CREATE TABLE strandwork_marks (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_marks VALUES(1,1798280314014,'start','search');
CREATE TABLE strandwork_singletons (
  name text not null,
  job_id integer not null default 0,
  primary key (name)
);
INSERT INTO strandwork_singletons VALUES('reindex',21);
CREATE TABLE strandwork_guards (
  name text not null,
  inserted integer not null default 0,
  primary key (name)
);
INSERT INTO strandwork_guards VALUES('export',0);
CREATE TABLE strandwork_admission (
  id integer not null,
  primary key (id)
);
INSERT INTO strandwork_admission VALUES(1);
CREATE TABLE strandwork_paused_queues (
  name text not null,
  primary key (name)
);
INSERT INTO strandwork_paused_queues VALUES('reports');
CREATE TABLE strandwork_limits (
  name text not null,
  max_running integer not null,
  primary key (name)
);
INSERT INTO strandwork_limits VALUES('crm',1);
CREATE TABLE strandwork_workers (
  name text not null,
  details text,
  started_at integer not null,
  seen_at integer not null,
  expires_at integer not null,
  primary key (name)
);
CREATE TABLE strandwork_activity (
  id integer not null,
  completed integer not null default 0,
  failed integer not null default 0,
  primary key (id)
);
INSERT INTO strandwork_activity VALUES(1798276680000,7,3);
CREATE TABLE strandwork_locks (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
);
INSERT INTO strandwork_locks VALUES('nightly report','reporter',1,1798276713818,1798280313818);
CREATE TABLE strandwork_tickets (
  id integer primary key autoincrement,
  name text
);
CREATE TABLE strandwork_schedules (
  name text not null,
  spec text,
  next_at integer,
  last_at integer,
  last_job_id integer,
  revision text,
  primary key (name)
);
INSERT INTO strandwork_schedules VALUES('tick','{"cron":"* * * * * *","timezone":"Europe/Paris","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"task","route":null,"queue":"default","tag":"tick","priority":0,"payload":"{\"label\":\"tick\"}","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}',1798276716000,1798276715000,25,'121197533512517');
CREATE TABLE strandwork_pipelines (
  id integer primary key autoincrement,
  created_at integer not null,
  started_at integer,
  finished_at integer,
  remove_at integer,
  run integer not null,
  name text not null,
  status text not null,
  reason text,
  earlier_runs text not null,
  plan text not null,
  input text not null,
  output text
);
INSERT INTO strandwork_pipelines VALUES(1,1798276714030,1798276714033,1798276714044,NULL,1,'squares','halted','Step "square" (job 12) failed: No good','[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[4,5]',NULL);
INSERT INTO strandwork_pipelines VALUES(2,1798276714055,1798276714059,NULL,NULL,1,'squares','in_progress',NULL,'[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[1,2,3]',NULL);
CREATE TABLE strandwork_pipeline_records (
  pipeline_id integer not null,
  slot integer not null,
  step integer,
  topic text not null,
  body text,
  primary key (pipeline_id, topic, slot)
);
INSERT INTO strandwork_pipeline_records VALUES(1,10,0,'',NULL);
INSERT INTO strandwork_pipeline_records VALUES(1,0,1,'1:','16');
INSERT INTO strandwork_pipeline_records VALUES(2,13,0,'',NULL);
INSERT INTO strandwork_pipeline_records VALUES(2,0,1,'1:','1');
INSERT INTO strandwork_pipeline_records VALUES(2,2,1,'1:','9');
CREATE TABLE strandwork_fan_ins (
  pipeline_id integer not null,
  width integer not null,
  arrived integer not null default 0,
  topic text not null,
  job text not null,
  primary key (pipeline_id, topic)
);
INSERT INTO strandwork_fan_ins VALUES(1,2,1,'1:','{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"1","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":2}}"}}');
INSERT INTO strandwork_fan_ins VALUES(2,3,1,'1:','{"name":"strandwork:gather","route":"strandwork:squares","queue":"default","tag":"strandwork:gather","priority":0,"payload":"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":"2","step":null,"settings":{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":2,\"path\":[],\"gather\":{\"topic\":\"1:\",\"width\":3}}"}}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('strandwork_nudges',26);
INSERT INTO sqlite_sequence VALUES('strandwork_tickets',1);
INSERT INTO sqlite_sequence VALUES('strandwork_jobs',31);
INSERT INTO sqlite_sequence VALUES('strandwork_marks',1);
INSERT INTO sqlite_sequence VALUES('strandwork_pipelines',2);
CREATE INDEX strandwork_jobs_by_stage on strandwork_jobs (stage, queue, priority, run_at, id);
CREATE INDEX strandwork_jobs_by_time on strandwork_jobs (wake_at) where wake_at is not null;
CREATE INDEX strandwork_jobs_by_strand on strandwork_jobs (strand, behind, coalesce(place, id)) where strand is not null;
CREATE INDEX strandwork_jobs_by_singleton on strandwork_jobs (singleton) where singleton is not null;
CREATE INDEX strandwork_jobs_by_key on strandwork_jobs (concurrency_key, stage, priority, run_at, id) where concurrency_key is not null;
CREATE INDEX strandwork_jobs_by_pipeline on strandwork_jobs (pipeline_id, id) where pipeline_id is not null;
CREATE INDEX strandwork_finished_jobs_by_stage on strandwork_finished_jobs (stage, id);
CREATE INDEX strandwork_finished_jobs_by_removal on strandwork_finished_jobs (remove_at) where remove_at is not null;
CREATE INDEX strandwork_finished_jobs_by_pipeline on strandwork_finished_jobs (pipeline_id, stage, id) where pipeline_id is not null;
CREATE INDEX strandwork_marks_by_key on strandwork_marks (name, kind, expires_at);
CREATE INDEX strandwork_marks_by_time on strandwork_marks (expires_at);
CREATE INDEX strandwork_schedules_by_time on strandwork_schedules (next_at) where next_at is not null;
CREATE INDEX strandwork_pipelines_by_status on strandwork_pipelines (status, id);
CREATE INDEX strandwork_pipelines_by_removal on strandwork_pipelines (remove_at) where remove_at is not null;
COMMIT;
