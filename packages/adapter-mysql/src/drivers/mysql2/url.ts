import net from "node:net";
import { ValidationError } from "@strandwork/core";
import { type TlsOptions, takeTls, UrlQuery, waysFor } from "@strandwork/sql";
import mysql from "mysql2";

/** The options of one of mysql2's named profiles, such as "Amazon RDS". */
function profile(name: string): TlsOptions | undefined {
  const { ConnectionConfig } = mysql as unknown as { ConnectionConfig: { getSSLProfile(name: string): TlsOptions } };
  try {
    return ConnectionConfig.getSSLProfile(name.replace(/^"(.*)"$/, "$1"));
  } catch {
    return undefined;
  }
}

/** mysql2 does not tell TLS an IP address. Node then checks the socket's `_host`, or "localhost" if it has none. */
function namedSocket({ config: { host, port } }: { config: { host: string; port: number } }) {
  return Object.assign(net.connect({ host, port, noDelay: true, keepAlive: true }), { _host: host });
}

/** The ways to connect, in the order to try them. */
export function configsFor(given: string): mysql.ConnectionOptions[] {
  // The driver's own error for a bad URL would repeat it, password and all.
  if (!URL.canParse(given) || /%(?![0-9a-f]{2})/i.test(given))
    throw new ValidationError("url", "cannot be parsed; percent-encode any special character in the password");
  const { pathname, hostname, searchParams } = new URL(given);
  if (pathname.length < 2) throw new ValidationError("url", "names no database");
  const query = new UrlQuery("url", given);
  const tls = takeTls(query, { ownOptions: profile });
  const ssl = { ...tls?.options, ...(tls?.checksHost !== undefined && { verifyIdentity: tls.checksHost }) };
  const byAddress = net.isIP(hostname.replace(/^\[|\]$/g, "")) && !searchParams.has("socketPath");
  const stream = ssl.verifyIdentity && byAddress ? namedSocket : undefined;
  return waysFor<mysql.ConnectionOptions>(tls?.mode, { uri: query.url, ssl, stream }, { uri: query.url });
}

/** The server has no TLS, takes nothing else (3159), or requires it of this user (1045). */
export function declinesWay(error: unknown): boolean {
  const { code, errno } = error as NodeJS.ErrnoException;
  return code === "HANDSHAKE_NO_SSL_SUPPORT" || errno === 3159 || errno === 1045;
}
