// An enqueue that names no `tx` joins the handler's transaction from inside which it is called.
import type { Backend } from "../backend/backend.js";
import { type Flow, isThenable, wait } from "../support/flow.js";
import { RestingStorage } from "../support/resting-storage.js";
import { rolledBack } from "./options.js";

interface Enclosing {
  backend: Backend;
  tx: unknown;
  /** Work that the callback left behind, such as a timer, keeps this store, and must then write on its own. */
  over: boolean;
  writes: Set<PromiseLike<unknown>>;
}

/**
 * When one branch of a `Promise.all` throws, the others go on, and the next attempt will repeat whatever they enqueue.
 * So their writes are refused, for this many milliseconds. A connection or a timer that was made there may last for ever.
 */
const strayBranchesLast = 300_000;

const enclosing = new RestingStorage<Enclosing>();

/** Calls the callback of a handler's transaction, and waits for the writes that joined it too. */
export function* enclose<T>(backend: Backend, tx: unknown, work: (tx: unknown) => T): Flow<Awaited<T>> {
  const open: Enclosing = { backend, tx, over: false, writes: new Set() };
  enclosing.beginUse();
  const end = () => {
    open.over = true;
    enclosing.endUse();
  };
  try {
    return (yield* wait(enclosing.run(open, work, tx))) as Awaited<T>;
  } catch (error) {
    open.tx = rolledBack;
    throw error;
  } finally {
    // One that was not awaited may still be with its schema.
    while (open.writes.size) yield* wait(Promise.allSettled(open.writes));
    if (open.tx === rolledBack) setTimeout(end, strayBranchesLast).unref();
    else end();
  }
}

const lacksTx = (options: unknown) =>
  options === undefined || (typeof options === "object" && (options as { tx?: unknown } | null)?.tx === undefined);

/** Calls `write` with its options, and the enclosing transaction as their `tx` if they have none. */
export function joining<T>(backend: Backend, options: unknown, write: (options: unknown) => T): T {
  const open = enclosing.getStore();
  if (!open || open.over || open.backend !== backend || !lacksTx(options)) return write(options);
  const written = write({ ...(options as object), tx: open.tx });
  if (!isThenable(written)) return written;
  open.writes.add(written);
  // The caller gets a promise that nothing here has handled, so a failure that it ignores is still reported.
  return Promise.resolve(written).finally(() => open.writes.delete(written)) as T;
}
