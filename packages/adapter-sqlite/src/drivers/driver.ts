import type { Driver } from "@strandwork/sql";
import type { Handle, Library, Prepared } from "./library.js";

const statements = new WeakMap<Handle, Map<string, Prepared>>();

/** `target` is an absolute path, `":memory:"`, or the application's own database in memory. */
export function libraryDriver(library: Library, target: string | Handle): Driver<Handle> {
  function prepare(database: Handle, text: string): Prepared {
    const known = statements.get(database) ?? new Map<string, Prepared>();
    if (known.size >= 500) known.clear();
    const prepared = library.prepare(database, text);
    statements.set(database, known.set(text, prepared));
    return prepared;
  }

  const query = (database: Handle, text: string, values: unknown[]) =>
    (statements.get(database)?.get(text) ?? prepare(database, text))(values);

  return {
    name: library.name,
    database: target === ":memory:" ? undefined : target,
    acquire: ({ filename }) => (typeof target === "string" ? library.open(filename ?? target) : target),
    query,
    release(database) {
      if (database !== target && library.isOpen(database)) database.close();
    },
    adopt: (tx) => (library.owns(tx) ? { query: (text, values) => query(tx, text, values) } : undefined),
    errorCode: library.errorCode,
    inTransaction: library.inTransaction,
  };
}
