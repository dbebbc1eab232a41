import type { RowOf } from "../backend/tables.js";
import type { Flow } from "../support/flow.js";
import type { Db } from "./db.js";

type State = RowOf<"state">;

export const stateRow = (name: State["name"], amount = 0): State => ({ name, amount, digest: null, body: null });

/** Gives `undefined` if another transaction has the row. A new store has none yet. */
export function* tryLockState(db: Db, name: "admission" | "inbox"): Flow<Pick<State, "digest"> | undefined> {
  const [locked] = yield* db.find("state", { where: { name }, fields: ["digest"], lock: "skip" });
  if (locked || (yield* db.values("state", "name", { where: { name } })).length) return locked;
  return (yield* db.lockKeys("state", [stateRow(name)]))[0];
}
