import { expect, test } from "vitest";
import { echo } from "./fixtures/app.js";
import { setUp } from "./support.js";

test("doctor names each stored schedule whose zone or step would be refused today", async () => {
  const { client, json } = await setUp();
  const store = client.backend.schedules;
  const timings = { fine: {}, london: { timezone: "BST" }, ninety: { cron: "*/90 0 1 1 *" } };
  for (const [name, timing] of Object.entries(timings)) {
    await client.schedules.set({ name, cron: "0 0 1 1 *", job: echo });
    const [row] = await store.list({ name });
    await store.save({ ...row, spec: JSON.stringify({ ...JSON.parse(row.spec), ...timing }) }, row.revision, []);
  }
  expect((await json("doctor")).filter(({ check }) => check === "schedules")).toMatchObject([
    { level: "warning", message: expect.stringMatching(/"london".*Asia\/Dhaka.*Europe\/London/) },
    { level: "warning", message: expect.stringMatching(/"ninety".*every 90/) },
  ]);
});
