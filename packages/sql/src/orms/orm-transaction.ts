import { ValidationError } from "@strandwork/core";
import type { Row } from "../statements/queries.js";
import type { QueryTransaction } from "./query-transaction.js";

export interface OrmTransaction extends QueryTransaction {
  /** As the dialects name it, if one of them speaks to it. */
  readonly database: string;
}

const dialects: Record<string, string> = {
  postgres: "PostgreSQL",
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  mariadb: "MySQL",
  sqlite: "SQLite",
  "better-sqlite3": "SQLite",
};

/** From the name that an ORM gives it. */
export const databaseNamed = (name: string) => dialects[name] ?? name;

const identities = new WeakMap<object, object>();
const wrappers = new WeakSet<object>();

/**
 * Says which transaction a wrapper is for, so that calls that share one take turns. A wrapper is never looked up by
 * it: a proxy that stands for whichever transaction is current would get the wrapper of an earlier one.
 */
export function identified(transaction: object, wrapper: QueryTransaction): QueryTransaction {
  identities.set(wrapper, transaction);
  return wrapper;
}

export const identityOf = (tx: object): object => identities.get(tx) ?? tx;

export function ormTransaction(transaction: object, wrapper: OrmTransaction): QueryTransaction {
  wrappers.add(wrapper);
  return identified(transaction, wrapper);
}

export const isOrmTransaction = (tx: object): tx is OrmTransaction => wrappers.has(tx);

/** Each ORM's clients and transactions, by a method that they have. TypeORM is last, as MikroORM shares a method with it. */
const unwrapped = [
  ["$queryRawUnsafe", "Prisma", "fromPrisma(tx)"],
  ["getUnitOfWork", "MikroORM", "fromMikroOrm(em)"],
  ["afterCommit", "Sequelize", "fromSequelize(transaction)"],
  ["getQueryInterface", "Sequelize", "fromSequelize(transaction)"],
  ["createQueryBuilder", "TypeORM", "fromTypeorm(manager)"],
  ["enableSqlMemory", "TypeORM", "fromTypeorm(queryRunner)"],
] as const;

/** Some have a `query` or a `connection`, and would pass for another kind of `tx`. */
export function refuseUnwrappedOrm(tx: object): void {
  for (const [method, library, wrapper] of unwrapped) {
    if (typeof Reflect.get(tx, method) === "function")
      throw new ValidationError("tx", `wrap a ${library} transaction with ${wrapper}`);
  }
}

/** An id that has been through a float may have been rounded. Without one, the queue asks the server for the digits. */
export const exactId = (id: unknown) => (Number.isSafeInteger(Number(id)) ? String(id) : undefined);

/** Gives 64-bit integers as the queue's own drivers do: a number if that is exact, or else text. */
export function withPlainIntegers(rows: Row[]): Row[] {
  for (const row of rows) {
    for (const [name, value] of Object.entries(row))
      if (typeof value === "bigint") row[name] = Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  }
  return rows;
}
