import { type Driver, type ListenEvents, Semaphore } from "@strandwork/sql";
import { sqlStateOf } from "../../dialect/rules.js";
import { adoptAny } from "../adopt.js";
import { Connection, type Instance, optionsOf } from "./connection.js";
import { Fragments } from "./fragments.js";
import { standInFor } from "./stand-in.js";
import { query } from "./statements.js";

const longestIdle = 10_000;

/**
 * Opens connections of its own, with the application's options. A reserved connection of the application's pool could
 * not be closed when it is broken, and on version 3 it may be reopened for someone else while it is still on loan.
 */
export function postgresJsDriver(application: Instance, listenUrl?: string): Driver<Instance> {
  const { options } = application;
  const turns = new Semaphore(options.max);
  const open = new Map<Instance, Connection>();
  const idle: { connection: Connection; timer: NodeJS.Timeout }[] = [];
  const endTurn = new Map<Instance, () => void>();
  let closed = false;

  async function connect(events?: ListenEvents, given = options): Promise<Connection> {
    const connection = await new Connection().open(given, events);
    open.set(connection.sql, connection);
    return connection;
  }

  function discard(connection: Connection, broken: boolean) {
    open.delete(connection.sql);
    connection.close(broken);
  }

  async function pooled(): Promise<Connection> {
    for (let next = idle.pop(); next; next = idle.pop()) {
      clearTimeout(next.timer);
      if (!next.connection.closed) return next.connection;
      discard(next.connection, true);
    }
    return connect();
  }

  const inTurn = () =>
    new Promise<Instance>((resolve, reject) => {
      const loan = async () => {
        const { sql } = await pooled();
        await new Promise<void>((done) => {
          endTurn.set(sql, done);
          resolve(sql);
        });
      };
      turns.with(loan).catch(reject);
    });

  return {
    name: "postgres.js",
    size: options.max,
    database: application,
    acquire: async ({ dedicated }) => (dedicated ? (await connect()).sql : inTurn()),
    query,
    release(sql, broken) {
      const connection = open.get(sql);
      const done = endTurn.get(sql);
      endTurn.delete(sql);
      if (connection && done && !broken && !closed)
        idle.push({ connection, timer: setTimeout(() => discard(connection, false), longestIdle).unref() });
      else if (connection) discard(connection, broken);
      done?.();
    },
    adopt: adoptAny,
    lend: (sql, nesting) => standInFor(sql, new Fragments(application, sql), nesting),
    errorCode: sqlStateOf,
    async listen(events) {
      const { sql, processId } = await connect(events, listenUrl ? await optionsOf(listenUrl) : options);
      return { connection: sql, processId };
    },
    socketOf: (sql) => open.get(sql)?.socket,
    close() {
      closed = true;
      for (const { connection, timer } of idle.splice(0)) {
        clearTimeout(timer);
        discard(connection, false);
      }
      // A handler that was abandoned may never give its connection back.
      setTimeout(() => {
        for (const connection of open.values()) discard(connection, true);
      }, 1000).unref();
    },
  };
}
