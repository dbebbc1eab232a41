// What an operator sets: paused queues, and the limits and pauses of keys.
import type { Backend } from "../../backend/backend.js";
import type { PauseStore } from "../../backend/lines.js";
import type { LimitRow } from "../../backend/tables.js";
import { newToken } from "../../policy/random.js";
import { compareBytes } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import type { Db, Select } from "../db.js";
import { mark, nudge } from "../signals.js";
import { stateRow } from "../state.js";
import type { Transactions } from "../transactions.js";

const unset = (name: string, kind: LimitRow["kind"]): LimitRow => ({
  name,
  kind,
  maxRunning: null,
  pausedUntil: null,
  tenant: null,
});

export const pausedQueues = (db: Db) => db.values("limits", "name", { index: "by_kind", where: { kind: "queue" } });

export function* limitsOf(db: Db, keys: string[], now: number): Flow<{ key: string; limit: number }[]> {
  return (yield* db.find("limits", { where: { name: keys, kind: "key" } })).flatMap(
    ({ name, maxRunning, pausedUntil }) => {
      const limit = Number(pausedUntil) > now ? 0 : maxRunning;
      return limit === null ? [] : { key: name, limit };
    },
  );
}

/** For locked rows of keys. One that has nothing left is deleted. */
export function* storeLimits(db: Db, rows: LimitRow[]): Flow<void> {
  const isEmpty = (row: LimitRow) => (row.maxRunning ?? row.pausedUntil) === null;
  const kept = rows.filter((row) => !isEmpty(row));
  yield* db.put("limits", kept);
  yield* db.delete("limits", { name: rows.filter(isEmpty).map(({ name }) => name), kind: "key" });
}

function* changeKey(
  db: Db,
  key: string,
  tenant: string | undefined,
  change: (row: LimitRow) => Partial<LimitRow>,
): Flow<void> {
  const [row] = (yield* db.lockKeys("limits", [unset(key, "key")])) as [LimitRow];
  yield* storeLimits(db, [{ ...row, tenant: tenant ?? row.tenant, ...change(row) }]);
}

function* listKeys(db: Db, where: Select<"limits">["where"] = {}) {
  const rows = yield* db.find("limits", {
    index: where.name ? undefined : "by_kind",
    where: { ...where, kind: "key" },
  });
  return rows
    .sort((a, b) => compareBytes(a.name, b.name))
    .map(({ name, tenant, ...set }) => ({ set, names: { key: name, ...(tenant !== null && { tenant }) } }));
}

export const limiting = (
  run: Transactions,
): Pick<Backend, "setPaused" | "setLimit" | "pausedQueues" | "listLimits"> => ({
  setPaused: (queue, paused) =>
    run.write("transaction", function* (db) {
      yield* paused ? db.put("limits", [unset(queue, "queue")]) : db.delete("limits", { name: queue, kind: "queue" });
      yield* nudge(db, [{ kind: "queue", key: queue }]);
      db.hint("ready");
    }),

  setLimit: (key, maxRunning, tenant) =>
    run.write("transaction", function* (db) {
      yield* changeKey(db, key, tenant, () => ({ maxRunning }));
      yield* nudge(db, [{ kind: "limit", key }]);
    }),

  pausedQueues: () => run.read("read", pausedQueues),

  async listLimits() {
    const keys = await run.read("read", (db) => listKeys(db, { maxRunning: {} }));
    return keys.map(({ names, set }) => ({ ...names, limit: set.maxRunning as number }));
  },
});

export const pauseStore = (run: Transactions): PauseStore => ({
  add: (key, duration, tenant) =>
    run.write("transaction", function* (db) {
      const until = (yield* db.now()) + duration;
      yield* changeKey(db, key, tenant, ({ pausedUntil }) => ({ pausedUntil: Math.max(until, pausedUntil ?? 0) }));
      // Its expiry wakes admission, as that of any other mark does.
      yield* mark(db, [{ kind: "pause", key, expiresAt: until }]);
      yield* nudge(db, [{ kind: "limit", key }]);
      yield* db.put("state", [stateRow("pauses", Number(newToken()))]);
    }),

  remove: (key) =>
    run.write("transaction", function* (db) {
      yield* changeKey(db, key, undefined, () => ({ pausedUntil: null }));
      const where = { key, kind: "pause", expiresAt: { gt: yield* db.now() } };
      yield* db.delete("marks", { id: yield* db.values("marks", "id", { index: "by_key", where }) });
      yield* nudge(db, [{ kind: "concurrency", key }]);
    }),

  list: (name) =>
    run.read("report", function* (db) {
      const keys = yield* listKeys(db, { name, pausedUntil: { gt: yield* db.now() } });
      return keys.map(({ names, set }) => ({ ...names, until: set.pausedUntil as number }));
    }),
});
