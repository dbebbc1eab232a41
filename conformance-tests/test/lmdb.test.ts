import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient, defineJob } from "@strandwork/core";
import { backendFrom, tables } from "@strandwork/core/backend";
import { storeSubject } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { counterKey, lmdbStore, openDatabase } from "../../examples/lmdb/store.js";
import { defineConformanceSuite } from "../src/index.js";

const root = join(import.meta.dirname, "../..");
const temporaryDirectory = () => mkdtempSync(join(tmpdir(), "strandwork-lmdb-"));

function subject() {
  const path = temporaryDirectory();
  return storeSubject({
    open: () => lmdbStore({ path }),
    destroy: () => rm(path, { recursive: true }),
    singleWriter: true,
    async raiseIds(id) {
      const db = openDatabase(path);
      db.transactionSync(() => {
        const key = counterKey(tables.jobs);
        if (BigInt(db.get(key) ?? 0) < BigInt(id)) db.putSync(key, String(id));
      });
      await db.close();
    },
  });
}

defineConformanceSuite({ quick: !process.env.STRANDWORK_LONG, name: "lmdb", subject });

test("a read sees what another process committed in the same turn of the event loop", async () => {
  const path = temporaryDirectory();
  const store = lmdbStore({ path });
  onTestFinished(async () => {
    await store.close();
    await rm(path, { recursive: true });
  });
  const program = `
    import { createClient, defineJob } from "strandwork";
    import { backendFrom } from "strandwork/backend";
    import { lmdbStore } from "./examples/lmdb/store.js";

    const client = createClient({ backend: backendFrom(lmdbStore({ path: process.argv[1] })) });
    await client.enqueue(defineJob({ name: "job" }));
    await client.close();
  `;
  const readJobs = () => store.read((rows) => rows.find(tables.jobs, { where: {} }), "read");

  expect(readJobs()).toHaveLength(0);
  execFileSync(process.execPath, ["--input-type=module", "-e", program, path], { cwd: root });
  expect(readJobs()).toHaveLength(1);
});

const STRANDS = 6;
const JOBS_PER_STRAND = 50;
const LIMIT = 3;

/** A worker that logs the start and end of each run. It has too few slots to reach the limit alone. */
const workerProgram = `
  import { appendFileSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  import { createClient, defineJob } from "strandwork";
  import { backendFrom } from "strandwork/backend";
  import { lmdbStore } from "./examples/lmdb/store.js";

  const [path, log, worker] = process.argv.slice(1);
  const step = defineJob({
    name: "step",
    keepCompleted: "1h",
    async run(payload) {
      const note = (event) => appendFileSync(log, JSON.stringify({ event, worker, ...payload }) + "\\n");
      note("start");
      await setTimeout(10);
      note("end");
      return worker;
    },
  });
  const client = createClient({ backend: backendFrom(lmdbStore({ path })) });
  await client.migrate();
  await client.startWorker({ jobs: [step], concurrency: ${LIMIT - 1}, lease: "3s" });
`;

type Step = { strand: number; n: number };
type Line = Step & { event: "start" | "end"; worker: "victim" | "survivor" };

test("two processes share a directory, and keep strands and a limit though one is killed", async () => {
  const path = temporaryDirectory();
  const log = join(path, "runs.log");
  writeFileSync(log, "");
  const readLog = (): Line[] =>
    readFileSync(log, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  const client = createClient({ backend: backendFrom(lmdbStore({ path })) });
  const startWorker = (name: Line["worker"]) => {
    const child = spawn(process.execPath, ["--input-type=module", "-e", workerProgram, path, log, name], {
      cwd: root,
      stdio: ["ignore", "ignore", "inherit"],
    });
    const exited = once(child, "exit");
    return () => {
      child.kill("SIGKILL");
      return exited;
    };
  };
  const [killVictim, killSurvivor] = [startWorker("victim"), startWorker("survivor")];
  onTestFinished(async () => {
    await Promise.all([killVictim(), killSurvivor(), client.close()]);
    await rm(path, { recursive: true });
  });

  await client.migrate();
  await vi.waitFor(async () => expect(await client.workers.list()).toHaveLength(2), 20_000);
  const step = defineJob<Step>({
    name: "step",
    keepCompleted: "1h",
    strand: ({ strand }) => `strand:${strand}`,
    concurrency: { performLimit: LIMIT },
  });
  const steps = Array.from({ length: STRANDS * JOBS_PER_STRAND }, (_, i) => ({
    strand: i % STRANDS,
    n: Math.floor(i / STRANDS),
  }));
  const enqueued = await Promise.all(steps.map((payload) => client.enqueue(step, payload)));

  const startsOf = (worker: string) => readLog().filter((line) => line.worker === worker && line.event === "start");
  await vi.waitUntil(() => startsOf("victim").length >= 30 && startsOf("survivor").length >= 30, {
    timeout: 20_000,
    interval: 5,
  });
  expect(await killVictim()).toEqual([null, "SIGKILL"]);
  expect(readLog().length).toBeLessThan(2 * steps.length);

  const jobs = await Promise.all(enqueued.map(({ id }) => client.jobs.wait(id)));
  expect(jobs.map(({ state, attempts }) => [state, attempts])).toEqual(steps.map(() => ["completed", 1]));

  // Each job ran once and in order. Only a run that the kill kept from being recorded was repeated.
  const lines = readLog();
  for (let strand = 0; strand < STRANDS; strand++) {
    const starts = lines.filter((line) => line.strand === strand && line.event === "start");
    const last = starts.findLast((line) => line.worker === "victim");
    const cutShort = last && jobs[last.n * STRANDS + strand]?.result === "survivor" ? last : undefined;
    expect(starts.filter((line) => line !== cutShort).map(({ n }) => n)).toEqual([...Array(JOBS_PER_STRAND).keys()]);
  }

  // No two jobs of a strand overlapped, and the two processes together reached the limit and kept to it.
  const victimsLast = lines.findLast((line) => line.worker === "victim");
  let running: Line[] = [];
  let most = 0;
  for (const line of lines) {
    if (line.event === "start") {
      expect(running.map(({ strand }) => strand)).not.toContain(line.strand);
      most = Math.max(most, running.push(line));
    } else running = running.filter(({ strand }) => strand !== line.strand);
    if (line === victimsLast) running = running.filter(({ worker }) => worker !== "victim");
  }
  expect(most).toBe(LIMIT);
});
