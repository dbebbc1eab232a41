import { defineJob, definePipeline } from "@strandwork/core";
import { expect, test } from "vitest";
import { setUp } from "./support.js";

test("a failure is shown with its code, fields and causes, and a halt with its code", async () => {
  const { client, run } = await setUp();
  const refused = Object.assign(new Error("No answer"), { code: "ECONNREFUSED" });
  const cause = new TypeError("fetch failed", { cause: refused });
  const error = Object.assign(new Error("Sync failed", { cause }), { status: 502 });
  const pipeline = definePipeline("sync").start(
    defineJob({ name: "call", maxAttempts: 1, run: () => Promise.reject(error) }),
  );
  const { id } = await client.pipelines.start(pipeline);
  await client.startWorker({ pipelines: [pipeline] });
  await client.pipelines.wait(id);
  const [step] = await client.jobs.list();
  expect((await run("pipelines", "show", id)).stdout).toMatch(/^Code +step_failed$/m);
  expect((await run("jobs", "show", step.id)).stdout).toMatch(
    /Error \[ECONNREFUSED\]: Sync failed.*with \{"status":502\}.*Caused by: TypeError: fetch failed.*Caused by: .*No answer/s,
  );
});

test("--on-conflict replace gives the queued twin the newer payload and priority", async () => {
  const { client, json } = await setUp();
  const enqueue = (n) =>
    json("enqueue", "greet", "--direct", n, "--singleton", "one", "--on-conflict", "replace", "--priority", n);
  const { id } = await enqueue("1");
  expect(await enqueue("2")).toMatchObject({ id, outcome: "updated" });
  expect(await client.jobs.get(id)).toMatchObject({ payload: 2, priority: 2 });
});
