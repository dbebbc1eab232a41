// A store on LMDB, as docs/writing-a-backend.md describes. Several processes may share its directory.
//
// LMDB has one writer at a time, across all processes, so `lock` is ignored. It holds these entries:
//
//   keyOf(table, row)         the row
//   indexKeysOf(table, row)   the row's key
//   #id:<table>               the last id that the table drew
//   #hints                    how many commits have given hints
//   #hints:<slot>             the hints of one of the latest commits
import { open } from "lmdb";
import { fits, indexKeysOf, keyOf, select, UnavailableError } from "strandwork/backend";

const HINT_SLOTS = 256;
const HINT_POLL_MS = 10;

// LMDB runs inside the process, so its clock is the machine's, whatever replaces `Date.now` later.
const now = Date.now;

const bytes = (key) => Buffer.from(key, "latin1");

/** Opens the LMDB environment in the directory `path`. Without `overlappingSync`, a commit returns once it is on disk. */
export const openDatabase = (path) =>
  open({ path, noSubdir: false, keyEncoding: "binary", encoding: "json", overlappingSync: false });

/** The key of a table's id counter. Its value is a string, since ids go beyond 2⁵³. */
export const counterKey = (table) => bytes(`#id:${table.name}`);

const hintCountKey = bytes("#hints");
const hintSlotKey = (count) => bytes(`#hints:${count % HINT_SLOTS}`);

/**
 * The rows of whichever transaction is open on `db`. Their hints are added to `hints`.
 * @returns {import("strandwork/backend").Rows}
 */
function rowsOf(db, hints) {
  const get = (table, row) => db.get(bytes(keyOf(table, row)));

  function scan({ start, end, descending, indexed }) {
    // In reverse, LMDB starts from the upper bound, which must still be the one that is left out.
    const range = descending
      ? { start: bytes(end), end: bytes(start), reverse: true, exclusiveStart: true, inclusiveEnd: true }
      : { start: bytes(start), end: bytes(end) };
    return db.getRange(range).map(({ value }) => (indexed ? db.get(bytes(value)) : value));
  }

  /** Replaces the row `before` with `after`, and its index entries too. Either may be undefined. */
  function replace(table, before, after) {
    const key = keyOf(table, after ?? before);
    const had = before ? indexKeysOf(table, before) : [];
    const has = after ? indexKeysOf(table, after) : [];
    for (const entry of had) if (!has.includes(entry)) db.removeSync(bytes(entry));
    for (const entry of has) if (!had.includes(entry)) db.putSync(bytes(entry), key);
    if (after) db.putSync(bytes(key), after);
    else db.removeSync(bytes(key));
  }

  function drawId(table) {
    const id = String(BigInt(db.get(counterKey(table)) ?? 0) + 1n);
    db.putSync(counterKey(table), id);
    return id;
  }

  return {
    now,

    find: (table, selection) => select(table, selection, scan),

    insert(table, rows) {
      const ids = [];
      for (const given of rows) {
        const row = { ...given };
        if (table.drawn?.length) {
          const id = drawId(table);
          for (const field of table.drawn) row[field] = id;
          ids.push(id);
        }
        replace(table, undefined, row);
      }
      return ids;
    },

    put(table, rows) {
      for (const row of rows) replace(table, get(table, row), row);
    },

    update(table, rows, fields, where) {
      let count = 0;
      for (const row of rows) {
        const before = get(table, row);
        if (!before || !fits(table, before, where)) continue;
        const after = { ...before };
        for (const field of fields) after[field] = row[field];
        replace(table, before, after);
        count++;
      }
      return count;
    },

    delete(table, where) {
      const found = select(table, { where }, scan);
      for (const row of found) replace(table, row, undefined);
      return found.length;
    },

    lockKeys(table, rows) {
      return rows.map((row) => {
        if (!get(table, row)) replace(table, undefined, row);
        return get(table, row);
      });
    },

    hint: (hint) => void hints.push(hint),
  };
}

/**
 * A store in the directory `path`, which is made if it is missing.
 * @param {{ path: string }} options
 * @returns {import("strandwork/backend").Store}
 */
export function lmdbStore({ path }) {
  const db = openDatabase(path);
  const timers = new Set();
  let closing;

  function checkOpen() {
    if (closing) throw new UnavailableError("The LMDB store is closed");
  }

  function read(work) {
    checkOpen();
    // LMDB reuses a snapshot until a later turn of the event loop, and another process may have committed since.
    db.resetReadTxn();
    return work(rowsOf(db, []));
  }

  function write(work) {
    checkOpen();
    return db.transactionSync(() => {
      const hints = [];
      const result = work(rowsOf(db, hints));
      if (hints.length) {
        const count = hintCount() + 1;
        db.putSync(hintCountKey, count);
        db.putSync(hintSlotKey(count), hints);
      }
      return result;
    });
  }

  const hintCount = () => db.get(hintCountKey) ?? 0;

  // LMDB cannot notify another process. So hints commit with their transaction, into a ring that each subscriber
  // watches, at the cost of one read from memory. A subscriber that falls a whole ring behind loses the oldest.
  function subscribe(listener) {
    let seen = read(hintCount);
    const timer = setInterval(() => {
      const count = read(hintCount);
      const hints = [];
      for (let n = Math.max(seen, count - HINT_SLOTS) + 1; n <= count; n++) hints.push(...db.get(hintSlotKey(n)));
      seen = count;
      for (const hint of hints) listener(hint);
    }, HINT_POLL_MS).unref();
    timers.add(timer);
    return () => {
      clearInterval(timer);
      timers.delete(timer);
    };
  }

  return {
    name: "lmdb",
    async migrate() {},
    async close() {
      for (const timer of timers) clearInterval(timer);
      closing ??= db.close();
      await closing;
    },
    reopen: () => lmdbStore({ path }),
    read,
    write,
    writeSync: write,
    subscribe,
  };
}
