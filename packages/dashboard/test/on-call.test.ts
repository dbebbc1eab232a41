import { defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { createDashboard } from "@strandwork/dashboard";
import express from "express";
import Fastify from "fastify";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { action, direct, listen, memoryClient, refresh } from "./support/dashboard.js";

const report = defineJob({ name: "report" });
const details = {
  host: "web-1",
  pid: 7,
  queues: ["default"],
  names: ["report"],
  pipelines: [],
  concurrency: 1,
  running: 1,
};
const claim = (client, owner) =>
  client.backend.getAndLockNextAvailable({ owner, queues: ["default"], names: ["report"], limit: 1 });
const versionIn = ({ body }) => /data-version="(\w+)"/.exec(body)[1];

describe("redact", () => {
  const secret = "4242-4242";
  const redact = (value) => (typeof value === "object" ? Object.assign(value, { card: "hidden" }) : value);

  async function filled() {
    const client = memoryClient();
    const value = { card: secret, order: "A1" };
    const job = defineJob({
      name: "charge",
      keepCompleted: true,
      async run(_, ctx) {
        ctx.log("Charging", value);
        ctx.log("The gateway said", { ...value, response: "x".repeat(5000) });
        await ctx.progress(value);
        return ctx.step("charge", () => value);
      },
    });
    const pipeline = definePipeline("pay").start(job);
    const [{ id }, run] = [await client.enqueue(job, value), await client.pipelines.start(pipeline, value)];
    await client.drain({ jobs: [job], pipelines: [pipeline] });
    await client.schedules.set({ name: "nightly", cron: "0 0 1 1 *", job, payload: value });
    const waiting = await client.enqueue(report, value);
    return { client, id, waitingId: waiting.id, pipelineId: run.id };
  }

  test("hides a value on every page, from searches, and from the editor", async () => {
    const { client, id, waitingId, pipelineId } = await filled();
    const paths = [
      ...["/jobs", "/jobs?search=a1", "/jobs?sort=runAt", "/schedules", "/schedules?name=nightly", "/pipelines"],
      ...["", "/payload", "/result", "/progress"].map((part) => `/jobs/${id}${part}`),
      ...["", "/input", "/output"].map((part) => `/pipelines/${pipelineId}${part}`),
      `/jobs/${waitingId}/edit`,
    ];
    const [open, { get, act }] = [direct(client), direct(client, { redact })];
    for (const path of paths) {
      expect((await open.get(path)).body, path).toContain(secret);
      const { status, body } = await get(path);
      expect([status, body.includes(secret)], path).toEqual([200, false]);
    }
    expect((await get("/jobs?search=4242")).words).toContain("No jobs match");
    const question = await get("/questions/jobs/hold?all=true&search=4242", { headers: action.headers });
    expect(JSON.parse(question.body).requests).toEqual([]);
    expect((await act("jobs/hold?all=true&search=4242")).status).toBe(400);
    const was = versionIn(await get(`/jobs/${waitingId}/edit`));
    expect((await get(`/actions/jobs/update?id=${waitingId}&was=${was}`, { ...action, body: "{}" })).body).toContain(
      "hidden",
    );
    expect(await client.jobs.get(waitingId)).toMatchObject({ state: "ready", payload: { card: secret } });
  });

  test.each([
    ["throws", () => JSON.parse("")],
    ["is asynchronous", () => Promise.reject(new Error("No"))],
  ])("shows nothing if it %s", async (_, failing) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const { client, id } = await filled();
    const { body } = await direct(client, { redact: failing }).get(`/jobs/${id}`);
    expect([body.includes(secret), body.includes("withheld")]).toEqual([false, true]);
  });
});

test.each(["jobs/update?id=1&priority=1", ...["pause", "resume", "runNow"].map((verb) => `schedules/${verb}?name=s`)])(
  "%s is refused when read-only, and from another site",
  async (path) => {
    const client = memoryClient();
    await client.enqueue(report);
    await client.schedules.set({ name: "s", cron: "0 0 1 1 *", job: report });
    const state = async () => [await client.jobs.list(), await client.schedules.list()];
    const before = await state();
    expect((await direct(client, { readOnly: true }).act(path)).status).toBe(403);
    expect((await direct(client).act(path, {})).status).toBe(403);
    expect(await state()).toEqual(before);
    expect((await direct(client).act(path)).status).toBe(200);
  },
);

test("an edit is refused with its cause, and leaves alone a payload that has changed meanwhile", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report, { n: 1 });
  const { get } = direct(client);
  const was = versionIn(await get(`/jobs/${id}/edit`));
  const edit = async (query, body?) => (await get(`/actions/jobs/update?id=${id}&${query}`, { ...action, body })).body;
  expect(await edit(`was=${was}`, "{n: 2}")).toContain("is not one whole JSON value");
  expect(await edit(`was=${was}`, `"${"x".repeat(5 * 2 ** 20)}"`)).toContain("longer than");
  expect(await edit("runAt=2030-02-31 09:00")).toContain("expected a time in UTC");
  await client.jobs.update(id, { payload: { n: 3 } });
  expect(await edit(`was=${was}`, '{"n": 2}')).toContain("has changed meanwhile");
  await edit("runAt=2099-01-31 09:00:00 UTC&queue=+mail+");
  expect(await client.jobs.get(id)).toMatchObject({
    payload: { n: 3 },
    queue: "mail",
    runAt: new Date("2099-01-31T09:00Z"),
  });
});

