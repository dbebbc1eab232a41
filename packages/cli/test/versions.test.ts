import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { setUp } from "./support.js";

const jobs = [1, 2].map((version) => defineJob({ name: "job", version, delay: "1h", run() {} }));

test("enqueue takes the version that it is given, or else the highest", async () => {
  const { client, folder, run } = await setUp();
  const module = join(folder, "queue.mjs");
  const core = JSON.stringify(new URL("../../core/dist/index.js", import.meta.url));
  await writeFile(
    module,
    `import { defineJob } from ${core}; export const jobs = [1, 3, 2].map((version) => defineJob({ name: "job", version }));`,
  );
  await run("enqueue", "job", "-c", module);
  await run("enqueue", "job", "-c", module, "--job-version", "2");
  await run("enqueue", "job", "--direct", "--job-version", "7");
  await run("enqueue", "job", "--job-version", "1");
  expect((await run("enqueue", "job", "-c", module, "--job-version", "4")).stderr).toContain(
    'The module has no version 4 of "job". It has: 1, 2, 3',
  );
  await client.drain({ jobs, minPriority: 1 });
  expect((await client.jobs.list()).map(({ version }) => version)).toEqual([3, 2, 7, 1]);
});

test("stats, workers, jobs show and the filter know versions, once there are any", async () => {
  const { client, json, run } = await setUp();
  await client.enqueue(jobs[0]);
  expect((await run("stats")).stdout).not.toMatch(/version/i);
  const { id } = await client.enqueue(jobs[1]);
  await client.startWorker({ jobs });
  const { stdout } = await run("stats");
  expect(stdout).toMatch(/job +1 +1 +0 +0 +0 +1\n +job +2 +1 +0 +0 +0 +1\n/);
  expect(stdout).toContain("strandwork jobs list --name job --job-version 1");
  expect((await run("workers")).stdout).toContain("job (v1, v2)");
  expect((await run("jobs", "show", id)).stdout).toMatch(/Version:? +2/);
  expect(await json("jobs", "list", "--job-version", "2")).toMatchObject([{ id, version: 2 }]);
});
