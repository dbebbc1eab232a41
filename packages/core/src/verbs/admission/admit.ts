import type { Agenda } from "../../backend/backend.js";
import type { GateReader, GateStore } from "../../backend/gate-store.js";
import { windowPrefix } from "../../policy/lines.js";
import { type Awaitable, type Flow, wait } from "../../support/flow.js";
import { type Db, driven, type Probe, startingWith } from "../db.js";
import type { AdmissionLock } from "../shortcuts.js";
import { tryLockState } from "../state.js";
import { gateStore } from "./gates.js";
import { waitingGroups } from "./waiting-groups.js";

type Time = number | null;

export const timeProbes: Probe[] = [
  ["jobs", "wakeAt", { index: "by_time" }],
  ["marks", "expiresAt", { index: "by_time" }],
];

/** From the newest, since the dead rows gather at the other end. */
export const newestProbe = (table: "nudges" | "deferred_nudges" | "inbox"): Probe => [
  table,
  "id",
  { descending: true },
];

export function* peek(db: Db, inboxNames: string[] = []): Flow<Agenda> {
  const { now, values } = yield* db.firsts([
    ...timeProbes,
    ["schedules", "nextAt", { index: "by_time" }],
    newestProbe("nudges"),
    newestProbe("deferred_nudges"),
    ["inbox", "id", { index: "by_name", where: { name: inboxNames } }],
    ["turns", "place", { index: "by_place", where: { place: startingWith(windowPrefix) } }],
    ["state", "amount", { where: { name: "pauses" } }],
    ["state", "digest", { where: { name: "admission" } }],
  ]);
  const [wakeAt, markAt, scheduleAt, nudge, deferred, inbox, turns, pauses, roster] = values;
  const wakes = [(nudge ?? deferred) === null ? null : now, wakeAt, markAt].filter((at) => at !== null) as number[];
  return {
    now,
    admitAt: wakes.length ? Math.min(...wakes) : null,
    scheduleAt: scheduleAt as Time,
    inbox: inbox !== null,
    turns: turns !== null,
    pauses: Number(pauses),
    roster: roster as string | null,
  };
}

function* lockAdmission(db: Db): Flow<AdmissionLock | undefined> {
  const row = yield* tryLockState(db, "admission");
  if (!row) return undefined;
  const { now, values } = yield* db.firsts([...timeProbes, newestProbe("deferred_nudges")]);
  return {
    now,
    roster: row.digest,
    wakeAt: values[0] as Time,
    markAt: values[1] as Time,
    hasDeferred: values[2] !== null,
  };
}

export function* admit<T>(db: Db, routine: (store: GateStore) => Awaitable<T>): Flow<T | undefined> {
  const lock = yield* db.shortcuts.lockAdmission?.() ?? lockAdmission(db);
  db.keepsGatesQuiet = true;
  return lock && (yield* wait(routine(gateStore(db, lock))));
}

export function* readGates<T>(db: Db, routine: (store: GateReader) => Awaitable<T>): Flow<T> {
  const store = gateStore(db, { now: yield* db.now(), roster: null, wakeAt: null, markAt: null, hasDeferred: false });
  return yield* wait(routine({ ...store, waitingGroups: driven((sample) => waitingGroups(db, store, sample)) }));
}
