-- Written by Strandwork 0.2.0 at 2027-01-02T17:23:40.315Z, through write.js. Do not edit.
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_activity` (
  `id` bigint NOT NULL,
  `completed` bigint NOT NULL DEFAULT '0',
  `failed` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_activity` (`id`, `completed`, `failed`) VALUES (1798910580000,13,7);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_additions` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_additions` (`id`) VALUES (2);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_admission` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_admission` (`id`) VALUES (1);
INSERT INTO `strandwork_admission` (`id`) VALUES (2);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_counters` (
  `name` varbinary(300) NOT NULL,
  `amount` bigint NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_counters` (`name`, `amount`) VALUES ('pauses',267858690922759);
INSERT INTO `strandwork_counters` (`name`, `amount`) VALUES ('turn',8);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_events` (
  `name` varbinary(300) NOT NULL,
  `emitted_at` bigint DEFAULT NULL,
  `expires_at` bigint DEFAULT NULL,
  `remove_at` bigint DEFAULT NULL,
  `failure` longblob,
  `payload` longblob,
  PRIMARY KEY (`name`),
  KEY `by_removal` (`remove_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_events` (`name`, `emitted_at`, `expires_at`, `remove_at`, `failure`, `payload`) VALUES ('approved early',1798910600564,1798997000564,1798997060564,NULL,'{\"by\":\"mail\"}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_failure_notices` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `job_id` bigint NOT NULL,
  `created_at` bigint NOT NULL,
  `queue` varbinary(300) NOT NULL,
  `name` varbinary(300) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_name` (`name`),
  KEY `by_job` (`job_id`),
  KEY `by_time` (`created_at`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_failure_notices` (`id`, `job_id`, `created_at`, `queue`, `name`) VALUES (1,53,1798910600887,'durable','late');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_fan_ins` (
  `pipeline_id` bigint NOT NULL,
  `width` bigint NOT NULL,
  `arrived` bigint NOT NULL DEFAULT '0',
  `topic` varbinary(300) NOT NULL,
  `job` longblob NOT NULL,
  PRIMARY KEY (`pipeline_id`,`topic`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_fan_ins` (`pipeline_id`, `width`, `arrived`, `topic`, `job`) VALUES (1,2,1,'1:','{\"name\":\"strandwork:gather\",\"route\":\"strandwork:squares\",\"queue\":\"default\",\"tag\":\"strandwork:gather\",\"priority\":0,\"payload\":\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":\"1\",\"step\":null,\"settings\":{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":2,\\\"path\\\":[],\\\"gather\\\":{\\\"topic\\\":\\\"1:\\\",\\\"width\\\":2}}\"}}');
