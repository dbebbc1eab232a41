import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import type { AnyJob, AnyPipeline, Client, ScheduleOptions, WorkerOptions } from "@strandwork/core";
import type { DashboardOptions } from "@strandwork/dashboard";
import { Failure, messageOf } from "./failure.js";
import { note } from "./terminal/output.js";

/** What the command takes from the application's module. */
export interface Application {
  client?: Client;
  jobs?: AnyJob[];
  pipelines?: AnyPipeline[];
  schedules?: ScheduleOptions[];
  worker?: WorkerOptions;
  redact?: DashboardOptions["redact"];
  /** Awaited once the client is closed, before the process ends. */
  onExit?: () => unknown;
}

const names = ["client", "jobs", "pipelines", "schedules", "worker", "onExit", "redact"] as const;

const isClient = (value: unknown) =>
  typeof (value as Client | null)?.jobs?.list === "function" && "startWorker" in Object(value);

/**
 * CommonJS exports arrive as the default one, and a compiler puts the source's own default inside those. So each
 * `default` is opened in turn, and the outermost export of a name wins.
 */
async function exportsOf(module: object) {
  const found: Application = {};
  const layers = new Set<unknown>();
  let layer: unknown = module;
  let passedOver: string | undefined;
  while (Object(layer) === layer && !layers.has(layer)) {
    layers.add(layer);
    const members: Record<string, unknown> = isClient(layer) ? { client: layer } : { ...(layer as object) };
    for (const name of names) {
      if (members[name] !== undefined && !(name in found)) Object.assign(found, { [name]: members[name] });
    }
    passedOver ??= Object.keys(members).find((name) => isClient(members[name]));
    if (Object.keys(found).length && members.default instanceof Promise) passedOver ??= "default";
    // Beside other exports, a promise may be anything, such as a server that runs for ever.
    layer = Object.keys(found).length ? members.default : await members.default;
  }
  return { found, passedOver, innermost: [...layers].at(-1) };
}

async function importFile(path: string) {
  const file = resolve(path);
  if (!existsSync(file)) throw new Failure(`There is no module at ${file}`);
  try {
    return await exportsOf(await import(pathToFileURL(file).href));
  } catch (error) {
    const untyped = (error as { code?: string } | null)?.code === "ERR_UNKNOWN_FILE_EXTENSION";
    throw new Failure(
      `Could not load ${path}: ${messageOf(error)}`,
      untyped
        ? ['For TypeScript, use Node 22.18 or later, or set NODE_OPTIONS="--import tsx".']
        : inspect(error)
            .split("\n")
            .filter(
              (line) => /^\s+at /.test(line) && !line.includes("node:internal") && !line.includes(import.meta.url),
            ),
    );
  }
}

function nothingUsable(path: string, innermost: unknown) {
  return new Failure(`${path} exports none of ${names.join(", ")}`, [
    typeof innermost === "function"
      ? "Its default export is a function, which the command does not call. Export what it returns, or a promise of that."
      : "Add, for example: export const jobs = [myJob];",
  ]);
}

export async function loadApplication(path: string): Promise<Application> {
  const database = process.env.DATABASE_URL;
  const { found, passedOver, innermost } = await importFile(path);
  // A module that only loads the environment, as with dotenv, has still named the database.
  if (!Object.keys(found).length && process.env.DATABASE_URL === database) throw nothingUsable(path, innermost);
  const { client, jobs, pipelines, schedules, worker, onExit, redact } = found;
  const wrong = (name: string, expected: string) => new Failure(`The "${name}" export of ${path} must be ${expected}`);
  for (const [name, list] of Object.entries({ jobs, pipelines, schedules })) {
    if (list !== undefined && !Array.isArray(list)) throw wrong(name, "an array");
  }
  if (client !== undefined && typeof client?.startWorker !== "function") throw wrong("client", "made by createClient");
  if (worker !== undefined && (Object(worker) !== worker || "stop" in worker)) {
    throw wrong("worker", "the options of a worker, such as { concurrency: 5 }");
  }
  if (onExit !== undefined && typeof onExit !== "function") throw wrong("onExit", "a function");
  if (!client && passedOver) {
    note(
      `${path} exports no "client". Its "${passedOver}" export is not used, so --url or DATABASE_URL names the database.`,
    );
  }
  return { client, jobs, pipelines, schedules, worker, onExit, redact };
}
