import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Client } from "@strandwork/core";
import { createApp } from "./app.js";
import { checkOptions } from "./options.js";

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
}

export interface Dashboard {
  fetch(request: Request): Promise<Response>;
  node(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

/** Express moves the mount path out of `url` and into these. */
type MountedMessage = IncomingMessage & { originalUrl?: string; baseUrl?: string };

export function createDashboard(options: DashboardOptions): Dashboard {
  checkOptions(options, ["client", "authorize", "basePath", "readOnly"]);
  const app = createApp(options);
  const basePath = options.basePath && new URL(options.basePath, "http://localhost").pathname.replace(/\/$/, "");

  const answer = async (request: Request, incoming?: MountedMessage) =>
    app.fetch(request, { incoming, base: basePath ?? incoming?.baseUrl ?? "" });
  const listener = getRequestListener((request, { incoming }) => answer(request, incoming as MountedMessage), {
    overrideGlobalObjects: false,
  });

  return {
    fetch: (request) => answer(request),
    node(request: MountedMessage, response) {
      request.url = request.originalUrl ?? request.url;
      return listener(request, response);
    },
  };
}
