import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { direct, memoryClient } from "./support/dashboard.js";

test("versions are shown once there are any, and an action can be kept to one", async () => {
  const client = memoryClient();
  const jobs = [1, 2].map((version) => defineJob({ name: "job", version, delay: "1h", run() {} }));
  await client.enqueue(jobs[0]);
  expect((await direct(client).get("/")).words).not.toContain("Version");
  const { id } = await client.enqueue(jobs[1]);
  await client.startWorker({ jobs });
  const dashboard = direct(client);
  const overview = await dashboard.get("/");
  expect(overview.words).toContain('Version 1 of "job" still has 1 unfinished job');
  expect(overview.words).toContain("job 1 1 – – – 1 job 2 1 – – – 1");
  expect((await dashboard.get(`/jobs/${id}`)).words).toContain("Version 2");
  expect((await dashboard.get("/workers")).words).toContain("job (v1, v2)");
  expect((await dashboard.get("/jobs?version=two")).status).toBe(400);
  await dashboard.act("jobs/cancel?all=true&name=job&version=1");
  expect(await client.jobs.list({ state: "scheduled" })).toMatchObject([{ id }]);
});
