import { type Client, createClient } from "@strandwork/core";
import type { Command } from "commander";
import { type Application, loadApplication } from "./application.js";
import { type Access, type DatabaseOptions, openBackend } from "./database.js";
import { Failure } from "./failure.js";
import { callOffGivingUp } from "./signals.js";
import { type Columns, table } from "./terminal/layout.js";
import { printJson, printLines } from "./terminal/output.js";

export interface GlobalOptions extends DatabaseOptions {
  config?: string;
  json?: boolean;
}

export interface Context {
  client: Client;
  application: Application;
  json: boolean;
  /** Prints `data` under `--json`, and `lines` otherwise. */
  report(data: unknown, lines: string | string[]): void;
  /** `empty` is what to say if there are no rows. */
  list<Row>(rows: Row[], empty: string, columns: Columns<Row>): void;
}

async function clientFor(options: GlobalOptions, { client }: Application, access: Access): Promise<Client> {
  const { url, schema, tablePrefix, sqliteDriver, config } = options;
  if (client) {
    if ((url ?? schema ?? tablePrefix ?? sqliteDriver) === undefined) return client;
    throw new Failure(
      `${config} exports a client, which names the database. Leave out --url, --schema, --table-prefix and --sqlite-driver.`,
    );
  }
  const { DATABASE_URL, STRANDWORK_SCHEMA, STRANDWORK_TABLE_PREFIX, STRANDWORK_SQLITE_DRIVER } = process.env;
  const database = {
    url: url ?? DATABASE_URL,
    schema: schema ?? (STRANDWORK_SCHEMA || undefined),
    tablePrefix: tablePrefix ?? (STRANDWORK_TABLE_PREFIX || undefined),
    sqliteDriver: sqliteDriver ?? (STRANDWORK_SQLITE_DRIVER || undefined),
  };
  return createClient({ backend: await openBackend(database, access) });
}

export async function withContext(
  options: GlobalOptions,
  run: (context: Context) => Promise<void>,
  access: Access = "existing",
): Promise<void> {
  const application = options.config === undefined ? {} : await loadApplication(options.config);
  const client = await clientFor(options, application, access);
  const json = options.json ?? false;
  const report: Context["report"] = (data, lines) => (json ? printJson(data) : printLines([lines].flat()));
  const list: Context["list"] = (rows, empty, columns) => report(rows, rows.length ? table(rows, columns) : empty);
  try {
    await run({ client, application, json, report, list });
  } finally {
    await client.close().finally(callOffGivingUp).finally(application.onExit);
  }
}

/** Makes a command's action. `run` gets an open client, then the command's arguments and options. */
export function action<Args extends unknown[]>(
  run: (context: Context, ...args: Args) => Promise<void>,
  access?: Access,
) {
  return function (this: Command, ...args: Args) {
    return withContext(this.optsWithGlobals(), (context) => run(context, ...args), access);
  };
}
