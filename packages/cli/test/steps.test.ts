import { defineJob, PermanentError } from "@strandwork/core";
import { expect, test } from "vitest";
import { watchStatus } from "../src/monitor/worker-status.js";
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

test("undos are shown, stats names one that is left, and retry runs it and says why it then skips the job", async () => {
  const { client, json, run } = await setUp();
  let refunds = 0;
  const job = defineJob({
    name: "checkout",
    backoff: "1h",
    async run(_, ctx) {
      await ctx.patched("fraud-check");
      await ctx.step("charge", () => 1, {
        undo() {
          if (++refunds < 3) throw new (refunds === 1 ? Error : PermanentError)(`Bank says no ${hostile}`);
        },
      });
      throw new PermanentError("Sold out");
    },
  });
  const { id } = await client.enqueue(job);
  const look = () => Promise.all([run("jobs", "show", id), run("jobs")]).then((all) => all.map((one) => one.stdout));
  await client.drain({ jobs: [job] });
  const [[unwinding, list], cancel] = await Promise.all([look(), run("jobs", "cancel", id)]);
  expect(unwinding).toMatch(
    /Unwinding +It has failed.*fraud-check +patch.*undo of charge +undo +retrying +1 .*Bank says/s,
  );
  expect(unwinding).not.toMatch(controls);
  expect(list).toContain("scheduled, unwinding");
  expect(cancel).toMatchObject({ code: 1, stderr: expect.stringContaining("is unwinding already. Add --force") });

  await client.jobs.runNow({ ids: [id] });
  await client.drain({ jobs: [job] });
  const [[left, leftList], { problems }, shown] = await Promise.all([look(), json("stats"), json("jobs", "show", id)]);
  expect(left).toMatch(/Undo +It ended with an undo left.*undo of charge +undo +failed +2 .*An undo failed for good/s);
  expect(leftList).toContain("failed, undo left");
  expect(problems).toContainEqual(expect.objectContaining({ kind: "undoLeft", next: `strandwork jobs retry ${id}` }));
  expect(shown).toMatchObject({ undo: "unfinished", unwinding: null });
  expect(shown.steps.at(-1)).toMatchObject({ kind: "undo", name: "charge", attempts: 2, crashes: 0 });

  expect(await json("jobs", "retry", id)).toEqual({ changed: 1 });
  await client.drain({ jobs: [job] });
  const [[, undoneList], ...retries] = await Promise.all([
    look(),
    run("jobs", "retry", id),
    run("jobs", "retry", "--all"),
  ]);
  expect(undoneList).toContain("failed, undone");
  for (const { stderr } of retries) expect(stderr.match(/Job \d+ was undone.*Add --fresh/g)).toHaveLength(1);
});

test("the stored step that does not fit is marked, however long the timeline, with what to do", async () => {
  const { client, json, run } = await setUp();
  const version = (name) =>
    defineJob({
      name: "checkout",
      async run(_, ctx) {
        for (let i = 0; i < 60; i++) await ctx.step(i === 20 ? name : `item ${i}`, () => i);
        await ctx.sleep("wait", "1d");
      },
    });
  const { id } = await client.enqueue(version("old"));
  await client.drain({ jobs: [version("old")] });
  const worker = await client.startWorker({ jobs: [version("new")] });
  await worker.idle();
  // Each try doubles the wait for the next, until that outlasts the test.
  for (let i = 0; i < 9; i++) {
    await client.jobs.runNow({ ids: [id] });
    await worker.idle();
  }
  const [show, list, { problems }] = await Promise.all([run("jobs", "show", id), run("jobs", "--why"), json("stats")]);
  expect(show.stdout).toMatch(
    /now asks for "new".*ctx\.patched.*jobs cancel \d+ --force.*old +step +completed, DOES NOT FIT/s,
  );
  expect(list.stdout).toMatch(/on code that fits.*code that asks for its stored step "old"/);
  expect(problems).toContainEqual(expect.objectContaining({ kind: "misfit", next: `strandwork jobs show ${id}` }));
});

test("each run of a job with steps is counted under one outcome, and its failure once", async () => {
  const { client } = await setUp();
  const job = defineJob({
    name: "checkout",
    async run(again, ctx) {
      if (!again) return ctx.continueAs(true);
      await ctx.step("charge", () => 1, { undo() {} });
      await ctx.sleep("wait", "1d");
      throw new PermanentError("Sold out");
    },
  });
  const worker = await client.startWorker({ jobs: [job] });
  const status = watchStatus(worker);
  await client.enqueue(job);
  await worker.idle();
  await client.jobs.runNow({ all: true });
  await worker.idle();
  const counts = Object.fromEntries(status().runs.map(({ labels, count }) => [labels.outcome, count]));
  expect(counts).toEqual({ continued: 1, suspended: 1, unwinding: 1, failed: 1 });
});
