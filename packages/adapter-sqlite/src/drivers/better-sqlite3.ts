import type { KnexLike, Row } from "@strandwork/sql";
import type Sqlite from "better-sqlite3";
import type { Library } from "./library.js";

type Source = { database?: object; knex?: KnexLike };

export const isBetterSqlite3 = (value: object): value is Sqlite.Database =>
  "inTransaction" in value && typeof (value as Sqlite.Database).pragma === "function";

/** better-sqlite3's own class, and not a subclass, whose constructor may take other arguments. */
export function classOf(instance: object): typeof Sqlite {
  const parent = Object.getPrototypeOf(instance);
  return "prepare" in parent ? classOf(parent) : (instance.constructor as typeof Sqlite);
}

/** A `Database` does not say what its `nativeBinding` was, but keeps an object of that binding's under a symbol. */
function bindingOf(database: object): object | undefined {
  const native = Object.getOwnPropertySymbols(database)
    .map((key) => Reflect.get(database, key))
    .find((value) => typeof value?.prepare === "function");
  return native && { Database: native.constructor, isInitialized: true };
}

/** Opens files with the application's own copy of SQLite, since two in one process undo each other's file locks. */
function opener(Database: typeof Sqlite, { database, knex }: Source): Library<Sqlite.Database>["open"] {
  const nativeBinding = database ? bindingOf(database) : knex?.client.config.connection.options?.nativeBinding;
  return (path, readonly) => {
    try {
      return new Database(path, { timeout: 0, readonly, ...(nativeBinding && { nativeBinding }) });
    } catch (cause) {
      const { message } = cause as Error;
      // better-sqlite3 13 also has an entry for each platform, which has one binding and refuses the option.
      if (message.includes('"nativeBinding" option is only supported'))
        return new Database(path, { timeout: 0, readonly });
      // A binding that is missing comes with a long list of the places where it is not.
      const [reason, places] = message.split(" Tried:\n");
      throw places ? new Error(reason, { cause }) : cause;
    }
  };
}

export const betterSqlite3 = (Database: typeof Sqlite, source: Source): Library<Sqlite.Database> => ({
  name: "better-sqlite3",
  owns: isBetterSqlite3,
  open: opener(Database, source),
  isOpen: (database) => database.open,
  isMemory: (database) => database.memory,
  isReadOnly: (database) => database.readonly,
  inTransaction: (database) => database.inTransaction,
  prepare(database, text) {
    const statement = database.prepare(text);
    statement.safeIntegers(!statement.reader);
    if (statement.reader) return (values) => ({ rows: statement.all(values) as Row[] });
    return (values) => {
      const { changes, lastInsertRowid } = statement.run(values);
      return { rows: [], changes, insertId: lastInsertRowid };
    };
  },
  errorCode: (error) => (error as { code?: string }).code,
});
