import { defineJob, PermanentError } from "@strandwork/core";
import { expect, test } from "vitest";
import { controls, hostile, setUp } from "./support.js";

test("jobs show gives the timeline and the wait, events emit ends it, and retry can start over", async () => {
  const { client, json, run } = await setUp();
  let charges = 0;
  const child = defineJob({ name: "ship", run: () => Promise.reject(new PermanentError("No van")) });
  const job = defineJob({
    name: "checkout",
    async run(_, ctx) {
      await ctx.step(`charge ${hostile}`, () => ({ charge: ++charges }));
      for (let i = 0; i < 60; i++) await ctx.step(`item ${i}`, () => i);
      await ctx.waitForEvent("approved:it's 7", { timeout: "3d" });
      await ctx.call("send", child);
    },
  });
  const { id } = await client.enqueue(job);
  await client.drain({ jobs: [job] });
  const [show, list, shown, broken] = await Promise.all([
    run("jobs", "show", id),
    run("jobs"),
    json("jobs", "show", id),
    run("events", "emit", "key", "{by: 1}"),
  ]);
  expect(show.stdout).toMatch(/waits for event "approved:it's 7", and wakes in 2d23h at the latest/);
  expect(show.stdout).toContain(`strandwork events emit 'approved:it'\\''s 7' [payload]`);
  expect(show.stdout).toMatch(/charge .* completed .*\{"charge":1\}.*event +waiting .*leaves out 22 steps/s);
  expect(show.stdout).not.toMatch(controls);
  expect(list.stdout).toContain("on its event");
  expect(shown.steps).toHaveLength(62);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining("The payload is not one whole JSON value") });

  const emit = ["events", "emit", "approved:it's 7", '{"by":"billing"}'];
  expect(await run(...emit)).toMatchObject({ code: 0 });
  await client.drain({ jobs: [job, child] });
  const [childId] = await client.jobs.ids({ name: "ship" });
  const [again, event, failed, alone] = await Promise.all([
    run(...emit),
    json("events", "show", "approved:it's 7"),
    run("jobs", "show", id),
    run("jobs", "retry", childId),
  ]);
  expect(again).toMatchObject({ code: 1, stdout: expect.stringContaining("the first one stands") });
  expect(event.payload).toEqual({ by: "billing" });
  expect(failed.stdout).toMatch(new RegExp(`call of job ${childId} +failed .*No van.*Attempt 1 in step "send"`, "s"));
  expect(alone).toMatchObject({ code: 1, stderr: expect.stringContaining(`was called by job ${id}`) });

  expect(await json("jobs", "retry", id, "--fresh")).toEqual({ changed: 1 });
  await client.drain({ jobs: [job] });
  expect(charges).toBe(2);
});
