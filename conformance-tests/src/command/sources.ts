import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Source } from "../subjects.js";

const adapters = new Map([
  ["postgres", "@strandwork/adapter-postgres"],
  ["postgresql", "@strandwork/adapter-postgres"],
  ["mysql", "@strandwork/adapter-mysql"],
  ["mariadb", "@strandwork/adapter-mysql"],
  ["sqlite", "@strandwork/adapter-sqlite"],
  ["sqlite3", "@strandwork/adapter-sqlite"],
  ["file", "@strandwork/adapter-sqlite"],
]);

export async function sourceOfUrl(url: string, sqliteDriver?: string): Promise<Source> {
  const adapter = adapters.get((url.split(":")[0] as string).toLowerCase());
  // The URL is not repeated, as it may hold a password.
  if (!adapter) throw new Error("The URL must start with postgres://, mysql://, mariadb:// or sqlite:");
  const { createSubject } = await import(`${adapter}/conformance`);
  return {
    subject: () => (sqliteDriver === undefined ? createSubject(url) : createSubject(url, { driver: sqliteDriver })),
  };
}

export async function sourceOfModule(path: string): Promise<Source> {
  let source = await import(pathToFileURL(resolve(path)).href);
  // A module compiled to CommonJS has its exports one `default` deep, and its own default export two.
  for (let depth = 0; depth < 2 && !(source?.subject ?? source?.backend); depth++) source = await source?.default;
  if (typeof (source?.subject ?? source?.backend) !== "function") {
    throw new Error(`${path} must export a function named "subject" or "backend"`);
  }
  return source;
}
