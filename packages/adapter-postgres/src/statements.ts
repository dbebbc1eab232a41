import { type Connection, notATransaction, type Result, type Value } from "@strandwork/sql";
import pg from "pg";

export function numbered(text: string, values: readonly Value[]): [text: string, values: unknown[]] {
  let n = 0;
  return [
    values.length ? text.replace(/\?/g, () => `$${++n}`) : text,
    values.map((value) => (typeof value === "bigint" ? String(value) : value)),
  ];
}

/** Marks what the driver threw, to tell it from what a script did. */
export const driverErrors = new WeakSet<object>();

/** pg's client, with the parts that its types leave out. */
type Client = pg.ClientBase & { binary?: boolean };
type Reply = (error: Error | undefined, answer: pg.QueryResult) => void;
type Send = (client: Client, text: string, values: unknown[], reply: Reply) => void;

// With a callback: V8 puts the one that pg would make in the old generation, from where it keeps every row alive.
const sendPlainly: Send = (client, text, values, reply) => client.query(text, values, reply);

export async function query(
  client: Client,
  text: string,
  values: readonly Value[],
  send = sendPlainly,
): Promise<Result> {
  try {
    const result = await new Promise<pg.QueryResult | pg.QueryResult[]>((resolve, reject) => {
      // pg garbles binary results, and a statement cannot opt out of its client's `binary`.
      const { binary } = client;
      client.binary = false;
      try {
        send(client, ...numbered(text, values), (error, answer) => (error ? reject(error) : resolve(answer)));
      } finally {
        client.binary = binary;
      }
    });
    const last = Array.isArray(result) ? (result.at(-1) as pg.QueryResult) : result;
    // The server answers a commit this way, and with no error, if a statement of the transaction had failed.
    if (last.command === "ROLLBACK" && text.endsWith("commit"))
      throw Object.assign(new Error("The transaction was rolled back"), { code: "25P02", severity: "ERROR" });
    const { rows } = (Array.isArray(result) && result.findLast((part) => part.rows.length)) || last;
    return { rows, changes: last.rowCount ?? 0 };
  } catch (error) {
    driverErrors.add(error as object);
    throw error;
  }
}

const isIdle = (client: Client) => client.getTransactionStatus() === "I";

/** Decides when the statement's turn comes, since the caller's `rollback` may be queued ahead of it. */
const sendInTransaction: Send = (client, text, values, reply) => {
  const { Query = pg.Query } = client.constructor as { Query?: typeof pg.Query };
  const statement = new Query(text, values, reply);
  const submit = statement.submit.bind(statement);
  statement.submit = (connection) =>
    isIdle(client) ? notATransaction("this connection is in no transaction") : submit(connection);
  client.query(statement);
};

/** Whether this pg is recent enough to tell if a connection is in a transaction. */
export const knowsStatus = (client: Client) => typeof client.getTransactionStatus === "function";

/** If it can, refuses to write through a client that is in no transaction, where each statement would commit at once. */
export const callersConnection = (client: Client): Connection => ({
  async query(text, values) {
    if (!knowsStatus(client)) return query(client, text, values);
    // A client that pipelines sends at once, while a `begin` may still be on its way.
    if (isIdle(client)) await query(client, "select 1", []);
    return query(client, text, values, sendInTransaction);
  },
});
