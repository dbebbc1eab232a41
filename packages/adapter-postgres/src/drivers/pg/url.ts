import { waysFor } from "@strandwork/sql";
import type pg from "pg";
import { type Demands, parseUrl } from "../../url.js";

/** One way to connect to a URL. */
export interface Way {
  config: pg.ClientConfig;
  demands: Demands;
}

/** In the order to try them. */
export function waysTo(given: string, field = "url"): Way[] {
  const { url, tls, ssl, negotiation, demands } = parseUrl(field, given);
  const way = (more: object): Way => ({
    config: {
      connectionString: url,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      fallback_application_name: "strandwork",
      ...more,
    },
    demands,
  });
  const enableChannelBinding = demands.channelBinding === "prefer" || demands.channelBinding === "require";
  const secure = way({ ssl, enableChannelBinding, sslnegotiation: negotiation });
  return waysFor(tls?.mode, secure, way(tls ? { ssl: false } : {}));
}

/** The server has no TLS, or its pg_hba.conf wants the other way. */
export function declinesWay(error: unknown): boolean {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === "28000" || message === "The server does not support SSL connections";
}
