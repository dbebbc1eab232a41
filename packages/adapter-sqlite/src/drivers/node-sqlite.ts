import { UnsupportedError } from "@strandwork/core";
import type { Row } from "@strandwork/sql";
import { checkVersion } from "../dialect/syntax.js";
import { type Library, type Prepared, pragma } from "./library.js";

// By shape, since the types of the oldest Node that is supported have no node:sqlite.
interface StatementSync {
  all(...values: unknown[]): Row[];
  run(...values: unknown[]): { changes: bigint; lastInsertRowid: bigint };
  columns(): unknown[];
  setReadBigInts(enabled: boolean): void;
  setReturnArrays(enabled: boolean): void;
}

interface DatabaseSync {
  readonly isOpen: boolean;
  readonly isTransaction: boolean;
  location(): string | null;
  prepare(text: string): StatementSync;
  exec(text: string): void;
  open(): void;
  close(): void;
}

const readOnly = 8;
const errorCode = (error: unknown) => (error as { errcode?: number }).errcode;

export const isDatabaseSync = (value: object): value is DatabaseSync =>
  typeof (value as DatabaseSync).open === "function" && typeof (value as DatabaseSync).prepare === "function";

/** The statement's settings are all given, since it would otherwise take those of the application's database. */
function compile(database: DatabaseSync, text: string): Prepared {
  const statement = database.prepare(text);
  const reads = statement.columns().length > 0;
  statement.setReadBigInts(!reads);
  statement.setReturnArrays(false);
  if (reads) return (values) => ({ rows: statement.all(...values) });
  return (values) => {
    const { changes, lastInsertRowid } = statement.run(...values);
    return { rows: [], changes: Number(changes), insertId: lastInsertRowid };
  };
}

function prepare(database: DatabaseSync, text: string): Prepared {
  let run = compile(database, text);
  return (values) => {
    try {
      return run(values);
    } catch (error) {
      // A database can be closed and opened again, and its old statements then refuse to start.
      if ((error as { code?: string }).code !== "ERR_INVALID_STATE") throw error;
      run = compile(database, text);
      return run(values);
    }
  };
}

/** A `DatabaseSync` does not say, so this tries a write and undoes it. SQLite refuses before it asks for the lock. */
function isReadOnly(library: Library, database: DatabaseSync): boolean {
  if (database.isTransaction) return false;
  const timeout = pragma(library, database, "busy_timeout");
  try {
    database.exec("pragma busy_timeout = 0; begin; pragma user_version = 0");
    return false;
  } catch (error) {
    return errorCode(error) === readOnly;
  } finally {
    if (database.isTransaction) database.exec("rollback");
    database.exec(`pragma busy_timeout = ${timeout}`);
  }
}

/** `alternative` is what else the user could do, if this Node will not serve. */
export function nodeSqlite(alternative: string): Library<DatabaseSync> {
  const remedy = `use Node 22.22.3, Node 24.15 or later, or ${alternative}`;
  // Not by an import, which a Node without it could not load, and which a bundler might not know.
  const builtIn = process.getBuiltinModule("node:sqlite") as {
    DatabaseSync: new (path: string, options: object) => DatabaseSync;
  };
  if (!builtIn) throw new UnsupportedError("node:sqlite", `Node ${process.version} has no node:sqlite: ${remedy}`);
  checkVersion(String(process.versions.sqlite), remedy);
  const library: Library<DatabaseSync> = {
    name: "node:sqlite",
    owns: isDatabaseSync,
    open: (path, readOnly) => new builtIn.DatabaseSync(path, { readOnly }),
    isOpen: (database) => database.isOpen,
    isMemory: (database) => !database.location(),
    isReadOnly: (database) => isReadOnly(library, database),
    inTransaction: (database) => database.isOpen && database.isTransaction,
    prepare,
    errorCode,
  };
  return library;
}
