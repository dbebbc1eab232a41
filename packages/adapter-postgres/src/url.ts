import { isIP } from "node:net";
import { type Setting, type Tls, takeTls, UrlQuery } from "@strandwork/sql";

/** The environment variables that libpq reads for the settings below. */
const variables = {
  sslmode: "PGSSLMODE",
  requiressl: "PGREQUIRESSL",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslcrl: "PGSSLCRL",
  sslcrldir: "PGSSLCRLDIR",
  sslcertmode: "PGSSLCERTMODE",
  sslsni: "PGSSLSNI",
  sslnegotiation: "PGSSLNEGOTIATION",
  sslminprotocolversion: "PGSSLMINPROTOCOLVERSION",
  sslmaxprotocolversion: "PGSSLMAXPROTOCOLVERSION",
  channelbinding: "PGCHANNELBINDING",
  requireauth: "PGREQUIREAUTH",
  requirepeer: "PGREQUIREPEER",
  gssencmode: "PGGSSENCMODE",
  targetsessionattrs: "PGTARGETSESSIONATTRS",
};

const methods = ["password", "md5", "scram-sha-256", "gss", "sspi", "oauth", "none"];

/** What a URL demands of the server, beside TLS. */
export interface Demands {
  /** `disable`, `prefer` or `require`. */
  channelBinding: string | undefined;
  /** The ways to authenticate that `require_auth` permits. */
  methods: string[] | undefined;
  /** `any`, `read-write` or `primary`. */
  target: string | undefined;
  /** Whether the certificate is checked only because of `sslmode=require`, where libpq would not check it. */
  strictRequire: boolean;
}

export interface ParsedUrl {
  /** With only the settings that are left to the driver. */
  url: string;
  tls: Tls | undefined;
  /** Node's options for that TLS. */
  ssl: object;
  /** `postgres` or `direct`. */
  negotiation: string | undefined;
  demands: Demands;
}

function permitted(query: UrlQuery, setting: Setting): string[] {
  const words = setting.value.split(",");
  const negated = setting.value.startsWith("!");
  const listed = methods.filter((method) => words.includes(negated ? `!${method}` : method));
  if (listed.length < words.length) throw query.refusal(setting, `must list some of ${methods.join(", ")}`);
  return negated ? methods.filter((method) => !listed.includes(method)) : listed;
}

function refuseUnsupported(query: UrlQuery) {
  query.takeOneOf("gssencmode", "disable", "prefer");
  query.takeOneOf("sslcertmode", "allow");
  query.takeOneOf("sslsni", "1");
  const setting = query.take("requirepeer", "service", "hostaddr");
  if (setting) throw query.refusal(setting, "is not supported, and is too important to ignore");
}

/** Reads the settings of libpq that keep a connection safe, most of which a driver would ignore. */
export function parseUrl(field: string, given: string): ParsedUrl {
  const query = new UrlQuery(field, given, variables);
  refuseUnsupported(query);
  const binding = query.takeOneOf("channelbinding", "disable", "prefer", "require");
  const negotiation = query.takeOneOf("sslnegotiation", "postgres", "direct");
  const target = query.takeOneOf("targetsessionattrs", "any", "read-write", "primary")?.value;
  const auth = query.take("requireauth");
  const likeLibpq = query.take("uselibpqcompat")?.value === "true";
  const direct = negotiation?.value === "direct" ? negotiation : undefined;
  const needsTls = direct ?? (binding?.value === "require" ? binding : undefined);
  const tls = takeTls(query, { revokes: true, implied: direct ? "verifyHost" : needsTls && "encrypt" });
  if (needsTls && (tls?.mode === "off" || (direct && (tls?.mode === "allow" || tls?.mode === "prefer"))))
    throw query.refusal(needsTls, "needs sslmode=require or verify-full");
  if (needsTls && (tls?.mode === "allow" || tls?.mode === "prefer")) tls.mode = "encrypt";

  // pg 8 checks the certificate here. The queue must not accept a server that the application's own pool would refuse.
  const strictRequire =
    /^(sslmode|PGSSLMODE)$/.test(tls?.chosenBy?.spelling ?? "") &&
    tls?.chosenBy?.value === "require" &&
    tls.options.rejectUnauthorized === false &&
    !likeLibpq;
  const anyHost = tls?.checksHost === false && !strictRequire;
  // Older drivers do not tell TLS an IP address, and Node then checks the name "localhost".
  const { hostname, searchParams } = new URL(given.replace("@/", "@localhost/"));
  const host = searchParams.get("host") ?? hostname.replace(/^\[|\]$/g, "");
  const ssl = {
    ...(isIP(host) && { host }),
    ...tls?.options,
    ...(strictRequire && { rejectUnauthorized: true }),
    ...(anyHost && { checkServerIdentity: () => undefined }),
  };
  const demands = { channelBinding: binding?.value, methods: auth && permitted(query, auth), target, strictRequire };
  return { url: query.url, tls, ssl, negotiation: negotiation?.value, demands };
}
