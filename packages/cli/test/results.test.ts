import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { setUp } from "./support.js";

test("a result that JSON has no word for is shown and listed", async () => {
  const { client, json, run } = await setUp();
  const job = defineJob({ name: "sum", keepCompleted: true, run: () => ({ total: 2n ** 64n, mean: Number.NaN }) });
  const { id } = await client.enqueue(job);
  await client.drain({ jobs: [job] });
  const [show, shown, listed] = await Promise.all([
    run("jobs", "show", id),
    json("jobs", "show", id),
    json("jobs", "list", "--state", "completed"),
  ]);
  const result = { total: "18446744073709551616", mean: "NaN" };
  expect(show.stdout).toContain(result.total);
  expect([shown.result, listed[0].result]).toEqual([result, result]);
});
