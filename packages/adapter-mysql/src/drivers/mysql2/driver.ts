import type { Driver, Socket } from "@strandwork/sql";
import { errorNumberOf } from "../../dialect/rules.js";
import type { Loan } from "./loans.js";
import type { ConnectionSource } from "./pools.js";
import { standInFor } from "./stand-in.js";
import { adoptLent, adoptMysql2, type Core, query } from "./statements.js";

/** A connection with promises, as a handler gets it. */
interface Handle {
  connection: Core;
}

const handles = new WeakMap<Core, Handle>();
const loans = new WeakMap<Handle, Loan>();

export const mysql2Driver = (source: ConnectionSource, database: unknown): Driver<Handle> => ({
  name: "mysql2",
  size: source.size,
  database,
  async acquire({ dedicated }) {
    const loan = await (dedicated ? source.dedicated() : source.pooled());
    const handle = handles.get(loan.connection) ?? (loan.connection.promise() as unknown as Handle);
    handles.set(loan.connection, handle);
    loans.set(handle, loan);
    return handle;
  },
  query: ({ connection }, text) => query(connection, text),
  release: (handle, broken) => loans.get(handle)?.release(broken),
  adopt: (tx) => (loans.has(tx as Handle) ? adoptLent((tx as Handle).connection) : adoptMysql2(tx)),
  lend: ({ connection }, nesting) => standInFor(connection, nesting),
  errorCode: errorNumberOf,
  socketOf: ({ connection }) => connection.stream as Socket,
  close: () => source.close(),
});
