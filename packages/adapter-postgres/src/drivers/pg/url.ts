import { takeTls } from "@strandwork/sql";
import type pg from "pg";

/** Whether pg turns TLS on for this URL by itself. Its rules then hold, as they do for the application's own pool. */
function driverEncrypts(url: string): boolean {
  const query = new URLSearchParams(url.split("?")[1]);
  const mode = query.get("sslmode");
  if (mode) return mode !== "disable";
  const others = ["sslcert", "sslkey", "sslrootcert"].some((name) => query.get(name));
  return (
    others || query.get("sslnegotiation") === "direct" || ["true", "1", "no-verify"].includes(query.get("ssl") ?? "")
  );
}

function tlsOf(given: string, field: string): pg.ClientConfig {
  if (driverEncrypts(given)) return { connectionString: given };
  const { url, tls } = takeTls(field, given);
  // pg takes the text of `ssl=false` for a yes.
  if (!tls) return /[?&]ssl=[^&]/.test(given) ? { connectionString: url, ssl: false } : { connectionString: given };
  const { verifyIdentity, ...ssl } = tls;
  // Options given as JSON keep Node's own default, which checks the host.
  const anyHost = verifyIdentity === false ? { checkServerIdentity: () => undefined } : {};
  return { connectionString: url, ssl: { ...ssl, ...anyHost } };
}

export const configFor = (url: string, field = "url"): pg.ClientConfig => ({
  ...tlsOf(url, field),
  connectionTimeoutMillis: 10_000,
  keepAlive: true,
  fallback_application_name: "strandwork",
});
