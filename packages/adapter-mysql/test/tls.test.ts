import { existsSync } from "node:fs";
import { mysql } from "@strandwork/adapter-mysql";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startServer } from "../../../scripts/servers/index.js";
import { clientOn, on, run } from "../../../test/adapters/support.js";
import { makeCertificates } from "../../../test/support/certificates.js";

/** Whether the pool's connections are encrypted. */
async function encrypts(url) {
  const looked = clientOn(mysql({ url })).backend.transact(async (tx) => {
    throw { cipher: (await tx.query("show session status like 'Ssl_cipher'"))[0][0].Value };
  }, 30_000);
  return looked.catch((thrown) => (thrown instanceof Error ? Promise.reject(thrown) : thrown.cipher !== ""));
}

const encrypting = [
  "ssl-mode=REQUIRED",
  "sslmode=require",
  "sslMode=REQUIRED",
  "ssl_mode=required",
  "useSSL=true",
  "requireSSL=true&verifyServerCertificate=false",
  "sslaccept=accept_invalid_certs",
  "tls=skip-verify",
  "ssl=false&ssl-mode=REQUIRED",
  'ssl={"rejectUnauthorized":false}',
];
const verifying = [
  "ssl=true",
  "ssl=1",
  "ssl",
  "tls=true",
  "sslaccept=strict",
  "sslmode=verify-full",
  "ssl={}",
  "ssl=Amazon RDS",
];

// MySQL makes itself a certificate when it first starts, signed by an authority of its own.
describe.for(on("mysql"))("a URL for MySQL", ({ url }) => {
  test.for([...encrypting, "ssl-mode=PREFERRED"])("with %s is encrypted", async (query) => {
    expect(await encrypts(`${url}?${query}`)).toBe(true);
  });

  test.for(verifying)("with %s refuses a certificate from an unknown authority", async (query) => {
    await expect(encrypts(`${url}?${query}`)).rejects.toThrow(/certificate/);
  });

  test.for(["", "ssl=", "ssl=false", "ssl-mode=DISABLED", "useSSL=false"])(
    "with '%s' is not encrypted",
    async (query) => {
      expect(await encrypts(`${url}?${query}`)).toBe(false);
    },
  );

  test("trusts the authority that it names, and checks the host if it says to", async ({ skip }) => {
    const [{ ca }] = await run(url, "select concat(@@datadir, 'ca.pem') as ca");
    skip(!existsSync(ca), "the server's files are on another machine");
    for (const query of [`ssl-ca=${ca}`, `ssl-mode=VERIFY_CA&ssl-ca=${ca}`, `sslcert=${ca}`])
      expect(await encrypts(`${url}?${query}`)).toBe(true);
    await expect(encrypts(`${url}?ssl-mode=VERIFY_IDENTITY&ssl-ca=${ca}`)).rejects.toThrow(/does not match/);
  });
});

test.for(on("mariadb"))("a server without TLS is refused when the URL demands it", async ({ url }, { skip }) => {
  skip((await run(url, "select @@have_ssl as tls"))[0].tls === "YES");
  for (const query of [...encrypting, ...verifying])
    await expect(encrypts(`${url}?${query}`)).rejects.toThrow("does not support secure conn");
  expect(await encrypts(`${url}?ssl-mode=PREFERRED`)).toBe(false);
});

describe.skipIf(!on("mariadb").length)("a server whose certificate names only localhost, or only its address", () => {
  let files: ReturnType<typeof makeCertificates>;
  const urls: Record<string, string> = {};
  const stops = [];
  beforeAll(async () => {
    files = makeCertificates();
    for (const name of ["localhost", "address"]) {
      const flags = [`--ssl-ca=${files.ca}`, `--ssl-cert=${files[name]}`, `--ssl-key=${files.key}`];
      const { url, stop } = await startServer("mariadb", { flags });
      stops.push(stop);
      urls[name] = url;
    }
  }, 240_000);
  afterAll(() => Promise.all([...stops.map((stop) => stop()), files?.remove()]));

  test("VERIFY_IDENTITY checks the address that the URL has", async () => {
    const query = `ssl-mode=VERIFY_IDENTITY&ssl-ca=${files.ca}`;
    expect(await encrypts(`${urls.address}?${query}`)).toBe(true);
    await expect(encrypts(`${urls.localhost}?${query}`)).rejects.toThrow(/does not match.*127\.0\.0\.1/);
    expect(await encrypts(`${urls.localhost.replace("127.0.0.1", "localhost")}?${query}`)).toBe(true);
  });

  test("tls-version and ssl-cipher are obeyed, and the client's certificate is shown", async () => {
    const cipher = "ECDHE-ECDSA-AES128-GCM-SHA256";
    for (const host of ["localhost", "127.0.0.1"]) {
      await run(urls.address, `create user app@'${host}' require cipher '${cipher}' and subject '/CN=app'`);
      await run(urls.address, `grant all on strandwork.* to app@'${host}'`);
    }
    const url = `${urls.address.replace("root@", "app@")}?ssl-cert=${files.client}&ssl-key=${files.key}`;
    expect(await encrypts(`${url}&tls-version=TLSv1.2&ssl-cipher=${cipher}`)).toBe(true);
    await expect(encrypts(`${url}&ssl-cipher=${cipher}`)).rejects.toThrow("Access denied");
  });
});

test.for([
  ["ssl-mode=REQUIERD", "its ssl-mode has a value that is not known"],
  ["tls=custom", "its tls has a value that is not known"],
  ["ssl={broken", "its ssl has a value that is not known"],
  ["sslidentity=client.p12", "its sslidentity is not known"],
  ["ssl-mode=REQUIRED&sslidentity=client.p12", "its sslidentity is not known"],
  ["ssl-mode=REQUIRED&ssl-crl=revoked.pem", "its ssl-crl is not known or not supported"],
  ["useSSL=true&trustCertificateKeyStoreUrl=file:store", "its trustCertificateKeyStoreUrl is not known"],
  ["ssl-mode=VERIFY_CA", "its ssl-mode needs an authority"],
  ["useSSL=true&verifyServerCertificate=true", "its verifyServerCertificate needs an authority"],
  ["tls-version=TLSv2", "its tls-version has a value that is not known"],
  ["ssl-ca=/no/such.pem", "/no/such.pem"],
])("%s is refused by name", ([query, message]) => {
  expect(() => mysql({ url: `mysql://app:secret@127.0.0.1/shop?${query}` })).toThrow(message);
});
