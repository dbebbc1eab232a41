import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { echo, fail, relay } from "./fixtures/app.js";
import { setUp } from "./support.js";

const flaky = defineJob({
  name: "flaky",
  backoff: "1h",
  run() {
    throw new Error("The gateway timed out");
  },
});

test("stats names each thing that is stuck with its cause, and the commands it leads to mend them", async () => {
  const { client, folder, json, run } = await setUp();
  const gate = join(folder, "gate");
  await run("queues", "pause", "mail");
  await run("limits", "set", "crm", "0");
  const head = await client.enqueue(flaky, {}, { strand: "account:7" });
  const behind = await client.enqueue(echo, {}, { strand: "account:7" });
  const paused = await client.enqueue(echo, {}, { queue: "mail" });
  const limited = await client.enqueue(echo, {}, { concurrency: { key: "crm", performLimit: 5 } });
  await client.enqueue(defineJob({ name: "renamed" }));
  await client.enqueue(fail, "The card was declined");
  const pipeline = await client.pipelines.start(relay, gate);
  const worker = await client.startWorker({
    jobs: [echo, fail, flaky],
    pipelines: [relay],
    queues: ["default", "mail"],
  });
  await worker.idle();

  const { stdout } = await run("stats");
  expect(stdout).toContain('No live worker takes "renamed" from queue "default": 1 job waiting.');
  expect(stdout).toMatch(/Queue "mail" is paused, with 1 job waiting.\s+strandwork queues resume mail/);
  expect(stdout).toMatch(new RegExp(`strand "account:7". Job ${head.id} .* next attempt, in .*The gateway timed out`));
  expect(stdout).toMatch(/concurrency key "crm".* whose limit is 0.\s+strandwork limits clear crm/);
  expect(stdout).toMatch(/1 "fail" job failed.*The card was declined/);
  expect(stdout).toContain(`Pipeline ${pipeline.id} (relay) is halted`);
  expect((await run("jobs", "show", behind.id)).stdout).toMatch(
    new RegExp(`waits for job ${head.id}, the head of strand "account:7".\n.*The gateway timed out`),
  );
  expect((await run("pipelines", "show", pipeline.id)).stdout).toMatch(/finish +PermanentError: The gate is shut/);

  await writeFile(gate, "");
  await json("jobs", "cancel", head.id);
  await json("queues", "resume", "mail");
  await json("limits", "clear", "crm");
  await json("pipelines", "revive", pipeline.id);
  for (const { id } of [behind, paused, limited]) expect((await client.jobs.wait(id)).state).toBe("completed");
  expect((await client.pipelines.wait(pipeline.id)).output).toBe("through");
});

test("doctor knows that a step is served by its pipeline's workers", async () => {
  const { client, json, run } = await setUp();
  const { id } = await client.pipelines.start(relay, "gate");
  expect(await run("doctor", "--strict")).toMatchObject({ code: 1, stdout: expect.stringContaining('"hand-over"') });
  await client.startWorker({ pipelines: [relay], forcedLatency: "1h" });
  expect(await json("workers")).toMatchObject([{ names: [], pipelines: ["relay"] }]);
  expect((await json("doctor")).filter(({ check }) => check === "workers")).toMatchObject([{ level: "ok" }]);
  await json("pipelines", "cancel", id);
  expect((await run("pipelines", "--status", "cancelled")).stdout).toMatch(/cancelled +relay/);
});

test("queues, workers, locks and schedules are listed, released and removed", async () => {
  const { client, json, run } = await setUp();
  await client.enqueue(flaky, {}, { queue: "mail" });
  await client.locks.tryAcquire("report", { owner: "host-a", ttl: "1h" });
  const schedules = [{ name: "yearly", cron: "0 0 1 1 *", timezone: "Europe/Oslo", job: echo }];
  const worker = await client.startWorker({ jobs: [echo], schedules, concurrency: 3 });
  const lists = await Promise.all(["queues", "workers", "locks", "schedules"].map((command) => run(command)));
  expect(lists.map(({ stdout }) => stdout.split("\n")[1])).toEqual([
    expect.stringMatching(/^mail +active +1 +0/),
    expect.stringContaining(`${worker.id}  alive   0/3`),
    expect.stringMatching(/^report +host-a/),
    expect.stringMatching(/^yearly +0 0 1 1 \* +Europe\/Oslo +echo +never +\d{4}-01-01 00:00:00/),
  ]);
  await Promise.all([json("locks", "release", "report"), json("schedules", "remove", "yearly")]);
  expect([await client.locks.list(), await client.schedules.list()]).toEqual([[], []]);
});

test("stats and doctor name the inbox's rows that no worker takes", async () => {
  const { client, run } = await setUp();
  await client.backend.inbox.add([{ name: "typo" }, { name: "typo" }]);
  for (const { stdout } of await Promise.all([run("stats"), run("doctor")]))
    expect(stdout).toContain('No live worker takes "typo" from the inbox: 2 rows waiting.');
});
