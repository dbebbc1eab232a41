-- Written by Strandwork 0.2.0 at 2027-01-02T12:51:32.591Z, through write.js. Do not edit.
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_activity` (
  `id` bigint NOT NULL,
  `completed` bigint NOT NULL DEFAULT '0',
  `failed` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_activity` (`id`, `completed`, `failed`) VALUES (1798894260000,7,3);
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
INSERT INTO `strandwork_counters` (`name`, `amount`) VALUES ('pauses',198536043103077);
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
INSERT INTO `strandwork_events` (`name`, `emitted_at`, `expires_at`, `remove_at`, `failure`, `payload`) VALUES ('approved early',1798894272801,1798980672801,1798980732801,NULL,'{\"by\":\"mail\"}');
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
INSERT INTO `strandwork_failure_notices` (`id`, `job_id`, `created_at`, `queue`, `name`) VALUES (1,41,1798894272910,'durable','late');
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
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (1,1798894270469,NULL,NULL,1798894270352,1798894270352,1,NULL,1798894270460,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894270469,\"attempt\":1,\"workerId\":\"vm:23571:b0408dff\"}]}',NULL,NULL,'{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (2,1798894270485,NULL,NULL,1798894270479,1798894270479,2,NULL,1798894270483,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798894270485,\"workerId\":\"vm:23571:b0408dff\"}]',NULL,'{\"label\":\"failed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (3,1798894270500,NULL,NULL,1798894270493,1798897870493,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"cancelled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (7,1798894270558,NULL,NULL,1798894270532,1798894270532,7,NULL,1798894270554,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000},\"notes\":[{\"kind\":\"completed\",\"at\":1798894270558,\"attempt\":1,\"workerId\":\"vm:23571:b0408dff\"}]}',NULL,NULL,'{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (12,1798894270628,NULL,NULL,1798894270612,1798894270612,12,NULL,1798894270623,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798894270628,\"workerId\":\"vm:23571:b0408dff\"}]',NULL,'5',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (25,1798894272013,NULL,NULL,1798894272005,1798894272000,25,NULL,1798894272010,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798894272000,\"record\":\"run:124749726096900:1798894272000\"},\"general\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894272013,\"attempt\":1,\"workerId\":\"vm:23571:b0408dff\"}]}',NULL,NULL,'{\"label\":\"tick\"}','{\"echo\":{\"label\":\"tick\"}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (35,1798894272789,NULL,NULL,1798894272774,1798894272774,35,NULL,1798894272779,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','order','failed',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"35\",\"round\":0},\"general\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"step\":\"ship\",\"attempt\":1,\"at\":1798894272789,\"workerId\":\"vm:23588:743db222\"}]',NULL,'{\"label\":\"failed\",\"waitsFor\":\"nothing\"}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (36,1798894272817,NULL,NULL,1798894272804,1798894272804,36,NULL,1798894272809,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','logged',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894272817,\"attempt\":1,\"workerId\":\"vm:23588:743db222\"}]}',NULL,NULL,'\"logged\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (37,1798894272833,NULL,NULL,1798894272828,1798894272828,37,NULL,1798894272831,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'durable','fragile','broken',NULL,NULL,NULL,NULL,NULL,'{\"deadLetter\":\"{\\\"name\\\":\\\"alert\\\",\\\"route\\\":null,\\\"queue\\\":\\\"durable\\\",\\\"tag\\\":\\\"alert\\\",\\\"priority\\\":0,\\\"payload\\\":\\\"\\\",\\\"runAt\\\":null,\\\"delay\\\":0,\\\"expiresAt\\\":null,\\\"strand\\\":null,\\\"singleton\\\":null,\\\"concurrencyKey\\\":null,\\\"pipelineId\\\":null,\\\"step\\\":null,\\\"settings\\\":{\\\"keepCompleted\\\":true}}\",\"keepCompleted\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798894272833,\"workerId\":\"vm:23588:743db222\"}]',NULL,'\"broken\"',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (38,1798894272844,NULL,NULL,1798894272833,1798894272833,38,NULL,1798894272838,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','alert','alert',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894272844,\"attempt\":1,\"workerId\":\"vm:23588:743db222\"}]}',NULL,NULL,'{\"id\":\"37\",\"name\":\"fragile\",\"error\":{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\"},\"payload\":\"broken\"}','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (39,1798894272862,NULL,NULL,1798894272856,1798894272856,39,NULL,1798894272860,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','once',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894272862,\"attempt\":1,\"workerId\":\"vm:23588:743db222\"}]}',NULL,NULL,'\"once\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (40,1798894272883,NULL,NULL,1798894272872,1798894272872,40,NULL,1798894272878,NULL,NULL,3,0,1,0,0,9,0,0,0,'durable','pay','pay','strandwork:payout',NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"cursor\":\"{\\\"pipeline\\\":\\\"payout\\\",\\\"shape\\\":\\\"B-K-18vDOUKc\\\",\\\"node\\\":0,\\\"path\\\":[]}\",\"notes\":[{\"kind\":\"completed\",\"at\":1798894272883,\"attempt\":1,\"workerId\":\"vm:23588:743db222\"}]}',NULL,NULL,'\"paid once\"','');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (41,1798894272910,NULL,NULL,1798894272908,1798894272908,41,NULL,NULL,1798894272907,NULL,NULL,0,0,0,NULL,10,0,1,0,'durable','late','expired',NULL,NULL,NULL,NULL,NULL,NULL,'[{\"name\":\"ExpiredError\",\"message\":\"The job expired before it could run\",\"code\":\"expired\",\"attempt\":1,\"at\":1798894272910}]',NULL,'\"expired\"',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (42,1798894273014,NULL,NULL,1798894272996,1798894272996,42,NULL,1798894273010,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'durable','work','work',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"yearly\",\"slot\":1798894272992,\"record\":\"run:120950461071628:1798894272992\",\"manual\":true},\"general\":true,\"notes\":[{\"kind\":\"completed\",\"at\":1798894273014,\"attempt\":1,\"workerId\":\"vm:23588:743db222\"}]}',NULL,NULL,'\"by hand\"','');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_guards` (
  `name` varbinary(300) NOT NULL,
  `inserted` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_guards` (`name`, `inserted`) VALUES ('export',0);
INSERT INTO `strandwork_guards` (`name`, `inserted`) VALUES ('tenant:a',0);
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
INSERT INTO `strandwork_idempotency_keys` (`name`, `job_id`, `token`, `expires_at`) VALUES ('event:1',39,7438126739405,1798980672856);
INSERT INTO `strandwork_idempotency_keys` (`name`, `job_id`, `token`, `expires_at`) VALUES ('strandwork:pipeline:NpUxKN3gflksxBNL0kWjezcHcKa6hMFV4DyxnNueCkY',3,103959861249770,1798980672872);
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
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (45,'erp');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (45,'tenant:a');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (46,'erp');
INSERT INTO `strandwork_job_keys` (`id`, `name`) VALUES (46,'tenant:a');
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
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','durable','work','strandwork:line:pnYJSydtafkE8wKz4cDbd',0,1798894273121,58,1000,'{\"priority\":0,\"keys\":[],\"fairness\":{\"tenant\":\"zenith\",\"weight\":1},\"place\":\"strandwork:line:w2i-V-WBzbHO0w_UVmFqB\",\"bounces\":0,\"holding\":true}');
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','durable','work','strandwork:line:p6otmfGy7aaIntfNi__xd',0,1798894273121,52,1000,'{\"priority\":0,\"keys\":[],\"fairness\":{\"tenant\":\"acme\",\"weight\":1},\"place\":\"strandwork:line:w2i-V-WBzbHO0w_UVmFqB\",\"bounces\":0,\"holding\":true}');
INSERT INTO `strandwork_job_lines` (`name`, `queue`, `route`, `party`, `priority`, `run_at`, `job_id`, `weight`, `details`) VALUES ('strandwork:line:kETVnztiBPLm-vqHG','durable','work','erp',0,1798894273077,46,NULL,'{\"priority\":0,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"place\":\"erp\",\"bounces\":1,\"holding\":true}');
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
INSERT INTO `strandwork_job_logs` (`id`, `written_at`, `check_at`, `body`) VALUES (36,1798894272814,1798894332814,'[{\"message\":\"naïve 🧵\",\"fields\":\"{\\\"n\\\":1}\",\"attempt\":1,\"workerId\":\"vm:23588:743db222\",\"at\":1798894272813}]');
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
) ENGINE=InnoDB AUTO_INCREMENT=60 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (4,1798894270504,1798897870504,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"held\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (5,1798894270514,1798897870514,NULL,NULL,NULL,NULL,1798897870514,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"delayed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (6,1798894270517,1798897870525,NULL,NULL,1798894270523,NULL,1798897870525,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0}}','[{\"name\":\"Error\",\"message\":\"Not yet\",\"stack\":\"Error: Not yet\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798894270525,\"workerId\":\"vm:23571:b0408dff\"}]',NULL,'{\"label\":\"backing off\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (8,1798894270571,1798894270571,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000}}',NULL,NULL,'{\"label\":\"throttled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (9,1798894270576,1798894270576,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{\"keepCompleted\":true,\"performLimit\":1}',NULL,NULL,'{\"label\":\"paused\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (15,1798894270680,1798894270680,NULL,168604901344457,1798894270684,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:23571:b0408dff',NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}',NULL,'{\"percent\":40}','2');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (17,1798894270707,1798894270707,17,171129272390347,1798894270715,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:23571:b0408dff','account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"strand running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (18,1798894270807,1798894270807,18,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (19,1798894270810,1798894270810,19,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (20,1798894270816,1798894270816,NULL,97281755086423,1798894270828,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:23571:b0408dff',NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,'{\"percent\":40}','{\"label\":\"singleton running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (21,1798894270918,1798894270918,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,NULL,'{\"label\":\"singleton queued\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (22,1798894270922,1798894270922,NULL,72961953520915,1798894270932,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:23571:b0408dff',NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,'{\"percent\":40}','{\"label\":\"limit running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (23,1798894271022,1798894271022,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (24,1798894271025,1798894271025,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (26,1798894272024,1798894272024,NULL,192438656478656,1798894272027,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:23571:b0408dff',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (27,1798894272090,1798894272090,NULL,159530179007564,1798894272092,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:23571:b0408dff',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"prefetched\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (28,1798894272105,1798894272105,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{\"keepCompleted\":true,\"totalLimit\":1}',NULL,NULL,'{\"label\":\"ready\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (29,1798894272118,1798894272118,NULL,-172414654619002,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 1\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (30,1798894272118,1798894272118,NULL,-172414654619002,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 2\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (31,1798894272566,1798897872697,NULL,NULL,1798894272680,NULL,1798897872697,NULL,0,0,0,NULL,1,0,0,0,'durable','order','sleep',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"31\",\"round\":0},\"general\":true,\"suspension\":{\"kind\":\"sleep\",\"step\":\"cool off\",\"waiting\":1,\"size\":2,\"timed\":true}}',NULL,NULL,'{\"label\":\"sleep\",\"waitsFor\":\"sleep\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (32,1798894272714,1798980672726,NULL,NULL,1798894272720,NULL,1798980672726,NULL,0,0,0,NULL,1,0,0,0,'durable','order','event',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"32\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"event\",\"step\":\"event approved event\",\"event\":\"approved event\",\"waiting\":1,\"size\":2,\"timed\":true}}',NULL,NULL,'{\"label\":\"event\",\"waitsFor\":\"event\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (33,1798894272749,4952494272769,NULL,NULL,1798894272753,NULL,4952494272769,NULL,0,0,0,NULL,1,0,0,0,'durable','order','child',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"33\",\"round\":0,\"swept\":true},\"general\":true,\"suspension\":{\"kind\":\"call\",\"step\":\"pack\",\"childId\":\"34\",\"waiting\":1,\"size\":2,\"timed\":false}}',NULL,NULL,'{\"label\":\"child\",\"waitsFor\":\"child\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (34,1798894272762,1798897872762,NULL,NULL,NULL,NULL,1798897872762,NULL,0,0,0,NULL,1,0,0,0,'durable','pack','pack',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"caller\":{\"id\":\"33\",\"event\":\"strandwork:33:61794300384855:1\",\"depth\":1,\"strands\":[]},\"general\":true}',NULL,NULL,'\"pack child\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (43,1798894273009,1798894273000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"run\":{\"schedule\":\"tick\",\"slot\":1798894273000,\"record\":\"run:235075230783664:1798894273000\"},\"general\":true}',NULL,NULL,'{\"label\":\"tick\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (44,1798894273040,1798894273040,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','key paused',NULL,NULL,NULL,NULL,'api','{\"keepCompleted\":true,\"performLimit\":2}',NULL,NULL,'\"key paused\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (45,1798894273050,1798894273050,NULL,134796094870898,1798894273071,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','two keys, running',NULL,'vm:23588:743db222',NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{\"keepCompleted\":true,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"general\":true}',NULL,NULL,'\"two keys, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (46,1798894273077,1798894273077,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','two keys, waiting',NULL,NULL,NULL,NULL,'strandwork:line:kETVnztiBPLm-vqHG','{\"keepCompleted\":true,\"keys\":[{\"key\":\"erp\",\"performLimit\":1},{\"key\":\"tenant:a\",\"performLimit\":5,\"totalLimit\":2}],\"general\":true}',NULL,NULL,'\"two keys, waiting\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (47,1798894273080,1798894273080,NULL,23583331170878,1798894273083,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','order','running',NULL,'vm:23588:743db222',NULL,NULL,NULL,'{\"keepCompleted\":true,\"journal\":{\"name\":\"47\",\"round\":0},\"general\":true}',NULL,NULL,'{\"label\":\"running\",\"waitsFor\":\"nothing\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (48,1798894273092,1798894273092,NULL,92351278650880,1798894273097,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','in a transaction, running',NULL,'vm:23588:743db222',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'\"in a transaction, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (49,1798894273107,1798894273109,NULL,169924769460535,1798894273118,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'durable','work','fair, running',NULL,'vm:23588:743db222',NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair, running\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (50,1798894273121,1798894273126,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 0\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (51,1798894273121,1798894273126,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 1\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (52,1798894273121,1798894273121,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 2\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (53,1798894273121,1798894273121,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 3\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (54,1798894273121,1798894273121,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 4\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (55,1798894273121,1798894273121,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f63N-QNasBj8DnmAnDYbJVuXTb6Jy','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"acme\",\"weight\":1}}',NULL,NULL,'\"fair acme 5\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (56,1798894273121,1798894273126,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 0\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (57,1798894273121,1798894273126,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 1\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (58,1798894273121,1798894273121,NULL,-129514109457541,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'durable','work','fair',NULL,NULL,NULL,NULL,'strandwork:line:f3IHt7ZA0YP4GEywT3-OA2hubZryt','{\"keepCompleted\":true,\"fairness\":{\"tenant\":\"zenith\",\"weight\":1}}',NULL,NULL,'\"fair zenith 2\"');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (59,1798894273181,1798894273181,59,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"not yet admitted\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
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
INSERT INTO `strandwork_locks` (`name`, `owner`, `token`, `acquired_at`, `expires_at`) VALUES ('nightly report','reporter',1,1798894270336,1798897870336);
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
INSERT INTO `strandwork_marks` (`id`, `expires_at`, `kind`, `name`) VALUES (2,1798897873025,'pause','api');
INSERT INTO `strandwork_marks` (`id`, `expires_at`, `kind`, `name`) VALUES (1,1798897870554,'start','search');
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
) ENGINE=InnoDB AUTO_INCREMENT=37 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_nudges` (`id`, `kind`, `name`) VALUES (36,'strand','account:2');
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
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (1,1798894270592,1798894270604,1798894270632,NULL,1,'squares','halted','Step \"square\" (job 12) failed: No good','[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[4,5]',NULL);
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (2,1798894270650,1798894270664,NULL,NULL,1,'squares','in_progress',NULL,'[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[1,2,3]',NULL);
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (3,1798894272872,1798894272879,1798894272887,1799499072887,1,'payout','completed',NULL,'[]','{\"steps\":[{\"name\":\"pay\",\"kind\":\"start\",\"level\":0,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','\"paid once\"','');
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
INSERT INTO `strandwork_progress_notes` (`name`, `job_id`, `token`, `progress`) VALUES ('48:92351278650880',48,92351278650880,'{\"percent\":70}');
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
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:120950461071628:1798894272992','runs:vTA4B40bsXJTRSvnknVqhmIc9GzUTJoZeoXvw8N1yiY',1798894272992,1833454272992,'{\"state\":\"completed\",\"jobId\":\"42\",\"finishedAt\":1798894273015,\"manual\":true}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:124749726096900:1798894272000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798894272000,1833454272000,'{\"state\":\"completed\",\"jobId\":\"25\",\"finishedAt\":1798894272015}');
INSERT INTO `strandwork_records` (`name`, `topic`, `happened_at`, `remove_at`, `body`) VALUES ('run:235075230783664:1798894273000','runs:VaS8W-aOpcMMvk0H47-VEWO1ogff1ijqU6LrIQcqnzs',1798894273000,1833454273000,'{\"state\":\"enqueued\",\"jobId\":\"43\"}');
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
INSERT INTO `strandwork_schedules` (`name`, `spec`, `next_at`, `last_at`, `last_job_id`, `revision`) VALUES ('tick','{\"cron\":\"* * * * * *\",\"timezone\":\"Europe/Paris\",\"catchUp\":\"last\",\"maxCatchUp\":100,\"skipIfUnfinished\":false,\"job\":{\"name\":\"task\",\"route\":null,\"queue\":\"default\",\"tag\":\"tick\",\"priority\":0,\"payload\":\"{\\\"label\\\":\\\"tick\\\"}\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}}',1798894274000,1798894273000,43,'235075230783664');
INSERT INTO `strandwork_schedules` (`name`, `spec`, `next_at`, `last_at`, `last_job_id`, `revision`) VALUES ('yearly','{\"cron\":\"0 0 1 1 *\",\"timezone\":\"UTC\",\"catchUp\":\"last\",\"maxCatchUp\":100,\"skipIfUnfinished\":false,\"job\":{\"name\":\"work\",\"route\":null,\"queue\":\"durable\",\"tag\":\"work\",\"priority\":0,\"payload\":\"\\\"by hand\\\"\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}}',NULL,NULL,42,'59203788715630');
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
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('31',0,1798894272688,1798894272689,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('31',1,1798894272697,NULL,'{\"name\":\"cool off\",\"kind\":\"sleep\",\"round\":0,\"duration\":3600000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('32',0,1798894272722,1798894272722,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('32',1,1798894272726,NULL,'{\"name\":\"event approved event\",\"kind\":\"event\",\"round\":0,\"wait\":\"strandwork:32:42451462611964:1\",\"event\":\"approved event\",\"duration\":86400000}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('33',0,1798894272755,1798894272755,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('33',1,1798894272759,NULL,'{\"name\":\"pack\",\"kind\":\"call\",\"round\":0,\"wait\":\"strandwork:33:61794300384855:1\",\"event\":\"strandwork:33:61794300384855:1\",\"childId\":\"34\"}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',0,1798894272783,1798894272783,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('35',1,1798894272784,1798894272785,'{\"name\":\"ship\",\"kind\":\"step\",\"round\":0,\"order\":2,\"error\":{\"name\":\"PermanentError\",\"message\":\"No good\",\"code\":\"permanent\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\"}}','');
INSERT INTO `strandwork_steps` (`name`, `slot`, `started_at`, `finished_at`, `details`, `body`) VALUES ('47',0,1798894273086,1798894273086,'{\"name\":\"charge\",\"kind\":\"step\",\"round\":0,\"order\":1}','{\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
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
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:32:42451462611964:1','32','approved event',32,NULL,1798894272726,0,0);
INSERT INTO `strandwork_waits` (`name`, `journal`, `awaits`, `job_id`, `child_id`, `since`, `run`, `answered`) VALUES ('strandwork:33:61794300384855:1','33','strandwork:33:61794300384855:1',33,34,1798894272759,0,0);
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
INSERT INTO `strandwork_workers` (`name`, `details`, `started_at`, `seen_at`, `expires_at`) VALUES ('vm:23571:b0408dff','{\"host\":\"vm\",\"pid\":23571,\"queues\":[\"default\"],\"names\":[\"task\",\"mail\",\"strandwork:squares\",\"strandwork:squares@4V_tedd8VdqW\"],\"pipelines\":[\"squares\"],\"concurrency\":5,\"running\":4,\"lease\":1000,\"revision\":2}',1798894270344,1798894271941,1798894272941);
INSERT INTO `strandwork_workers` (`name`, `details`, `started_at`, `seen_at`, `expires_at`) VALUES ('vm:23588:743db222','{\"host\":\"vm\",\"pid\":23588,\"queues\":[\"durable\"],\"names\":[\"pack\",\"alert\",\"fragile\",\"order\",\"work\",\"strandwork:payout\",\"strandwork:payout@B-K-18vDOUKc\"],\"pipelines\":[\"payout\"],\"concurrency\":4,\"running\":0,\"lease\":20000,\"revision\":2}',1798894272559,1798894272559,1798894292559);
