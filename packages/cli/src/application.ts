import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import type { AnyJob, AnyPipeline, Client, ScheduleOptions, WorkerOptions } from "@strandwork/core";
import { Failure, messageOf } from "./failure.js";

/** What the command takes from the application's module. */
export interface Application {
  client?: Client;
  jobs?: AnyJob[];
  pipelines?: AnyPipeline[];
  schedules?: ScheduleOptions[];
  worker?: WorkerOptions;
  /** Awaited once the client is closed, before the process ends. */
  onExit?: () => unknown;
}

async function importFile(path: string) {
  const file = resolve(path);
  if (!existsSync(file)) throw new Failure(`There is no module at ${file}`);
  try {
    return await import(pathToFileURL(file).href);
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

export async function loadApplication(path: string): Promise<Application> {
  const module = await importFile(path);
  // CommonJS exports arrive as the default one.
  const { client, jobs, pipelines, schedules, worker, onExit } = { ...module.default, ...module };
  const wrong = (name: string, expected: string) => new Failure(`The "${name}" export of ${path} must be ${expected}`);
  for (const [name, list] of Object.entries({ jobs, pipelines, schedules })) {
    if (list !== undefined && !Array.isArray(list)) throw wrong(name, "an array");
  }
  if (client !== undefined && typeof client?.startWorker !== "function") throw wrong("client", "made by createClient");
  if (worker !== undefined && (Object(worker) !== worker || "stop" in worker)) {
    throw wrong("worker", "the options of a worker, such as { concurrency: 5 }");
  }
  if (onExit !== undefined && typeof onExit !== "function") throw wrong("onExit", "a function");
  return { client, jobs, pipelines, schedules, worker, onExit };
}
