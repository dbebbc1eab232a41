import { chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { postgres } from "@strandwork/adapter-postgres";
import postgresJs from "postgres";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startServer } from "../../../scripts/servers/index.js";
import { clientOn, migrated, note, on, run, until } from "../../../test/adapters/support.js";
import { makeCertificates } from "../../../test/support/certificates.js";

/** Whether the pool's connections are encrypted. */
const encrypts = (url) =>
  clientOn(postgres({ url }))
    .backend.transact(async (tx) => {
      throw (await tx.query("select ssl from pg_stat_ssl where pid = pg_backend_pid()")).rows[0];
    }, 30_000)
    .catch((thrown) => (thrown instanceof Error ? Promise.reject(thrown) : thrown.ssl));

afterEach(() => vi.unstubAllEnvs());

const rules = `host all postgres 127.0.0.1/32 trust
hostssl all scram 127.0.0.1/32 scram-sha-256
hostnossl all unencrypted 127.0.0.1/32 scram-sha-256
host all clear 127.0.0.1/32 password
hostssl all app 127.0.0.1/32 cert`;

describe.skipIf(!on("postgres").length)("a PostgreSQL whose certificate names 127.0.0.1", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  let files: ReturnType<typeof makeCertificates>;
  beforeAll(async () => {
    files = makeCertificates();
    server = await startServer("postgres", { flags: ["--password_encryption=scram-sha-256"] });
    const [{ data_directory: folder }] = await run(server.url, "show data_directory");
    chownSync(files.key, statSync(folder).uid, statSync(folder).gid);
    const settings = { ssl: "on", ssl_ca_file: files.ca, ssl_cert_file: files.address, ssl_key_file: files.key };
    for (const [name, value] of Object.entries({ ...settings, ssl_max_protocol_version: "TLSv1.2" }))
      await run(server.url, `alter system set ${name} = '${value}'`);
    for (const role of ["scram", "unencrypted", "clear", "app"])
      await run(server.url, `create role ${role} login password 'secret'`);
    writeFileSync(join(folder, "pg_hba.conf"), rules);
    await server.restart();
  }, 120_000);
  afterAll(() => server?.stop().finally(files.remove));

  /** `user?query`, in which `$ca` and the like stand for files. */
  function urlOf(text) {
    const [user, query] = text.replace(/\$(\w+)/g, (_, name) => files[name]).split("?");
    return `${server.url.replace("postgres@", `${user || "postgres"}:secret@`)}?${query}`;
  }

  test.for([
    "?sslmode=no-verify",
    "?sslMode=require",
    "?ssl-mode=REQUIRED",
    "?ssl=require",
    "?requiressl=1",
    '?ssl={"rejectUnauthorized":false}',
    "?sslmode=require&uselibpqcompat=true",
    "?sslmode=prefer",
    "?ssl-ca=$ca",
    "?sslmode=verify-full&sslrootcert=$ca",
    "?sslmode=verify-ca&sslrootcert=$ca&host=localhost",
    "?sslmode=require&sslrootcert=$ca&gssencmode=disable&sslcompression=0&target_session_attrs=read-write",
    "scram?sslmode=allow",
    "scram?channel_binding=require",
    "scram?sslmode=require&sslrootcert=$ca&channel_binding=require&require_auth=scram-sha-256",
    "clear?sslmode=prefer&require_auth=!md5,!none&channel_binding=prefer",
    "app?sslrootcert=$ca&sslcert=$client&sslkey=$lockedKey&sslpassword=sesame",
  ])("%s is encrypted", async (text) => expect(await encrypts(urlOf(text))).toBe(true));

  test.for(["?", "?sslmode=disable", "?ssl=false", "?sslmode=allow", "unencrypted?sslmode=prefer"])(
    "%s is not encrypted",
    async (text) => expect(await encrypts(urlOf(text))).toBe(false),
  );

  test.for([
    ...["sslmode=verify-full", "ssl=true", "tls=true", "sslaccept=strict", "sslmode=disable&tls=1"].map((query) => [
      `?${query}`,
      /certificate/,
    ]),
    ["?sslrootcert=system", /certificate/],
    ["?sslmode=require", /sslmode=require checks the certificate.*no-verify/],
    ["?sslmode=verify-full&sslrootcert=$ca&host=localhost", /does not match/],
    ["?sslmode=verify-full&sslrootcert=$ca&sslcrl=$crl", /revoked/],
    ["?sslmode=no-verify&ssl_min_protocol_version=TLSv1.3", /protocol version/],
    ["?channel_binding=require", /channel_binding is require, but the server authenticates by none/],
    ["clear?channel_binding=require", /channel_binding is require, but the server authenticates by password/],
    ["unencrypted?sslmode=prefer&channel_binding=require", /pg_hba/],
    ["clear?require_auth=scram-sha-256", /require_auth does not permit .* password/],
    ["?require_auth=!none", /require_auth does not permit .* none/],
    ["?target_session_attrs=read-write&options=-c default_transaction_read_only=on", /target_session_attrs/],
  ])("%s does not connect", ([text, message]) => expect(encrypts(urlOf(text))).rejects.toThrow(message));

  test("the environment supplies what the URL leaves out", async () => {
    vi.stubEnv("PGSSLMODE", "verify-full");
    await expect(encrypts(server.url)).rejects.toThrow(/certificate/);
    expect(await encrypts(urlOf("?sslmode=disable"))).toBe(false);
    vi.stubEnv("PGSSLROOTCERT", files.ca);
    expect(await encrypts(server.url)).toBe(true);
    vi.stubEnv("PGCHANNELBINDING", "require");
    await expect(encrypts(server.url)).rejects.toThrow("channel_binding is require");
    vi.stubEnv("PGSSLMODE", "verify_nothing");
    expect(() => postgres({ url: server.url })).toThrow("the environment's PGSSLMODE has a value that is not known");
  });

  test.for(["pg", "postgres.js"])("the URL to listen on has its own TLS, with %s", async (driver) => {
    const sql = postgresJs(server.url);
    onTestFinished(() => sql.end());
    const name = driver.replace(".", "_");
    const listen = urlOf(`?ssl-mode=VERIFY_IDENTITY&ssl-ca=$ca&application_name=${name}`);
    const client = await migrated(postgres({ ...(driver === "pg" ? { url: server.url } : { sql }), listen }));
    await client.startWorker({ jobs: [note.withHandler(() => {})] });
    const query = `select ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = '${name}'`;
    await until(async () => expect(await run(server.url, query)).toEqual([{ ssl: true }]));
    for (const source of [{ url: server.url }, { sql }])
      expect(() => postgres({ ...source, listen: `${server.url}?tls=maybe` })).toThrow("Invalid listen: its tls");
  });
});

