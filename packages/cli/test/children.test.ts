import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { setUp } from "./support.js";

test("--parent lists a job's children, and cancel --force ends the job at once", async () => {
  const { client, json } = await setUp();
  const child = defineJob({ name: "ship" });
  const job = defineJob({ name: "checkout", run: (_, ctx) => ctx.call("send", child) });
  const [{ id }] = await client.enqueueMany([{ job }, { job }]);
  await client.drain({ jobs: [job] });
  expect(await json("jobs", "list", "--parent", id)).toMatchObject([{ name: "ship", parentId: id }]);
  expect(await json("jobs", "cancel", id, "--force")).toEqual({ changed: 1 });
  expect((await client.jobs.get(id)).state).toBe("cancelled");
});
