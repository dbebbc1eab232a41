import { setImmediate as nextTurn } from "node:timers/promises";
import { ValidationError } from "@strandwork/core";
import type { Row } from "../statements/queries.js";
import { databaseNamed, ormTransaction, withPlainIntegers } from "./orm-transaction.js";
import { withLiterals } from "./prisma-literals.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

/** Statements go through Prisma's public methods. The other members only describe the client, which those cannot do. */
interface Client {
  $queryRawUnsafe(text: string, ...values: unknown[]): PromiseLike<Row[]>;
  $parent: Client;
  $connect?: unknown;
  _activeProvider: string;
  _engineConfig: { adapter?: object };
  _extensions: { isEmpty(): boolean };
}

/** Prisma 7 keeps here what a transaction shares with those nested in it. */
const scope = Symbol.for("prisma.client.transaction.scope_context");

/** An extension may rewrite a statement, or send it to another connection. `$parent` stays in the transaction. */
const unextended = ({ $parent }: Client): Client => ($parent._extensions.isEmpty() ? $parent : unextended($parent));

/** What MySQL answers when asked to prepare the savepoint with which every call begins. */
const cannotBePrepared = "1295";

const needsTextProtocol =
  "on MySQL, give PrismaMariaDb the option useTextProtocol: true. " +
  "Without it Prisma lets a rollback overtake a statement, which would then commit the job by itself.";

/** Gives an error the server's code and message, where the server's usual driver has them. */
function unwrapped(cause: unknown): unknown {
  const { code: prismaCode, message: text = "" } = Object(cause) as { code?: string; message?: string };
  if (prismaCode === "P2028") return Object.assign(hasEndedError("Prisma"), { cause });
  const [, code, message] = /Raw query failed\. Code: `(\w+)`\. Message: `(.*)`/s.exec(text) ?? [];
  if (!code) return cause;
  if (code === cannotBePrepared) return new ValidationError("tx", needsTextProtocol);
  // PostgreSQL's codes are text, even those that are five digits.
  const errno = /^\d{1,4}$/.test(code) ? Number(code) : undefined;
  return Object.assign(new Error(message, { cause }), { code: errno ?? code, errno });
}

/** Makes the client that Prisma's `$transaction` gives its callback usable as `tx`. */
export function fromPrisma(tx: { $queryRawUnsafe(query: string): unknown }): QueryTransaction {
  const given = tx as unknown as Client | null;
  if (!given?.$parent || given.$connect)
    throw notATransaction("this is not the client that Prisma's $transaction gave its callback");
  const client = unextended(given);
  const database = databaseNamed(client._activeProvider);
  const inlines = database === "PostgreSQL" && !client._engineConfig.adapter;

  async function send(text: string, values: unknown[]): Promise<Row[]> {
    // Prisma makes a batch of the queries of one turn, and drops those that come after one that fails.
    await nextTurn();
    try {
      return withPlainIntegers(await client.$queryRawUnsafe(text, ...values));
    } catch (error) {
      throw unwrapped(error);
    }
  }

  return ormTransaction(Reflect.get(tx, scope)?.scopeState ?? tx.valueOf(), {
    database,
    query: async (text, values) => ({
      rows: await (inlines ? send(withLiterals(text, values), []) : send(text, values)),
    }),
  });
}
