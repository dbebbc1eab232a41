import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Backend } from "@strandwork/core";
import { Failure, messageOf } from "./failure.js";

export interface DatabaseOptions {
  url?: string;
  schema?: string;
  tablePrefix?: string;
  sqliteDriver?: string;
}

/** `create` may make a SQLite file, and `offline` never opens one. */
export type Access = "existing" | "create" | "offline";

const drivers = { postgres: "pg", mysql: "mysql2", sqlite: "better-sqlite3" };
type Adapter = keyof typeof drivers;

const schemes: [RegExp, Adapter][] = [
  [/^postgres(ql)?:\/\//, "postgres"],
  [/^(mysql|mariadb):\/\//, "mysql"],
  [/^(sqlite3?|file):/i, "sqlite"],
];
export const urlForms = "postgres://…, mysql://…, mariadb://… or sqlite:PATH";

async function sqliteFile(url: string, access: Access): Promise<string> {
  if (access === "offline") return ":memory:";
  const { filenameOf } = await load("sqlite", "/url");
  const path: string = filenameOf(url);
  if (path === ":memory:") throw new Failure("A SQLite URL needs the path of a file, as in sqlite:jobs.db");
  const file = resolve(path);
  const found = statSync(file, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new Failure(`${file} is a folder, not a SQLite database`);
  if (found) return file;
  if (access !== "create") {
    throw new Failure(
      `There is no SQLite database at ${file}. Check the path, or create it with "strandwork migrate".`,
    );
  }
  if (!statSync(dirname(file), { throwIfNoEntry: false })) throw new Failure(`There is no folder ${dirname(file)}`);
  return file;
}

/** A driver would take part of an unescaped password for the host or port, and name it in its error. */
function serverUrl(url: string): string {
  // With no host, as for a Unix socket, a URL is good to the drivers and not to the standard.
  if (URL.canParse(url.replace("@/", "@host/")) && !/^[^@]*(#|:\d*\/[^?]*@)/.test(url.replace("://", ""))) return url;
  throw new Failure("The database URL is not valid. Percent-encode any / ? # or @ in the password.");
}

async function load(adapter: Adapter, entry = "") {
  const name = `@strandwork/adapter-${adapter}`;
  try {
    return await import(name + entry);
  } catch (error) {
    const missing = /^Cannot find (?:package|module) '([^']+)'/.exec(messageOf(error))?.[1];
    const driver = drivers[adapter];
    if (missing === name)
      throw new Failure(`The ${adapter} adapter is not installed. Run: npm install ${name} ${driver}`);
    if (missing?.split("/")[0] !== driver) throw error;
    throw new Failure(`The ${adapter} driver is not installed. Run: npm install ${driver}`);
  }
}

export async function openBackend(options: DatabaseOptions, access: Access): Promise<Backend> {
  const { url, schema, tablePrefix, sqliteDriver } = options;
  if (!url) {
    throw new Failure("No database is named. Pass --url, set DATABASE_URL, or use a module that exports a client.", [
      `A URL is ${urlForms}`,
    ]);
  }
  const adapter = schemes.find(([scheme]) => scheme.test(url))?.[1];
  if (!adapter) throw new Failure(`The database URL must be ${urlForms}`);
  if (adapter === "postgres") {
    if (tablePrefix !== undefined)
      throw new Failure("--table-prefix is for MySQL and SQLite. PostgreSQL takes --schema.");
  } else if (schema !== undefined) {
    throw new Failure("--schema is for PostgreSQL. MySQL and SQLite take --table-prefix.");
  }
  if (sqliteDriver !== undefined && adapter !== "sqlite") throw new Failure("--sqlite-driver is for SQLite.");
  const location =
    adapter === "sqlite" ? { filename: await sqliteFile(url, access), driver: sqliteDriver } : { url: serverUrl(url) };
  const open: (options: object) => Backend = (await load(adapter))[adapter];
  return open({ ...location, ...(adapter === "postgres" ? { schema } : { tablePrefix }) });
}
