import type { StepGateStore, Wait } from "../../backend/steps.js";
import { groupBy } from "../../support/collections.js";
import type { Flow } from "../../support/flow.js";
import { type Db, driven } from "../db.js";

/** A journal within these bounds is deleted together with others. A larger one loses `part` rows at a time. */
const small = { rows: 50, bytes: 2 ** 18 };
const part = 2000;
/** How many journals of each kind one pass takes. */
const perPass = { all: 500, large: 4 };

const waitsOf = (db: Db, journal: string[], answered: boolean | undefined, limit: number) =>
  db.find("waits", { index: "by_journal", where: { journal, answered }, per: "journal", limit });

const byJournal = <T extends { journal: string }>(rows: T[]) => groupBy(rows, ({ journal }) => journal);

function* discard(db: Db, all: string[]): Flow<string[]> {
  const journals = all.slice(0, perPass.all);
  const steps = yield* db.sized(
    "steps",
    { where: { journal: journals }, per: "journal", limit: small.rows + 1, fields: ["journal"] },
    0,
  );
  const large = [...byJournal(steps)].flatMap(([journal, some]) =>
    some.length > small.rows || some.reduce((sum, { bytes }) => sum + bytes, 0) > small.bytes ? journal : [],
  );
  for (const journal of large.slice(0, perPass.large)) {
    const [end] = yield* db.values("steps", "slot", { where: { journal }, offset: part, limit: 1 });
    yield* db.delete("steps", { journal, slot: { lt: end } });
  }
  const ending = journals.filter((journal) => !large.includes(journal));
  yield* db.delete("steps", { journal: ending });
  const share = Math.ceil(part / Math.max(1, ending.length));
  const waits = yield* waitsOf(db, ending, undefined, share + 1);
  yield* db.delete("waits", { name: waits.map(({ name }) => name) });
  const unfinished = [...byJournal(waits)].flatMap(([journal, some]) => (some.length > share ? journal : []));
  return [...all.slice(perPass.all), ...large, ...unfinished];
}

function* liveChildren(db: Db, journals: string[], limit: number): Flow<Wait[]> {
  const found: Wait[] = [];
  for (let depth = limit, left = journals; left.length; depth *= 4) {
    const waits = yield* waitsOf(db, left, false, depth);
    const where = { id: waits.flatMap(({ childId }) => childId ?? []), cancelling: false, unwinding: null };
    const live = new Set<unknown>(yield* db.values("jobs", "id", { where }));
    left = [];
    for (const [journal, some] of byJournal(waits)) {
      const children = some.filter(({ childId }) => live.has(childId)).sort((a, b) => a.round - b.round);
      if (children.length < limit && some.length === depth) left.push(journal);
      else found.push(...children.slice(0, limit));
    }
  }
  return found;
}

export const stepGates = (db: Db): StepGateStore => ({
  openWaits: driven(function* (key, limit) {
    const events = yield* db.find("events", { where: { key }, fields: ["key", "expiresAt"] });
    const expiries = new Map(events.map((event) => [event.key, event.expiresAt]));
    const where = { event: [...expiries.keys()], answered: false };
    const waits = yield* db.find("waits", { index: "by_event", where, per: "event", limit });
    return waits.filter(({ event, since }) => since < Number(expiries.get(event)));
  }),
  answer: driven(function* (waits) {
    const locked = yield* db.find("waits", { where: { name: waits.map(({ name }) => name) }, lock: "skip" });
    const answered = locked.map((wait) => ({ ...wait, answered: true }));
    yield* db.put("waits", answered);
    return locked.map(({ name }) => name);
  }),
  answered: driven(function* (journals) {
    const waits = yield* waitsOf(db, journals, true, 1);
    const resting = new Set(
      yield* db.values("jobs", "id", { where: { id: waits.map(({ jobId }) => jobId), stage: "time" } }),
    );
    const woken = waits.filter(({ jobId }) => resting.has(jobId));
    const where = { journal: woken.map(({ journal }) => journal), answered: false };
    const open = yield* db.having("waits", "journal", { index: "by_journal", where });
    return woken.map(({ journal, jobId }) => ({ journal, jobId, awaitsMore: open.has(journal) }));
  }),
  liveChildren: driven((journals, limit) => liveChildren(db, journals, limit)),
  discard: driven((journals) => discard(db, journals)),
});
