import { defineJob, definePipeline } from "@strandwork/core";
import { expect, test } from "vitest";
import { direct, memoryClient } from "./support/dashboard.js";

test("a bigint is shown as a result, and as the payload of a pipeline's next step", async () => {
  const client = memoryClient();
  const sum = defineJob({ name: "sum", keepCompleted: true, run: () => ({ total: 2n ** 64n }) });
  const next = defineJob({ name: "next", maxAttempts: 1, run: () => Promise.reject(new Error("No")) });
  const pipeline = definePipeline("flow").start(sum).chain(next);
  const { id } = await client.enqueue(sum);
  await client.pipelines.start(pipeline);
  await client.drain({ jobs: [sum], pipelines: [pipeline] });
  const [failed] = await client.jobs.ids({ text: "1844674407" });
  const dashboard = direct(client);
  for (const path of [`/jobs/${id}`, `/jobs/${id}/result`, `/jobs/${failed}`, "/jobs?state=failed"])
    expect((await dashboard.get(path)).words).toContain("18446744073709551616");
});
