import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { listFiles, planArchive, verifyArchive } from "../demo/archive.js";
import { checksum, compress } from "../demo/jobs.js";
import { createTestClient } from "../entries/testing.js";
import { onePerAdapter } from "./support/databases.js";
import { runScript, startScript } from "./support/run-script.js";

const demo = ["demo/index.js", "packages/core/src/policy"];

test.each(onePerAdapter)("the demo loses no file to a killed worker on $name", async (database) => {
  const { code, output } = await runScript(demo, database);
  expect(code, output).toBe(0);
  expect(output).toMatch(/was killed by SIGKILL.*recovered [1-9].*None was lost.*in enqueue order/s);
});

test("with --dashboard it serves the dashboard until it is interrupted", async () => {
  const script = await startScript([...demo, "--dashboard"]);
  await expect.poll(() => script.output, { timeout: 50_000 }).toContain("Worker 3 is running");
  const url = script.output.match(/Dashboard: (\S+)/)[1];
  expect((await fetch(url, { redirect: "manual" })).status).toBeLessThan(400);
  script.child.kill("SIGINT");
  expect(await script.exitCode, script.output).toBe(0);
});

test("a folder that does not exist is named", async () => {
  const { code, output } = await runScript(["demo/index.js", "no-such-folder"]);
  expect(code).toBe(1);
  expect(output).toMatch(/^The demo failed: .*no-such-folder/);
});

test("its verification notices lines out of order, a wrong file and a missing one", async () => {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-verify-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const name of ["a", "b"]) await writeFile(join(folder, name), name);
  const archive = await planArchive(folder, await listFiles(folder), join(folder, "output"));
  const { client, drain } = createTestClient();
  for (const file of archive.files) {
    await client.enqueue(compress, file);
    await client.enqueue(checksum, file, { strand: "manifest" });
  }
  await drain({ jobs: [compress, checksum] });
  expect(await verifyArchive(archive)).toMatchObject({ source: 2 });

  const [{ manifest, target }] = archive.files;
  const [first, second] = (await readFile(manifest, "utf8")).split(/(?<=\n)/);
  await writeFile(manifest, second + first);
  await expect(verifyArchive(archive)).rejects.toThrow("out of order");
  await writeFile(target, gzipSync("other"));
  await expect(verifyArchive(archive)).rejects.toThrow("differs from its source");
  await rm(target);
  await expect(verifyArchive(archive)).rejects.toThrow("ENOENT");
});
