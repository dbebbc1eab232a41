import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { bin, launch, setUp, strandwork } from "./support.js";

const NODE_OPTIONS = "--max-old-space-size=128";
const refusal = (cause) => ({ code: 1, stderr: expect.stringContaining(cause) });

test("a line that never ends is refused by its number", async () => {
  const { client, env } = await setUp();
  const { child, ended } = launch(process.execPath, [bin, "enqueue", "greet", "--direct", "-f", "-"], {
    ...env,
    NODE_OPTIONS,
  });
  function* endless() {
    yield '1\n\n"';
    for (;;) yield "x".repeat(2 ** 16);
  }
  await expect(pipeline(Readable.from(endless()), child.stdin)).rejects.toThrow();
  expect(await ended).toMatchObject(refusal("Line 3 is longer than the limit of 8,388,608 bytes"));
  expect(await client.jobs.count()).toBe(0);
});

test("an array on one line is refused before it is parsed, and --from-line passes over a vast line", async () => {
  const { env, folder } = await setUp();
  const file = join(folder, "jobs.json");
  await writeFile(file, `${"x".repeat(2 ** 24)}\n[${"{},".repeat(2_500_000)}{}]`);
  const result = await strandwork(["enqueue", "greet", "--direct", "-f", file, "--from-line", "2"], {
    env: { ...env, NODE_OPTIONS },
  });
  expect(result).toMatchObject(refusal("Line 2 is larger than the limit of 1048576 bytes"));
  expect(result.stderr).toContain("Each line is one job.");
});

test("more payloads than the heap holds are stored and listed, but refused as one transaction", async () => {
  const { client, env, folder } = await setUp();
  const file = join(folder, "jobs.jsonl");
  await writeFile(file, Array(140).fill(`"${"x".repeat(1_000_000)}"\n`));
  const run = (...args) => strandwork(args, { env: { ...env, NODE_OPTIONS } });
  expect(await run("enqueue", "greet", "--direct", "-f", file, "--atomic")).toMatchObject(
    refusal("more than Node's heap has"),
  );
  expect(await client.jobs.count()).toBe(0);
  expect(await run("enqueue", "greet", "--direct", "-f", file)).toMatchObject({
    code: 0,
    stdout: "Enqueued 140 jobs.\n",
  });
  const { code, stdout } = await run("jobs", "list", "--limit", "all");
  expect([code, stdout.trim().split("\n").length]).toEqual([0, 141]);
});

test("a client that allows larger payloads allows longer lines", async () => {
  const { folder, store } = await setUp();
  const pathOf = (name) => JSON.stringify(createRequire(import.meta.url).resolve(`@strandwork/${name}`));
  const module = join(folder, "queue.cjs");
  await writeFile(
    module,
    `const backend = require(${pathOf("adapter-sqlite")}).sqlite(${JSON.stringify(store.options)});
     exports.client = require(${pathOf("core")}).createClient({ backend, maxPayloadBytes: 10_000_000 });`,
  );
  const input = `"${"x".repeat(9_000_000)}"`;
  expect(await strandwork(["enqueue", "greet", "--direct", "-c", module, "-f", "-"], { input })).toMatchObject({
    code: 0,
  });
});

test("a CRLF or a character that is split between two reads is still one", async () => {
  const { client, folder, run } = await setUp();
  const file = join(folder, "jobs.jsonl");
  const payloads = ["x".repeat(2 ** 16 - 3), `${"x".repeat(2 ** 16 - 3)}😀`, 3];
  await writeFile(file, `"${payloads[0]}"\r\n"${payloads[1]}"\r3`);
  expect((await run("enqueue", "greet", "--direct", "-f", file)).stderr).toContain("Done 3 of 3, to line 3");
  expect((await client.jobs.list()).map((job) => job.payload)).toEqual(payloads);
});
