import type { Nesting } from "@strandwork/sql";
import type { Core } from "./statements.js";

type Done = (error: Error | null) => void;

const textOf = (statement: unknown): unknown => Object(statement).sql ?? statement;

/** A connection with promises, whose `connection` with callbacks, which knex and Kysely take, is a stand-in too. */
export function standInFor(connection: Core, nesting: Nesting): object {
  const send = (method: "query" | "execute" | "prepare", args: unknown[]) =>
    Reflect.apply(connection[method], connection, args);
  const query = nesting.queryMethod((...args: unknown[]) => send("query", args), "sql");
  function execute(given: unknown, ...rest: unknown[]) {
    // A savepoint cannot be a prepared statement.
    const prepared = (...args: unknown[]) => send(textOf(args[0]) === textOf(given) ? "execute" : "query", args);
    return nesting.queryMethod(prepared, "sql")(given, ...rest);
  }
  const core: Core = nesting.standIn(connection, {
    query,
    execute,
    prepare(...args: unknown[]) {
      nesting.notice(String(textOf(args[0])));
      return send("prepare", args);
    },
    beginTransaction: (done: Done) => query("start transaction", done),
    commit: (done: Done) => query("commit", done),
    rollback: (done: Done) => query("rollback", done),
    promise: () => withPromises,
    // A helper that takes the connection for its own may give it up, while the queue still has to commit on it.
    release() {},
    end: (done?: Done) => done?.(null),
  });
  const withPromises: object = nesting.standIn(connection.promise.call(core), {});
  return withPromises;
}
