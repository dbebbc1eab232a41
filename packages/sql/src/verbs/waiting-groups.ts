import {
  compareBytes,
  type Flow,
  type GateStore,
  type Nudge,
  type WaitingGroups,
  wait,
} from "@strandwork/core/backend";
import { codes, settingsOf } from "../schema/job-rows.js";
import { hasJournal } from "../schema/step-rows.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";

const atOnce = 1000;
/** How many samples it takes of the jobs that wait for keys, each beginning at the key after the last one's. */
const mostSamples = 10;

const grouped = (db: Session, jobs: Sql, dueAt = raw("t.run_at")) =>
  db.all(sql`select g.queue, g.concurrency_key, count(*) as n, min(g.due_at) as due_at, ${raw(db.dialect.asText("max(g.id)"))} as id
    from (select t.id, t.queue, t.concurrency_key, ${dueAt} as due_at ${jobs}) g group by g.queue, g.concurrency_key`);

/** What was found at one gate, and whether it may have more. */
type Found = { rows: Row[]; sampled: boolean };

const total = (groups: Row[]) => groups.reduce((sum, { n }) => sum + Number(n), 0);

const isUnderWay = (db: Session, job: "s" | "t") =>
  sql`(${raw(job)}.started_at is not null and ${raw(job)}.behind = 0 and ${hasJournal(db.dialect, job)})`;

/** No job of its singleton key `holdsBack` the job `t`, and no twin that is due `supersedes` it. A paused job gives way. */
const mayStart = (db: Session, now: number) =>
  sql`(t.expires_at is null or t.expires_at > ${now}) and (t.singleton is null or
    (select 1 from ${db.t.jobs} s ${db.dialect.index("jobs", "by_singleton")} where s.singleton = t.singleton and s.id <> t.id
      and (s.stage in (${codes("prefetched", "running")})
        or (s.stage in (${codes("concurrency", "ready")}) and s.queue not in (select p.name from ${db.t.paused_queues} p))
        or (${isUnderWay(db, "s")} and (not ${isUnderWay(db, "t")} or coalesce(s.place, s.id) < coalesce(t.place, t.id)))
        or (s.name = t.name and case when t.started_at is null then t.retried = 1 and s.started_at is not null and s.behind = 0
          else s.started_at is null and s.retried = 0 and not ${hasJournal(db.dialect)} and s.stage in (${codes("time", "singleton")}) and s.run_at <= ${now} end)
      ) limit 1) is null)`;

function* nudged(db: Session, kind: Nudge["kind"], sample: number): Flow<string[]> {
  const rows = yield* db.all(sql`select distinct name from ${db.t.nudges} where kind = ${kind} limit ${sample}`);
  return rows.map(({ name }) => name as string);
}

/** A suspended job whose event has come has a nudge, until admission wakes it. */
function* answered(db: Session, { steps, now }: GateStore, sample: number): Flow<Found> {
  const [events, journals] = [yield* nudged(db, "event", sample), yield* nudged(db, "resume", sample)];
  let sampled = Math.max(events.length, journals.length) >= sample;
  const answeredAt = new Map<string, number>();
  const note = (id: string, at: number) => answeredAt.set(id, Math.min(at, answeredAt.get(id) ?? at));
  const share = Math.ceil(sample / events.length);
  while (events.length) {
    const keys = events.splice(0, atOnce);
    const emitted = yield* db.pick("events", "name", keys, raw("t.name, t.emitted_at"));
    const times = new Map(emitted.map((row) => [row.name, Number(row.emitted_at ?? now)]));
    const waits = (yield* wait(steps?.openWaits(keys, share))) ?? [];
    for (const { jobId, event } of waits) note(jobId, times.get(event) ?? now);
    sampled ||= waits.length >= share;
  }
  while (journals.length)
    for (const { jobId } of (yield* wait(steps?.answered(journals.splice(0, atOnce)))) ?? []) note(jobId, now);
  const free = sql`case when t.stage = ${codes("time")} and t.run_at > ${now} and ${db.dialect.contains("t.settings", '"suspension":{')}
    and ${mayStart(db, now)} then 1 else 0 end`;
  const groups: Row[] = [];
  for (const left = [...answeredAt.keys()]; left.length; )
    groups.push(
      ...(yield* db.pick(
        "jobs",
        "id",
        left.splice(0, atOnce),
        sql`${db.id}, t.queue, t.concurrency_key, ${free} as n`,
      )),
    );
  return { rows: groups.map((row) => ({ ...row, due_at: answeredAt.get(String(row.id)) })), sampled };
}

