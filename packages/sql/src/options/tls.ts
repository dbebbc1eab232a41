import { readFileSync } from "node:fs";
import type { SecureVersion } from "node:tls";
import { plain, type Setting, type UrlQuery } from "./url-query.js";

/** From weakest to strongest. The last two also check who signed the certificate, and then that it names the host. */
const order = ["off", "allow", "prefer", "encrypt", "verifySigner", "verifyHost"] as const;
export type TlsMode = (typeof order)[number];

const all = (mode: TlsMode, words: string) => Object.fromEntries(words.split(" ").map((word) => [word, mode]));
const yesOrNo = (mode: TlsMode) => ({ ...all(mode, "true 1 yes on"), ...all("off", "false 0 no off") });

const modes = {
  ...yesOrNo("verifyHost"),
  ...all("off", "disable disabled none"),
  ...all("allow", "allow"),
  ...all("prefer", "prefer preferred"),
  ...all("encrypt", "require required trust noverify skipverify"),
  ...all("verifySigner", "verifyca"),
  ...all("verifyHost", "verifyfull verifyidentity"),
};

/** As the servers' own clients, JDBC, Go, Prisma and hosting services spell them. */
const switches: Record<string, Record<string, TlsMode>> = {
  ssl: modes,
  tls: modes,
  sslmode: modes,
  usessl: yesOrNo("encrypt"),
  requiressl: yesOrNo("encrypt"),
  encrypt: yesOrNo("encrypt"),
  verifyservercertificate: yesOrNo("verifySigner"),
  sslverifycert: yesOrNo("verifySigner"),
  sslverifyservercert: yesOrNo("verifyHost"),
  sslverifyidentity: yesOrNo("verifyHost"),
  sslaccept: { strict: "verifyHost", acceptinvalidcerts: "encrypt" },
};

const versions: SecureVersion[] = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];

/** Options of Node's TLS, which every driver passes on. */
export interface TlsOptions {
  ca?: string;
  cert?: string;
  key?: string;
  crl?: string;
  passphrase?: string;
  ciphers?: string;
  minVersion?: SecureVersion;
  maxVersion?: SecureVersion;
  rejectUnauthorized?: boolean;
}

export interface Tls {
  mode: TlsMode;
  options: TlsOptions;
  /** Undefined if the options are the driver's own, and so is the choice. */
  checksHost: boolean | undefined;
  /** The switch that chose the mode. */
  chosenBy: Setting | undefined;
}

export interface TlsRules {
  /** Reads a value of `ssl` that is the driver's own, and no mode. */
  ownOptions?(value: string): TlsOptions | undefined;
  /** Whether the driver passes on a list of revoked certificates. */
  revokes?: boolean;
  /** The mode if no setting gives one. */
  implied?: TlsMode;
}

const lookUp = <T>(table: Record<string, T>, word: string) => (Object.hasOwn(table, word) ? table[word] : undefined);

