-- Written by Strandwork 0.2.0 at 2027-01-02T17:24:06.087Z, through write.js. Do not edit.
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
INSERT INTO strandwork_workers VALUES('vm:1289:825a921c','{"host":"vm","pid":1289,"queues":["default"],"names":["task","mail","strandwork:squares","strandwork:squares@4V_tedd8VdqW"],"pipelines":["squares"],"concurrency":5,"running":4,"lease":1000,"revision":2}',1798910622059,1798910624015,1798910625015);
INSERT INTO strandwork_workers VALUES('vm:1359:b349a3cb','{"host":"vm","pid":1359,"queues":["durable"],"names":["pack","alert","fragile","order","work","strandwork:payout","strandwork:payout@B-K-18vDOUKc"],"pipelines":["payout"],"concurrency":4,"running":0,"lease":20000,"revision":2}',1798910626002,1798910626002,1798910646002);
COMMIT;
