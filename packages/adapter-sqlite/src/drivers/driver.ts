import { ValidationError } from "@strandwork/core";
import type { Driver } from "@strandwork/sql";
import { libraryOf } from "./choose.js";
import type { Handle, Library, Prepared } from "./library.js";
import { closeFile, openFile } from "./open-files.js";

const statements = new WeakMap<Handle, Map<string, Prepared>>();

function refuseOtherLibrary(tx: object, own: string) {
  const other = libraryOf(tx);
  if (!other) return;
  throw new ValidationError(
    "tx",
    `this belongs to ${other}, and the adapter uses ${own}. Two copies of SQLite in one process can corrupt a file, ` +
      "so give your connection to the adapter, as sqlite({ database })",
  );
}

/** `target` is an absolute path, `":memory:"`, or the application's own database in memory. */
export function libraryDriver(library: Library, target: string | Handle): Driver<Handle> {
  function prepare(database: Handle, text: string): Prepared {
    const known = statements.get(database) ?? new Map<string, Prepared>();
    if (known.size >= 500) known.clear();
    // SQLite compiles a statement anew whenever a value is bound that its planner has looked at, as it does at a limit
    // or an indexed column. It does not look through a plus.
    const prepared = library.prepare(database, text.replaceAll("?", "+?"));
    statements.set(database, known.set(text, prepared));
    return prepared;
  }

  const query = (database: Handle, text: string, values: unknown[]) =>
    (statements.get(database)?.get(text) ?? prepare(database, text))(values);

  return {
    name: library.name,
    database: target === ":memory:" ? undefined : target,
    acquire: ({ filename, readOnly = false }) =>
      typeof target === "string" ? openFile(library, filename ?? target, readOnly) : target,
    query,
    release(database) {
      if (database !== target) closeFile(library, database);
    },
    adopt(tx) {
      if (library.owns(tx)) return { query: (text, values) => query(tx, text, values) };
      refuseOtherLibrary(tx, library.name);
      return undefined;
    },
    errorCode: library.errorCode,
    inTransaction: library.inTransaction,
  };
}
