// A Python program enqueues a job with its standard library alone. This one always uses a temporary SQLite file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sqlite } from "@strandwork/adapter-sqlite";
import { createClient, defineJob } from "@strandwork/core";

const folder = mkdtempSync(join(tmpdir(), "strandwork-example-"));
const filename = join(folder, "jobs.db");
const client = createClient({ backend: sqlite({ filename }) });
await client.migrate();

execFileSync("python3", [fileURLToPath(new URL("producer.py", import.meta.url)), filename]);

const resized = [];
const resize = defineJob({ name: "resize", run: ({ file }) => void resized.push(file) });
const worker = await client.startWorker({ jobs: [resize] });
await worker.idle();
console.log("Resized", resized);
assert.deepEqual(resized, ["café.png"]);

await client.close();
rmSync(folder, { recursive: true });
