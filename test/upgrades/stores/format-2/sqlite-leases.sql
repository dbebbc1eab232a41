-- Written by Strandwork 0.2.0 at 2027-01-02T12:51:54.633Z, through write.js. Do not edit.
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
INSERT INTO strandwork_workers VALUES('vm:24566:1bb8fce0','{"host":"vm","pid":24566,"queues":["default"],"names":["task","mail","strandwork:squares","strandwork:squares@4V_tedd8VdqW"],"pipelines":["squares"],"concurrency":5,"running":5,"lease":1000,"revision":2}',1798894293274,1798894294072,1798894295072);
INSERT INTO strandwork_workers VALUES('vm:24577:e1280765','{"host":"vm","pid":24577,"queues":["durable"],"names":["pack","alert","fragile","order","work","strandwork:payout","strandwork:payout@B-K-18vDOUKc"],"pipelines":["payout"],"concurrency":4,"running":0,"lease":20000,"revision":2}',1798894294551,1798894294551,1798894314551);
COMMIT;
