import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { direct, memoryClient } from "./support/dashboard.js";

test("a job's page links to the list of its children", async () => {
  const client = memoryClient();
  const child = defineJob({ name: "ship" });
  const job = defineJob({ name: "checkout", run: (parcel, ctx) => ctx.call("send", child, parcel) });
  const [{ id }] = await client.enqueueMany(["own-parcel", "other-parcel"].map((payload) => ({ job, payload })));
  await client.drain({ jobs: [job] });
  const dashboard = direct(client);
  expect((await dashboard.get(`/jobs/${id}`)).body).toContain(`href="/jobs?parentId=${id}"`);
  const { words } = await dashboard.get(`/jobs?parentId=${id}`);
  expect([words.match(/own-parcel/g)?.length, words.includes("other-parcel")]).toEqual([1, false]);
});