function jsonOptions(value: string): TlsOptions | undefined {
  try {
    return value.startsWith("{") ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

/** If switches disagree, the strictest wins. */
function takeSwitches(query: UrlQuery, rules: TlsRules) {
  let own: TlsOptions | undefined;
  let mode: TlsMode | undefined;
  let chosenBy: Setting | undefined;
  for (const setting of query.takeAll((name) => Object.hasOwn(switches, name))) {
    const { name, value } = setting;
    const asked = lookUp(switches[name] ?? {}, plain(value.trim() || "true"));
    const options = !asked && name === "ssl" ? (rules.ownOptions?.(value) ?? jsonOptions(value)) : undefined;
    if (options) own = options;
    else if (!asked)
      throw query.refusal(setting, "has a value that is not known; use sslmode=require, verify-full or disable");
    else if (!mode || order.indexOf(asked) > order.indexOf(mode)) [mode, chosenBy] = [asked, setting];
  }
  return { own, mode, chosenBy };
}

function takeProtocol(query: UrlQuery): TlsOptions {
  function listed(...names: string[]): SecureVersion[] {
    const setting = query.take(...names);
    if (!setting) return [];
    const asked = setting.value.split(",").map((word) => word.trim().toLowerCase());
    const known = versions.filter((version) => asked.includes(version.toLowerCase()));
    if (known.length === asked.length) return known;
    throw query.refusal(setting, "has a value that is not known; use TLSv1.2 or TLSv1.3");
  }
  const allowed = listed("tlsversion", "tlsversions", "enabledtlsprotocols");
  const minVersion = listed("sslminprotocolversion")[0] ?? allowed[0];
  const maxVersion = listed("sslmaxprotocolversion")[0] ?? allowed.at(-1);
  const ciphers = [query.take("sslcipher"), query.take("tlsciphersuites")].flatMap((one) => one?.value ?? []).join(":");
  const passphrase = query.take("sslpassword")?.value;
  return {
    ...(minVersion && { minVersion }),
    ...(maxVersion && { maxVersion }),
    ...(ciphers && { ciphers }),
    ...(passphrase && { passphrase }),
  };
}

function takeFiles(query: UrlQuery, { revokes }: TlsRules) {
  const ca = query.take("sslca", "sslrootcert", "serversslcert");
  const [cert, key] = [query.take("sslcert"), query.take("sslkey")];
  const crl = revokes ? query.take("sslcrl") : undefined;
  // With no key beside it, `sslcert` is Prisma's name for the authority's certificate.
  return ca || key ? { ca, cert, key, crl } : { ca: cert, crl };
}

function read(query: UrlQuery, file: Setting): string {
  try {
    return file.value.startsWith("-----BEGIN") ? file.value : readFileSync(file.value, "utf8");
  } catch (error) {
    throw query.refusal(file, `cannot be read: ${(error as Error).message}`);
  }
}

function refuseTheRest(query: UrlQuery) {
  for (const setting of query.takeAll((name) => /ssl|tls|cert|(key|trust)store|channelbinding/.test(name))) {
    const unused = /^ssl(compression|fipsmode)$/.test(setting.name) && lookUp(modes, plain(setting.value)) === "off";
    if (!unused) throw query.refusal(setting, "is not known or not supported, and is too important to ignore");
  }
}

/**
 * Takes all that a URL says about TLS out of it, since a driver ignores the spellings that it does not know and
 * connects in plain text. Gives undefined if it says nothing.
 */
export function takeTls(query: UrlQuery, rules: TlsRules = {}): Tls | undefined {
  const { own, mode: asked, chosenBy } = takeSwitches(query, rules);
  const files = takeFiles(query, rules);
  const options = { ...own, ...takeProtocol(query) };
  refuseTheRest(query);

  const system = files.ca?.value === "system" ? files.ca : undefined;
  if (system && asked && asked !== "verifyHost")
    throw query.refusal(system, "is system, which needs sslmode=verify-full: anyone can get a public certificate");
  const named = Object.values(files).filter((file) => file !== undefined);
  let mode = system ? "verifyHost" : asked;
  if (own && order.indexOf(mode ?? "off") < order.indexOf("encrypt")) mode = "encrypt";
  if (named.some(({ pair }) => pair)) mode ??= "encrypt";
  mode ??= rules.implied ?? (named.length || Object.keys(options).length ? "prefer" : undefined);
  if (!mode) return undefined;
  if (mode === "off") return { mode, options: {}, checksHost: false, chosenBy };

  for (const role of ["ca", "cert", "key", "crl"] as const) {
    const file = files[role];
    if (file && file !== system) options[role] = read(query, file);
  }
  if (chosenBy && mode === "verifySigner" && !options.ca)
    throw query.refusal(
      chosenBy,
      "needs an authority to check the certificate: add ssl-ca, or use sslmode=verify-full",
    );
  if (mode === "verifySigner" || mode === "verifyHost") options.rejectUnauthorized = true;
  else if (!own) options.rejectUnauthorized = options.ca !== undefined;
  if (files.crl && options.rejectUnauthorized === false)
    throw query.refusal(files.crl, "has no effect unless the certificate is checked: add sslrootcert");
  return { mode, options, checksHost: mode === "verifyHost" || (own ? undefined : false), chosenBy };
}
