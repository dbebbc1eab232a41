import type { QueryResult } from "@strandwork/sql";

export interface Handle {
  close(): unknown;
}

export type Prepared = (values: unknown[]) => QueryResult;

/** What differs between the SQLite libraries that come with a driver. */
export interface Library<Database extends Handle = Handle> {
  readonly name: string;
  owns(value: object): value is Database;
  open(path: string, readOnly: boolean): Database;
  isOpen(database: Database): boolean;
  isMemory(database: Database): boolean;
  isReadOnly(database: Database): boolean;
  /** False once it is closed. */
  inTransaction(database: Database): boolean;
  /** Reads give ids as text, so only the id of an insert needs all its digits as a number. */
  prepare(database: Database, text: string): Prepared;
  errorCode(error: unknown): string | number | undefined;
}

/** Runs a pragma, and gives the first value of its answer. */
export const pragma = (library: Library, database: Handle, text: string): unknown =>
  Object.values(library.prepare(database, `pragma ${text}`)([]).rows[0] ?? {})[0];
