import { createClient, defineJob } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, onTestFinished, test } from "vitest";
import { databases, freshStore } from "../../../test/support/databases.js";
import { direct, memoryClient } from "./support/dashboard.js";

const sync = defineJob<string>({
  name: "sync",
  fairness: { key: (tenant) => tenant },
  concurrency: [{ key: (tenant) => `tenant:${tenant}`, performLimit: 1 }, { key: "crm" }],
});

test.each([{ name: "memory" }, ...databases])("$name: tenants, keys and pauses are shown", async (database) => {
  const store = database.url && (await freshStore(database));
  const client = createClient({ backend: store ? store.backend() : memory() });
  onTestFinished(async () => {
    await client.close();
    await store?.destroy();
  });
  await client.migrate();
  const [{ id }] = await client.enqueueMany(["<big>", "<big>", "small"].map((payload) => ({ job: sync, payload })));
  const dashboard = direct(client);
  expect((await dashboard.get("/")).words).toContain(
    'No live worker takes "sync" from queue "default": 3 jobs waiting.',
  );
  expect((await dashboard.act("limits/pause?key=crm&duration=1h")).body).toContain("is paused until");

  const paths = ["/", "/tenants", "/keys", `/jobs/${id}`, "/jobs?fairnessKey=small"];
  const pages = await Promise.all(paths.map((path) => dashboard.get(path)));
  const [overview, tenants, keys, job, jobs] = pages;
  expect(overview.words).toContain('Concurrency key "crm" is paused.');
  expect(tenants.words).toMatch(/&lt;big&gt; 2 .* small 1 /);
  expect(keys.words).toMatch(/crm 0 3 .*Paused keys.* crm in \w+ Resume/);
  expect(job.words).toMatch(/The key crm is paused.*Concurrency keys tenant:&lt;big&gt; crm Fairness key &lt;big&gt;/);
  expect(job.body).toContain('href="/jobs?fairnessKey=%3Cbig%3E"');
  expect(jobs.words).toContain("All 1 ");
  for (const { body } of pages) expect(body).not.toMatch(/strandwork(:|%3A)line/);

  expect((await dashboard.act("jobs/hold?all=true&fairnessKey=%3Cbig%3E")).body).toBe("Held 2 jobs.");
  expect((await dashboard.act("limits/resume?key=crm")).body).toBe("Resumed the key “crm”.");
  expect((await dashboard.act("limits/resume?key=crm")).body).toBe("The key “crm” was not paused.");
});

test("a tenant is limited and paused from its page, and its jobs say so", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(sync, "<big>");
  const { act, get } = direct(client);
  const key = "key=%3Cbig%3E";
  expect(await act(`limits/set?${key}&limit=0`)).toMatchObject({
    status: 400,
    body: expect.stringContaining("tenants.limit"),
  });
  expect((await act(`tenants/limit?${key}&limit=0`)).body).toBe("Set the limit of the tenant “<big>” to 0.");
  expect((await get(`/jobs/${id}`)).words).toContain("The tenant &lt;big&gt; is at its limit of 0.");
  expect((await act(`tenants/pause?${key}&duration=1h`)).body).toContain("is paused until");
  expect((await get(`/jobs/${id}`)).words).toContain("The tenant &lt;big&gt; is paused");
  expect((await get("/")).words).toMatch(/is stopped by a limit of 0\. See tenants.*is paused\..*See tenants/);
  expect((await get("/tenants")).words).toMatch(/&lt;big&gt; 0 Clear.*Paused tenants.*&lt;big&gt; in \w+ Resume/);
  expect((await get("/keys")).words).toMatch(/No limit is set.*No key is paused/);
  expect((await act(`tenants/clear?${key}&was=1`)).body).toContain("left alone");
  for (const action of [`clear?${key}&was=0`, `resume?${key}`]) await act(`tenants/${action}`);
  expect([await client.tenants.limits(), await client.tenants.paused()]).toEqual([[], []]);
});

test("a pause needs a duration, the dashboard's header and the right to act", async () => {
  const client = memoryClient();
  const readOnly = direct(client, { readOnly: true });
  expect((await direct(client).act("limits/pause?key=crm&duration=30")).status).toBe(400);
  expect((await direct(client).act("limits/pause?key=crm&duration=1h", {})).status).toBe(403);
  expect((await readOnly.act("limits/pause?key=crm&duration=1h")).status).toBe(403);
  expect((await readOnly.get("/keys")).words).not.toContain("Pause key");
  expect(await client.limits.paused()).toEqual([]);
});