test("a payload can be edited through Fastify, and a body parser that takes it is named", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report, 1);
  const dashboard = createDashboard({ client, authorize: () => true, basePath: "/q" });
  const fastify = Fastify({ forceCloseConnections: true });
  onTestFinished(() => fastify.close());
  fastify.all("/q/*", { onRequest: (request, reply) => dashboard.node(request.raw, reply.hijack().raw) }, () => {});
  const was = versionIn(await direct(client).get(`/jobs/${id}/edit`));
  const edit = async (origin) =>
    (await fetch(`${origin}/q/actions/jobs/update?id=${id}&was=${was}`, { ...action, body: "2" })).text();
  expect(await edit(await listen(express().use(express.text()).use("/q", dashboard.node)))).toContain("body parser");
  expect(await edit(await fastify.listen({ host: "127.0.0.1", port: 0 }))).toBe(`Updated job ${id}.`);
});

test("a worker's page has what it runs, and what it held when it was lost", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report);
  await client.backend.heartbeat("web-1:7", 60_000, { ...details, lease: 10 });
  await claim(client, "web-1:7");
  await vi.waitUntil(async () => (await client.workers.list())[0].late);
  expect((await direct(client).get("/workers?id=web-1:7")).words).toMatch(
    new RegExp(`Late .*Running now .*report #${id}`),
  );
  await client.workers.declareDead("web-1:7");
  const { get } = direct(client);
  expect((await get("/workers")).words).toMatch(/Lost in the last day .*web-1 .*Gone 1 job/);
  expect((await get("/workers?id=web-1:7")).words).toMatch(new RegExp(`What it held when it was lost .*report #${id}`));
  expect((await get(`/jobs/${id}`)).words).toMatch(
    /0 of 10 attempts used, 1 crash Crashed, which uses no attempt.*Worker web-1:7/,
  );
  expect((await get("/")).words).toMatch(/Worker web-1:7 was lost .* holding 1 job/);
});

test("the overview shows the client's diagnosis, and a paused queue can be resumed wherever it is mentioned", async () => {
  const client = memoryClient();
  const { id } = await client.enqueue(report);
  await client.queues.pause("default");
  const { get } = direct(client);
  const { words } = await get("/", refresh);
  for (const { message } of await client.diagnose()) expect(words).toContain(message);
  for (const path of ["/jobs?queue=default", `/jobs/${id}`])
    expect((await get(path)).body).toContain("queues/resume?queue=default");
});

test("spaces around a pasted value are dropped, unless a job has them too", async () => {
  const client = memoryClient();
  const [plain, spaced] = [
    await client.enqueue(report, 0, { strand: "a" }),
    await client.enqueue(report, 0, { tag: "b " }),
  ];
  const { get, act } = direct(client);
  expect((await get("/jobs?key=+a+&name=report%09")).words).toContain(`#${plain.id}`);
  expect((await get("/jobs?tag=b+")).words).toContain(`#${spaced.id}`);
  expect((await get("/jobs?name=Report")).words).toContain("must match exactly");
  expect(await act("limits/set?key=a+&limit=0")).toMatchObject({
    status: 400,
    body: expect.stringContaining('"a" is a strand'),
  });
  await client.limits.set("a", 0, { force: true });
  expect((await get("/keys")).words).toContain("No effect. It is a strand");
});

test("jobs are paged by time, and a long payload can be read in full", async () => {
  const client = memoryClient();
  const items = Array.from({ length: 27 }, (_, i) => ({ job: report, options: { delay: `${30 - i}h` } }));
  const ids = (await client.enqueueMany(items)).map(({ id }) => id);
  const long = await client.enqueue(report, `${"x".repeat(150_000)}the end`);
  const { get } = direct(client);
  const listed = ({ words }) => [...words.matchAll(/report #(\d+)/g)].map(([, id]) => id);
  const first = await get("/jobs?when=future&sort=runAt");
  const later = /href="([^"]*)"[^>]*>Later/.exec(first.body)[1].replaceAll("&amp;", "&");
  expect([...listed(first), ...listed(await get(later))]).toEqual(ids.toReversed());
  expect((await get(`/jobs/${long.id}`)).body).toContain(`href="/jobs/${long.id}/payload"`);
  expect((await get(`/jobs/${long.id}/payload`)).words).toContain("the end");
});

test("a pipeline's page counts all its failed steps, shows a failed gather, and offers no revival once cancelled", async () => {
  const client = memoryClient();
  const step = (name, run) => defineJob({ name, run });
  const fanOut = (name, run) =>
    definePipeline(name)
      .start(step("split", () => Array.from({ length: 12 }, (_, i) => i)))
      .expand(step("branch", run))
      .collapse(step("join", () => {}));
  const pipelines = [
    fanOut("failing", () => Promise.reject(new PermanentError("No"))),
    fanOut("large", () => "x".repeat(200_000)),
  ];
  const [failing, large] = [
    await client.pipelines.start(pipelines[0], 0),
    await client.pipelines.start(pipelines[1], 0),
  ];
  await client.drain({ pipelines, concurrency: 30 });
  expect((await direct(client).get(`/pipelines/${failing.id}`)).words).toContain("See all 12");
  expect((await direct(client).get(`/pipelines/${large.id}`)).words).toMatch(
    /Failed steps .*larger than the payload limit/,
  );
  await client.pipelines.cancel(failing.id);
  const [id] = await client.jobs.ids({ pipelineId: failing.id, state: "failed" });
  for (const path of [`/pipelines/${failing.id}`, `/jobs/${id}`])
    expect((await direct(client).get(path)).words).not.toMatch(/Reviv/);
});
