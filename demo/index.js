import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serveDashboard } from "@strandwork/dashboard";
import { connect } from "../examples/connect.js";
import { jobsFor, listFiles, planArchive, verifyArchive } from "./archive.js";
import { Crew } from "./crew.js";
import { compress } from "./jobs.js";
import { say, showProgress } from "./screen.js";

const usage = `Usage: npm run demo -- [folder] [--dashboard] [--port N] [--keep]

Compresses and checksums every file of a folder on two worker processes, one of which is killed.
DATABASE_URL picks the database; the default is a temporary SQLite file.

  --dashboard  serve the dashboard, and keep the workers busy until Ctrl-C
  --port N     the dashboard's port (default: any free one)
  --keep       keep the output`;

const interrupt = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interrupt.abort());
const pause = (ms) => sleep(ms, undefined, { signal: interrupt.signal });

// A queue of its own keeps the demo apart from whatever else the database holds.
const queue = `demo-${randomUUID().slice(0, 8)}`;
const crew = new Crew(queue);

async function drain(client, onProgress) {
  for (;;) {
    const left = await client.jobs.count({ queue, state: ["blocked", "ready", "running", "scheduled"] });
    onProgress?.(left);
    if (left === 0) return;
    if (crew.size === 0) throw new Error("Every worker has exited");
    await pause(100);
  }
}

async function archiveThroughACrash(client, archive, output) {
  const jobs = jobsFor(archive, queue);
  const fate = { fatalJob: Math.ceil(jobs.length / 5), shortStraw: join(output, "short-straw") };
  await Promise.all([crew.hire(fate), crew.hire(fate)]);
  await client.enqueueMany(jobs);
  say(`Enqueued ${jobs.length} jobs. The checksums are on ${archive.manifests.length} strand(s), one per directory.`);
  await drain(client, (left) => showProgress(jobs.length - left, jobs.length));

  const [failed] = await client.jobs.list({ queue, state: "failed" }, { limit: 1 });
  if (failed) throw new Error(`Job ${failed.id} failed: ${JSON.stringify(failed.errors.at(-1).message)}`);
  const bytes = await verifyArchive(archive);
  say(`Verified from the output: all ${archive.files.length} files unpack to their sources. None was lost.`);
  say(`Each manifest lists its files once, in enqueue order. ${bytes.source} bytes became ${bytes.compressed}.`);
}

/** Gives the dashboard something to show, with a job that fails in each round. */
async function keepBusy(client, plan, output) {
  await crew.hire();
  const live = join(output, "live");
  const missing = { source: join(live, "missing.txt"), target: join(live, "missing.txt.gz") };
  for (;;) {
    await client.enqueueMany(jobsFor(await plan(live), queue));
    await client.enqueue(compress, missing, { queue, backoff: "1s", keepFailed: "10m" });
    await drain(client);
  }
}

async function main() {
  const flag = { type: "boolean" };
  const { values, positionals } = parseArgs({
    options: { dashboard: flag, keep: flag, help: flag, port: { type: "string", default: "0" } },
    allowPositionals: true,
  });
  if (values.help) return say(usage);
  if (positionals.length > 1) throw new Error(`Expected one folder.\n${usage}`);
  const ownSource = fileURLToPath(new URL("../packages/core/src", import.meta.url));
  const folder = resolve(process.env.INIT_CWD ?? "", positionals[0] ?? ownSource);
  const names = await listFiles(folder);
  const plan = (output) => planArchive(folder, names, output);

  const client = await connect();
  const output = await mkdtemp(join(tmpdir(), "strandwork-demo-"));
  let dashboard;
  try {
    say(`Archiving ${names.length} files of ${folder}, with the queue in ${client.backend.name}.`);
    if (values.dashboard) {
      dashboard = await serveDashboard({ client, port: Number(values.port) });
      say(`Dashboard: ${dashboard.url}`);
    }
    await archiveThroughACrash(client, await plan(output), output);
    if (dashboard) {
      say(`Jobs keep coming until Ctrl-C. Watch them at ${dashboard.url}`);
      await keepBusy(client, plan, output).catch((error) => {
        if (!interrupt.signal.aborted) throw error;
      });
    }
  } finally {
    await Promise.all([crew.dismiss(), dashboard?.close()]);
    if (values.keep) say(`The output is in ${output}`);
    else await rm(output, { recursive: true, force: true });
    await client.jobs.destroy({ queue }).finally(() => client.close());
  }
}

await main().catch((error) => {
  console.error(interrupt.signal.aborted ? "\nInterrupted." : `The demo failed: ${error.message}`);
  process.exitCode = 1;
});
