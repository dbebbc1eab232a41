import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The paths of an authority, of certificates that it has signed for one `key`, and of a list that revokes `address`. */
export function makeCertificates() {
  const cwd = mkdtempSync(join(tmpdir(), "strandwork-tls-"));
  chmodSync(cwd, 0o755);
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd, stdio: "pipe" });
  const newKey = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
  openssl(`req -x509 ${newKey} -subj /CN=authority -keyout ca-key -out ca`);
  openssl(`req ${newKey} -subj /CN=app -keyout key -out request`);
  for (const [name, host] of [
    ["localhost", "DNS:localhost"],
    ["address", "IP:127.0.0.1"],
    ["client", "DNS:app"],
  ]) {
    writeFileSync(join(cwd, "extensions"), `subjectAltName=${host}`);
    openssl(`x509 -req -in request -CA ca -CAkey ca-key -CAcreateserial -extfile extensions -out ${name}`);
  }
  openssl("pkey -in key -aes256 -passout pass:sesame -out lockedKey");
  writeFileSync(join(cwd, "index"), "");
  writeFileSync(join(cwd, "config"), "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256");
  openssl("ca -config config -cert ca -keyfile ca-key -revoke address");
  openssl("ca -config config -cert ca -keyfile ca-key -gencrl -crldays 1 -out crl");
  const names = ["ca", "key", "lockedKey", "localhost", "address", "client", "crl"];
  return {
    ...Object.fromEntries(names.map((name) => [name, join(cwd, name)])),
    remove: () => rmSync(cwd, { recursive: true }),
  };
}
