import { createReadStream } from "node:fs";
import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { createGunzip } from "node:zlib";
import { checksum, compress, manifestLine, sha256 } from "./jobs.js";

export async function listFiles(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile()).map((e) => relative(folder, join(e.parentPath, e.name)));
  if (names.length === 0) throw new Error(`There are no files in ${folder}`);
  return names.sort();
}

/** Lays out the output: a .gz for each file, and a manifest of checksums for each directory. */
export async function planArchive(folder, names, output) {
  const directories = [...new Set(names.map(dirname))];
  const manifests = new Map(directories.map((name, i) => [name, join(output, `manifest-${i + 1}.txt`)]));
  await mkdir(output, { recursive: true });
  for (const manifest of manifests.values()) await writeFile(manifest, "");
  const files = names.map((name) => ({
    name,
    source: join(folder, name),
    target: join(output, "files", `${name}.gz`),
    manifest: manifests.get(dirname(name)),
  }));
  return { files, manifests: [...manifests.values()] };
}

export const jobsFor = ({ files }, queue) =>
  files.flatMap(({ name, source, target, manifest }) => [
    { job: compress, payload: { source, target }, options: { queue } },
    { job: checksum, payload: { name, source, manifest }, options: { queue, strand: manifest } },
  ]);

/** Trusts nothing that the queue says: it unpacks every output, and compares it with its source and its manifest. */
export async function verifyArchive({ files, manifests }) {
  const expected = new Map(manifests.map((manifest) => [manifest, ""]));
  const bytes = { source: 0, compressed: 0 };
  for (const { name, source, target, manifest } of files) {
    const digest = await sha256(createReadStream(target), createGunzip());
    if (digest !== (await sha256(createReadStream(source)))) throw new Error(`${target} differs from its source`);
    expected.set(manifest, expected.get(manifest) + manifestLine(digest, name));
    bytes.source += (await stat(source)).size;
    bytes.compressed += (await stat(target)).size;
  }
  for (const [manifest, text] of expected) {
    if ((await readFile(manifest, "utf8")) !== text) throw new Error(`${manifest} is incomplete or out of order`);
  }
  return bytes;
}
