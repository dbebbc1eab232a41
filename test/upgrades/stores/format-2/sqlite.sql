-- Written by Strandwork 0.2.0 at 2027-01-02T17:24:06.087Z, through write.js. Do not edit.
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
INSERT INTO strandwork_jobs VALUES(4,1798910622472,1798914222472,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"held","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(5,1798910622479,1798914222479,NULL,NULL,NULL,NULL,1798914222479,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"delayed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(6,1798910622484,1798914222490,NULL,NULL,1798910622487,NULL,1798914222490,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0}}','[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","attempt":1,"at":1798910622490,"workerId":"vm:1289:825a921c"}]',NULL,'{"label":"backing off","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(8,1798910622521,1798910622521,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}',NULL,NULL,'{"label":"throttled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(9,1798910622528,1798910622528,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{"keepCompleted":true,"performLimit":1}',NULL,NULL,'{"label":"paused","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(15,1798910622649,1798910622649,NULL,251965997956546,1798910622668,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:1289:825a921c',NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}',NULL,'{"percent":40}','2');
INSERT INTO strandwork_jobs VALUES(17,1798910622703,1798910622703,NULL,146129227522898,1798910622722,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:1289:825a921c','account:1',NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"strand running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(18,1798910622809,1798910622809,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(19,1798910622821,1798910622821,NULL,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(20,1798910622832,1798910622832,NULL,152713161442118,1798910622846,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:1289:825a921c',NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,'{"percent":40}','{"label":"singleton running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(21,1798910622919,1798910622919,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,NULL,'{"label":"singleton queued","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(22,1798910622925,1798910622925,NULL,141237312482031,1798910622935,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:1289:825a921c',NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,'{"percent":40}','{"label":"limit running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(23,1798910623028,1798910623028,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(24,1798910623039,1798910623039,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(26,1798910624027,1798910624027,NULL,148811826625516,1798910624029,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:1289:825a921c',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(27,1798910624128,1798910624128,NULL,173093372053512,1798910624132,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:1289:825a921c',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"prefetched","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(28,1798910624148,1798910624148,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{"keepCompleted":true,"totalLimit":1}',NULL,NULL,'{"label":"ready","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(29,1798910624158,1798910624158,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 1"}');
INSERT INTO strandwork_jobs VALUES(30,1798910624158,1798910624158,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 2"}');
INSERT INTO strandwork_jobs VALUES(31,1798910625185,1798914225262,NULL,NULL,1798910625196,NULL,1798914225262,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','sleep',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"31","round":0},"general":true,"suspension":{"kind":"sleep","step":"cool off","waiting":1,"size":2,"timed":true}}',NULL,NULL,'"sleep"');
INSERT INTO strandwork_jobs VALUES(32,1798910625212,4952510625859,NULL,NULL,1798910625242,NULL,4952510625859,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','event',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"32","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":2,"timed":false}}',NULL,NULL,'"event"');
INSERT INTO strandwork_jobs VALUES(33,1798910625237,4952510625922,NULL,NULL,1798910625872,NULL,4952510625922,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','calls',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"33","round":0,"swept":true},"general":true,"suspension":{"kind":"call","step":"waits: true","childId":"41","waiting":1,"size":3,"timed":false}}',NULL,NULL,'"calls"');
INSERT INTO strandwork_jobs VALUES(34,1798910625248,1801502625785,NULL,NULL,1798910625254,NULL,1801502625785,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','open race',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"34","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":2,"size":3,"timed":true}}',NULL,NULL,'"open race"');
INSERT INTO strandwork_jobs VALUES(35,1798910625250,1801502625785,NULL,NULL,1798910625830,NULL,1801502625785,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','won race',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"35","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":2,"size":4,"timed":true}}',NULL,NULL,'"won race"');
INSERT INTO strandwork_jobs VALUES(36,1798910625256,4952510625930,NULL,NULL,1798910625264,NULL,4952510625930,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','race of steps',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"36","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":6,"timed":false}}',NULL,NULL,'"race of steps"');
INSERT INTO strandwork_jobs VALUES(37,1798910625261,1798914225841,NULL,NULL,1798910625264,NULL,1798914225841,NULL,0,1,0,NULL,1,0,0,0,'asleep','sleeper','retrying',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"37","round":0},"general":true}','[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","step":"flaky","attempt":1,"at":1798910625841,"workerId":"vm:1359:1c73378e"}]',NULL,'"retrying"');
INSERT INTO strandwork_jobs VALUES(38,1798910625269,1798914225875,NULL,NULL,1798910625800,NULL,1798914225875,NULL,0,1,0,NULL,1,0,0,0,'asleep','sleeper','caught',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"journal":{"name":"38","round":0},"general":true}','[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","step":"flaky","attempt":1,"at":1798910625875,"workerId":"vm:1359:1c73378e"}]',NULL,'"caught"');
INSERT INTO strandwork_jobs VALUES(39,1798910625764,1798910625000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"tick","slot":1798910625000,"record":"run:52024675719822:1798910625000"},"general":true}',NULL,NULL,'{"label":"tick"}');
INSERT INTO strandwork_jobs VALUES(41,1798910625790,4952510625885,NULL,NULL,1798910625800,NULL,4952510625885,NULL,0,0,0,NULL,1,0,0,0,'asleep','helper','helper',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"caller":{"id":"33","event":"strandwork:33:36764801406362:2","depth":1,"strands":[]},"general":true,"journal":{"name":"41","round":0,"swept":true},"suspension":{"kind":"event","step":"event wake","event":"wake","waiting":1,"size":2,"timed":false}}',NULL,NULL,'{"way":"helper","waits":true}');
INSERT INTO strandwork_jobs VALUES(42,1798910626002,1798914226032,NULL,NULL,1798910626008,NULL,1798914226032,NULL,0,0,0,NULL,1,0,0,0,'durable','order','sleep',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"42","round":0},"general":true,"suspension":{"kind":"sleep","step":"cool off","waiting":1,"size":2,"timed":true}}',NULL,NULL,'{"label":"sleep","waitsFor":"sleep"}');
INSERT INTO strandwork_jobs VALUES(43,1798910626024,1798910626000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"tick","slot":1798910626000,"record":"run:279339007799391:1798910626000"},"general":true}',NULL,NULL,'{"label":"tick"}');
INSERT INTO strandwork_jobs VALUES(44,1798910626037,1798997026045,NULL,NULL,1798910626041,NULL,1798997026045,NULL,0,0,0,NULL,1,0,0,0,'durable','order','event',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"44","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event approved event","event":"approved event","waiting":1,"size":2,"timed":true}}',NULL,NULL,'{"label":"event","waitsFor":"event"}');
INSERT INTO strandwork_jobs VALUES(45,1798910626070,4952510626102,NULL,NULL,1798910626078,NULL,4952510626102,NULL,0,0,0,NULL,1,0,0,0,'durable','order','child',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"45","round":0,"swept":true},"general":true,"suspension":{"kind":"call","step":"pack","childId":"46","waiting":1,"size":2,"timed":false}}',NULL,NULL,'{"label":"child","waitsFor":"child"}');
INSERT INTO strandwork_jobs VALUES(46,1798910626092,1798914226092,NULL,NULL,NULL,NULL,1798914226092,NULL,0,0,0,NULL,1,0,0,0,'durable','pack','pack',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"caller":{"id":"45","event":"strandwork:45:113497334723559:1","depth":1,"strands":[]},"general":true}',NULL,NULL,'"pack child"');
INSERT INTO strandwork_jobs VALUES(55,1798910626397,1798910626397,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','key paused',NULL,NULL,NULL,NULL,'api','{"keepCompleted":true,"performLimit":2}',NULL,NULL,'"key paused"');
INSERT INTO strandwork_jobs VALUES(56,1798910626408,1798910626408,NULL,120996020761386,1798910626432,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','two keys, running',NULL,'vm:1359:b349a3cb',NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}',NULL,NULL,'"two keys, running"');
INSERT INTO strandwork_jobs VALUES(57,1798910626446,1798910626446,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','two keys, waiting',NULL,NULL,NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}',NULL,NULL,'"two keys, waiting"');
INSERT INTO strandwork_jobs VALUES(58,1798910626461,1798910626461,NULL,180851912449147,1798910626469,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','order','running',NULL,'vm:1359:b349a3cb',NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"58","round":0},"general":true}',NULL,NULL,'{"label":"running","waitsFor":"nothing"}');
INSERT INTO strandwork_jobs VALUES(59,1798910626490,1798910626490,NULL,47679871653551,1798910626493,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','in a transaction, running',NULL,'vm:1359:b349a3cb',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'"in a transaction, running"');
INSERT INTO strandwork_jobs VALUES(60,1798910626505,1798910626507,NULL,143608631350998,1798910626517,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','fair, running',NULL,'vm:1359:b349a3cb',NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair, running"');
INSERT INTO strandwork_jobs VALUES(61,1798910626534,1798910626538,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 0"');
INSERT INTO strandwork_jobs VALUES(62,1798910626534,1798910626538,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 1"');
INSERT INTO strandwork_jobs VALUES(63,1798910626534,1798910626534,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 2"');
INSERT INTO strandwork_jobs VALUES(64,1798910626534,1798910626534,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 3"');
INSERT INTO strandwork_jobs VALUES(65,1798910626534,1798910626534,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 4"');
INSERT INTO strandwork_jobs VALUES(66,1798910626534,1798910626534,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 5"');
INSERT INTO strandwork_jobs VALUES(67,1798910626534,1798910626538,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 0"');
INSERT INTO strandwork_jobs VALUES(68,1798910626534,1798910626538,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 1"');
INSERT INTO strandwork_jobs VALUES(69,1798910626534,1798910626534,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 2"');
INSERT INTO strandwork_jobs VALUES(70,1798910626610,1798910626610,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"not yet admitted","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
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
INSERT INTO strandwork_finished_jobs VALUES(1,1798910622416,NULL,NULL,1798910622366,1798910622366,1,NULL,1798910622407,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910622416,"attempt":1,"workerId":"vm:1289:825a921c"}]}',NULL,NULL,'{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(2,1798910622446,NULL,NULL,1798910622436,1798910622436,2,NULL,1798910622441,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910622446,"workerId":"vm:1289:825a921c"}]',NULL,'{"label":"failed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(3,1798910622467,NULL,NULL,1798910622455,1798914222455,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"cancelled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(7,1798910622515,NULL,NULL,1798910622502,1798910622502,7,NULL,1798910622512,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000},"notes":[{"kind":"completed","at":1798910622515,"attempt":1,"workerId":"vm:1289:825a921c"}]}',NULL,NULL,'{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(12,1798910622593,NULL,NULL,1798910622564,1798910622564,12,NULL,1798910622588,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910622593,"workerId":"vm:1289:825a921c"}]',NULL,'5',NULL);
INSERT INTO strandwork_finished_jobs VALUES(25,1798910624021,NULL,NULL,1798910624008,1798910624000,25,NULL,1798910624017,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"tick","slot":1798910624000,"record":"run:173735745556258:1798910624000"},"general":true,"notes":[{"kind":"completed","at":1798910624021,"attempt":1,"workerId":"vm:1289:825a921c"}]}',NULL,NULL,'{"label":"tick"}','{"echo":{"label":"tick"}}');
INSERT INTO strandwork_finished_jobs VALUES(40,1798910625805,NULL,NULL,1798910625790,1798910625790,40,NULL,1798910625800,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'asleep','helper','helper',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0},"caller":{"id":"33","event":"strandwork:33:36764801406362:1","depth":1,"strands":[]},"general":true,"notes":[{"kind":"completed","at":1798910625805,"attempt":1,"workerId":"vm:1359:1c73378e"}]}',NULL,NULL,'{"way":"helper","waits":false}','"helper"');
INSERT INTO strandwork_finished_jobs VALUES(47,1798910626139,NULL,NULL,1798910626112,1798910626112,47,NULL,1798910626118,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','order','failed',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"47","round":0},"general":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","step":"ship","attempt":1,"at":1798910626139,"workerId":"vm:1359:b349a3cb"}]',NULL,'{"label":"failed","waitsFor":"nothing"}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(48,1798910626170,NULL,NULL,1798910626159,1798910626159,48,NULL,1798910626161,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','logged',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910626170,"attempt":1,"workerId":"vm:1359:b349a3cb"}]}',NULL,NULL,'"logged"','');
INSERT INTO strandwork_finished_jobs VALUES(49,1798910626187,NULL,NULL,1798910626177,1798910626177,49,NULL,1798910626183,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','fragile','broken',NULL,NULL,NULL,NULL,NULL,'{"deadLetter":"{\"name\":\"alert\",\"route\":null,\"queue\":\"durable\",\"tag\":\"alert\",\"priority\":0,\"payload\":\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}","keepCompleted":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798910626187,"workerId":"vm:1359:b349a3cb"}]',NULL,'"broken"',NULL);
INSERT INTO strandwork_finished_jobs VALUES(50,1798910626199,NULL,NULL,1798910626187,1798910626187,50,NULL,1798910626194,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','alert','alert',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910626199,"attempt":1,"workerId":"vm:1359:b349a3cb"}]}',NULL,NULL,'{"id":"49","name":"fragile","error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"},"payload":"broken"}','');
INSERT INTO strandwork_finished_jobs VALUES(51,1798910626215,NULL,NULL,1798910626207,1798910626207,51,NULL,1798910626211,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','once',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798910626215,"attempt":1,"workerId":"vm:1359:b349a3cb"}]}',NULL,NULL,'"once"','');
INSERT INTO strandwork_finished_jobs VALUES(52,1798910626238,NULL,NULL,1798910626222,1798910626222,52,NULL,1798910626234,NULL,NULL,3,0,1,0,0,9,0,0,0,'durable','pay','pay','strandwork:payout',NULL,NULL,NULL,NULL,'{"keepCompleted":true,"cursor":"{\"pipeline\":\"payout\",\"shape\":\"B-K-18vDOUKc\",\"node\":0,\"path\":[]}","notes":[{"kind":"completed","at":1798910626238,"attempt":1,"workerId":"vm:1359:b349a3cb"}]}',NULL,NULL,'"paid once"','');
INSERT INTO strandwork_finished_jobs VALUES(53,1798910626267,NULL,NULL,1798910626266,1798910626266,53,NULL,NULL,1798910626265,NULL,NULL,0,0,0,NULL,10,0,1,0,'durable','late','expired',NULL,NULL,NULL,NULL,NULL,NULL,'[{"name":"ExpiredError","message":"The job expired before it could run","code":"expired","attempt":1,"at":1798910626267}]',NULL,'"expired"',NULL);
INSERT INTO strandwork_finished_jobs VALUES(54,1798910626335,NULL,NULL,1798910626312,1798910626312,54,NULL,1798910626334,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','work',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"yearly","slot":1798910626312,"record":"run:159513425105903:1798910626312","manual":true},"general":true,"notes":[{"kind":"completed","at":1798910626335,"attempt":1,"workerId":"vm:1359:b349a3cb"}]}',NULL,NULL,'"by hand"','');
CREATE TABLE strandwork_nudges (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_nudges VALUES(47,'strand','account:2');
CREATE TABLE strandwork_marks (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_marks VALUES(1,1798914222512,'start','search');
INSERT INTO strandwork_marks VALUES(2,1798914226362,'pause','api');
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
INSERT INTO strandwork_guards VALUES('tenant:a',0);
CREATE TABLE strandwork_admission (
  id integer not null,
  primary key (id)
);
INSERT INTO strandwork_admission VALUES(1);
INSERT INTO strandwork_admission VALUES(2);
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
INSERT INTO strandwork_activity VALUES(1798910580000,8,5);
CREATE TABLE strandwork_locks (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
);
INSERT INTO strandwork_locks VALUES('nightly report','reporter',1,1798910622032,1798914222032);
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
INSERT INTO strandwork_schedules VALUES('tick','{"cron":"* * * * * *","timezone":"Europe/Paris","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"task","route":null,"queue":"default","tag":"tick","priority":0,"payload":"{\"label\":\"tick\"}","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}',1798910627000,1798910626000,43,'279339007799391');
INSERT INTO strandwork_schedules VALUES('yearly','{"cron":"0 0 1 1 *","timezone":"UTC","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"work","route":null,"queue":"durable","tag":"work","priority":0,"payload":"\"by hand\"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}',NULL,NULL,54,'136860575575745');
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
INSERT INTO strandwork_pipelines VALUES(1,1798910622540,1798910622548,1798910622602,NULL,1,'squares','halted','Step "square" (job 12) failed: No good','[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[4,5]',NULL);
INSERT INTO strandwork_pipelines VALUES(2,1798910622620,1798910622626,NULL,NULL,1,'squares','in_progress',NULL,'[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[1,2,3]',NULL);
INSERT INTO strandwork_pipelines VALUES(3,1798910626222,1798910626234,1798910626250,1799515426250,1,'payout','completed',NULL,'[]','{"steps":[{"name":"pay","kind":"start","level":0,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','"paid once"','');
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
INSERT INTO strandwork_pipeline_records VALUES(3,0,0,'output','');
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
CREATE TABLE strandwork_additions (
  id integer not null,
  primary key (id)
);
INSERT INTO strandwork_additions VALUES(2);
CREATE TABLE strandwork_failure_notices (
  id integer primary key autoincrement,
  job_id integer not null,
  created_at integer not null,
  queue text not null,
  name text not null
);
INSERT INTO strandwork_failure_notices VALUES(1,53,1798910626267,'durable','late');
CREATE TABLE strandwork_progress_notes (
  name text not null,
  job_id integer not null,
  token integer not null,
  progress text not null,
  primary key (name)
);
INSERT INTO strandwork_progress_notes VALUES('59:47679871653551',59,47679871653551,'{"percent":70}');
CREATE TABLE strandwork_inbox (
  name text not null check (typeof(name) = 'text' and length(cast(name as blob)) between 1 and 255),
  payload text,
  options text,
  id integer primary key autoincrement
);
INSERT INTO strandwork_inbox VALUES('work','"from the inbox"',NULL,1);
CREATE TABLE strandwork_job_lines (
  name text not null,
  queue text not null,
  route text not null,
  party text,
  priority integer not null,
  run_at integer not null,
  job_id integer not null,
  weight integer,
  details text not null,
  primary key (name)
);
INSERT INTO strandwork_job_lines VALUES('strandwork:line:kETVnztiBPLm-vqHG','durable','work','erp',0,1798910626446,57,NULL,'{"priority":0,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"place":"erp","bounces":1,"holding":true}');
INSERT INTO strandwork_job_lines VALUES('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','durable','work','strandwork:line:p6otmfGy7aaIntfNi__xd',0,1798910626534,63,1000,'{"priority":0,"keys":[],"fairness":{"tenant":"acme","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');
INSERT INTO strandwork_job_lines VALUES('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','durable','work','strandwork:line:pnYJSydtafkE8wKz4cDbd',0,1798910626534,69,1000,'{"priority":0,"keys":[],"fairness":{"tenant":"zenith","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');
CREATE TABLE strandwork_turns (
  name text not null,
  place text not null,
  priority integer not null,
  turn integer not null,
  credit integer not null,
  primary key (name)
);
INSERT INTO strandwork_turns VALUES('strandwork:line:p6otmfGy7aaIntfNi__xd','strandwork:line:w2i-V-WBzbHO0w_UVmFqB',0,7,1000000000);
INSERT INTO strandwork_turns VALUES('strandwork:line:pnYJSydtafkE8wKz4cDbd','strandwork:line:w2i-V-WBzbHO0w_UVmFqB',0,8,1000000000);
CREATE TABLE strandwork_stakes (
  name text not null,
  place text not null,
  line text not null,
  reserves integer not null,
  primary key (name)
);
INSERT INTO strandwork_stakes VALUES('strandwork:line:kETVnztiBPLm-vqHG:0','erp','strandwork:line:kETVnztiBPLm-vqHG',0);
INSERT INTO strandwork_stakes VALUES('strandwork:line:kETVnztiBPLm-vqHG:1','tenant:a','strandwork:line:kETVnztiBPLm-vqHG',0);
INSERT INTO strandwork_stakes VALUES('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy:0','strandwork:line:w2i-V-WBzbHO0w_UVmFqB','strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy',0);
INSERT INTO strandwork_stakes VALUES('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt:0','strandwork:line:w2i-V-WBzbHO0w_UVmFqB','strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt',0);
CREATE TABLE strandwork_job_keys (
  id integer not null,
  name text not null,
  primary key (id, name)
);
INSERT INTO strandwork_job_keys VALUES(56,'erp');
INSERT INTO strandwork_job_keys VALUES(56,'tenant:a');
INSERT INTO strandwork_job_keys VALUES(57,'erp');
INSERT INTO strandwork_job_keys VALUES(57,'tenant:a');
CREATE TABLE strandwork_counters (
  name text not null,
  amount integer not null,
  primary key (name)
);
INSERT INTO strandwork_counters VALUES('pauses',14803615941892);
INSERT INTO strandwork_counters VALUES('turn',8);
CREATE TABLE strandwork_idempotency_keys (
  name text not null,
  job_id integer,
  token integer,
  expires_at integer,
  primary key (name)
);
INSERT INTO strandwork_idempotency_keys VALUES('event:1',51,199920196822112,1798997026207);
INSERT INTO strandwork_idempotency_keys VALUES('strandwork:pipeline:NpUxKN3gflksxBNL0kWjezcHcKa6hMFV4DyxnNueCkY',3,103585897457320,1798997026222);
CREATE TABLE strandwork_steps (
  name text not null,
  slot integer not null,
  started_at integer not null,
  finished_at integer,
  details text not null,
  body text not null,
  primary key (name, slot)
);
INSERT INTO strandwork_steps VALUES('31',0,1798910625237,1798910625239,'{"name":"charge","kind":"step","round":0,"order":1}','"charge sleep"');
INSERT INTO strandwork_steps VALUES('32',0,1798910625262,1798910625262,'{"name":"charge","kind":"step","round":0,"order":1}','"charge event"');
INSERT INTO strandwork_steps VALUES('33',0,1798910625262,1798910625262,'{"name":"charge","kind":"step","round":0,"order":1}','"charge calls"');
INSERT INTO strandwork_steps VALUES('31',1,1798910625262,NULL,'{"name":"cool off","kind":"sleep","round":0,"duration":3600000}','');
INSERT INTO strandwork_steps VALUES('34',0,1798910625262,1798910625262,'{"name":"charge","kind":"step","round":0,"order":1}','"charge open race"');
INSERT INTO strandwork_steps VALUES('35',0,1798910625262,1798910625262,'{"name":"charge","kind":"step","round":0,"order":1}','"charge won race"');
INSERT INTO strandwork_steps VALUES('36',0,1798910625785,1798910625785,'{"name":"charge","kind":"step","round":0,"order":1}','"charge race of steps"');
INSERT INTO strandwork_steps VALUES('37',0,1798910625785,1798910625785,'{"name":"charge","kind":"step","round":0,"order":1}','"charge retrying"');
INSERT INTO strandwork_steps VALUES('32',1,1798910625785,NULL,'{"name":"event wake","kind":"event","round":0,"wait":"strandwork:32:36764801406362:1","event":"wake"}','');
INSERT INTO strandwork_steps VALUES('33',1,1798910625785,1798910625888,'{"name":"waits: false","kind":"call","round":0,"wait":"strandwork:33:36764801406362:1","event":"strandwork:33:36764801406362:1","childId":"40","order":2}','"helper"');
INSERT INTO strandwork_steps VALUES('33',2,1798910625785,NULL,'{"name":"waits: true","kind":"call","round":0,"wait":"strandwork:33:36764801406362:2","event":"strandwork:33:36764801406362:2","childId":"41"}','');
INSERT INTO strandwork_steps VALUES('34',1,1798910625785,NULL,'{"name":"deadline","kind":"sleep","round":0,"duration":2592000000}','');
INSERT INTO strandwork_steps VALUES('34',2,1798910625785,NULL,'{"name":"event wake","kind":"event","round":0,"wait":"strandwork:34:166273299841218:2","event":"wake"}','');
INSERT INTO strandwork_steps VALUES('35',1,1798910625785,NULL,'{"name":"deadline","kind":"sleep","round":0,"duration":2592000000}','');
INSERT INTO strandwork_steps VALUES('35',2,1798910625785,1798910625846,'{"name":"brief","kind":"sleep","round":0,"duration":1,"order":2}','');
INSERT INTO strandwork_steps VALUES('38',0,1798910625828,1798910625828,'{"name":"charge","kind":"step","round":0,"order":1}','"charge caught"');
INSERT INTO strandwork_steps VALUES('41',0,1798910625828,1798910625828,'{"name":"charge","kind":"step","round":0,"order":1}','"charge helper"');
INSERT INTO strandwork_steps VALUES('36',2,1798910625828,1798910625828,'{"name":"quote","kind":"step","round":0,"order":2}','"quote race of steps"');
INSERT INTO strandwork_steps VALUES('38',1,1798910625846,1798910625846,'{"name":"doomed","kind":"step","round":0,"order":2,"error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"}}','');
INSERT INTO strandwork_steps VALUES('41',1,1798910625846,NULL,'{"name":"event wake","kind":"event","round":0,"wait":"strandwork:41:1016275413908:1","event":"wake"}','');
INSERT INTO strandwork_steps VALUES('36',3,1798910625846,1798910625846,'{"name":"confirm","kind":"step","round":0,"order":3}','"confirm race of steps"');
INSERT INTO strandwork_steps VALUES('36',4,1798910625866,1798910625866,'{"name":"book quick","kind":"step","round":0,"order":4}','"book quick race of steps"');
INSERT INTO strandwork_steps VALUES('36',1,1798910625842,1798910625888,'{"name":"slow","kind":"step","round":0,"order":5}','"slow race of steps"');
INSERT INTO strandwork_steps VALUES('35',3,1798910625888,NULL,'{"name":"event wake","kind":"event","round":0,"wait":"strandwork:35:259347904758717:3","event":"wake"}','');
INSERT INTO strandwork_steps VALUES('36',5,1798910625888,NULL,'{"name":"event wake","kind":"event","round":0,"wait":"strandwork:36:258415928100511:5","event":"wake"}','');
INSERT INTO strandwork_steps VALUES('42',0,1798910626026,1798910626029,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('42',1,1798910626032,NULL,'{"name":"cool off","kind":"sleep","round":0,"duration":3600000}','');
INSERT INTO strandwork_steps VALUES('44',0,1798910626043,1798910626043,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('44',1,1798910626045,NULL,'{"name":"event approved event","kind":"event","round":0,"wait":"strandwork:44:62227647513535:1","event":"approved event","duration":86400000}','');
INSERT INTO strandwork_steps VALUES('45',0,1798910626084,1798910626084,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('45',1,1798910626092,NULL,'{"name":"pack","kind":"call","round":0,"wait":"strandwork:45:113497334723559:1","event":"strandwork:45:113497334723559:1","childId":"46"}','');
INSERT INTO strandwork_steps VALUES('47',0,1798910626125,1798910626125,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('47',1,1798910626133,1798910626133,'{"name":"ship","kind":"step","round":0,"order":2,"error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"}}','');
INSERT INTO strandwork_steps VALUES('58',0,1798910626478,1798910626478,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
CREATE TABLE strandwork_waits (
  name text not null,
  journal text not null,
  awaits text not null,
  job_id integer not null,
  child_id integer,
  since integer not null,
  run integer not null,
  answered integer not null,
  primary key (name)
);
INSERT INTO strandwork_waits VALUES('strandwork:32:36764801406362:1','32','wake',32,NULL,1798910625785,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:33:36764801406362:2','33','strandwork:33:36764801406362:2',33,41,1798910625785,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:34:166273299841218:2','34','wake',34,NULL,1798910625785,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:41:1016275413908:1','41','wake',41,NULL,1798910625846,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:35:259347904758717:3','35','wake',35,NULL,1798910625888,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:36:258415928100511:5','36','wake',36,NULL,1798910625888,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:44:62227647513535:1','44','approved event',44,NULL,1798910626045,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:45:113497334723559:1','45','strandwork:45:113497334723559:1',45,46,1798910626092,0,0);
CREATE TABLE strandwork_events (
  name text not null,
  emitted_at integer,
  expires_at integer,
  remove_at integer,
  failure text,
  payload text,
  primary key (name)
);
INSERT INTO strandwork_events VALUES('approved early',1798910626145,1798997026145,1798997086145,NULL,'{"by":"mail"}');
CREATE TABLE strandwork_job_logs (
  id integer not null,
  written_at integer,
  check_at integer,
  body text,
  primary key (id)
);
INSERT INTO strandwork_job_logs VALUES(48,1798910626165,1798910686165,'[{"message":"naïve 🧵","fields":"{\"n\":1}","attempt":1,"workerId":"vm:1359:b349a3cb","at":1798910626165}]');
CREATE TABLE strandwork_records (
  name text not null,
  topic text not null,
  happened_at integer not null,
  remove_at integer not null,
  body text not null,
  primary key (name)
);
INSERT INTO strandwork_records VALUES('run:173735745556258:1798910624000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910624000,1833470624000,'{"state":"completed","jobId":"25","finishedAt":1798910624022}');
INSERT INTO strandwork_records VALUES('run:52024675719822:1798910625000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910625000,1833470625000,'{"state":"enqueued","jobId":"39"}');
INSERT INTO strandwork_records VALUES('run:279339007799391:1798910626000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910626000,1833470626000,'{"state":"enqueued","jobId":"43"}');
INSERT INTO strandwork_records VALUES('run:159513425105903:1798910626312','runs:vTA4B40bsXJTRSvnknVqhmIc9GzUTJoZeoXvw8N1yiY',1798910626312,1833470626312,'{"state":"completed","jobId":"54","finishedAt":1798910626336,"manual":true}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('strandwork_nudges',47);
INSERT INTO sqlite_sequence VALUES('strandwork_tickets',1);
INSERT INTO sqlite_sequence VALUES('strandwork_jobs',70);
INSERT INTO sqlite_sequence VALUES('strandwork_marks',2);
INSERT INTO sqlite_sequence VALUES('strandwork_pipelines',3);
INSERT INTO sqlite_sequence VALUES('strandwork_failure_notices',1);
INSERT INTO sqlite_sequence VALUES('strandwork_inbox',1);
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
CREATE INDEX strandwork_failure_notices_by_name on strandwork_failure_notices (name);
CREATE INDEX strandwork_failure_notices_by_job on strandwork_failure_notices (job_id);
CREATE INDEX strandwork_failure_notices_by_time on strandwork_failure_notices (created_at);
CREATE INDEX strandwork_inbox_by_name on strandwork_inbox (name, id);
CREATE INDEX strandwork_job_lines_by_party on strandwork_job_lines (party, priority, run_at, job_id);
CREATE INDEX strandwork_job_lines_by_weight on strandwork_job_lines (queue, weight);
CREATE INDEX strandwork_turns_by_place on strandwork_turns (place, priority, turn);
CREATE INDEX strandwork_stakes_by_place on strandwork_stakes (place);
CREATE INDEX strandwork_job_keys_by_key on strandwork_job_keys (name, id);
CREATE INDEX strandwork_idempotency_keys_by_time on strandwork_idempotency_keys (expires_at);
CREATE INDEX strandwork_waits_by_event on strandwork_waits (awaits, answered, since);
CREATE INDEX strandwork_waits_by_journal on strandwork_waits (journal, answered);
CREATE INDEX strandwork_events_by_removal on strandwork_events (remove_at);
CREATE INDEX strandwork_job_logs_by_time on strandwork_job_logs (check_at);
CREATE INDEX strandwork_records_by_topic on strandwork_records (topic, happened_at);
CREATE INDEX strandwork_records_by_removal on strandwork_records (remove_at);
COMMIT;
