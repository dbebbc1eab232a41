import { createClient, defineJob } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { databases, freshStore } from "../../../test/support/databases.js";
import { direct, memoryClient, refresh } from "./support/dashboard.js";
import { openShop, until } from "./support/shop.js";

const report = defineJob({ name: "report" });
const idsOn = ({ body }) => [...body.matchAll(/<tr data-key="(\d+)"/g)].map(([, id]) => id);
const linkOn = ({ body }, text) => body.match(`href="([^"]*)"[^>]*>${text}<`)?.[1].replaceAll("&amp;", "&");

describe.each([{ name: "memory" }, ...databases])("on $name", (database) => {
  let store = null;
  let client = null;
  let shop = null;
  // A dashboard of its own for each request, so that nothing comes from a cache.
  const get = (path) => direct(client).get(path, refresh);
  const words = async (path) => (await get(path)).words;
  const act = async (path) => (await direct(client).act(path)).body;

  beforeAll(async () => {
    store = database.url && (await freshStore(database));
    client = createClient({ backend: store ? store.backend() : memory() });
    await client.migrate();
    shop = await openShop(client);
  });
  afterAll(async () => {
    await shop?.stop();
    await client?.close();
    await store?.destroy();
  });

  test("the overview says what is stuck", async () => {
    const page = await words("/");
    expect(page).toContain('No live worker takes "build-report" from queue "reports": 3 jobs waiting.');
    expect(page).toContain('Queue "mail" is paused, with 23 jobs waiting.');
    expect(page).toContain(`Pipeline ${shop.pipelineId} (enrich-customers) is halted`);
    expect(page).toContain("Scheduled 11 Blocked 22 Ready 26 Running 5 Held 1 Completed 13 Failed 4 Cancelled 1");
    expect(page).toContain("webhooks 0 3 15 0 0");
  });

  test("a job's page says why it waits, and links to what blocks it", async () => {
    const { imports, hooks, receipts, reports } = shop.ids;
    const stranded = await get(`/jobs/${imports[2]}`);
    expect(stranded.words).toContain(`Job #${imports[0]} is ahead of it in the strand store:17`);
    expect(linkOn(stranded, `#${imports[0]}`)).toBe(`/jobs/${imports[0]}`);
    expect(await words(`/jobs/${hooks[15]}`)).toContain(`is at its limit of 1. Job #${hooks[0]} holds a slot.`);
    expect(await words(`/jobs/${receipts[0]}`)).toContain("The queue mail is paused");
    expect(await words(`/jobs/${receipts[5]}`)).toMatch(/It is due in 4h 5\dm/);
    expect(await words(`/jobs/${reports[0]}`)).toContain("It is held");
    expect(await words(`/job?id=%23${reports[2]}`)).toContain("No live worker serves");
  });

  test("a job's page shows its payload, progress, attempts and result", async () => {
    const { charges, imports } = shop.ids;
    expect(await words(`/jobs/${charges[13]}`)).toMatch(/48223.*Attempt 3 failed.*504.*Attempt 2.*503.*Attempt 1.*502/);
    expect(await words(`/jobs/${charges[0]}`)).toMatch(/Result.*ch_.*Attempt 1 completed in/);
    expect((await get(`/jobs/${imports[0]}`)).body).toContain('<progress max="1000" value="354"');
  });

  test("filters narrow the list and the tabs", async () => {
    const page = await get("/jobs?state=blocked&key=store:42&queue=&name=import-catalog");
    expect(idsOn(page)).toEqual(shop.ids.imports.slice(7).reverse());
    expect(page.words).toContain("All 3 Scheduled 0 Blocked 2 Ready 0 Running 1");
  });

  test("paging meets every job once, in either direction", async () => {
    const all = (await client.jobs.list({}, { order: "desc" })).map((job) => job.id);
    async function walk(path, link) {
      const page = await get(path);
      const next = linkOn(page, link);
      return [idsOn(page), ...(next ? await walk(next, link) : [])];
    }
    expect(all).toHaveLength(83);
    expect((await walk("/jobs", "Older")).flat()).toEqual(all);
    expect((await walk(linkOn(await get("/jobs"), "Oldest"), "Newer")).reverse().flat()).toEqual(all);
  });

  test("the other pages show what is stored", async () => {
    const keys = await words("/keys");
    expect(keys).toContain(`store:17 #${shop.ids.imports[0]} Running 6`);
    expect(keys).toContain("host:api.example.com 2 12");
    expect(await words("/tags")).toContain("send-receipt 23 deliver-webhook 18 reminder 11");
    expect(await words("/workers")).toContain(`pid ${process.pid}`);
    expect(await words("/locks")).toContain("ledger:close-books billing-1:4121");
    expect(await words("/schedules")).toContain("yearly-report build-report in reports 30 2 1 7 * Europe/Berlin");
    expect(await words("/pipelines?status=halted")).toContain("The CRM has no account 12");
    expect(await words(`/pipelines/${shop.pipelineId}`)).toMatch(
      /from-crm 11 completed 1 failed.*write-summary not reached/,
    );
  });

  test("actions change what they name, and say how much", async () => {
    const { reports, charges } = shop.ids;
    expect(await act("jobs/hold?all=true&tag=reminder")).toBe("Held 11 jobs.");
    expect(await act(`jobs/unhold?ids=${reports[0]},${reports[2]}`)).toBe("Unheld 1 job. It did not apply to 1 job.");
    expect(await act(`jobs/retry?ids=${reports[1]}`)).toBe("Retried 1 job.");
    expect(await act("jobs/cancel?all=true&queue=reports")).toBe("Cancelled 5 jobs.");
    expect(await act(`jobs/destroy?state=failed&ids=${charges[0]},${charges[6]}`)).toMatch(/^Destroyed 1 job\./);
    expect((await get(`/jobs/${charges[6]}`)).status).toBe(404);

    await act("limits/set?key=tenant&limit=0");
    await act("limits/clear?key=host:hooks.example.org");
    expect(await client.limits.list()).toEqual([{ key: "tenant", limit: 0 }]);
    await act("schedules/remove?name=yearly-report");
    expect((await client.schedules.list()).map(({ name }) => name)).toEqual(["leap-day-offer"]);
    await act("queues/resume?queue=mail");
    await until(async () => (await client.jobs.count({ tag: "send-receipt" })) === 0);

    const [{ name, token }] = await client.locks.list();
    expect(await act(`locks/release?name=${name}&fence=${token - 1}`)).toContain("left alone");
    expect(await act(`locks/release?name=${name}&fence=${token}`)).toContain("Released");
    expect(await client.locks.list()).toEqual([]);

    shop.faults.crm = false;
    await act(`pipelines/revive?id=${shop.pipelineId}`);
    expect((await client.pipelines.wait(shop.pipelineId)).output).toEqual({ customers: 12 });
    expect(await act(`pipelines/cancel?id=${shop.pipelineId}`)).toContain("has already ended");
  });
});

