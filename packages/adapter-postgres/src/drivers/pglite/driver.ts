import { ValidationError } from "@strandwork/core";
import type { Driver } from "@strandwork/sql";
import { sqlStateOf } from "../../dialect/rules.js";
import { isPostgresJs } from "../postgres-js/statements.js";
import { standInFor } from "./stand-in.js";
import { adoptPglite, query, type Transaction } from "./statements.js";
import { type Pglite, takeTurn } from "./turns.js";

export function pgliteDriver(pglite: Pglite): Driver {
  const releases = new WeakMap<object, () => void>();
  /** These stand for the listening connection, which may not keep the only real one. */
  const listeners = new WeakSet<object>();

  async function queryInTurn(text: string, values: unknown[]) {
    const { tx, end } = await takeTurn(pglite);
    return query(tx, text, values).finally(end);
  }

  return {
    name: "PGlite",
    size: 1,
    embedded: true,
    database: pglite,
    async acquire() {
      const { tx, end } = await takeTurn(pglite);
      releases.set(tx, end);
      return tx;
    },
    query: (connection, text, values) =>
      listeners.has(connection) ? queryInTurn(text, values) : query(connection as Transaction, text, values),
    release: (connection) => releases.get(connection)?.(),
    adopt(tx) {
      if (isPostgresJs(tx))
        throw new ValidationError("tx", "this belongs to postgres.js, and the adapter needs PGlite");
      return adoptPglite(tx);
    },
    lend: (tx, nesting) => standInFor(tx as Transaction, nesting),
    errorCode: sqlStateOf,
    async listen({ onNotification }) {
      const { rows } = await queryInTurn("select pg_backend_pid() as pid", []);
      const connection = {};
      listeners.add(connection);
      releases.set(
        connection,
        pglite.onNotification((channel, payload) => {
          if (channel.startsWith("strandwork:")) onNotification(payload);
        }),
      );
      return { connection, processId: Number(rows[0]?.pid) };
    },
  };
}
