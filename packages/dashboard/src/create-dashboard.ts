import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createApp } from "./app.js";
import { realRequest } from "./node-request.js";
import { checkOptions, type DashboardOptions } from "./options.js";

export interface Dashboard {
  fetch(request: Request): Promise<Response>;
  node(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

/** Express moves the mount path out of `url` and into these. */
type MountedMessage = IncomingMessage & { originalUrl?: string; baseUrl?: string };

export function createDashboard(options: DashboardOptions): Dashboard {
  checkOptions(options, ["client", "authorize", "basePath", "readOnly", "redact", "jobs"]);
  return dashboardOf(options);
}

/** `signOut` is the cookie that ends a session, for a dashboard that has a sign-in of its own. */
export function dashboardOf(options: DashboardOptions, signOut?: string): Dashboard {
  const app = createApp(options, signOut);
  const basePath = options.basePath && new URL(options.basePath, "http://localhost").pathname.replace(/\/$/, "");

  const answer = async (request: Request, incoming?: MountedMessage) =>
    app.fetch(request, { incoming, base: basePath ?? incoming?.baseUrl ?? "" });
  const listener = getRequestListener(
    (request, { incoming, outgoing }) =>
      answer(realRequest(request, outgoing as ServerResponse), incoming as MountedMessage),
    {
      overrideGlobalObjects: false,
    },
  );

  return {
    fetch: (request) => answer(request),
    node(request: MountedMessage, response) {
      request.url = request.originalUrl ?? request.url;
      return listener(request, response);
    },
  };
}
