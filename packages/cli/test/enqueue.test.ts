import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { app, setUp, strandwork } from "./support.js";

const payloadsOf = async (client) => (await client.jobs.list()).map((job) => job.payload);

test("options reach the job, and a module adds its definition's queue and keys", async () => {
  const { client, json } = await setUp();
  const flags = "--queue mail --priority -3 --run-at 2099-01-31T09:00:00+01:00 --max-attempts 2 --singleton once";
  const first = await json("enqueue", "greet", "--direct", '{"to":"Zoë"}', ...flags.split(" "));
  expect(await client.jobs.get(first.id)).toMatchObject({
    payload: { to: "Zoë" },
    queue: "mail",
    priority: -3,
    runAt: new Date("2099-01-31T08:00:00Z"),
    maxAttempts: 2,
    singleton: "once",
  });
  const second = await json("enqueue", "charge", '{"account":"a","cents":5}', "-c", app);
  expect(await client.jobs.get(second.id)).toMatchObject({ queue: "billing", strand: "account:a" });
});

test("without a definition, the worker's own applies through the inbox", async () => {
  const { client, env, folder, json, run } = await setUp();
  const module = join(folder, "queue.mjs");
  await writeFile(module, "export const worker = {};");
  const flags = ["--run-at", "2099-01-31T09:00:00Z", "--fairness-weight", "2"];
  expect(await run("enqueue", "withdraw", '{"account":7,"$date":"x"}', ...flags)).toMatchObject({
    code: 0,
    stdout: 'Put 1 job in the inbox, for a worker that has "withdraw".\n',
    stderr: 'No running worker takes "withdraw" yet.\n',
  });
  expect(await json("enqueue", "withdraw", '{"account":8}', "-c", module)).toEqual({ outcome: "inbox", rows: 1 });
  const send = (input) => strandwork(["enqueue", "withdraw", "-f", "-", "--with-options"], { env, input });
  const line = '{"payload":{"account":9},"options":{"priority":3}}\n';
  expect((await send(`${line}{"options":{"priorty":3}}`)).stderr).toContain("Line 2 was refused");
  expect((await send(line + line)).stdout).toContain("Put 2 jobs");
  expect(await client.jobs.count()).toBe(0);

  const keys = { strand: (p) => `account:${p.account}`, fairness: { key: "bank" } };
  const withdraw = defineJob({ name: "withdraw", queue: "bank", ...keys, delay: "1h", run() {} });
  await (await client.startWorker({ jobs: [withdraw] })).idle();
  expect(await client.jobs.list()).toMatchObject([
    { strand: "account:7", queue: "bank", payload: { $date: "x" }, runAt: new Date("2099-01-31T09:00:00Z") },
    { strand: "account:8" },
    { strand: "account:9", priority: 3 },
    { strand: "account:9", priority: 3 },
  ]);
});

test("bad input is refused with its cause", async () => {
  const { client, run } = await setUp();
  const cases = [
    [["greet", "{to:1}"], "The payload is not one whole JSON value"],
    [["greet", '{"id":9007199254740993}'], "9007199254740993, which JavaScript would round"],
    [["greet", "1e400"], "1e400, which is too large"],
    [["greet", '{"to":1,"to":2}'], 'has the name "to" twice'],
    [["greet", "--concurrency", '{"key":"a","key":"b"}'], 'has the name "key" twice'],
    [["greet", "--on-conflict", "newest"], "onConflict"],
    [["greet", "--delay", "30"], "Expected a number with a unit"],
    [["greet", "--run-at", "2099-02-30T09:00:00Z"], "Expected a time"],
    [["chrage", "-c", app], 'no job named "chrage"'],
  ];
  for (const [args, cause] of cases) {
    expect(await run("enqueue", ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(await client.jobs.count()).toBe(0);
  expect(await client.inbox.stats()).toEqual([]);
});

test("a file may have a byte-order mark, CRLF, blank lines and no last newline", async () => {
  const { client, folder, run } = await setUp();
  const file = join(folder, "jobs.jsonl");
  await writeFile(
    file,
    '\uFEFF{"n":"é😀"}\r\n\r\n \t\r\n"a\u2028b"\r\n["12345678901234567891",0.12345678901234567]\nnull',
  );
  const { code, stdout, stderr } = await run("enqueue", "greet", "--direct", "--file", file, "--batch-size", "3");
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Enqueued 4 jobs.\n" });
  expect(stderr).toContain("Done 3 of 4, to line 5\nDone 4 of 4, to line 6\n");
  expect(await payloadsOf(client)).toEqual([
    { n: "é😀" },
    "a\u2028b",
    ["12345678901234567891", 0.12345678901234566],
    null,
  ]);
});

test.each([
  ["is not one whole JSON value", '{"account":'],
  ["is not UTF-8", Buffer.from('{"account":"é","cents":1}', "latin1")],
  ["was refused: Invalid payload.cents", '{"account":"a","cents":"5"}'],
])("a late line that %s is named, and no earlier batch is stored", async (problem, line) => {
  const { client, env } = await setUp();
  const input = Buffer.concat([Buffer.from('{"account":"a","cents":1}\n\n'.repeat(1200)), Buffer.from(line)]);
  const result = await strandwork(["enqueue", "charge", "-c", app, "-f", "-", "--batch-size", "10"], { env, input });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(`Line 2401 ${problem}`) });
  expect(result.stderr).toContain("Nothing was stored.");
  expect(await client.jobs.count()).toBe(0);
});

test("lines that a limit rejects are named", async () => {
  const { client, env } = await setUp();
  const result = await strandwork(["enqueue", "limited", "-c", app, "-f", "-", "--atomic"], {
    env,
    input: "1\n2\n\n3\n",
  });
  expect(result).toMatchObject({ code: 1, stdout: "Enqueued 2 jobs, 1 rejected.\n" });
  expect(result.stderr).toContain("Line 4 was rejected by the job's enqueueLimit");
  expect(await payloadsOf(client)).toEqual([1, 2]);
});

test("an interrupted file says where to go on, and no line is then lost or doubled", async () => {
  const { client, folder, run, start } = await setUp();
  const file = join(folder, "jobs.jsonl");
  const total = 20_000;
  await writeFile(file, Array.from({ length: total }, (_, i) => i + 1).join("\n"));
  const first = start("enqueue", "count", "--direct", "-f", file, "--batch-size", "1");
  await first.says("Done 2 of");
  first.child.kill("SIGINT");
  const { code, stderr } = await first.ended;
  expect(code).toBe(1);
  const next = /Go on with --from-line (\d+)/.exec(stderr)[1];
  expect(await client.jobs.count()).toBe(next - 1);
  expect((await run("enqueue", "count", "--direct", "-f", file, "--from-line", next)).code).toBe(0);
  expect(await client.jobs.count()).toBe(total);
});

test("a file that is one JSON array makes one job, and says so", async () => {
  const { client, env } = await setUp();
  const { stderr } = await strandwork(["enqueue", "greet", "--direct", "-f", "-"], { env, input: "[1,2]" });
  expect(stderr).toContain("The input is one array, so it makes one job.");
  expect(await payloadsOf(client)).toEqual([[1, 2]]);
});
