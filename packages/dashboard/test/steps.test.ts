import { defineJob, PermanentError } from "@strandwork/core";
import { expect, test } from "vitest";
import { direct, memoryClient } from "./support/dashboard.js";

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
