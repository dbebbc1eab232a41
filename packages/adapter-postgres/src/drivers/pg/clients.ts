import { UnsupportedError } from "@strandwork/core";
import type pg from "pg";

export const ignore = () => {};

/** `end` would wait for a server that has gone silent. */
export const sever = (client: pg.Client) => client.connection?.stream?.destroy();

/** For each client that is on loan, how it goes back. */
const returns = new WeakMap<pg.Client, (broken: boolean) => void>();

export function lent(client: pg.Client, giveBack: (broken: boolean) => void): pg.Client {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  client.on("error", ignore);
  // Without the socket, a connection that has gone silent could be neither noticed nor closed.
  if (!client.connection) {
    giveBack(true);
    throw new UnsupportedError("pg-native", "pg-native is not supported: use a pool of pg's own JavaScript client");
  }
  returns.set(client, giveBack);
  return client;
}

export function release(client: pg.Client, broken: boolean): void {
  if (broken) sever(client);
  else client.off("error", ignore);
  returns.get(client)?.(broken);
}

/** For a client that belongs to no pool, and so is closed on its release. */
export const lentOnce = (client: pg.Client) =>
  lent(client, () => {
    client.on("error", ignore).end().catch(ignore);
    setTimeout(() => sever(client), 1000).unref();
  });

export async function connect(Client: typeof pg.Client, config: pg.ClientConfig): Promise<pg.Client> {
  const client = new Client(config).on("error", ignore);
  await client.connect();
  return lentOnce(client);
}
