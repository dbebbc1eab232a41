-- Written by Strandwork 0.1.0 at 2026-12-26T09:18:36.078Z, through write.js. Do not edit.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE strandwork_workers (
  name text not null,
  details text,
  started_at integer not null,
  seen_at integer not null,
  expires_at integer not null,
  primary key (name)
);
INSERT INTO strandwork_workers VALUES('vm:11840:7b28a0a3','{"host":"vm","pid":11840,"queues":["default"],"names":["task","mail","strandwork:squares","strandwork:squares@4V_tedd8VdqW"],"pipelines":["squares"],"concurrency":5,"running":5}',1798276713827,1798276715034,1798276716034);
COMMIT;
