import { readFileSync } from "node:fs";
import { ValidationError } from "@strandwork/core";

/** From weakest to strongest: encrypt, also check who signed the certificate, also check that it names the host. */
const [off, encrypt, verifySigner, verifyHost] = [0, 1, 2, 3];

const yesOrNo = (level: number) => ({ true: level, 1: level, yes: level, on: level, false: off, 0: off, no: off, off });

const modes: Record<string, number> = {
  ...yesOrNo(verifyHost),
  ...{ disable: off, disabled: off, none: off, allow: off, prefer: off, preferred: off },
  ...{ require: encrypt, required: encrypt, trust: encrypt, noverify: encrypt, skipverify: encrypt },
  ...{ verifyca: verifySigner, verifyfull: verifyHost, verifyidentity: verifyHost },
};

/** As the servers' own clients, JDBC, Go, Prisma and hosting services spell them, without case, `-` or `_`. */
const switches: Record<string, Record<string, number>> = {
  ssl: modes,
  tls: modes,
  sslmode: modes,
  usessl: yesOrNo(encrypt),
  requiressl: yesOrNo(encrypt),
  encrypt: yesOrNo(encrypt),
  verifyservercertificate: yesOrNo(verifySigner),
  sslverifycert: yesOrNo(verifySigner),
  sslverifyservercert: yesOrNo(verifyHost),
  sslverifyidentity: yesOrNo(verifyHost),
  sslaccept: { strict: verifyHost, acceptinvalidcerts: encrypt },
};

type File = "ca" | "cert" | "key";
const files: Record<string, File> = {
  sslca: "ca",
  sslrootcert: "ca",
  serversslcert: "ca",
  sslcert: "cert",
  sslkey: "key",
};

/** Options for the driver's TLS connection. */
export interface Tls extends Partial<Record<File, string>> {
  rejectUnauthorized?: boolean;
  verifyIdentity?: boolean;
}

const plain = (word: string) => word.toLowerCase().replace(/[-_]/g, "");
const lookUp = <T>(table: Record<string, T>, word: string) =>
  Object.hasOwn(table, plain(word)) ? table[plain(word)] : undefined;

/**
 * Takes what a URL's query says about TLS out of it, since a driver ignores the spellings that it does not know and
 * connects in plain text. `ownOptions` reads a value of `ssl` that is the driver's own, and no mode.
 */
export function takeTls(
  field: string,
  url: string,
  ownOptions: (value: string) => Tls | undefined = () => undefined,
): { url: string; tls: Tls | undefined } {
  const [, base, query = ""] = /^([^?]*)\??([^#]*)/s.exec(url) as string[];
  const refuse = (name: string, problem: string) => new ValidationError(field, `its ${name} ${problem}`);
  const kept: string[] = [];
  const levels: number[] = [];
  const found: Tls = {};
  let own: Tls | undefined;
  let unknown: string | undefined;
  for (const pair of query.split("&")) {
    const [name = "", value = ""] = [...new URLSearchParams(pair)][0] ?? [];
    const [choices, file] = [lookUp(switches, name), lookUp(files, name)];
    // As a template leaves it when its variable is unset.
    if ((choices || file) && pair.endsWith("=") && !value) continue;
    if (choices) {
      const level = lookUp(choices, value.trim() || "true");
      const options = name === "ssl" ? (ownOptions(value) ?? jsonOptions(value)) : undefined;
      if (level !== undefined) levels.push(level);
      else if (options) own = options;
      else throw refuse(name, "has a value that is not known; use sslmode=require, verify-ca, verify-full or disable");
    } else if (file) {
      found[file] = value;
    } else {
      const aboutTls = /ssl(?!negotiation)|tls|channel_binding/i.test(name);
      if (aboutTls && lookUp(modes, value) !== off) unknown = name;
      kept.push(pair);
    }
  }
  const rest = kept.some(Boolean) ? `${base}?${kept.join("&")}` : (base as string);
  const level = levels.length ? Math.max(...levels) : Object.keys(found).length && !own ? verifySigner : undefined;
  if (unknown && level === undefined && !own)
    throw refuse(
      unknown,
      "is not known, and would leave the connection unencrypted; add sslmode=require or verify-full",
    );
  if (!level && !own) return { url: rest, tls: undefined };

  const tls: Tls = { ...own };
  for (const [file, path] of Object.entries(found)) {
    // With no key beside it, `sslcert` is Prisma's name for the authority's certificate.
    const role = file === "cert" && !found.key && !found.ca ? "ca" : (file as File);
    try {
      tls[role] = path.startsWith("-----BEGIN") ? path : readFileSync(path, "utf8");
    } catch (error) {
      throw refuse("TLS file", `cannot be read: ${(error as Error).message}`);
    }
  }
  if (level === verifyHost || !own) tls.verifyIdentity = level === verifyHost;
  if (level && level >= verifySigner) tls.rejectUnauthorized = true;
  else if (!own) tls.rejectUnauthorized = tls.ca !== undefined;
  return { url: rest, tls };
}

function jsonOptions(value: string): Tls | undefined {
  try {
    return value.startsWith("{") ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}
