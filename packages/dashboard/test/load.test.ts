import { setImmediate as turn } from "node:timers/promises";
import { defineJob, UnavailableError } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { direct, memoryClient, refresh } from "./support/dashboard.js";

const report = defineJob({ name: "report" });

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => vi.useRealTimers());

test("twenty tabs cost what one does", async () => {
  const backend = memory();
  const verbs = ["countJobs", "findIds", "findJobs", "listQueues", "listWorkers"];
  const reads = verbs.map((verb) => vi.spyOn(backend, verb));
  const calls = () => reads.map((read) => read.mock.calls.length);
  const dashboard = direct(memoryClient(backend));
  await dashboard.get("/");
  const once = calls();
  expect(once).toEqual([8, 1, 0, 2, 8]);

  await vi.advanceTimersByTimeAsync(3000);
  await Promise.all(Array.from({ length: 10 }, () => dashboard.get("/")));
  for (let tab = 0; tab < 10; tab++) {
    await vi.advanceTimersByTimeAsync(290);
    await dashboard.get("/");
  }
  expect(calls()).toEqual(once.map((n) => n * 2));
});

test("a slow query is repeated less often", async () => {
  const backend = memory();
  const read = vi.spyOn(backend, "listLimits").mockImplementation(async () => {
    vi.advanceTimersByTime(1000);
    return [];
  });
  const dashboard = direct(memoryClient(backend));
  await dashboard.get("/keys");
  await vi.advanceTimersByTimeAsync(19_000);
  await dashboard.get("/keys");
  expect(read).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1000);
  await dashboard.get("/keys");
  expect(read).toHaveBeenCalledTimes(2);
});

test("no more than three reads run at once, and every count and grouping is bounded", async () => {
  const backend = memory();
  let running = 0;
  let most = 0;
  const count = vi.spyOn(backend, "countJobs").mockImplementation(async (_, max) => {
    most = Math.max(most, ++running);
    await turn();
    running--;
    return max;
  });
  const group = vi.spyOn(backend, "groupJobs");
  const dashboard = direct(memoryClient(backend));
  const [overview] = await Promise.all(
    ["/", "/jobs?queue=a", "/jobs?tag=b", "/keys", "/tags"].map((p) => dashboard.get(p)),
  );
  expect(most).toBe(3);
  expect(overview.words).toContain("Ready 10,000+");
  expect(new Set(count.mock.calls.map(([, max]) => max))).toEqual(new Set([10_001]));
  expect(new Set(group.mock.calls.map(([, , { sample }]) => sample))).toEqual(new Set([10_000]));
});

test("in a large store, slow counts do not hold up the list of jobs, and come with the next update", async () => {
  vi.useRealTimers();
  const backend = memory();
  let finish = null;
  const slow = new Promise((resolve) => {
    finish = resolve;
  });
  const count = vi.spyOn(backend, "countJobs").mockImplementation(async ({ queue }) => (queue ? slow : 10_001));
  const client = memoryClient(backend);
  const { id } = await client.enqueue(report);
  const dashboard = direct(client);
  expect((await dashboard.get("/jobs?queue=default")).words).toMatch(new RegExp(`Ready ….*report #${id}`));
  const update = dashboard.get("/jobs?queue=default", refresh);
  finish(7);
  expect((await update).words).toContain("Ready 7");
  expect(count).toHaveBeenCalledTimes(9);
});

test("a slow search does not hold up its page, and a large store is not counted by tag until the update", async () => {
  vi.useRealTimers();
  const backend = memory();
  const client = memoryClient(backend);
  const { id } = await client.enqueue(report);
  const found = await backend.findJobs({}, { limit: 1 });
  let finish = null;
  vi.spyOn(backend, "findJobs").mockReturnValue(
    new Promise((resolve) => {
      finish = resolve;
    }),
  );
  const count = vi.spyOn(backend, "countJobs").mockResolvedValue(10_001);
  const dashboard = direct(client);
  expect((await dashboard.get("/jobs?tag=report")).words).toContain("Searching…");
  finish(found);
  expect((await dashboard.get("/jobs?tag=report")).words).toMatch(new RegExp(`Ready ….*report #${id}`));
  expect(count.mock.calls.filter(([query]) => query.tag)).toEqual([]);
  expect((await dashboard.get("/jobs?tag=report", refresh)).words).toContain("Ready 10,000+");
});

test("a page of jobs is looked for once, and still leads on when some of its jobs finish meanwhile", async () => {
  const backend = memory();
  const client = memoryClient(backend);
  const [, , gone] = (await client.enqueueMany(Array(26).fill({ job: report }))).reverse();
  const findIds = backend.findIds.bind(backend);
  const look = vi.spyOn(backend, "findIds").mockImplementationOnce(async (...args) => {
    const ids = await findIds(...args);
    await client.jobs.cancel({ ids: [gone.id] });
    return ids;
  });
  const read = vi.spyOn(backend, "findJobs");
  const { words } = await direct(client).get("/jobs?state=ready");
  expect([...look.mock.calls, ...read.mock.calls].filter(([query]) => !query.ids)).toHaveLength(1);
  expect(words.match(/report #/g)).toHaveLength(24);
  expect(words).toContain("Older");
});

test("a count taken from a sample does not pass for exact", async () => {
  const backend = memory();
  const client = memoryClient(backend);
  await client.enqueue(report, undefined, { strand: "account" });
  expect((await direct(client).get("/tags")).words).toMatch(/among all unfinished jobs.*report 1 /);
  vi.spyOn(backend, "countJobs").mockResolvedValue(10_001);
  expect((await direct(client).get("/tags")).words).toMatch(/among a sample.*report 1\+/);
  expect((await direct(client).get("/keys")).words).toMatch(/among a sample.*account .* 1\+/);
});

test("an action shows at once", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report);
  const dashboard = direct(client);
  expect((await dashboard.get("/jobs")).words).toContain("Held 0");
  await dashboard.act(`jobs/hold?ids=${id}`);
  expect((await dashboard.get("/jobs")).words).toContain("Held 1");
});

test("an outage is named, and the pages come back after it", async () => {
  const backend = memory();
  const count = vi.spyOn(backend, "countJobs").mockRejectedValue(new UnavailableError("The database is away"));
  const dashboard = direct(memoryClient(backend));
  expect(await dashboard.get("/")).toMatchObject({
    status: 503,
    words: expect.stringContaining("The database is away"),
  });
  count.mockRestore();
  await vi.advanceTimersByTimeAsync(3000);
  expect((await dashboard.get("/")).status).toBe(200);
});
