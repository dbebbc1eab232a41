import type { QueryResult } from "../driver.js";
import { fromInt64 } from "./orm-transaction.js";
import { hasEndedError } from "./query-transaction.js";

/** What Prisma's engine knows an interactive transaction by. */
export interface Handle {
  id: string;
}

interface RequestOptions {
  interactiveTransaction?: Handle;
  transaction?: { options?: Partial<Handle> };
  isWrite?: boolean;
}

interface Table {
  columns: string[];
  types: string[];
  rows: unknown[][];
}

/** It lies beneath the client's extensions, which may rewrite a statement or send it to another connection. */
export interface Engine {
  request(query: object, options: RequestOptions): Promise<{ data: { queryRaw: Table } }>;
  requestBatch(queries: object[], options: RequestOptions): Promise<unknown>;
  transaction(action: "start" | "commit" | "rollback", headers: object, handle: Handle): Promise<unknown>;
}

export type Send = (text: string, values?: unknown[]) => Promise<QueryResult>;

const encode = (_: string, value: unknown) =>
  typeof value === "bigint" ? { prisma__type: "bigint", prisma__value: String(value) } : value;

function decode(type: string | undefined, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return type === "bytes" ? Buffer.from(value, "base64") : type === "bigint" ? fromInt64(value) : value;
}

/** Gives an error the server's code and message, where the server's usual driver has them. */
function unwrapped(cause: unknown): unknown {
  const { code: prismaCode, message: text = "" } = Object(cause) as { code?: string; message?: string };
  if (prismaCode === "P2028") return Object.assign(hasEndedError("Prisma"), { cause });
  const [, code, message] = /^Raw query failed\. Code: `(\w+)`\. Message: `(.*)`$/s.exec(text) ?? [];
  if (!code) return cause;
  // PostgreSQL's codes are text, even those that are five digits.
  const errno = /^\d{1,4}$/.test(code) ? Number(code) : undefined;
  return Object.assign(new Error(message, { cause }), { code: errno ?? code, errno });
}

const senderOf =
  (request: Engine["request"], handle: Handle): Send =>
  async (query, values = []) => {
    const { data } = await request(
      {
        action: "queryRaw",
        query: { arguments: { query, parameters: JSON.stringify(values, encode) }, selection: {} },
      },
      { interactiveTransaction: handle, isWrite: true },
    ).catch((error) => Promise.reject(unwrapped(error)));
    const { columns, types, rows } = data.queryRaw;
    return { rows: rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, decode(types[i], row[i])]))) };
  };

type Alone = <T>(handle: Handle, work: (send: Send) => Promise<T>) => Promise<T>;

const aloneOf = new WeakMap<Engine, Alone>();

/**
 * Gives a way to send statements with nothing of the application's between them. For that, the requests of each
 * transaction are made to take turns, as they must on its one connection anyway. So does its end, since Prisma lets
 * a rollback overtake a statement that it has accepted, which then commits by itself.
 */
export function takingTurns(engine: Engine): Alone {
  const known = aloneOf.get(engine);
  if (known) return known;
  const last = new Map<string, Promise<unknown>>();
  function inTurn<T>(id: string | undefined, work: () => Promise<T>): Promise<T> {
    if (id === undefined) return work();
    const result = last.get(id)?.then(work) ?? work();
    const forget = () => last.get(id) === settled && last.delete(id);
    const settled: Promise<unknown> = result.then(forget, forget);
    last.set(id, settled);
    return result;
  }
  const request = engine.request.bind(engine);
  const requestBatch = engine.requestBatch.bind(engine);
  const transaction = engine.transaction.bind(engine);
  engine.request = (query, options) => inTurn(options.interactiveTransaction?.id, () => request(query, options));
  engine.requestBatch = (queries, options) =>
    inTurn(options.transaction?.options?.id, () => requestBatch(queries, options));
  engine.transaction = (action, headers, handle) =>
    inTurn(action === "start" ? undefined : handle.id, () => transaction(action, headers, handle));
  const alone: Alone = (handle, work) => inTurn(handle.id, () => work(senderOf(request, handle)));
  aloneOf.set(engine, alone);
  return alone;
}
