-- Written by Strandwork 0.2.0 at 2027-01-02T12:51:54.633Z, through write.js. Do not edit.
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
INSERT INTO strandwork_jobs VALUES(4,1798894293409,1798897893409,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"held","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(5,1798894293412,1798897893412,NULL,NULL,NULL,NULL,1798897893412,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"delayed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(6,1798894293414,1798897893416,NULL,NULL,1798894293415,NULL,1798897893416,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"backoff":{"delay":3600000,"factor":1,"jitter":0}}','[{"name":"Error","message":"Not yet","stack":"Error: Not yet\n    at run (application.js:1:1)","attempt":1,"at":1798894293416,"workerId":"vm:24566:1bb8fce0"}]',NULL,'{"label":"backing off","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(8,1798894293441,1798894293441,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000}}',NULL,NULL,'{"label":"throttled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(9,1798894293443,1798894293443,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{"keepCompleted":true,"performLimit":1}',NULL,NULL,'{"label":"paused","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(15,1798894293467,1798894293467,NULL,168734237334056,1798894293468,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:24566:1bb8fce0',NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}',NULL,'{"percent":40}','2');
INSERT INTO strandwork_jobs VALUES(17,1798894293477,1798894293477,NULL,209305065649199,1798894293480,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:24566:1bb8fce0','account:1',NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"strand running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(18,1798894293586,1798894293586,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(19,1798894293588,1798894293588,NULL,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"strand third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(20,1798894293590,1798894293590,NULL,72484010141440,1798894293593,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:24566:1bb8fce0',NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,'{"percent":40}','{"label":"singleton running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(21,1798894293688,1798894293688,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{"keepCompleted":true,"onConflict":"useEarliest"}',NULL,NULL,'{"label":"singleton queued","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(22,1798894293691,1798894293691,NULL,80532910653603,1798894293693,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:24566:1bb8fce0',NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,'{"percent":40}','{"label":"limit running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(23,1798894293785,1798894293785,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit second","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(24,1798894293787,1798894293787,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{"keepCompleted":true,"performLimit":3}',NULL,NULL,'{"label":"limit third","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(26,1798894294016,1798894294016,NULL,191942741788243,1798894294017,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:24566:1bb8fce0',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,'{"percent":40}','{"label":"running","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(27,1798894294088,1798894294088,NULL,179254847059615,1798894294089,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:24566:1bb8fce0',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"prefetched","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(28,1798894294101,1798894294101,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{"keepCompleted":true,"totalLimit":1}',NULL,NULL,'{"label":"ready","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_jobs VALUES(29,1798894294103,1798894294103,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 1"}');
INSERT INTO strandwork_jobs VALUES(30,1798894294103,1798894294103,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"mail 2"}');
INSERT INTO strandwork_jobs VALUES(31,1798894294556,1798897894695,NULL,NULL,1798894294681,NULL,1798897894695,NULL,0,0,0,NULL,1,0,0,0,'durable','order','sleep',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"31","round":0},"general":true,"suspension":{"kind":"sleep","step":"cool off","waiting":1,"size":2,"timed":true}}',NULL,NULL,'{"label":"sleep","waitsFor":"sleep"}');
INSERT INTO strandwork_jobs VALUES(32,1798894294706,1798980694710,NULL,NULL,1798894294708,NULL,1798980694710,NULL,0,0,0,NULL,1,0,0,0,'durable','order','event',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"32","round":0,"swept":true},"general":true,"suspension":{"kind":"event","step":"event approved event","event":"approved event","waiting":1,"size":2,"timed":true}}',NULL,NULL,'{"label":"event","waitsFor":"event"}');
INSERT INTO strandwork_jobs VALUES(33,1798894294718,4952494294727,NULL,NULL,1798894294720,NULL,4952494294727,NULL,0,0,0,NULL,1,0,0,0,'durable','order','child',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"33","round":0,"swept":true},"general":true,"suspension":{"kind":"call","step":"pack","childId":"34","waiting":1,"size":2,"timed":false}}',NULL,NULL,'{"label":"child","waitsFor":"child"}');
INSERT INTO strandwork_jobs VALUES(34,1798894294724,1798897894724,NULL,NULL,NULL,NULL,1798897894724,NULL,0,0,0,NULL,1,0,0,0,'durable','pack','pack',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"caller":{"id":"33","event":"strandwork:33:62666811401416:1","depth":1,"strands":[]},"general":true}',NULL,NULL,'"pack child"');
INSERT INTO strandwork_jobs VALUES(43,1798894294865,1798894294865,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','key paused',NULL,NULL,NULL,NULL,'api','{"keepCompleted":true,"performLimit":2}',NULL,NULL,'"key paused"');
INSERT INTO strandwork_jobs VALUES(44,1798894294870,1798894294870,NULL,53469601525896,1798894294879,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','two keys, running',NULL,'vm:24577:e1280765',NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}',NULL,NULL,'"two keys, running"');
INSERT INTO strandwork_jobs VALUES(45,1798894294889,1798894294889,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','two keys, waiting',NULL,NULL,NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{"keepCompleted":true,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"general":true}',NULL,NULL,'"two keys, waiting"');
INSERT INTO strandwork_jobs VALUES(46,1798894294893,1798894294893,NULL,178327634765288,1798894294894,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','order','running',NULL,'vm:24577:e1280765',NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"46","round":0},"general":true}',NULL,NULL,'{"label":"running","waitsFor":"nothing"}');
INSERT INTO strandwork_jobs VALUES(47,1798894294904,1798894294904,NULL,272201828808214,1798894294908,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','in a transaction, running',NULL,'vm:24577:e1280765',NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'"in a transaction, running"');
INSERT INTO strandwork_jobs VALUES(48,1798894294915,1798894294916,NULL,53520411106506,1798894294919,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','fair, running',NULL,'vm:24577:e1280765',NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair, running"');
INSERT INTO strandwork_jobs VALUES(49,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 0"');
INSERT INTO strandwork_jobs VALUES(50,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 1"');
INSERT INTO strandwork_jobs VALUES(51,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 2"');
INSERT INTO strandwork_jobs VALUES(52,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 3"');
INSERT INTO strandwork_jobs VALUES(53,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 4"');
INSERT INTO strandwork_jobs VALUES(54,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{"keepCompleted":true,"fairness":{"tenant":"acme","weight":1}}',NULL,NULL,'"fair acme 5"');
INSERT INTO strandwork_jobs VALUES(55,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 0"');
INSERT INTO strandwork_jobs VALUES(56,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 1"');
INSERT INTO strandwork_jobs VALUES(57,1798894294931,1798894294931,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{"keepCompleted":true,"fairness":{"tenant":"zenith","weight":1}}',NULL,NULL,'"fair zenith 2"');
INSERT INTO strandwork_jobs VALUES(58,1798894294967,1798894294967,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"not yet admitted","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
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
INSERT INTO strandwork_finished_jobs VALUES(1,1798894293384,NULL,NULL,1798894293279,1798894293279,1,NULL,1798894293378,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798894293384,"attempt":1,"workerId":"vm:24566:1bb8fce0"}]}',NULL,NULL,'{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"completed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(2,1798894293395,NULL,NULL,1798894293392,1798894293392,2,NULL,1798894293393,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798894293395,"workerId":"vm:24566:1bb8fce0"}]',NULL,'{"label":"failed","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(3,1798894293408,NULL,NULL,1798894293404,1798897893404,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true}',NULL,NULL,'{"label":"cancelled","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(7,1798894293433,NULL,NULL,1798894293426,1798894293426,7,NULL,1798894293430,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{"keepCompleted":true,"performThrottle":{"limit":1,"per":3600000},"notes":[{"kind":"completed","at":1798894293433,"attempt":1,"workerId":"vm:24566:1bb8fce0"}]}',NULL,NULL,'{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}','{"echo":{"label":"used the throttle","text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}}');
INSERT INTO strandwork_finished_jobs VALUES(12,1798894293457,NULL,NULL,1798894293453,1798894293453,12,NULL,1798894293456,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{"cursor":"{\"pipeline\":\"squares\",\"shape\":\"4V_tedd8VdqW\",\"node\":1,\"path\":[1]}"}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798894293457,"workerId":"vm:24566:1bb8fce0"}]',NULL,'5',NULL);
INSERT INTO strandwork_finished_jobs VALUES(25,1798894294006,NULL,NULL,1798894294002,1798894294000,25,NULL,1798894294005,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"tick","slot":1798894294000,"record":"run:91651623141068:1798894294000"},"general":true,"notes":[{"kind":"completed","at":1798894294006,"attempt":1,"workerId":"vm:24566:1bb8fce0"}]}',NULL,NULL,'{"label":"tick"}','{"echo":{"label":"tick"}}');
INSERT INTO strandwork_finished_jobs VALUES(35,1798894294743,NULL,NULL,1798894294730,1798894294730,35,NULL,1798894294731,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','order','failed',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"journal":{"name":"35","round":0},"general":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","step":"ship","attempt":1,"at":1798894294743,"workerId":"vm:24577:e1280765"}]',NULL,'{"label":"failed","waitsFor":"nothing"}',NULL);
INSERT INTO strandwork_finished_jobs VALUES(36,1798894294761,NULL,NULL,1798894294754,1798894294754,36,NULL,1798894294755,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','logged',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798894294761,"attempt":1,"workerId":"vm:24577:e1280765"}]}',NULL,NULL,'"logged"','');
INSERT INTO strandwork_finished_jobs VALUES(37,1798894294767,NULL,NULL,1798894294765,1798894294765,37,NULL,1798894294766,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','fragile','broken',NULL,NULL,NULL,NULL,NULL,'{"deadLetter":"{\"name\":\"alert\",\"route\":null,\"queue\":\"durable\",\"tag\":\"alert\",\"priority\":0,\"payload\":\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}","keepCompleted":true}','[{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)","attempt":1,"at":1798894294767,"workerId":"vm:24577:e1280765"}]',NULL,'"broken"',NULL);
INSERT INTO strandwork_finished_jobs VALUES(38,1798894294769,NULL,NULL,1798894294767,1798894294767,38,NULL,1798894294769,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','alert','alert',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798894294769,"attempt":1,"workerId":"vm:24577:e1280765"}]}',NULL,NULL,'{"id":"37","name":"fragile","error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"},"payload":"broken"}','');
INSERT INTO strandwork_finished_jobs VALUES(39,1798894294782,NULL,NULL,1798894294779,1798894294779,39,NULL,1798894294781,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','once',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"notes":[{"kind":"completed","at":1798894294782,"attempt":1,"workerId":"vm:24577:e1280765"}]}',NULL,NULL,'"once"','');
INSERT INTO strandwork_finished_jobs VALUES(40,1798894294797,NULL,NULL,1798894294792,1798894294792,40,NULL,1798894294795,NULL,NULL,3,0,1,0,0,9,0,0,0,'durable','pay','pay','strandwork:payout',NULL,NULL,NULL,NULL,'{"keepCompleted":true,"cursor":"{\"pipeline\":\"payout\",\"shape\":\"B-K-18vDOUKc\",\"node\":0,\"path\":[]}","notes":[{"kind":"completed","at":1798894294797,"attempt":1,"workerId":"vm:24577:e1280765"}]}',NULL,NULL,'"paid once"','');
INSERT INTO strandwork_finished_jobs VALUES(41,1798894294803,NULL,NULL,1798894294803,1798894294803,41,NULL,NULL,1798894294802,NULL,NULL,0,0,0,NULL,10,0,1,0,'durable','late','expired',NULL,NULL,NULL,NULL,NULL,NULL,'[{"name":"ExpiredError","message":"The job expired before it could run","code":"expired","attempt":1,"at":1798894294803}]',NULL,'"expired"',NULL);
INSERT INTO strandwork_finished_jobs VALUES(42,1798894294853,NULL,NULL,1798894294846,1798894294846,42,NULL,1798894294851,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','work',NULL,NULL,NULL,NULL,NULL,'{"keepCompleted":true,"run":{"schedule":"yearly","slot":1798894294846,"record":"run:138612088077269:1798894294846","manual":true},"general":true,"notes":[{"kind":"completed","at":1798894294853,"attempt":1,"workerId":"vm:24577:e1280765"}]}',NULL,NULL,'"by hand"','');
CREATE TABLE strandwork_nudges (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_nudges VALUES(36,'strand','account:2');
CREATE TABLE strandwork_marks (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null
);
INSERT INTO strandwork_marks VALUES(1,1798897893430,'start','search');
INSERT INTO strandwork_marks VALUES(2,1798897894862,'pause','api');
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
INSERT INTO strandwork_activity VALUES(1798894260000,7,3);
CREATE TABLE strandwork_locks (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
);
INSERT INTO strandwork_locks VALUES('nightly report','reporter',1,1798894293266,1798897893266);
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
INSERT INTO strandwork_schedules VALUES('tick','{"cron":"* * * * * *","timezone":"Europe/Paris","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"task","route":null,"queue":"default","tag":"tick","priority":0,"payload":"{\"label\":\"tick\"}","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}',1798894295000,1798894294000,25,'91651623141068');
INSERT INTO strandwork_schedules VALUES('yearly','{"cron":"0 0 1 1 *","timezone":"UTC","catchUp":"last","maxCatchUp":100,"skipIfUnfinished":false,"job":{"name":"work","route":null,"queue":"durable","tag":"work","priority":0,"payload":"\"by hand\"","runAt":null,"delay":0,"expiresAt":null,"strand":null,"singleton":null,"concurrencyKey":null,"pipelineId":null,"step":null,"settings":{"keepCompleted":true}}}',NULL,NULL,42,'225355908572132');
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
INSERT INTO strandwork_pipelines VALUES(1,1798894293446,1798894293449,1798894293458,NULL,1,'squares','halted','Step "square" (job 12) failed: No good','[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[4,5]',NULL);
INSERT INTO strandwork_pipelines VALUES(2,1798894293463,1798894293466,NULL,NULL,1,'squares','in_progress',NULL,'[]','{"steps":[{"name":"split","kind":"start","level":0,"route":null},{"name":"square","kind":"expand","level":1,"route":null},{"name":"sum","kind":"collapse","level":2,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','[1,2,3]',NULL);
INSERT INTO strandwork_pipelines VALUES(3,1798894294792,1798894294795,1798894294798,1799499094798,1,'payout','completed',NULL,'[]','{"steps":[{"name":"pay","kind":"start","level":0,"route":null}],"onHalt":null,"keep":604800000,"keepHalted":null}','"paid once"','');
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
INSERT INTO strandwork_failure_notices VALUES(1,41,1798894294803,'durable','late');
CREATE TABLE strandwork_progress_notes (
  name text not null,
  job_id integer not null,
  token integer not null,
  progress text not null,
  primary key (name)
);
INSERT INTO strandwork_progress_notes VALUES('47:272201828808214',47,272201828808214,'{"percent":70}');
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
INSERT INTO strandwork_job_lines VALUES('strandwork:line:kETVnztiBPLm-vqHG','durable','work','erp',0,1798894294889,45,NULL,'{"priority":0,"keys":[{"key":"erp","performLimit":1},{"key":"tenant:a","performLimit":5,"totalLimit":2}],"place":"erp","bounces":1,"holding":true}');
INSERT INTO strandwork_job_lines VALUES('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','durable','work','strandwork:line:p6otmfGy7aaIntfNi__xd',0,1798894294931,51,1000,'{"priority":0,"keys":[],"fairness":{"tenant":"acme","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');
INSERT INTO strandwork_job_lines VALUES('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','durable','work','strandwork:line:pnYJSydtafkE8wKz4cDbd',0,1798894294931,57,1000,'{"priority":0,"keys":[],"fairness":{"tenant":"zenith","weight":1},"place":"strandwork:line:w2i-V-WBzbHO0w_UVmFqB","bounces":0,"holding":true}');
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
INSERT INTO strandwork_job_keys VALUES(44,'erp');
INSERT INTO strandwork_job_keys VALUES(44,'tenant:a');
INSERT INTO strandwork_job_keys VALUES(45,'erp');
INSERT INTO strandwork_job_keys VALUES(45,'tenant:a');
CREATE TABLE strandwork_counters (
  name text not null,
  amount integer not null,
  primary key (name)
);
INSERT INTO strandwork_counters VALUES('pauses',133616301269547);
INSERT INTO strandwork_counters VALUES('turn',8);
CREATE TABLE strandwork_idempotency_keys (
  name text not null,
  job_id integer,
  token integer,
  expires_at integer,
  primary key (name)
);
INSERT INTO strandwork_idempotency_keys VALUES('event:1',39,256986788020895,1798980694779);
INSERT INTO strandwork_idempotency_keys VALUES('strandwork:pipeline:NpUxKN3gflksxBNL0kWjezcHcKa6hMFV4DyxnNueCkY',3,116686376167158,1798980694792);
CREATE TABLE strandwork_steps (
  name text not null,
  slot integer not null,
  started_at integer not null,
  finished_at integer,
  details text not null,
  body text not null,
  primary key (name, slot)
);
INSERT INTO strandwork_steps VALUES('31',0,1798894294688,1798894294689,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('31',1,1798894294695,NULL,'{"name":"cool off","kind":"sleep","round":0,"duration":3600000}','');
INSERT INTO strandwork_steps VALUES('32',0,1798894294709,1798894294709,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('32',1,1798894294710,NULL,'{"name":"event approved event","kind":"event","round":0,"wait":"strandwork:32:34469585640782:1","event":"approved event","duration":86400000}','');
INSERT INTO strandwork_steps VALUES('33',0,1798894294721,1798894294721,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('33',1,1798894294723,NULL,'{"name":"pack","kind":"call","round":0,"wait":"strandwork:33:62666811401416:1","event":"strandwork:33:62666811401416:1","childId":"34"}','');
INSERT INTO strandwork_steps VALUES('35',0,1798894294734,1798894294734,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
INSERT INTO strandwork_steps VALUES('35',1,1798894294741,1798894294742,'{"name":"ship","kind":"step","round":0,"order":2,"error":{"name":"PermanentError","message":"No good","code":"permanent","stack":"PermanentError: No good\n    at run (application.js:1:1)"}}','');
INSERT INTO strandwork_steps VALUES('46',0,1798894294895,1798894294895,'{"name":"charge","kind":"step","round":0,"order":1}','{"text":"naïve 🧵 ''single'' \"double\" back\\slash\nnext line","at":{"$date":"1970-01-01T00:00:00.000Z"},"none":null}');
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
INSERT INTO strandwork_waits VALUES('strandwork:32:34469585640782:1','32','approved event',32,NULL,1798894294710,0,0);
INSERT INTO strandwork_waits VALUES('strandwork:33:62666811401416:1','33','strandwork:33:62666811401416:1',33,34,1798894294723,0,0);
CREATE TABLE strandwork_events (
  name text not null,
  emitted_at integer,
  expires_at integer,
  remove_at integer,
  failure text,
  payload text,
  primary key (name)
);
INSERT INTO strandwork_events VALUES('approved early',1798894294752,1798980694752,1798980754752,NULL,'{"by":"mail"}');
CREATE TABLE strandwork_job_logs (
  id integer not null,
  written_at integer,
  check_at integer,
  body text,
  primary key (id)
);
INSERT INTO strandwork_job_logs VALUES(36,1798894294760,1798894354760,'[{"message":"naïve 🧵","fields":"{\"n\":1}","attempt":1,"workerId":"vm:24577:e1280765","at":1798894294760}]');
CREATE TABLE strandwork_records (
  name text not null,
  topic text not null,
  happened_at integer not null,
  remove_at integer not null,
  body text not null,
  primary key (name)
);
INSERT INTO strandwork_records VALUES('run:91651623141068:1798894294000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798894294000,1833454294000,'{"state":"completed","jobId":"25","finishedAt":1798894294006}');
INSERT INTO strandwork_records VALUES('run:138612088077269:1798894294846','runs:vTA4B40bsXJTRSvnknVqhmIc9GzUTJoZeoXvw8N1yiY',1798894294846,1833454294846,'{"state":"completed","jobId":"42","finishedAt":1798894294853,"manual":true}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('strandwork_nudges',36);
INSERT INTO sqlite_sequence VALUES('strandwork_tickets',1);
INSERT INTO sqlite_sequence VALUES('strandwork_jobs',58);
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
