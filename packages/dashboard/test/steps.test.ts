import { defineJob, PermanentError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";
import { action, direct, memoryClient } from "./support/dashboard.js";

test("a job's page has its timeline, and an operator can emit its event and start it over", async () => {
  const client = memoryClient();
  const child = defineJob({ name: "ship", run: () => Promise.reject(new PermanentError("No <van>")) });
  const job = defineJob({
    name: "checkout",
    async run(_, ctx) {
      await ctx.step("<b>charge</b>", () => ({ id: "<i>" }));
      await ctx.waitForEvent("approved:<7>");
      await Promise.all(Array.from({ length: 100 }, (_, i) => ctx.step(`item ${i}`, () => i)));
      await ctx.call("send", child);
    },
  });
  const { id } = await client.enqueue(job);
  await client.drain({ jobs: [job] });
  const dashboard = direct(client);
  const waiting = await dashboard.get(`/jobs/${id}`);
  expect(waiting.words).toMatch(
    /It waits for the event approved:&lt;7&gt; .*&lt;b&gt;charge&lt;\/b&gt; completed in .*Emit event/,
  );
  expect(waiting.body).not.toMatch(/<b>|<i>/);
  expect((await dashboard.get("/jobs")).words).toContain("waits for an event");

  const emit = `events/emit?key=${encodeURIComponent("approved:<7>")}&payload=`;
  const readOnly = direct(client, { readOnly: true });
  expect((await readOnly.get(`/jobs/${id}`)).words).not.toContain("Emit event");
  expect([(await readOnly.act(emit)).status, (await dashboard.act(emit, {})).status]).toEqual([403, 403]);
  expect(await dashboard.act(`${emit}yes`)).toMatchObject({ status: 400, body: expect.stringContaining("JSON") });
  expect((await dashboard.act(`${emit}true`)).body).toContain("Emitted the event");
  expect((await dashboard.act(emit)).body).toContain("the first one stands");

  await client.drain({ jobs: [job, child] });
  const [childId] = await client.jobs.ids({ name: "ship" });
  const later = direct(client);
  expect((await later.get(`/jobs/${id}`)).body).toContain(`href="/jobs/${id}?step=100"`);
  expect((await later.get(`/jobs/${id}?step=100`)).words).toMatch(
    new RegExp(`Start over .* called #${childId} , which failed .*No &lt;van&gt; Earlier steps .* in the step send`),
  );
  expect((await later.get(`/jobs/${childId}`)).words).toContain(`Called by #${id}`);
  expect((await later.act(`jobs/restart?id=${childId}`)).body).toContain(`Called by #${id}, so retry that instead`);
  expect((await later.act(`jobs/restart?id=${id}`)).body).toBe(`Job ${id} starts over.`);
  expect(await client.jobs.steps(id)).toEqual([]);
});

test("a job's page shows its undos, and offers what fits as it unwinds, has an undo left and is undone", async () => {
  const client = memoryClient();
  let refunds = 0;
  const undo = () => ++refunds > 1 || Promise.reject(new Error("<Busy>"));
  const job = defineJob({
    name: "checkout",
    backoff: "1h",
    async run(_, ctx) {
      await ctx.patched("fraud-check");
      await ctx.step("charge", () => 1, { undo });
      await ctx.waitForEvent("approved");
    },
  });
  const { id } = await client.enqueue(job);
  const words = async (path = `/jobs/${id}`) => (await direct(client).get(path)).words;
  const act = async (path) => (await direct(client).act(path)).body;
  await client.drain({ jobs: [job] });
  expect(await words()).not.toContain("Force cancel");
  await client.jobs.cancel({ ids: [id] });
  await client.drain({ jobs: [job] });
  expect(await words()).toMatch(
    /Hold Destroy Edit Force cancel Unwinding It was cancelled.*fraud-check is a patch.*event approved was stopped.*Undo of charge is to be tried again \(1 attempt\).*Last error: Error: &lt;Busy&gt;/,
  );
  expect(await words("/jobs")).toContain("Cancelling unwinding");
  expect((await direct(client, { readOnly: true }).act(`jobs/forceCancel?id=${id}`)).status).toBe(403);
  expect(await act(`jobs/forceCancel?id=${id}`)).toBe(`Cancelled job ${id} with force.`);
  expect(await act(`jobs/forceCancel?id=${id}`)).toContain("has ended");

  expect(await words()).toMatch(/Retry undo .*Undo left .*Cancelled with force before its last undo/);
  expect(await words()).not.toContain("Start over");
  expect(await words("/jobs?state=cancelled")).toContain("Cancelled undo left");
  expect(await act(`jobs/retry?ids=${id}`)).toContain("Retried 1 job");
  await client.drain({ jobs: [job] });
  const undone = await words();
  expect(undone).toMatch(/Start over Undone .*Undo of charge completed in .*Its steps were undone/);
  expect(undone).not.toContain("Retry");
  const refused = await direct(client).act(`jobs/retry?ids=${id}`, { ...action.headers, accept: "application/json" });
  expect(refused.body).toContain("Undone, so it can only start over");
  expect(await act(`jobs/restart?id=${id}`)).toBe(`Job ${id} starts over.`);
});

test("the stored step that does not fit is marked, with what the handler asks for instead", async () => {
  const { client, runFor } = createTestClient();
  const version = (name) =>
    defineJob({ name: "checkout", run: (_, ctx) => ctx.step(name, () => 1).then(() => ctx.sleep("wait", "1h")) });
  const { id } = await client.enqueue(version("<old>"));
  await runFor("1m", { jobs: [version("<old>")] });
  await runFor("1h", { jobs: [version("<new>")] });
  const dashboard = direct(client);
  expect((await dashboard.get(`/jobs/${id}`)).words).toMatch(
    /Force cancel Why it waits Its handler does not ask for the stored step &lt;old&gt; .*&lt;old&gt; completed .*does not fit the deployed code\. The handler asks for &lt;new&gt; instead.* wait (slept|sleeps)/,
  );
  expect((await dashboard.get("/jobs")).words).toContain("waits for code that fits");
});
