import type { EventRecord, NewEvent } from "../../backend/steps.js";
import { awaitedEventKept, emitted, setAside } from "../../policy/events.js";
import type { Flow } from "../../support/flow.js";
import type { Db, Select } from "../db.js";
import { nudge } from "../signals.js";

export function* readEvents(
  db: Db,
  selection: Select<"events">,
  maxBytes?: number,
): Flow<(EventRecord & { bytes: number })[]> {
  return (yield* db.sized("events", selection, maxBytes)).map((event) => ({ ...event, payload: event.payload ?? "" }));
}

const never = {
  emittedAt: 0,
  expiresAt: 0,
  removeAt: 0,
  earlierExpiresAt: null,
  awaitedAs: null,
  error: null,
  payload: "",
};

export function* emit(db: Db, event: NewEvent): Flow<boolean> {
  const { key } = event;
  const [stored] = yield* db.lockKeys("events", [{ key, ...never }]);
  const earlier = stored?.expiresAt ? stored : undefined;
  const record = emitted(event, earlier, yield* db.now());
  if (!record) return false;
  const replaced = earlier ? yield* readEvents(db, { where: { key }, lock: "wait" }) : [];
  yield* db.insert(
    "events",
    replaced.map(({ bytes, ...one }) => setAside(one)),
  );
  yield* db.put("events", [record]);
  yield* nudge(db, [{ kind: "event", key }]);
  return true;
}

/** For locked events that are due to go. One stays for a job that has yet to take it, such as one that is held. */
export function* removeEvents(db: Db, keys: string[], now: number): Flow<void> {
  const awaited = yield* db.having("waits", "event", { index: "by_event", where: { event: keys } });
  const replaced = yield* db.find("events", { where: { key: keys, awaitedAs: {} } });
  for (const { key, awaitedAs, earlierExpiresAt, expiresAt } of replaced) {
    const where = { event: awaitedAs, answered: [false, true], since: { gte: earlierExpiresAt ?? 0, lt: expiresAt } };
    if ((yield* db.values("waits", "name", { index: "by_event", where, limit: 1 })).length) awaited.add(key);
  }
  const kept = Array.from(awaited, (key) => ({ key, removeAt: now + awaitedEventKept }));
  yield* db.update("events", kept, ["removeAt"]);
  yield* db.delete("events", { key: keys.filter((key) => !awaited.has(key)) });
}
