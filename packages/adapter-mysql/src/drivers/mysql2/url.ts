import { ValidationError } from "@strandwork/core";
import { type Tls, takeTls } from "@strandwork/sql";
import mysql from "mysql2";

/** The options of one of mysql2's named profiles, such as "Amazon RDS". */
function profile(name: string): Tls | undefined {
  const { ConnectionConfig } = mysql as unknown as { ConnectionConfig: { getSSLProfile(name: string): Tls } };
  try {
    return ConnectionConfig.getSSLProfile(name.replace(/^"(.*)"$/, "$1"));
  } catch {
    return undefined;
  }
}

export function configFor(given: string): mysql.ConnectionOptions {
  // The driver's own error for a bad URL would repeat it, password and all.
  if (!URL.canParse(given) || /%(?![0-9a-f]{2})/i.test(given))
    throw new ValidationError("url", "cannot be parsed; percent-encode any special character in the password");
  if (new URL(given).pathname.length < 2) throw new ValidationError("url", "names no database");
  const { url, tls } = takeTls("url", given, profile);
  return { uri: url, ssl: tls };
}
