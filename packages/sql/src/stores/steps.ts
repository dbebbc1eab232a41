import {
  emitted,
  type Flow,
  isOutcomeOfWork,
  type NewEvent,
  type StepStore,
  type StepStored,
  type StepWrite,
  setAside,
} from "@strandwork/core/backend";
import type { Executor } from "../executor/executor.js";
import type { ScriptRunner } from "../executor/script-runner.js";
import { eventCells, toEvent, toStep } from "../schema/step-rows.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";
import { retryByHand } from "../verbs/administer.js";
import { mostBytesRead, payloadIfSmall } from "../verbs/payloads.js";
import { nudge } from "../verbs/signals.js";
import { writeSteps } from "../verbs/write-steps.js";

const eventColumns = (maxBytes: number) =>
  sql`t.name, t.emitted_at, t.expires_at, t.remove_at, t.earlier_expires_at, t.awaited_as, t.failure,
    octet_length(t.payload) as bytes, ${payloadIfSmall(maxBytes)} as payload`;

const toSizedEvent = (row: Row) => ({ ...toEvent(row), bytes: Number(row.bytes) });

function* emit(db: Session, event: NewEvent): Flow<boolean> {
  const [row] = yield* db.lockOrMake("events", "name", [event.key], raw("expires_at"));
  const earlier = row?.expires_at === null ? undefined : { expiresAt: Number(row?.expires_at) };
  const record = emitted(event, earlier, yield* db.now());
  if (!record) return false;
  if (earlier) {
    const replaced = yield* db.pick("events", "name", [event.key], eventColumns(Infinity), db.dialect.forUpdate);
    yield* db.insert("events", replaced.map(toEvent).map(setAside), eventCells);
  }
  yield* db.upsert("events", [record], eventCells);
  yield* nudge(db, [{ kind: "event", key: event.key }]);
  return true;
}

const fitOneStatement = (writes: StepWrite[]) =>
  writes.every(isOutcomeOfWork) && writes.reduce((sum, { value }) => sum + value.length, 0) <= mostBytesRead;

export const stepStore = (executor: Executor, runner: ScriptRunner): StepStore => ({
  read: (journal, page) =>
    runner.run("read", function* (db) {
      const rows = yield* db.all(sql`select t.slot, t.started_at, t.finished_at, t.details, t.body from ${db.t.steps} t
        where t.name = ${journal} and t.slot > ${page?.after ?? -1} order by t.slot ${page ? sql`limit ${page.limit}` : nothing}`);
      return rows.map(toStep);
    }),

  async write(writes) {
    const { storeSteps } = executor.dialect;
    const stored =
      storeSteps && fitOneStatement(writes) ? await runner.run("statement", (db) => storeSteps(db, writes)) : [];
    const rest = writes.filter((_, i) => !stored[i]);
    const general = rest.length ? await runner.run("transaction", (db) => writeSteps(db, rest)) : [];
    let next = 0;
    return writes.map((_, i) => stored[i] ?? general[next++] ?? null);
  },

  async transact(work, lease) {
    let stored: StepStored | null = null;
    const committed = await executor.transact(
      work,
      (write) =>
        function* (db) {
          stored = (yield* writeSteps(db, [write]))[0] ?? null;
          return stored !== null;
        },
      lease,
    );
    return committed ? stored : null;
  },

  restart: (ids) => runner.run("guarded", (db) => retryByHand(db, ids, true)),

  emit: (event, tx) => runner.produce(tx, "guarded", (db) => emit(db, event)),

  events: (keys, maxBytes) =>
    runner.run("read", function* (db) {
      const now = yield* db.now();
      return { now, events: (yield* db.pick("events", "name", keys, eventColumns(maxBytes))).map(toSizedEvent) };
    }),

  replacedEvents: (keys, since, maxBytes) =>
    runner.run("read", function* (db) {
      const rows = yield* db.dialect.forEach(
        db,
        keys,
        (key) => sql`select ${eventColumns(maxBytes)} from ${db.via("events", "by_key")}
          where t.awaited_as = ${key} and t.expires_at > ${since} order by t.expires_at limit 1`,
      );
      return rows.map(toSizedEvent);
    }),
});
