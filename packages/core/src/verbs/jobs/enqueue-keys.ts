// The rows that an enqueue locks. One that it has made and not filled in is deleted again before the commit.
import type { Idempotency } from "../../backend/job.js";
import type { KeyRow } from "../../backend/tables.js";
import type { UsedKey } from "../../policy/enqueue.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";

/** A limited key's row has always expired, so that `prune` deletes it whenever no one has it. */
const keyRow = (kind: KeyRow["kind"], key: string): KeyRow => ({
  key,
  kind,
  inserted: 0,
  id: null,
  token: null,
  expiresAt: kind === "limited" ? 0 : null,
});

export function lockKeys(db: Db, kind: KeyRow["kind"], keys: string[]): Flow<KeyRow[]> {
  const rows = keys.map((key) => keyRow(kind, key));
  return db.lockKeys("enqueue_keys", rows);
}

/** Stores what is `filled` in, and deletes the `locked` rows that then name no job. */
export function* fillKeys(db: Db, locked: KeyRow[], filled: (Partial<KeyRow> & { key: string })[]): Flow<void> {
  const kind = locked[0]?.kind;
  if (!kind) return;
  const rows = filled.map((one) => ({ ...keyRow(kind, one.key), ...one }));
  yield* db.put("enqueue_keys", rows);
  const taken = new Set(filled.map(({ key }) => key));
  const blank = locked.filter(({ key, id }) => id === null && !taken.has(key));
  yield* db.delete("enqueue_keys", { key: blank.map(({ key }) => key), kind });
}

/** What earlier enqueues have stored for these requests, whose keys' rows are `locked`. */
export function* usedKeys(db: Db, locked: KeyRow[], requests: { idempotency?: Idempotency }[]): Flow<UsedKey[]> {
  if (!locked.length) return [];
  const wanted = requests.flatMap(({ idempotency }) => idempotency ?? []);
  const unscoped = db.shortcuts.unscopedKeys ? yield* db.shortcuts.unscopedKeys(wanted) : [];
  return [...unscoped, ...(locked.filter(({ id }) => id !== null) as UsedKey[])];
}
