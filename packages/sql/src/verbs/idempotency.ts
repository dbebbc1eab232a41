import type { Flow, Idempotency, UsedKey } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

const columns = (db: Session) => raw(`name, ${db.dialect.asText("job_id")} as job_id, token, expires_at`);

const usedKey = (key: string, row: Row): UsedKey => ({
  key,
  id: String(row.job_id),
  token: String(row.token),
  expiresAt: Number(row.expires_at),
});

/** Locks a row for each key until commit, and gives those that an earlier enqueue has filled in. */
export function* lockUsedKeys(db: Session, keys: string[]): Flow<UsedKey[]> {
  return (yield* db.lockOrMake("idempotency_keys", "name", keys, columns(db)))
    .filter((row) => row.job_id !== null)
    .map((row) => usedKey(row.name as string, row));
}

/** Only the upgrade from format 2 writes unscoped keys, so a store that has none will never have any. */
const hasUnscopedKeys = new WeakMap<Dialect, boolean>();

/** What format 2 stored for these requests' keys, each under its scoped key. It needs no lock. */
export function* readUnscopedKeys(db: Session, requests: { idempotency?: Idempotency }[]): Flow<UsedKey[]> {
  const wanted = requests.flatMap(({ idempotency }) => idempotency ?? []);
  if (!wanted.length) return [];
  if (!hasUnscopedKeys.has(db.dialect))
    hasUnscopedKeys.set(db.dialect, Boolean(yield* db.first(sql`select 1 as one from ${db.t.unscoped_keys} limit 1`)));
  if (!hasUnscopedKeys.get(db.dialect)) return [];
  const names = [...new Set(wanted.map(({ unscoped }) => unscoped))];
  const rows = new Map((yield* db.pick("unscoped_keys", "name", names, columns(db))).map((row) => [row.name, row]));
  return wanted.flatMap(({ key, unscoped }) => (rows.has(unscoped) ? usedKey(key, rows.get(unscoped) as Row) : []));
}

/** `locked` are the keys that were given to `lockUsedKeys`, and `before` what it gave. */
export function* storeUsedKeys(db: Session, used: UsedKey[], locked: string[], before: UsedKey[]): Flow<void> {
  yield* db.upsert("idempotency_keys", used, {
    name: (one) => one.key,
    job_id: (one) => one.id,
    token: (one) => Number(one.token),
    expires_at: (one) => one.expiresAt,
  });
  const filled = new Set([...used, ...before].map(({ key }) => key));
  yield* db.remove(
    "idempotency_keys",
    "name",
    locked.filter((key) => !filled.has(key)),
  );
}
