import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { promisify } from "node:util";
import { dashboardOf } from "./create-dashboard.js";
import { checkOptions, type DashboardOptions } from "./options.js";
import { TokenGate } from "./token-gate.js";

export interface ServeDashboardOptions extends Pick<DashboardOptions, "client" | "readOnly" | "redact" | "jobs"> {
  /** Default `"127.0.0.1"`. */
  host?: string;
  /** Default: any free port. */
  port?: number;
  /** Default: a random one. */
  token?: string;
}

export interface DashboardServer {
  /** Ready to open: it holds the token. */
  url: string;
  /** Stops the server, and leaves the client open. */
  close(): Promise<void>;
}

const loopbackOf: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export async function serveDashboard(options: ServeDashboardOptions): Promise<DashboardServer> {
  checkOptions(options, ["client", "host", "port", "token", "readOnly", "redact", "jobs"]);
  const { host = "127.0.0.1", port = 0, token = randomBytes(24).toString("base64url"), ...rest } = options;
  const gate = new TokenGate(token);
  const dashboard = dashboardOf({ ...rest, authorize: (request) => gate.authorize(request) }, gate.signOutCookie);
  const server = createServer((request, response) => {
    const cookie = gate.cookieFor(request.url ?? "");
    if (cookie) response.setHeader("set-cookie", cookie);
    void dashboard.node(request, response);
  });
  await once(server.listen(port, host), "listening");

  const shown = loopbackOf[host] ?? host;
  const origin = `http://${isIPv6(shown) ? `[${shown}]` : shown}:${(server.address() as AddressInfo).port}`;
  let closed: Promise<void> | undefined;
  return {
    url: `${origin}/?${new URLSearchParams({ token })}`,
    close() {
      closed ??= promisify(server.close).call(server);
      server.closeAllConnections();
      return closed;
    },
  };
}
