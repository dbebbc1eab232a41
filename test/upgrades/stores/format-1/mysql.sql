-- Written by Strandwork 0.1.0 at 2026-12-26T09:18:33.030Z, through write.js. Do not edit.
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_activity` (
  `id` bigint NOT NULL,
  `completed` bigint NOT NULL DEFAULT '0',
  `failed` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_activity` (`id`, `completed`, `failed`) VALUES (1798276680000,7,3);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_admission` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_admission` (`id`) VALUES (1);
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
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (1,1798276710935,NULL,NULL,1798276710820,1798276710820,1,NULL,1798276710927,NULL,NULL,NULL,-3,1,0,NULL,9,0,0,0,'default','task','größe',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"completed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (2,1798276710958,NULL,NULL,1798276710948,1798276710948,2,NULL,1798276710954,NULL,NULL,NULL,0,1,0,NULL,10,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798276710958}]',NULL,'{\"label\":\"failed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (3,1798276710984,NULL,NULL,1798276710974,1798280310974,3,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,11,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"cancelled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (7,1798276711065,NULL,NULL,1798276711042,1798276711042,7,NULL,1798276711058,NULL,NULL,NULL,0,1,0,NULL,9,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000}}',NULL,NULL,'{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}','{\"echo\":{\"label\":\"used the throttle\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}}');
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (12,1798276711134,NULL,NULL,1798276711119,1798276711119,12,NULL,1798276711126,NULL,NULL,1,0,1,0,1,10,0,0,0,'default','square','square','strandwork:squares',NULL,NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}','[{\"name\":\"PermanentError\",\"message\":\"No good\",\"stack\":\"PermanentError: No good\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798276711134}]',NULL,'5',NULL);
INSERT INTO `strandwork_finished_jobs` (`id`, `finished_at`, `remove_at`, `superseded_by`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`, `result`) VALUES (25,1798276712022,NULL,NULL,1798276712011,1798276712000,25,NULL,1798276712019,NULL,NULL,NULL,0,1,0,NULL,9,0,0,0,'default','task','tick',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"tick\"}','{\"echo\":{\"label\":\"tick\"}}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strandwork_guards` (
  `name` varbinary(300) NOT NULL,
  `inserted` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_guards` (`name`, `inserted`) VALUES ('export',0);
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
) ENGINE=InnoDB AUTO_INCREMENT=32 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (4,1798276710989,1798280310989,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,8,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"held\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (5,1798276711011,1798280311011,NULL,NULL,NULL,NULL,1798280311011,NULL,0,0,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"delayed\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (6,1798276711015,1798280311030,NULL,NULL,1798276711026,NULL,1798280311030,NULL,0,1,0,NULL,1,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true,\"backoff\":{\"delay\":3600000,\"factor\":1,\"jitter\":0}}','[{\"name\":\"Error\",\"message\":\"Not yet\",\"stack\":\"Error: Not yet\\n    at run (application.js:1:1)\",\"attempt\":1,\"at\":1798276711030}]',NULL,'{\"label\":\"backing off\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (8,1798276711080,1798276711080,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,1,0,'default','task','task',NULL,NULL,NULL,NULL,'search','{\"keepCompleted\":true,\"performThrottle\":{\"limit\":1,\"per\":3600000}}',NULL,NULL,'{\"label\":\"throttled\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (9,1798276711086,1798276711086,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,4,0,0,0,'reports','task','task',NULL,NULL,NULL,NULL,'reports','{\"keepCompleted\":true,\"performLimit\":1}',NULL,NULL,'{\"label\":\"paused\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (15,1798276711202,1798276711202,NULL,2884072829312,1798276711211,NULL,NULL,2,0,0,0,1,7,0,0,0,'default','square','square','strandwork:squares','vm:11822:4761b3d6',NULL,NULL,NULL,'{\"cursor\":\"{\\\"pipeline\\\":\\\"squares\\\",\\\"shape\\\":\\\"4V_tedd8VdqW\\\",\\\"node\\\":1,\\\"path\\\":[1]}\"}',NULL,'{\"percent\":40}','2');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (17,1798276711229,1798276711229,17,226021349034884,1798276711240,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11822:4761b3d6','account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"strand running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (18,1798276711336,1798276711336,18,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (19,1798276711340,1798276711340,19,NULL,NULL,NULL,NULL,NULL,-10,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:1',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"strand third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (20,1798276711347,1798276711347,NULL,147910652211301,1798276711358,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11822:4761b3d6',NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,'{\"percent\":40}','{\"label\":\"singleton running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (21,1798276711439,1798276711439,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,2,0,0,0,'default','task','task',NULL,NULL,NULL,'reindex',NULL,'{\"keepCompleted\":true,\"onConflict\":\"useEarliest\"}',NULL,NULL,'{\"label\":\"singleton queued\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (22,1798276711444,1798276711444,NULL,92602177848124,1798276711457,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11822:4761b3d6',NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,'{\"percent\":40}','{\"label\":\"limit running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (23,1798276711542,1798276711542,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit second\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (24,1798276711545,1798276711545,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,3,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'crm','{\"keepCompleted\":true,\"performLimit\":3}',NULL,NULL,'{\"label\":\"limit third\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (26,1798276712033,1798276712033,NULL,83956828716259,1798276712037,NULL,NULL,NULL,0,0,0,NULL,7,0,0,0,'default','task','task',NULL,'vm:11822:4761b3d6',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,'{\"percent\":40}','{\"label\":\"running\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (27,1798276712123,1798276712123,NULL,138926491278967,1798276712128,NULL,NULL,NULL,0,0,0,NULL,6,0,0,0,'default','task','task',NULL,'vm:11822:4761b3d6',NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"prefetched\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (28,1798276712139,1798276712139,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'default','task','task',NULL,NULL,NULL,NULL,'export','{\"keepCompleted\":true,\"totalLimit\":1}',NULL,NULL,'{\"label\":\"ready\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (29,1798276712155,1798276712155,NULL,-77275100483972,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 1\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (30,1798276712155,1798276712155,NULL,-77275100483972,NULL,NULL,NULL,NULL,0,0,0,NULL,5,0,0,0,'mail','mail','mail',NULL,NULL,NULL,NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"mail 2\"}');
INSERT INTO `strandwork_jobs` (`id`, `created_at`, `run_at`, `place`, `token`, `started_at`, `expires_at`, `wake_at`, `pipeline_id`, `priority`, `attempts`, `crashes`, `step`, `stage`, `behind`, `careful`, `cancelling`, `queue`, `name`, `tag`, `route`, `owner`, `strand`, `singleton`, `concurrency_key`, `settings`, `errors`, `progress`, `payload`) VALUES (31,1798276712181,1798276712181,31,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,0,1,0,0,'default','task','task',NULL,NULL,'account:2',NULL,NULL,'{\"keepCompleted\":true}',NULL,NULL,'{\"label\":\"not yet admitted\",\"text\":\"naïve 🧵 \'single\' \\\"double\\\" back\\\\slash\\nnext line\",\"at\":{\"$date\":\"1970-01-01T00:00:00.000Z\"},\"none\":null}');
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
INSERT INTO `strandwork_locks` (`name`, `owner`, `token`, `acquired_at`, `expires_at`) VALUES ('nightly report','reporter',1,1798276710801,1798280310801);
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
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_marks` (`id`, `expires_at`, `kind`, `name`) VALUES (1,1798280311058,'start','search');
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
) ENGINE=InnoDB AUTO_INCREMENT=27 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_nudges` (`id`, `kind`, `name`) VALUES (26,'strand','account:2');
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
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (1,1798276711102,1798276711110,1798276711140,NULL,1,'squares','halted','Step \"square\" (job 12) failed: No good','[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[4,5]',NULL);
INSERT INTO `strandwork_pipelines` (`id`, `created_at`, `started_at`, `finished_at`, `remove_at`, `run`, `name`, `status`, `reason`, `earlier_runs`, `plan`, `input`, `output`) VALUES (2,1798276711184,1798276711199,NULL,NULL,1,'squares','in_progress',NULL,'[]','{\"steps\":[{\"name\":\"split\",\"kind\":\"start\",\"level\":0,\"route\":null},{\"name\":\"square\",\"kind\":\"expand\",\"level\":1,\"route\":null},{\"name\":\"sum\",\"kind\":\"collapse\",\"level\":2,\"route\":null}],\"onHalt\":null,\"keep\":604800000,\"keepHalted\":null}','[1,2,3]',NULL);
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
INSERT INTO `strandwork_schedules` (`name`, `spec`, `next_at`, `last_at`, `last_job_id`, `revision`) VALUES ('tick','{\"cron\":\"* * * * * *\",\"timezone\":\"Europe/Paris\",\"catchUp\":\"last\",\"maxCatchUp\":100,\"skipIfUnfinished\":false,\"job\":{\"name\":\"task\",\"route\":null,\"queue\":\"default\",\"tag\":\"tick\",\"priority\":0,\"payload\":\"{\\\"label\\\":\\\"tick\\\"}\",\"runAt\":null,\"delay\":0,\"expiresAt\":null,\"strand\":null,\"singleton\":null,\"concurrencyKey\":null,\"pipelineId\":null,\"step\":null,\"settings\":{\"keepCompleted\":true}}}',1798276713000,1798276712000,25,'127985598713698');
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
CREATE TABLE `strandwork_tickets` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `name` varbinary(300) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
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
INSERT INTO `strandwork_workers` (`name`, `details`, `started_at`, `seen_at`, `expires_at`) VALUES ('vm:11822:4761b3d6','{\"host\":\"vm\",\"pid\":11822,\"queues\":[\"default\"],\"names\":[\"task\",\"mail\",\"strandwork:squares\",\"strandwork:squares@4V_tedd8VdqW\"],\"pipelines\":[\"squares\"],\"concurrency\":5,\"running\":4}',1798276710812,1798276712009,1798276713009);
