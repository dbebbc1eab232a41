import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { on } from "../../../test/adapters/support.js";
import { deaf } from "./fixtures/deaf.js";
import { fixture, launch, setUp } from "./support.js";

async function withDeafJob(...flags) {
  const { client, folder, start } = await setUp();
  const file = join(folder, "writes");
  const [first, second] = await client.enqueueMany(
    ["first", "second"].map((name) => ({ job: deaf, payload: { file, name } })),
  );
  const worker = start("work", fixture("deaf.js"), ...flags);
  return { client, first, second, worker, writes: () => readFile(file, "utf8") };
}

test("a child whose handler ignores its timeout is replaced before the strand's next job starts", async () => {
  const { client, first, second, worker, writes } = await withDeafJob("--processes", "1");
  expect((await client.jobs.wait(second.id)).state).toBe("completed");
  expect(await client.jobs.get(first.id)).toMatchObject({ state: "failed", crashes: 0, errors: [{ code: "timeout" }] });
  worker.child.kill("SIGTERM");
  const { code, stdout } = await worker.ended;
  expect(code).toBe(0);
  expect(stdout).not.toContain("Child died");
  expect(await writes()).toMatch(/^(first\n)+second\n$/);
});

test("with no supervisor, the process ends with status 1 for its host to replace it", async () => {
  const { worker, writes } = await withDeafJob();
  expect(await worker.ended).toMatchObject({ code: 1, stdout: expect.stringContaining("ignored its abort") });
  expect(await writes()).not.toContain("second");
});

test.for(on("sqlite", "postgres", "mysql"))(
  "on $name, a process exits after close though a job keeps its keys, and the job then runs with nothing held against it",
  async (database) => {
    const { client, env } = await setUp(database);
    expect(await launch(process.execPath, [fixture("hang-and-close.js")], env).ended).toMatchObject({ code: 0 });
    const [held] = await client.jobs.list();
    expect(held.state).toBe("running");
    const seen = new Promise((resolve) => {
      const run = async () => resolve(await client.jobs.get(held.id));
      void client.startWorker({ jobs: [defineJob({ name: "hang", run })], lease: "2s" });
    });
    expect(await seen).toMatchObject({ attempts: 1, crashes: 0, errors: [] });
  },
);
