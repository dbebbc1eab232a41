import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { JobContext } from "./context.js";
import type { StepContext } from "./steps.js";

export interface IsolateOptions {
  /** The file that exports the handler: a `file:` URL, or a path. A relative path starts at the working directory. */
  module: URL | string;
  /** The name under which it is exported. Default: the default export. */
  export?: string;
  /**
   * The name under which `module` exports the job's schema. The handler's payload is then made in its own thread, and
   * so may hold instances of your own classes.
   */
  schema?: string;
  /** Default `"process"`. A thread is cheaper, but can take its worker with it if it runs out of memory or native code crashes. */
  kind?: "thread" | "process";
  /** In bytes, or as text such as `"512MB"`. A handler that needs more is ended, and its job counts a crash. */
  maxMemory?: number | string;
}

/** The `ctx` of an isolated handler. The other members of `JobContext` throw there. */
export interface IsolatedContext extends Omit<JobContext, "client" | "transaction" | "completeIn" | keyof StepContext> {
  /** The headers that continue this run's trace, such as `traceparent`. Empty without telemetry. */
  readonly trace: Record<string, string>;
}

const megabyte = 2 ** 20;
const units: Record<string, number> = { mb: megabyte, mib: megabyte, gb: 2 ** 30, gib: 2 ** 30 };
const sizeRange = 'expected a size from 16MB to 1024GB, such as "512MB"';

function toBytes(size: unknown): unknown {
  if (typeof size !== "string") return size;
  const [, n, unit = ""] = /^\s*(\d+(?:\.\d+)?) ?([a-z]+)\s*$/.exec(size.toLowerCase()) ?? [];
  return Number(n) * (units[unit] ?? Number.NaN);
}

const megabytes = z
  .preprocess(
    toBytes,
    z
      .number(sizeRange)
      .min(16 * megabyte, sizeRange)
      .max(2 ** 40, sizeRange),
  )
  .transform((bytes) => Math.round(bytes / megabyte));

const fileUrl = z
  .custom<URL | string>(
    (value) => (value instanceof URL ? value.protocol === "file:" : typeof value === "string" && value !== ""),
    'expected a file, such as new URL("./render.js", import.meta.url)',
  )
  .transform((file) => (String(file).startsWith("file:") ? String(file) : pathToFileURL(String(file)).href));

export const isolateOptions = z
  .strictObject({
    module: fileUrl,
    export: z.string().min(1).default("default"),
    schema: z.string("expected the name under which the module exports the schema").min(1).optional(),
    kind: z.enum(["thread", "process"]).default("process"),
    maxMemory: megabytes.optional(),
  })
  .transform(({ maxMemory, ...rest }) => ({ ...rest, megabytes: maxMemory }));

export type Isolate = z.output<typeof isolateOptions>;
