import { answered, type Driver, type Socket } from "@strandwork/sql";
import type pg from "pg";
import { sqlStateOf } from "../../dialect/rules.js";
import { adoptAny } from "../adopt.js";
import { release } from "./clients.js";
import { type ClientSource, connectTo } from "./pools.js";
import { standInFor } from "./stand-in.js";
import { query } from "./statements.js";
import type { Way } from "./url.js";

/** In a transaction that the application left open, a write would be acknowledged and might never be committed. */
async function outsideTransaction(source: ClientSource): Promise<pg.Client> {
  for (;;) {
    const client = await source.pooled();
    const status = client.getTransactionStatus?.();
    try {
      if (status === "T" || status === "E") await answered(query(client, "rollback", []), 5000);
      return client;
    } catch {
      release(client, true);
    }
  }
}

/** `direct` is where to listen, if the source's own connections go through a pooler. */
export const pgDriver = (source: ClientSource, database: unknown, direct?: Way[]): Driver<pg.Client> => ({
  name: "pg",
  size: source.size,
  database,
  acquire: ({ dedicated }) => (dedicated ? source.dedicated() : outsideTransaction(source)),
  query: (client, text, values) => query(client, text, values),
  release,
  adopt: adoptAny,
  lend: standInFor,
  errorCode: sqlStateOf,
  async listen({ onNotification, onClose }) {
    const connection = await (direct ? connectTo(direct) : source.dedicated());
    connection.on("end", onClose).on("notification", ({ payload = "" }) => onNotification(payload));
    return { connection, processId: (connection as { processID?: number }).processID };
  },
  socketOf: (client) => client.connection.stream as unknown as Socket,
  close: () => source.close(),
});
