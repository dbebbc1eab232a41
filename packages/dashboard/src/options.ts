import type { IncomingMessage } from "node:http";
import { type AnyJob, type Client, ValidationError } from "@strandwork/core";
import type { Redact } from "./redaction.js";

type Verdict = boolean | "read-only" | Response;

/**
 * Called for every request. `true` lets it in, `"read-only"` lets it look, a `Response` (a redirect to your sign-in
 * page, say) is sent as it is, and anything else is refused. `incoming` is the request that `node` was given.
 */
export type Authorize = (request: Request, incoming: IncomingMessage | undefined) => Verdict | Promise<Verdict>;

export interface DashboardOptions {
  client: Client;
  authorize: Authorize;
  /** Where it is mounted, such as `"/admin/jobs"`. Default: the path given to Express's `app.use`, or the root. */
  basePath?: string;
  readOnly?: boolean;
  /** Hides parts of payloads and results before they are shown or searched. */
  redact?: Redact;
  /** Definitions whose schemas check a payload that is edited. Default: those that the client has been given. */
  jobs?: readonly AnyJob[];
}

type Rule = [accepts: (value: unknown) => boolean, expected: string];

const optional = (accepts: Rule[0], expected: string): Rule => [(v) => v === undefined || accepts(v), expected];
const matching = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);

const rules = {
  client: [(value) => typeof (value as Client | null)?.jobs?.list === "function", "a client made by createClient"],
  authorize: [(value) => typeof value === "function", "a function that says who may use the dashboard"],
  readOnly: optional((value) => typeof value === "boolean", "true or false"),
  redact: optional((value) => typeof value === "function", "a function that gives what to show of a value"),
  jobs: optional(Array.isArray, "an array of jobs made by defineJob"),
  basePath: optional(matching(/^(\/(?!\.\.?(\/|$))[^/\\?#]+)*\/?$/), 'a path such as "/admin/jobs"'),
  host: optional(matching(/^\S+$/), "a host name or an IP address"),
  port: optional((v) => Number.isInteger(v) && Number(v) >= 0 && Number(v) <= 65_535, "an integer from 0 to 65535"),
  token: optional(matching(/^[!-~]{1,512}$/), "1 to 512 visible ASCII characters"),
} satisfies Record<string, Rule>;

/** Unknown options are refused, because a misspelt `readOnly` would leave the dashboard writable. */
export function checkOptions(options: object | undefined, known: (keyof typeof rules)[]): void {
  const given: Record<string, unknown> = { ...options };
  for (const field of Object.keys(given)) {
    if (!(known as string[]).includes(field)) throw new ValidationError(field, "there is no such option");
  }
  for (const field of known) {
    const [accepts, expected] = rules[field];
    if (!accepts(given[field])) throw new ValidationError(field, `expected ${expected}`);
  }
}
