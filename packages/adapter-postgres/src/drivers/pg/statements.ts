import {
  type AdoptedTransaction,
  adoptKnex,
  checkKnex,
  isKnex,
  notATransaction,
  type QueryResult,
} from "@strandwork/sql";
import type pg from "pg";
import { queryClassOf, type Reply, sendChecked } from "./checked-query.js";

/** pg's client, with the parts that its types leave out. */
type Client = pg.ClientBase & { binary?: boolean };
type Send = (client: Client, text: string, values: unknown[], reply: Reply) => void;

// With a callback: V8 puts the one that pg would make in the old generation, from where it keeps every row alive.
const sendPlainly: Send = (client, text, values, reply) =>
  client.binary ? sendChecked(client, text, values, reply) : client.query(text, values, reply);

export async function query(client: Client, text: string, values: unknown[], send = sendPlainly): Promise<QueryResult> {
  const result = await new Promise<pg.QueryResult | pg.QueryResult[]>((resolve, reject) => {
    send(client, text, values, (error, answer) => (error ? reject(error) : resolve(answer)));
  });
  const last = Array.isArray(result) ? (result.at(-1) as pg.QueryResult) : result;
  const { rows } = (Array.isArray(result) && result.findLast((part) => part.rows.length)) || last;
  return { rows, changes: last.rowCount ?? 0 };
}

const isIdle = (client: Client) => client.getTransactionStatus() === "I";

/** Decides when the statement's turn comes, since the caller's `rollback` may be queued ahead of it. */
const sendInTransaction: Send = (client, text, values, reply) =>
  sendChecked(client, text, values, reply, () =>
    isIdle(client) ? notATransaction("this connection is in no transaction") : undefined,
  );

/** A recent pg can tell if a connection is in no transaction, where each statement would commit at once. */
function adoptClient(client: Client): AdoptedTransaction {
  if (typeof client.getTransactionStatus !== "function" || !queryClassOf(client))
    return { query: (text, values) => query(client, text, values) };
  return {
    guarded: true,
    async query(text, values) {
      // A client that pipelines sends at once, while a `begin` may still be on its way.
      if (isIdle(client)) await query(client, "select 1", []);
      return query(client, text, values, sendInTransaction);
    },
  };
}

export function adoptPg(tx: object): AdoptedTransaction | undefined {
  if (isKnex(tx)) {
    checkKnex(tx, "tx", "pg");
    return adoptKnex(tx, adoptClient);
  }
  if ("idleCount" in tx) throw notATransaction("this is a pool");
  return "escapeIdentifier" in tx ? adoptClient(tx as pg.Client) : undefined;
}
