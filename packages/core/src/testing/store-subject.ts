import type { Rows, Store } from "../backend/store.js";
import { keyTableNames, tables } from "../backend/tables.js";
import { backendFrom, type Overrides } from "../verbs/backend-from.js";
import { Transactions } from "../verbs/transactions.js";
import type { Subject } from "./subject.js";

export interface StoreSubjectOptions<S> extends Omit<Partial<Subject>, "connect"> {
  /** Gives a new store object at each call, all on the same empty tables. */
  open(): S;
  overrides?: Overrides<S>;
}

/** The same object, but for these members. */
const replacing = <T extends object>(original: T, members: Partial<T>): T =>
  new Proxy(original, {
    get(_, name) {
      const member = Reflect.get(original, name);
      return (member && Reflect.get(members, name)) ?? (typeof member === "function" ? member.bind(original) : member);
    },
  });

function withClockAhead<S extends Store>(store: S, lead: () => number): S {
  const later = (rows: Rows) =>
    replacing(rows, {
      now() {
        const now = rows.now();
        return typeof now === "number" ? now + lead() : now.then((time) => time + lead());
      },
    });
  return replacing<Store>(store, {
    reopen: () => withClockAhead(store.reopen(), lead),
    read: (work, purpose) => store.read((rows) => work(later(rows)), purpose),
    write: (work, ...rest) => store.write((rows) => work(later(rows)), ...rest),
    writeSync: (work, tx) => store.writeSync?.((rows) => work(later(rows)), tx) as never,
    join: (tx, work, lease) => store.join?.(tx, (rows) => work(later(rows)), lease) as never,
    lend: (use, finish, lease) => store.lend?.(use, (result, rows) => finish(result, later(rows)), lease) as never,
  }) as S;
}

async function prepared(open: () => Store): Promise<Transactions> {
  const run = new Transactions(open());
  await run.store.migrate();
  return run;
}

/** A subject for the conformance suite, which empties the store, moves its clock and counts its rows through `Rows`. */
export async function storeSubject<S extends Store>({
  open,
  overrides,
  ...members
}: StoreSubjectOptions<S>): Promise<Subject> {
  const run = await prepared(open).catch(async (error) => {
    await members.destroy?.();
    throw error;
  });
  let lead = 0;
  return {
    connect: () =>
      backendFrom(
        withClockAhead(open(), () => lead),
        overrides,
      ),
    clear: () =>
      run.write("transaction", function* (db) {
        lead = 0;
        for (const name of Object.keys(tables)) yield* db.delete(name as keyof typeof tables, {});
      }),
    advance: (ms) =>
      run.write("leases", function* (db) {
        // The leases move with the clock, so that no worker is lost.
        const workers = (yield* db.find("workers", { lock: "wait" })).map(({ id, seenAt, expiresAt }) => ({
          id,
          seenAt: seenAt + ms,
          expiresAt: expiresAt + ms,
        }));
        yield* db.update("workers", workers, ["seenAt", "expiresAt"]);
        lead += ms;
      }),
    countKeyRows: () =>
      run.read("report", function* (db) {
        const kept = new Set(yield* db.values("finished_jobs", "id", {}));
        let count = (yield* db.values("job_keys", "id", {})).filter((id) => !kept.has(id)).length;
        for (const name of keyTableNames) count += (yield* db.find(name, {})).length;
        return count;
      }),
    ...members,
    async destroy() {
      await run.store.close();
      await members.destroy?.();
    },
  };
}