/** A strand whose first job has yet to be let through has a nudge, so no other strand is read. */
function* strandHeads(db: Session, store: GateStore, sample: number): Flow<Found> {
  const strands = yield* nudged(db, "strand", sample);
  const sampled = strands.length >= sample;
  const groups: Row[] = [];
  while (strands.length) {
    const ids = (yield* wait(store.waitingHeads(strands.splice(0, atOnce)))).map(({ id }) => id);
    // Not as a condition, for which a planner would read the stage's index and not the ids.
    const free = sql`case when t.stage = ${codes("strand")} and (t.run_at <= ${store.now} or t.run_at = t.created_at)
      and ${mayStart(db, store.now)} then 1 else 0 end`;
    groups.push(
      ...(yield* db.pick(
        "jobs",
        "id",
        ids,
        sql`${db.id}, t.queue, t.concurrency_key, t.run_at as due_at, ${free} as n`,
      )),
    );
  }
  return { rows: groups, sampled };
}

function* atKeys(db: Session, now: number, sample: number): Flow<Found> {
  const waits = sql`t.stage in (${codes("concurrency", "paused")}) and (t.expires_at is null or t.expires_at > ${now})`;
  const all = yield* grouped(db, sql`from ${db.via("jobs", "by_stage")} where ${waits} limit ${sample}`);
  if (total(all) < sample) return { rows: all, sampled: false };
  // One key's flood must not hide the keys that have room.
  let groups: Row[] = [];
  for (let samples = 0, after = ""; samples < mostSamples && groups.length < sample; samples++) {
    const some = yield* grouped(
      db,
      sql`from ${db.via("jobs", "by_key")} where t.concurrency_key > ${after} and ${waits} order by t.concurrency_key, t.stage, t.priority, t.run_at limit ${sample}`,
    );
    groups = groups.concat(some);
    if (total(some) < sample) break;
    after = some
      .map((group) => group.concurrency_key as string)
      .sort(compareBytes)
      .at(-1) as string;
  }
  return { rows: groups, sampled: true };
}

export function* waitingGroups(db: Session, store: GateStore, sample: number): Flow<WaitingGroups> {
  const { now } = store;
  const due = sql`from ${db.via("jobs", "by_time")} where t.wake_at <= ${now} and t.stage = ${codes("time")}
    and ${mayStart(db, now)} order by t.wake_at limit ${sample}`;
  const singletons = sql`from ${db.via("jobs", "by_stage")} where t.stage = ${codes("singleton")}
    and ${mayStart(db, now)} limit ${sample}`;
  const expired = sql`from ${db.via("jobs", "by_time")} where t.wake_at <= ${now} and t.expires_at <= ${now}
    and t.stage <> ${codes("ready")} order by t.wake_at limit ${sample}`;
  const upToSample = (rows: Row[]): Found => ({ rows, sampled: total(rows) >= sample });
  const gates = [
    upToSample(
      (yield* grouped(db, expired, raw("t.expires_at"))).map((group) => ({ ...group, concurrency_key: null })),
    ),
    yield* atKeys(db, now, sample),
    upToSample(yield* grouped(db, singletons)),
    upToSample(yield* grouped(db, due)),
    yield* strandHeads(db, store, sample),
    yield* answered(db, store, sample),
  ];
  const groups = gates.flatMap(({ rows }) => rows);
  const ids = groups.filter((group) => group.concurrency_key !== null).map(({ id }) => String(id));
  const settings = new Map<string, unknown>();
  while (ids.length) {
    for (const row of yield* db.pick("jobs", "id", ids.splice(0, atOnce), sql`${db.id}, t.settings`))
      settings.set(String(row.id), row.settings);
  }
  // If the job that stood for its group has gone meanwhile, the group's limits are unknown.
  const known = groups
    .filter((group) => group.concurrency_key === null || settings.has(String(group.id)))
    .map((group) => ({
      queue: group.queue as string,
      concurrencyKey: group.concurrency_key as string | null,
      settings: settingsOf(settings.get(String(group.id))),
      count: Number(group.n),
      dueAt: Number(group.due_at),
    }));
  return { groups: known, sampled: gates.some(({ sampled }) => sampled) };
}
