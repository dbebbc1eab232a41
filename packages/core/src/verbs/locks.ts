import type { LockStore } from "../backend/locks.js";
import { compareBytes } from "../policy/stages.js";
import type { Transactions } from "./transactions.js";

export function lockStore(run: Transactions): LockStore {
  const list: LockStore["list"] = (name) =>
    run.read("read", function* (db) {
      const [stored, now] = [yield* db.find("locks", { where: { name } }), yield* db.now()];
      return stored.filter(({ expiresAt }) => expiresAt > now).sort((a, b) => compareBytes(a.name, b.name));
    });

  return {
    list,
    async acquire(name, owner, ttl) {
      if ((await list(name)).length) return null;
      return run.write("transaction", function* (db) {
        const [stored] = yield* db.lockKeys("locks", [{ name, owner, token: 0, acquiredAt: 0, expiresAt: 0 }]);
        const now = yield* db.now();
        if (Number(stored?.expiresAt) > now) return null;
        // A nudge's id, since that is never drawn twice. Only with the row locked, so that no later holder can have drawn earlier.
        const drawn = yield* db.insert("nudges", [{ kind: "limit", key: "" }], true);
        yield* db.delete("nudges", { id: drawn });
        const token = Number(drawn[0]);
        yield* db.put("locks", [{ name, owner, token, acquiredAt: now, expiresAt: now + ttl }]);
        return token;
      });
    },
    renew: (name, token, ttl) =>
      run.write("statement", function* (db) {
        const now = yield* db.now();
        return (
          (yield* db.update("locks", [{ name, expiresAt: now + ttl }], ["expiresAt"], {
            token,
            expiresAt: { gt: now },
          })) > 0
        );
      }),
    release: (name, token) =>
      run.write("statement", function* (db) {
        return (yield* db.delete("locks", { name, token: token ?? undefined, expiresAt: { gt: yield* db.now() } })) > 0;
      }),
  };
}
