import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, createReadStream, createWriteStream, readFileSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createGzip } from "node:zlib";
import { defineJob } from "@strandwork/core";

const options = { maxAttempts: 3, backoff: "200ms", keepCompleted: "10m" };

// Small files take a millisecond. An uneven pause leaves something to watch, and would shuffle unordered jobs.
const pause = (signal) => sleep(20 + Math.random() * 80, undefined, { signal });

export async function sha256(...streams) {
  const hash = createHash("sha256");
  await pipeline(...streams, hash);
  return hash.digest("hex");
}

export const manifestLine = (digest, name) => `${digest}  ${JSON.stringify(name)}\n`;

/** Any number run at once, in any order. */
export const compress = defineJob({
  name: "compress",
  ...options,
  async run({ source, target }, { signal }) {
    await pause(signal);
    await mkdir(dirname(target), { recursive: true });
    const partial = `${target}.${randomUUID().slice(0, 8)}`;
    await pipeline(createReadStream(source), createGzip(), createWriteStream(partial), { signal });
    await rename(partial, target);
  },
});

/** Appends to a file that other jobs share, with no lock and no sorting: its strand keeps the lines in order. */
export const checksum = defineJob({
  name: "checksum",
  ...options,
  async run({ source, name, manifest }, { signal }) {
    await pause(signal);
    const line = manifestLine(await sha256(createReadStream(source)), name);
    signal.throwIfAborted();
    // A job runs again if its worker dies after the write, and then its line is still the last.
    if (!readFileSync(manifest, "utf8").endsWith(line)) appendFileSync(manifest, line);
  },
});
