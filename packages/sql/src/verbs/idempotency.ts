import type { Flow, UsedKey } from "@strandwork/core/backend";
import type { Session } from "../statements/session.js";
import { raw } from "../statements/sql.js";

/** Locks a row for each key until commit, and gives those that an earlier enqueue has filled in. */
export function* lockUsedKeys(db: Session, keys: string[]): Flow<UsedKey[]> {
  const columns = raw(`name, ${db.dialect.asText("job_id")} as job_id, token, expires_at`);
  return (yield* db.lockOrMake("idempotency_keys", "name", keys, columns))
    .filter((row) => row.job_id !== null)
    .map((row) => ({
      key: row.name as string,
      id: String(row.job_id),
      token: String(row.token),
      expiresAt: Number(row.expires_at),
    }));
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
