import { createClient, defineJob, jobStates } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { createDashboard } from "@strandwork/dashboard";
import express from "express";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { databases, freshStore } from "../../../test/support/databases.js";
import { action, direct, listen, memoryClient } from "./support/dashboard.js";
import { openShop } from "./support/shop.js";

const report = defineJob({ name: "report" });
const headers = { ...action.headers, accept: "application/json" };
const act = async (client, path) => JSON.parse((await direct(client).act(path, headers)).body);
const ask = async (client, path) => JSON.parse((await direct(client).get(`/questions/${path}`, { headers })).body);
const refusal = (text) => ({ applied: false, text: expect.stringContaining(text) });

describe.each([{ name: "memory" }, ...databases])("on $name", (database) => {
  let store = null;
  let client = null;
  let shop = null;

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

  test.each(jobStates)("a question about all %s jobs holds the ids that the client lists", async (state) => {
    const { requests } = await ask(
      client,
      `jobs/${state === "running" ? "cancel" : "destroy"}?all=true&state=${state}`,
    );
    expect(requests.flatMap(({ ids }) => ids.split(","))).toEqual(
      (await client.jobs.list({ state })).map(({ id }) => id),
    );
  });

  test("each job that an action passes over is named, with the reason", async () => {
    const { imports, reports, charges } = shop.ids;
    const [step] = await client.jobs.list({ pipelineId: shop.pipelineId, state: "failed" });
    expect(await act(client, `jobs/destroy?ids=${[imports[0], step.id, charges[6], 999_999]}`)).toMatchObject({
      applied: false,
      changed: 1,
      skipped: 3,
      why:
        `Running now: #${imports[0]}. No longer stored (completed or destroyed): #999999. ` +
        `Part of a pipeline, so revive or cancel that instead: #${step.id}.`,
    });
    expect((await act(client, `jobs/hold?ids=${reports[0]},${reports[2]}`)).why).toBe(`Held now: #${reports[0]}.`);

    const { id } = await client.enqueue(report, 1, { singleton: "one" });
    await client.jobs.cancel({ ids: [id] });
    await client.enqueue(report, 2, { singleton: "one" });
    expect((await act(client, `jobs/retry?ids=${id}`)).why).toContain(`same name and singleton key is queued: #${id}.`);
  });

  test("a lock that changes hands just before the write is left to its new holder", async () => {
    const first = await client.locks.tryAcquire("books", { ttl: "1h" });
    const seen = await client.locks.list();
    await first.release();
    await client.locks.tryAcquire("books", { ttl: "1h" });
    vi.spyOn(client.locks, "list").mockResolvedValueOnce(seen);
    expect(await act(client, `locks/release?name=books&fence=${first.token}`)).toEqual(refusal("left alone"));
    expect(await client.locks.isLocked("books")).toBe(true);
  });
});

test("a question about many jobs holds each of them once", async () => {
  const client = memoryClient();
  const stored = await client.enqueueMany(Array.from({ length: 6001 }, () => ({ job: report })));
  const { subject, requests } = await ask(client, "jobs/hold?all=true");
  expect(subject).toBe("6,001 matching jobs");
  expect(requests.flatMap(({ ids }) => ids.split(","))).toEqual(stored.map(({ id }) => id));
});

test("a question is refused to a reader, and for a bad filter", async () => {
  const get = (query, options?) => direct(memoryClient(), options).get(`/questions/jobs/hold?${query}`, { headers });
  expect((await get("all=true", { readOnly: true })).status).toBe(403);
  for (const query of ["", "ids=x", "all=true&queue=%00", "all=true&pipelineId=x", "all=true&qeue=a"]) {
    expect(await get(query), query).toMatchObject({ status: 400, body: expect.stringMatching(/^Invalid/) });
  }
});

test("a limit or a schedule that was replaced after the page showed it is left alone", async () => {
  const client = memoryClient();
  const set = async (n) => {
    await client.limits.set("tenant", n);
    await client.schedules.set({ name: "daily", cron: `0 ${n} * * *`, job: report });
  };
  const buttonOn = async (path) =>
    (await direct(client).get(path)).body
      .match(/<button[^>]*data-action="\/actions\/([^"]*was=[^"]*)"/)[1]
      .replaceAll("&amp;", "&");
  await set(5);
  const shown = [await buttonOn("/keys"), await buttonOn("/schedules")];
  await set(0);
  for (const path of shown) expect(await act(client, path)).toEqual(refusal("left alone"));
  for (const path of ["/keys", "/schedules"]) expect((await act(client, await buttonOn(path))).applied).toBe(true);
  expect([await client.limits.list(), await client.schedules.list()]).toEqual([[], []]);
});

test.each([
  ["queues/resume?queue=mail", "was not paused"],
  ["queues/pause?queue=paused", "was already paused"],
  ["limits/clear?key=tenant", "No limit is set"],
  ["locks/release?name=books&fence=1", "was not held"],
  ["schedules/remove?name=daily", "There is no schedule"],
  ["pipelines/revive?id=7", "There is no pipeline 7"],
  ["pipelines/cancel?id=7", "There is no pipeline 7"],
])("%s changes nothing, and does not pass for a success", async (path, text) => {
  const client = memoryClient();
  await client.queues.pause("paused");
  expect(await act(client, path)).toEqual(refusal(text));
});

test.each([
  ["no body parser", []],
  ["a body parser", [express.text()]],
])("through the Node handler and %s, authorize gets a real Request", async (_, parsers) => {
  const client = memoryClient();
  const copies = [];
  const authorize = (request) => copies.push(new Request(request.clone()), new Request(request)) > 0;
  const origin = await listen(express().use(...parsers, createDashboard({ client, authorize }).node));
  expect((await fetch(`${origin}/jobs?queue=a`, { headers: { cookie: "id=7" } })).status).toBe(200);
  expect([copies[1].url, copies[1].headers.get("cookie")]).toEqual([`${origin}/jobs?queue=a`, "id=7"]);
  const response = await fetch(`${origin}/actions/queues/pause?queue=a`, { ...action, body: "text" });
  expect([response.status, copies[3].method]).toEqual([200, "POST"]);
  if (!parsers.length) expect(await copies[3].text()).toBe("text");
});