test.for(on("postgres"))("a server without TLS is refused only if the URL demands it", async ({ url }, { skip }) => {
  skip((await run(url, "show ssl"))[0].ssl === "on");
  for (const mode of ["prefer", "allow"]) expect(await encrypts(`${url}?sslmode=${mode}`)).toBe(false);
  for (const query of ["sslmode=require", "sslrootcert=system", "sslmode=prefer&channel_binding=require"])
    await expect(encrypts(`${url}?${query}`)).rejects.toThrow("does not support SSL");
});

test.for([
  ["sslmode=requier", "its sslmode has a value that is not known"],
  ["sslmode=verify-ca", "its sslmode needs an authority"],
  ["sslmode=require&sslrootcert=system", "its sslrootcert is system, which needs sslmode=verify-full"],
  ["sslmode=require&sslrootcert=/no/such.pem", "its sslrootcert cannot be read"],
  ["sslmode=disable&channel_binding=require", "its channel_binding needs sslmode=require"],
  ["sslmode=prefer&sslnegotiation=direct", "its sslnegotiation needs sslmode=require"],
  ["sslmode=verify-full&sslcrldir=revoked", "its sslcrldir is not known or not supported"],
  ["gssencmode=require", "its gssencmode is supported only as disable or prefer"],
  ["sslcertmode=require", "its sslcertmode is supported only as allow"],
  ["target_session_attrs=standby", "its target_session_attrs is supported only as"],
  ["require_auth=md5,!none", "its require_auth must list"],
  ["requirepeer=postgres", "its requirepeer is not supported"],
])("%s is refused by name", ([query, message]) => {
  expect(() => postgres({ url: `postgres://app:secret@127.0.0.1/shop?${query}` })).toThrow(message);
});
