import { defineJob, definePipeline } from "@strandwork/core";
import { expect, test } from "vitest";
import { direct, memoryClient } from "./support/dashboard.js";

test("a failure is shown with its code and causes, and a halt with its kind", async () => {
  const client = memoryClient();
  const refused = Object.assign(new Error("No answer"), { code: "ECONNREFUSED" });
  const error = new Error("Sync failed", { cause: new TypeError("fetch failed", { cause: refused }) });
  const pipeline = definePipeline("sync").start(
    defineJob({ name: "call", maxAttempts: 1, run: () => Promise.reject(error) }),
  );
  const { id } = await client.pipelines.start(pipeline);
  await client.startWorker({ pipelines: [pipeline] });
  await client.pipelines.wait(id);
  const [step] = await client.jobs.list();
  expect((await direct(client).get(`/pipelines/${id}`)).words).toContain("Why it halted A step failed. step_failed");
  expect((await direct(client).get(`/jobs/${step.id}`)).words).toMatch(
    /Error \[ECONNREFUSED\]: Sync failed Caused by: TypeError: fetch failed Caused by: .*No answer Stack trace/,
  );
});