test("the charts add up the minutes of their period", async () => {
  let ago = 0;
  const backend = memory({ now: () => Date.now() - ago * 60_000 });
  for (ago of [600, 120, 30, 0]) await backend.activity.record({ completed: 900, failed: 100 });
  const dashboard = direct(memoryClient(backend));
  expect((await dashboard.get("/")).words).toMatch(/1,800 completed in 1h.*200 failed, 10\.0% of attempts/);
  expect((await dashboard.get("/?period=6h")).words).toContain("2,700 completed in 6h");
  expect((await dashboard.get("/?period=24h")).words).toContain("3,600 completed in 24h");
});

test("the overview notices silent workers, long waits, stopped keys and overdue schedules", async () => {
  let ago = 10;
  const backend = memory({ now: () => Date.now() - ago * 60_000 });
  const client = memoryClient(backend);
  const details = { host: "a", pid: 1, queues: ["default"], names: [], pipelines: [], concurrency: 1, running: 0 };
  await backend.heartbeat("gone", 1, details);
  await client.enqueue(report);
  await client.limits.set("tenant", 0);
  await client.schedules.set({ name: "often", cron: "* * * * *", job: report });
  ago = 0;
  await backend.heartbeat("here", 600_000, details);
  await until(async () => (await client.workers.list()).some((worker) => !worker.alive));
  const { words } = await direct(client).get("/");
  expect(words).toContain("Worker gone was last heard from 10m");
  expect(words).toContain('Queue "default" has 1 ready job, and the oldest has waited 10m');
  expect(words).toContain('Concurrency key "tenant" is stopped by a limit of 0.');
  expect(words).toContain('Schedule "often" was due');
});

test.each([
  ["/jobs?state=lost", 400, "Invalid state: expected one of scheduled"],
  ["/jobs?before=x", 400, "expected an id"],
  ["/jobs?queue=%00", 400, "must not contain NUL"],
  [`/jobs?tag=${"x".repeat(256)}`, 400, "the limit is 255"],
  ["/jobs/%E0%A4%A", 400, "Invalid id"],
  ["/jobs/9223372036854775807", 404, "There is no job 9223372036854775807"],
  ["/pipelines/7", 404, "There is no pipeline 7"],
  ["/?period=constructor", 400, "Invalid period"],
])("a bad address names its fault (%#)", async (path, status, text) => {
  expect(await direct(memoryClient()).get(path)).toMatchObject({ status, words: expect.stringContaining(text) });
});

test("a huge payload is cut short", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report, "x".repeat(1_000_000));
  expect((await direct(client).get("/jobs")).body.length).toBeLessThan(50_000);
  expect((await direct(client).get(`/jobs/${id}`)).body.length).toBeLessThan(150_000);
});

test("the overview names the inbox's rows that no worker takes", async () => {
  const client = memoryClient();
  await client.backend.inbox.add([{ name: "<typo>" }]);
  expect((await direct(client).get("/")).words).toContain(
    'No live worker takes "&lt;typo&gt;" from the inbox: 1 row waiting.',
  );
});