INSERT INTO `strandwork_fan_ins` (`pipeline_id`, `width`, `arrived`, `topic`, `job`) VALUES (2,3,1,'1:','{\"name\":\"strandwork:gather\",\"route\":\"strandwork:squares\",\"queue\":\"default\",\"tag\":\"strandwork:gather\",\"priority\":0,\"payload\":\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":\"2\",\"step\":null,\"settings\":{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":2,\\\"path\\\":[],\\\"gather\\\":{\\\"topic\\\":\\\"1:\\\",\\\"width\\\":3}}\"}}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_finished_jobs` (
  `id` bigint NOT NULL,
  `finished_at` bigint NOT NULL,
  `remove_at` bigint DEFAULT NULL,
  `superseded_by` bigint DEFAULT NULL,
  `created_at` bigint NOT NULL,
  `run_at` bigint NOT NULL,
  `place` bigint DEFAULT NULL,
  `token` bigint DEFAULT NULL,
  `started_at` bigint DEFAULT NULL,
  `expires_at` bigint DEFAULT NULL,
  `wake_at` bigint DEFAULT NULL,
  `pipeline_id` bigint DEFAULT NULL,
  `priority` int NOT NULL DEFAULT '0',
  `attempts` int NOT NULL DEFAULT '0',
  `crashes` int NOT NULL DEFAULT '0',
  `step` int DEFAULT NULL,
  `stage` tinyint NOT NULL,
  `behind` tinyint NOT NULL DEFAULT '0',
  `careful` tinyint NOT NULL DEFAULT '0',
  `cancelling` tinyint NOT NULL DEFAULT '0',
  `queue` varbinary(300) NOT NULL,
  `name` varbinary(300) NOT NULL,
  `tag` varbinary(300) NOT NULL,
  `route` varbinary(300) DEFAULT NULL,
  `owner` varbinary(300) DEFAULT NULL,
  `strand` varbinary(300) DEFAULT NULL,
  `singleton` varbinary(300) DEFAULT NULL,
  `concurrency_key` varbinary(300) DEFAULT NULL,
  `settings` longblob,
  `errors` longblob,
  `progress` longblob,
  `payload` longblob NOT NULL,
  `result` longblob,
  PRIMARY KEY (`id`),
  KEY `by_stage` (`stage`,`id`),
  KEY `by_removal` (`remove_at`),
  KEY `by_pipeline` (`pipeline_id`,`stage`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (1,1798910596141,NULL,NULL,1798910595868,1798910595868,1,NULL,1798910596126,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910596141,\"attempt\":1,\"workerId\":\"vm:767:62b44f6f\"}]}',NULL,NULL,'{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (2,1798910596175,NULL,NULL,1798910596151,1798910596151,2,NULL,1798910596167,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798910596175,\"workerId\":\"vm:767:62b44f6f\"}]',NULL,'{\"label\":\"failed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (3,1798910596215,NULL,NULL,1798910596192,1798914196192,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"cancelled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (7,1798910596394,NULL,NULL,1798910596291,1798910596291,7,NULL,1798910596364,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000},\"notes\":[{\"kind\":\"completed\",\"at\":1798910596394,\"attempt\":1,\"workerId\":\"vm:767:62b44f6f\"}]}',NULL,NULL,'{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (12,1798910596629,NULL,NULL,1798910596591,1798910596591,12,NULL,1798910596605,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798910596629,\"workerId\":\"vm:767:62b44f6f\"}]',NULL,'5',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (25,1798910598043,NULL,NULL,1798910598015,1798910598000,25,NULL,1798910598035,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798910598000,\"record\":\"run:250437553948809:1798910598000\"},\"general\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910598043,\"attempt\":1,\"workerId\":\"vm:767:62b44f6f\"}]}',NULL,NULL,'{\"label\":\"tick\"}','{\"echo\":{\"label\":\"tick\"}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (40,1798910599958,NULL,NULL,1798910599872,1798910599872,40,NULL,1798910599942,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'asleep','helper','helper',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"caller\":{\"id\":\"33\",\"event\":\"strandwork:33:271543561763771:1\",\"depth\":1,\"strands\":[]},\"general\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910599958,\"attempt\":1,\"workerId\":\"vm:832:c4eeec7b\"}]}',NULL,NULL,'{\"way\":\"helper\",\"waits\":false}','\"helper\"');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (47,1798910600546,NULL,NULL,1798910600518,1798910600518,47,NULL,1798910600523,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','order','failed',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"47\",\"round\":0},\"general\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"step\":\"ship\",\"attempt\":1,\"at\":1798910600546,\"workerId\":\"vm:832:e09e2129\"}]',NULL,'{\"label\":\"failed\",\"waitsFor\":\"nothing\"}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (48,1798910600625,NULL,NULL,1798910600573,1798910600573,48,NULL,1798910600593,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','logged',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910600625,\"attempt\":1,\"workerId\":\"vm:832:e09e2129\"}]}',NULL,NULL,'\"logged\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (49,1798910600663,NULL,NULL,1798910600641,1798910600641,49,NULL,1798910600654,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','fragile','broken',NULL,NULL,NULL,NULL,NULL,'{\"deadLetter\":\"{\\\"name\\\":\\\"alert\\\",\\\"route\\\":null,\\\"queue\\\":\\\"durable\\\",\\\"tag\\\":\\\"alert\\\",\\\"priority\\\":0,\\\"payload\\\":\\\"\\\",\\\"runAt\\\":null,\\\"delay\\\":0,\\\"expiresAt\\\":null,\\\"strand\\\":null,\\\"singleton\\\":null,\\\"concurrencyKey\\\":null,\\\"pipelineId\\\":null,\\\"step\\\":null,\\\"settings\\\":{\\\"keepCompleted\\\":true}}\",\"keepCompleted\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798910600663,\"workerId\":\"vm:832:e09e2129\"}]',NULL,'\"broken\"',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (50,1798910600691,NULL,NULL,1798910600663,1798910600663,50,NULL,1798910600683,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','alert','alert',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910600691,\"attempt\":1,\"workerId\":\"vm:832:e09e2129\"}]}',NULL,NULL,'{\"id\":\"49\",\"name\":\"fragile\",\"error\":{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\"},\"payload\":\"broken\"}','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (51,1798910600729,NULL,NULL,1798910600714,1798910600714,51,NULL,1798910600724,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','once',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910600729,\"attempt\":1,\"workerId\":\"vm:832:e09e2129\"}]}',NULL,NULL,'\"once\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (52,1798910600794,NULL,NULL,1798910600752,1798910600752,52,NULL,1798910600780,NULL,NULL,3,0,1,0,0,9,0,0,0,'durable','pay','pay','strandwork:payout',NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"cursor\":\"{\\\"pipeline\\\":\\\"payout\\\",\\\"shape\\\":\\\"B-K-18vDOUKc\\\",\\\"node\\\":0,\\\"path\\\":[]}\",\"notes\":[{\"kind\":\"completed\",\"at\":1798910600794,\"attempt\":1,\"workerId\":\"vm:832:e09e2129\"}]}',NULL,NULL,'\"paid once\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (53,1798910600887,NULL,NULL,1798910600875,1798910600875,53,NULL,NULL,1798910600874,NULL,NULL,0,0,0,NULL,10,0,1,0,'durable','late','expired',NULL,NULL,NULL,NULL,NULL,NULL,'[{\"name\":\"ExpiredError\",\"message\":\"The job expired before it could run\",\"code\":\"expired\",\"attempt\":1,\"at\":1798910600887}]',NULL,'\"expired\"',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (54,1798910600988,NULL,NULL,1798910600951,1798910600951,54,NULL,1798910600978,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','work',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"yearly\",\"slot\":1798910600947,\"record\":\"run:1181350012487:1798910600947\",\"manual\":true},\"general\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798910600988,\"attempt\":1,\"workerId\":\"vm:832:e09e2129\"}]}',NULL,NULL,'\"by hand\"','');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_guards` (
  `name` varbinary(300) NOT NULL,
  `inserted` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_idempotency_keys` (
  `name` varbinary(300) NOT NULL,
  `job_id` bigint DEFAULT NULL,
  `token` bigint DEFAULT NULL,
  `expires_at` bigint DEFAULT NULL,
  PRIMARY KEY (`name`),
  KEY `by_time` (`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_idempotency_keys` (`name`, `job_id`, `token`, `expires_at`) VALUES ('event:1',51,18046990429379,1798997000714);
INSERT INTO `strandwork_idempotency_keys` (`name`, `job_id`, `token`, `expires_at`) VALUES ('strandwork:pipeline:NpUxKN3gflksxBNL0kWjezcHcKa6hMFV4DyxnNueCkY',3,80875868842476,1798997000752);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_inbox` (
  `name` varbinary(300) NOT NULL,
  `payload` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `options` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `id` bigint NOT NULL AUTO_INCREMENT,
  PRIMARY KEY (`id`),
  KEY `by_name` (`name`,`id`),
  CONSTRAINT `strandwork_inbox_chk_1` CHECK ((length(`name`) between 1 and 255))
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_inbox` (`name`, `payload`, `options`, `id`) VALUES ('work','\"from the inbox\"',NULL,1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_job_keys` (
  `id` bigint NOT NULL,
  `name` varbinary(300) NOT NULL,
  PRIMARY KEY (`id`,`name`),
  KEY `by_key` (`name`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (57,'erp');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (57,'tenant:a');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (58,'erp');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (58,'tenant:a');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_job_lines` (
  `name` varbinary(300) NOT NULL,
  `queue` varbinary(300) NOT NULL,
  `route` varbinary(300) NOT NULL,
  `party` varbinary(300) DEFAULT NULL,
  `priority` int NOT NULL,
  `run_at` bigint NOT NULL,
  `job_id` bigint NOT NULL,
  `weight` bigint DEFAULT NULL,
  `details` longblob NOT NULL,
  PRIMARY KEY (`name`),
  KEY `by_party` (`party`,`priority`,`run_at`,`job_id`),
  KEY `by_weight` (`queue`,`weight`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','durable','work','strandwork:line:pnYJSydtafkE8wKz4cDbd',0,1798910601287,70,1000,'{\"priority\":0,\"keys\":[],\"fairness\":{\"tenant\":\"zenith\",\"weight\":1},\"place\":\"strandwork:line:w2i-V-WBzbHO0w_UVmFqB\",\"bounces\":0,\"holding\":true}');
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','durable','work','strandwork:line:p6otmfGy7aaIntfNi__xd',0,1798910601287,64,1000,'{\"priority\":0,\"keys\":[],\"fairness\":{\"tenant\":\"acme\",\"weight\":1},\"place\":\"strandwork:line:w2i-V-WBzbHO0w_UVmFqB\",\"bounces\":0,\"holding\":true}');
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:kETVnztiBPLm-vqHG','durable','work','erp',0,1798910601162,58,NULL,'{\"priority\":0,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"place\":\"erp\",\"bounces\":1,\"holding\":true}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_job_logs` (
  `id` bigint NOT NULL,
  `written_at` bigint DEFAULT NULL,
  `check_at` bigint DEFAULT NULL,
  `body` longblob,
  PRIMARY KEY (`id`),
  KEY `by_time` (`check_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_job_logs` (`id`, `written_at`, `check_at`, `body`) VALUES (48,1798910600611,1798910660611,'[{\"message\":\"naïve 🧵\",\"fields\":\"{\\\"n\\\":1}\",\"attempt\":1,\"workerId\":\"vm:832:e09e2129\",\"at\":1798910600611}]');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_jobs` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `created_at` bigint NOT NULL,
  `run_at` bigint NOT NULL,
  `place` bigint DEFAULT NULL,
  `token` bigint DEFAULT NULL,
  `started_at` bigint DEFAULT NULL,
  `expires_at` bigint DEFAULT NULL,
  `wake_at` bigint DEFAULT NULL,
  `pipeline_id` bigint DEFAULT NULL,
  `priority` int NOT NULL DEFAULT '0',
  `attempts` int NOT NULL DEFAULT '0',
  `crashes` int NOT NULL DEFAULT '0',
  `step` int DEFAULT NULL,
  `stage` tinyint NOT NULL,
  `behind` tinyint NOT NULL DEFAULT '0',
  `careful` tinyint NOT NULL DEFAULT '0',
  `cancelling` tinyint NOT NULL DEFAULT '0',
  `queue` varbinary(300) NOT NULL,
  `name` varbinary(300) NOT NULL,
  `tag` varbinary(300) NOT NULL,
  `route` varbinary(300) DEFAULT NULL,
  `owner` varbinary(300) DEFAULT NULL,
  `strand` varbinary(300) DEFAULT NULL,
  `singleton` varbinary(300) DEFAULT NULL,
  `concurrency_key` varbinary(300) DEFAULT NULL,
  `settings` longblob,
  `errors` longblob,
  `progress` longblob,
  `payload` longblob NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_stage` (`stage`,`queue`,`priority`,`run_at`,`id`),
  KEY `by_time` (`wake_at`),
  KEY `by_strand` (`strand`,`behind`,`place`),
  KEY `by_singleton` (`singleton`),
  KEY `by_key` (`concurrency_key`,`stage`,`priority`,`run_at`,`id`),
  KEY `by_pipeline` (`pipeline_id`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=72 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (4,1798910596227,1798914196227,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"held\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (5,1798910596249,1798914196249,NULL,NULL,NULL,NULL,1798914196249,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"delayed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (6,1798910596254,1798914196274,NULL,NULL,1798910596264,NULL,1798914196274,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0}}','[{\"name\":\"Error\",\"message\":\"Not yet\",\"stack\":\"Error: Not yet\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798910596274,\"workerId\":\"vm:767:62b44f6f\"}]',NULL,'{\"label\":\"backing off\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (8,1798910596416,1798910596416,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000}}',NULL,NULL,'{\"label\":\"throttled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (9,1798910596428,1798910596428,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{\"keepCompleted\":true,\"performLimit\":1}',NULL,NULL,'{\"label\":\"paused\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (15,1798910596734,1798910596734,NULL,118245456460133,1798910596748,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:767:62b44f6f',NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}',NULL,'{\"percent\":40}','2');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (17,1798910596789,1798910596789,17,205894014141655,1798910596821,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:767:62b44f6f','account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"strand running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (18,1798910596891,1798910596891,18,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (19,1798910596899,1798910596899,19,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (20,1798910596920,1798910596920,NULL,167053530989751,1798910596950,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:767:62b44f6f',NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,'{\"percent\":40}','{\"label\":\"singleton running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (21,1798910597059,1798910597059,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,NULL,'{\"label\":\"singleton queued\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (22,1798910597071,1798910597071,NULL,67983225108805,1798910597128,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:767:62b44f6f',NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,'{\"percent\":40}','{\"label\":\"limit running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (23,1798910597224,1798910597224,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (24,1798910597239,1798910597239,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (26,1798910598063,1798910598063,NULL,39346831960792,1798910598071,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:767:62b44f6f',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (27,1798910598159,1798910598159,NULL,45292120619606,1798910598166,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:767:62b44f6f',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"prefetched\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (28,1798910598191,1798910598191,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{\"keepCompleted\":true,\"totalLimit\":1}',NULL,NULL,'{\"label\":\"ready\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (29,1798910598240,1798910598240,NULL,-31891959408026,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 1\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (30,1798910598240,1798910598240,NULL,-31891959408026,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 2\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (31,1798910599345,1798914199843,NULL,NULL,1798910599727,NULL,1798914199843,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','sleep',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"31\",\"round\":0},\"general\":true,\"suspension\":{\"kind\":\"sleep\",\"step\":\"cool off\",\"waiting\":1,\"size\":2,\"timed\":true}}',NULL,NULL,'\"sleep\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (32,1798910599350,4952510599958,NULL,NULL,1798910599727,NULL,4952510599958,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','event',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"32\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event wake\",\"event\":\"wake\",\"waiting\":1,\"size\":2,\"timed\":false}}',NULL,NULL,'\"event\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (33,1798910599361,4952510600123,NULL,NULL,1798910600054,NULL,4952510600123,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','calls',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"33\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"call\",\"step\":\"waits: true\",\"childId\":\"41\",\"waiting\":1,\"size\":3,\"timed\":false}}',NULL,NULL,'\"calls\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (34,1798910599368,1801502599843,NULL,NULL,1798910599727,NULL,1801502599843,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','open race',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"34\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event wake\",\"event\":\"wake\",\"waiting\":2,\"size\":3,\"timed\":true}}',NULL,NULL,'\"open race\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (35,1798910599376,1801502599843,NULL,NULL,1798910599991,NULL,1801502599843,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','won race',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"35\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event wake\",\"event\":\"wake\",\"waiting\":2,\"size\":4,\"timed\":true}}',NULL,NULL,'\"won race\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (36,1798910599377,4952510600009,NULL,NULL,1798910599727,NULL,4952510600009,NULL,0,0,0,NULL,1,0,0,0,'asleep','sleeper','race of steps',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"36\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event wake\",\"event\":\"wake\",\"waiting\":1,\"size\":6,\"timed\":false}}',NULL,NULL,'\"race of steps\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (37,1798910599379,1798914199868,NULL,NULL,1798910599727,NULL,1798914199868,NULL,0,1,0,NULL,1,0,0,0,'asleep','sleeper','retrying',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"37\",\"round\":0},\"general\":true}','[{\"name\":\"Error\",\"message\":\"Not yet\",\"stack\":\"Error: Not yet\\n    at run (application.js:1:1)\",\"step\":\"flaky\",\"attempt\":1,\"at\":1798910599868,\"workerId\":\"vm:832:c4eeec7b\"}]',NULL,'\"retrying\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (38,1798910599384,1798914199958,NULL,NULL,1798910599727,NULL,1798914199958,NULL,0,1,0,NULL,1,0,0,0,'asleep','sleeper','caught',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"journal\":{\"name\":\"38\",\"round\":0},\"general\":true}','[{\"name\":\"Error\",\"message\":\"Not yet\",\"stack\":\"Error: Not yet\\n    at run (application.js:1:1)\",\"step\":\"flaky\",\"attempt\":1,\"at\":1798910599958,\"workerId\":\"vm:832:c4eeec7b\"}]',NULL,'\"caught\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (39,1798910599751,1798910599000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798910599000,\"record\":\"run:45184465739866:1798910599000\"},\"general\":true}',NULL,NULL,'{\"label\":\"tick\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (41,1798910599872,4952510600034,NULL,NULL,1798910599942,NULL,4952510600034,NULL,0,0,0,NULL,1,0,0,0,'asleep','helper','helper',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0},\"caller\":{\"id\":\"33\",\"event\":\"strandwork:33:271543561763771:2\",\"depth\":1,\"strands\":[]},\"general\":true,\"journal\":{\"name\":\"41\",\"round\":0,\"swept\":true},\"suspension\":{\"kind\":\"event\",\"step\":\"event wake\",\"event\":\"wake\",\"waiting\":1,\"size\":2,\"timed\":false}}',NULL,NULL,'{\"way\":\"helper\",\"waits\":true}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (42,1798910600260,1798910600000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798910600000,\"record\":\"run:4612743803066:1798910600000\"},\"general\":true}',NULL,NULL,'{\"label\":\"tick\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (43,1798910600293,1798914200349,NULL,NULL,1798910600314,NULL,1798914200349,NULL,0,0,0,NULL,1,0,0,0,'durable','order','sleep',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"43\",\"round\":0},\"general\":true,\"suspension\":{\"kind\":\"sleep\",\"step\":\"cool off\",\"waiting\":1,\"size\":2,\"timed\":true}}',NULL,NULL,'{\"label\":\"sleep\",\"waitsFor\":\"sleep\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (44,1798910600380,1798997000409,NULL,NULL,1798910600393,NULL,1798997000409,NULL,0,0,0,NULL,1,0,0,0,'durable','order','event',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"44\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event approved event\",\"event\":\"approved event\",\"waiting\":1,\"size\":2,\"timed\":true}}',NULL,NULL,'{\"label\":\"event\",\"waitsFor\":\"event\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (45,1798910600448,4952510600502,NULL,NULL,1798910600455,NULL,4952510600502,NULL,0,0,0,NULL,1,0,0,0,'durable','order','child',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"45\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"call\",\"step\":\"pack\",\"childId\":\"46\",\"waiting\":1,\"size\":2,\"timed\":false}}',NULL,NULL,'{\"label\":\"child\",\"waitsFor\":\"child\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (46,1798910600487,1798914200487,NULL,NULL,NULL,NULL,1798914200487,NULL,0,0,0,NULL,1,0,0,0,'durable','pack','pack',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"caller\":{\"id\":\"45\",\"event\":\"strandwork:45:13631796314647:1\",\"depth\":1,\"strands\":[]},\"general\":true}',NULL,NULL,'\"pack child\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (55,1798910601018,1798910601000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798910601000,\"record\":\"run:86351490845962:1798910601000\"},\"general\":true}',NULL,NULL,'{\"label\":\"tick\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (56,1798910601084,1798910601084,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','key paused',NULL,NULL,NULL,NULL,'api','{\"keepCompleted\":true,\"performLimit\":2}',NULL,NULL,'\"key paused\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (57,1798910601103,1798910601103,NULL,120951854877017,1798910601152,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','two keys, running',NULL,'vm:832:e09e2129',NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{\"keepCompleted\":true,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"general\":true}',NULL,NULL,'\"two keys, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (58,1798910601162,1798910601162,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','two keys, waiting',NULL,NULL,NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{\"keepCompleted\":true,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"general\":true}',NULL,NULL,'\"two keys, waiting\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (59,1798910601168,1798910601168,NULL,122899917458684,1798910601182,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','order','running',NULL,'vm:832:e09e2129',NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"59\",\"round\":0},\"general\":true}',NULL,NULL,'{\"label\":\"running\",\"waitsFor\":\"nothing\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (60,1798910601206,1798910601206,NULL,59731204591476,1798910601214,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','in a transaction, running',NULL,'vm:832:e09e2129',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'\"in a transaction, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (61,1798910601225,1798910601230,NULL,105354146315966,1798910601273,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','fair, running',NULL,'vm:832:e09e2129',NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (62,1798910601287,1798910601290,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 0\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (63,1798910601287,1798910601290,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 1\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (64,1798910601287,1798910601287,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 2\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (65,1798910601287,1798910601287,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 3\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (66,1798910601287,1798910601287,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 4\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (67,1798910601287,1798910601287,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 5\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (68,1798910601287,1798910601290,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 0\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (69,1798910601287,1798910601290,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 1\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (70,1798910601287,1798910601287,NULL,-147761725701876,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 2\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (71,1798910601387,1798910601387,71,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"not yet admitted\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_limits` (
  `name` varbinary(300) NOT NULL,
  `max_running` int NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_limits` (`name`, `max_running`) VALUES ('crm',1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_locks` (
  `name` varbinary(300) NOT NULL,
  `owner` varbinary(300) DEFAULT NULL,
  `token` bigint NOT NULL DEFAULT '0',
  `acquired_at` bigint NOT NULL DEFAULT '0',
  `expires_at` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_locks` (`name`, `owner`, `token`, `acquired_at`, `expires_at`) VALUES ('nightly report','reporter',1,1798910595839,1798914195839);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_marks` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `expires_at` bigint NOT NULL,
  `kind` varbinary(300) NOT NULL,
  `name` varbinary(300) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_key` (`name`,`kind`,`expires_at`),
  KEY `by_time` (`expires_at`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_marks` (`id`, `expires_at`, `kind`, `name`) VALUES (2,1798914201037,'pause','api');
INSERT INTO `strandwork_marks` (`id`, `expires_at`, `kind`, `name`) VALUES (1,1798914196364,'start','search');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_migrations` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_migrations` (`id`) VALUES (1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_nudges` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `kind` varbinary(300) NOT NULL,
  `name` varbinary(300) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=49 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_nudges` (`id`, `kind`, `name`) VALUES (48,'strand','account:2');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_paused_queues` (
  `name` varbinary(300) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_paused_queues` (`name`) VALUES ('reports');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_pipeline_records` (
  `pipeline_id` bigint NOT NULL,
  `slot` bigint NOT NULL,
  `step` int DEFAULT NULL,
  `topic` varbinary(300) NOT NULL,
  `body` longblob,
  PRIMARY KEY (`pipeline_id`,`topic`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (1,10,0,'',NULL);
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (1,0,1,'1:','16');
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (2,13,0,'',NULL);
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (2,0,1,'1:','1');
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (2,2,1,'1:','9');
INSERT INTO `strandwork_pipeline_records` (`pipeline_id`, `slot`, `step`, `topic`, `body`) VALUES (3,0,0,'output','');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_pipelines` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `created_at` bigint NOT NULL,
  `started_at` bigint DEFAULT NULL,
  `finished_at` bigint DEFAULT NULL,
  `remove_at` bigint DEFAULT NULL,
  `run` int NOT NULL,
  `name` varbinary(300) NOT NULL,
  `status` varbinary(300) NOT NULL,
  `reason` longblob,
  `earlier_runs` longblob NOT NULL,
  `plan` longblob NOT NULL,
  `input` longblob NOT NULL,
  `output` longblob,
  PRIMARY KEY (`id`),
  KEY `by_status` (`status`,`id`),
  KEY `by_removal` (`remove_at`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (1,1798910596473,1798910596492,1798910596643,NULL,1,'squares','halted','Step \"square\" (job 12) failed: No good','[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[4,5]',NULL);
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (2,1798910596713,1798910596727,NULL,NULL,1,'squares','in_progress',NULL,'[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[1,2,3]',NULL);
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (3,1798910600752,1798910600786,1798910600809,1799515400809,1,'payout','completed',NULL,'[]','{\"steps\":[{\"name\":\"pay\",\"kind\":\"start\",\"level\":0,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','\"paid once\"','');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_progress_notes` (
  `name` varbinary(300) NOT NULL,
  `job_id` bigint NOT NULL,
  `token` bigint NOT NULL,
  `progress` longblob NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_progress_notes` (`name`, `job_id`, `token`, `progress`) VALUES ('60:59731204591476',60,59731204591476,'{\"percent\":70}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_records` (
  `name` varbinary(300) NOT NULL,
  `topic` varbinary(300) NOT NULL,
  `happened_at` bigint NOT NULL,
  `remove_at` bigint NOT NULL,
  `body` longblob NOT NULL,
  PRIMARY KEY (`name`),
  KEY `by_topic` (`topic`,`happened_at`),
  KEY `by_removal` (`remove_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:1181350012487:1798910600947','runs:vTA4B40bsXJTRSvnknVqhmIc9GzUTJoZeoXvw8N1yiY',1798910600947,1833470600947,'{\"state\":\"completed\",\"jobId\":\"54\",\"finishedAt\":1798910601008,\"manual\":true}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:250437553948809:1798910598000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910598000,1833470598000,'{\"state\":\"completed\",\"jobId\":\"25\",\"finishedAt\":1798910598048}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:45184465739866:1798910599000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910599000,1833470599000,'{\"state\":\"enqueued\",\"jobId\":\"39\"}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:4612743803066:1798910600000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910600000,1833470600000,'{\"state\":\"enqueued\",\"jobId\":\"42\"}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:86351490845962:1798910601000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798910601000,1833470601000,'{\"state\":\"enqueued\",\"jobId\":\"55\"}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_schedules` (
  `name` varbinary(300) NOT NULL,
  `spec` longblob,
  `next_at` bigint DEFAULT NULL,
  `last_at` bigint DEFAULT NULL,
  `last_job_id` bigint DEFAULT NULL,
  `revision` varbinary(300) DEFAULT NULL,
  PRIMARY KEY (`name`),
  KEY `by_time` (`next_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_schedules` (`name`, `spec`, `next_at`, `last_at`, `last_job_id`, `revision`) VALUES ('tick','{\"cron\":\"* * * * * *\",\"timezone\":\"Europe/Paris\",\"catchUp\":\"last\",\"maxCatchUp\":100,\"skipIfUnfinished\":false,\"job\":{\"name\":\"task\",\"route\":null,\"queue\":\"default\",\"tag\":\"tick\",\"priority\":0,\"payload\":\"{\\\"label\\\":\\\"tick\\\"}\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}}',1798910602000,1798910601000,55,'86351490845962');
INSERT INTO `strandwork_schedules` (`name`, `spec`, `next_at`, `last_at`, `last_job_id`, `revision`) VALUES ('yearly','{\"cron\":\"0 0 1 1 *\",\"timezone\":\"UTC\",\"catchUp\":\"last\",\"maxCatchUp\":100,\"skipIfUnfinished\":false,\"job\":{\"name\":\"work\",\"route\":null,\"queue\":\"durable\",\"tag\":\"work\",\"priority\":0,\"payload\":\"\\\"by hand\\\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}}',NULL,NULL,54,'250897842941561');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_singletons` (
  `name` varbinary(300) NOT NULL,
  `job_id` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_singletons` (`name`, `job_id`) VALUES ('reindex',21);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_stakes` (
  `name` varbinary(300) NOT NULL,
  `place` varbinary(300) NOT NULL,
  `line` varbinary(300) NOT NULL,
  `reserves` int NOT NULL,
  PRIMARY KEY (`name`),
  KEY `by_place` (`place`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_stakes` (`name`, `place`, `line`, `reserves`) VALUES ('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt:0','strandwork:line:w2i-V-WBzbHO0w_UVmFqB','strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt',0);
INSERT INTO `strandwork_stakes` (`name`, `place`, `line`, `reserves`) VALUES ('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy:0','strandwork:line:w2i-V-WBzbHO0w_UVmFqB','strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy',0);
INSERT INTO `strandwork_stakes` (`name`, `place`, `line`, `reserves`) VALUES ('strandwork:line:kETVnztiBPLm-vqHG:0','erp','strandwork:line:kETVnztiBPLm-vqHG',0);
INSERT INTO `strandwork_stakes` (`name`, `place`, `line`, `reserves`) VALUES ('strandwork:line:kETVnztiBPLm-vqHG:1','tenant:a','strandwork:line:kETVnztiBPLm-vqHG',0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_steps` (
  `name` varbinary(300) NOT NULL,
  `slot` int NOT NULL,
  `started_at` bigint NOT NULL,
  `finished_at` bigint DEFAULT NULL,
  `details` longblob NOT NULL,
  `body` longblob NOT NULL,
  PRIMARY KEY (`name`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('31',0,1798910599747,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge sleep\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('31',1,1798910599843,NULL,'{\"name\":\"cool off\",\"kind\":\"sleep\",\"round\":0,\"duration\":3600000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('32',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge event\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('32',1,1798910599843,NULL,'{\"name\":\"event wake\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:32:271543561763771:1\",\"event\":\"wake\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('33',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge calls\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('33',1,1798910599843,1798910600088,'{\"name\":\"waits: false\",\"kind\":\"call\",\"round\":0,\"wait\":\"strandwork:33:271543561763771:1\",\"event\":\"strandwork:33:271543561763771:1\",\"childId\":\"40\",\"order\":2}','\"helper\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('33',2,1798910599843,NULL,'{\"name\":\"waits: true\",\"kind\":\"call\",\"round\":0,\"wait\":\"strandwork:33:271543561763771:2\",\"event\":\"strandwork:33:271543561763771:2\",\"childId\":\"41\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('34',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge open race\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('34',1,1798910599843,NULL,'{\"name\":\"deadline\",\"kind\":\"sleep\",\"round\":0,\"duration\":2592000000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('34',2,1798910599843,NULL,'{\"name\":\"event wake\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:34:271543561763771:2\",\"event\":\"wake\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge won race\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',1,1798910599843,NULL,'{\"name\":\"deadline\",\"kind\":\"sleep\",\"round\":0,\"duration\":2592000000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',2,1798910599843,1798910600022,'{\"name\":\"brief\",\"kind\":\"sleep\",\"round\":0,\"duration\":1,\"order\":2}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',3,1798910600052,NULL,'{\"name\":\"event wake\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:35:105412996020606:3\",\"event\":\"wake\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge race of steps\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',1,1798910599821,1798910599966,'{\"name\":\"slow\",\"kind\":\"step\",\"round\":0,\"order\":5}','\"slow race of steps\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',2,1798910599843,1798910599843,'{\"name\":\"quote\",\"kind\":\"step\",\"round\":0,\"order\":2}','\"quote race of steps\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',3,1798910599938,1798910599938,'{\"name\":\"confirm\",\"kind\":\"step\",\"round\":0,\"order\":3}','\"confirm race of steps\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',4,1798910599956,1798910599956,'{\"name\":\"book quick\",\"kind\":\"step\",\"round\":0,\"order\":4}','\"book quick race of steps\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('36',5,1798910599966,NULL,'{\"name\":\"event wake\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:36:271543561763771:5\",\"event\":\"wake\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('37',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge retrying\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('38',0,1798910599748,1798910599754,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge caught\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('38',1,1798910599843,1798910599843,'{\"name\":\"doomed\",\"kind\":\"step\",\"round\":0,\"order\":2,\"error\":{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\"}}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('41',0,1798910599966,1798910599966,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','\"charge helper\"');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('41',1,1798910599990,NULL,'{\"name\":\"event wake\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:41:232705642340823:1\",\"event\":\"wake\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('43',0,1798910600332,1798910600332,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('43',1,1798910600349,NULL,'{\"name\":\"cool off\",\"kind\":\"sleep\",\"round\":0,\"duration\":3600000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('44',0,1798910600399,1798910600399,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('44',1,1798910600409,NULL,'{\"name\":\"event approved event\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:44:175768933691645:1\",\"event\":\"approved event\",\"duration\":86400000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('45',0,1798910600470,1798910600471,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('45',1,1798910600481,NULL,'{\"name\":\"pack\",\"kind\":\"call\",\"round\":0,\"wait\":\"strandwork:45:13631796314647:1\",\"event\":\"strandwork:45:13631796314647:1\",\"childId\":\"46\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('47',0,1798910600526,1798910600526,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('47',1,1798910600529,1798910600529,'{\"name\":\"ship\",\"kind\":\"step\",\"round\":0,\"order\":2,\"error\":{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\"}}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('59',0,1798910601189,1798910601189,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_tickets` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `name` varbinary(300) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_turns` (
  `name` varbinary(300) NOT NULL,
  `place` varbinary(300) NOT NULL,
  `priority` int NOT NULL,
  `turn` bigint NOT NULL,
  `credit` bigint NOT NULL,
  PRIMARY KEY (`name`),
  KEY `by_place` (`place`,`priority`,`turn`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_turns` (`name`, `place`, `priority`, `turn`, `credit`) VALUES ('strandwork:line:p6otmfGy7aaIntfNi__xd','strandwork:line:w2i-V-WBzbHO0w_UVmFqB',0,7,1000000000);
INSERT INTO `strandwork_turns` (`name`, `place`, `priority`, `turn`, `credit`) VALUES ('strandwork:line:pnYJSydtafkE8wKz4cDbd','strandwork:line:w2i-V-WBzbHO0w_UVmFqB',0,8,1000000000);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_waits` (
  `name` varbinary(300) NOT NULL,
  `journal` varbinary(300) NOT NULL,
  `awaits` varbinary(300) NOT NULL,
  `job_id` bigint NOT NULL,
  `child_id` bigint DEFAULT NULL,
  `since` bigint NOT NULL,
  `run` int NOT NULL,
  `answered` int NOT NULL,
  PRIMARY KEY (`name`),
  KEY `by_event` (`awaits`,`answered`,`since`),
  KEY `by_journal` (`journal`,`answered`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:32:271543561763771:1','32','wake',32,NULL,1798910599843,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:33:271543561763771:2','33','strandwork:33:271543561763771:2',33,41,1798910599843,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:34:271543561763771:2','34','wake',34,NULL,1798910599843,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:35:105412996020606:3','35','wake',35,NULL,1798910600052,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:36:271543561763771:5','36','wake',36,NULL,1798910599966,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:41:232705642340823:1','41','wake',41,NULL,1798910599990,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:44:175768933691645:1','44','approved event',44,NULL,1798910600409,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:45:13631796314647:1','45','strandwork:45:13631796314647:1',45,46,1798910600481,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_workers` (
  `name` varbinary(300) NOT NULL,
  `details` longblob,
  `started_at` bigint NOT NULL,
  `seen_at` bigint NOT NULL,
  `expires_at` bigint NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_workers` (`name`, `details`, `started_at`, `seen_at`, `expires_at`) VALUES ('vm:767:62b44f6f','{\"host\":\"vm\",\"pid\":767,\"queues\":[\"default\"],\"names\":[\"task\",\"mail\",\"strandwork:squares\",\"strandwork:squares@4V_tedd8VdqW\"],\"pipelines\":[\"squares\"],\"concurrency\":5,\"running\":5,\"lease\":1000,\"revision\":2}',1798910595855,1798910598103,1798910599103);
INSERT INTO `strandwork_workers` (`name`, `details`, `started_at`, `seen_at`, `expires_at`) VALUES ('vm:832:e09e2129','{\"host\":\"vm\",\"pid\":832,\"queues\":[\"durable\"],\"names\":[\"pack\",\"alert\",\"fragile\",\"order\",\"work\",\"strandwork:payout\",\"strandwork:payout@B-K-18vDOUKc\"],\"pipelines\":[\"payout\"],\"concurrency\":4,\"running\":0,\"lease\":20000,\"revision\":2}',1798910600286,1798910600286,1798910620286);
