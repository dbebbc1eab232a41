import { once } from "node:events";
import { defineJob, PermanentError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";

const refuse = (message) => Promise.reject(new PermanentError(message));
const charge = (ctx, undo = () => {}) => ctx.step("charge", () => 1, { undo });
const sleeper = (undo?) => async (_, ctx) => {
  await charge(ctx, undo);
  await ctx.sleep("wait", "10d");
};
const failing = (undo?) => async (_, ctx) => {
  await charge(ctx, undo);
  await refuse("Sold out");
};

function failsOnce() {
  let tries = 0;
  return () => tries++ || Promise.reject(new Error("Busy"));
}

async function setUp(run, options = {}) {
  const events = [];
  const told = ["unwinding", "failed", "cancelled", "continued", "misfit"];
  const telemetry = {
    attach: () => () => {},
    enqueue: (_, store) => store(),
    middleware: (_, next) => next(),
    watch: (worker) => told.map((name) => worker.on(name, () => events.push(name))),
  };
  const testClient = createTestClient({ telemetry });
  const { client } = testClient;
  onTestFinished(() => client.close());
  const onPermanentFailure = (error) => events.push(`hook: ${error.code}`);
  const job = defineJob({ name: "job", keepCompleted: true, backoff: 0, run, onPermanentFailure });
  const { id } = await client.enqueue(job, undefined, options);
  return {
    ...testClient,
    id,
    events,
    drain: () => testClient.drain({ jobs: [job] }),
    history: async () => (await client.jobs.get(id)).history.map(({ summary }) => summary),
    problems: async (kind) => (await client.diagnose()).filter((problem) => problem.kind === kind),
  };
}

test("a job that fails is announced once, after its undo", async () => {
  const { drain, events, history } = await setUp(failing(() => events.push("undo")));
  await drain();
  expect(events).toEqual(["unwinding", "undo", "failed", "hook: permanent"]);
  expect(await history()).toEqual(["Attempt 1 failed", "Its steps were undone, and it ended as failed"]);
});

test.each([
  ["at once", () => {}, []],
  ["at its second try", failsOnce(), ["Attempt 1 failed"]],
])("a job that expires and is undone %s is announced once, and has expired once", async (_, undo, between) => {
  const { drain, clock, events, history } = await setUp(sleeper(undo), { expiresAt: new Date(Date.now() + 3_600_000) });
  await drain();
  clock.advance("2h");
  await drain();
  await drain();
  expect(events).toEqual(["failed", "hook: expired"]);
  expect(await history()).toEqual(["Expired", ...between, "Its steps were undone, and it ended as failed"]);
});

test("a job that is cancelled in its sleep is announced once, after its undo", async () => {
  const { client, id, drain, events, history } = await setUp(sleeper(() => events.push("undo")));
  await drain();
  await client.jobs.cancel({ ids: [id] });
  await drain();
  expect(events).toEqual(["undo", "cancelled"]);
  expect(await history()).toEqual(["Its steps were undone, and it ended as cancelled"]);
});

test.each([
  [false, ["unwinding", "undo", "cancelled"]],
  [true, ["cancelled"]],
])("a running job that is cancelled, with force %s, is announced once", async (force, expected) => {
  const { client, id, drain, events } = await setUp(async (_, ctx) => {
    await charge(ctx, () => events.push("undo"));
    await ctx.step("work", async () => {
      await Promise.all([once(ctx.signal, "abort"), client.jobs.cancel({ ids: [id] }, { force })]);
      ctx.signal.throwIfAborted();
    });
  });
  await drain();
  expect(events).toEqual(expected);
  expect(await client.jobs.get(id)).toMatchObject({ state: "cancelled", undo: force ? null : "done" });
});

test("a job that continues is announced as that, and says how often it did", async () => {
  const { client, id, drain, events, history } = await setUp(async (round = 0, ctx) => {
    await charge(ctx);
    if (round < 2) return ctx.continueAs(round + 1);
  });
  await drain();
  expect(events).toEqual(["continued", "continued"]);
  expect(await client.jobs.get(id)).toMatchObject({ state: "completed", continuations: 2, undo: null });
  expect(await history()).toEqual(["Attempt 1 completed"]);
});

test.each([
  ["a retry has run it", ({ client, id, drain }) => client.jobs.retry({ ids: [id] }).then(drain)],
  ["it is destroyed", ({ client, id }) => client.jobs.destroy({ ids: [id] })],
])("an undo that is left is diagnosed for years, until %s", async (_, resolve) => {
  const undo = vi.fn().mockImplementationOnce(() => refuse("The bank is closed"));
  const parts = await setUp(failing(undo), { keepFailed: "1d" });
  const { client, clock, id, drain, events, history, problems } = parts;
  await drain();
  expect(events).toEqual(["unwinding", "failed", "hook: undo_failed"]);
  expect(await history()).toEqual(["Attempt 1 failed", "An undo failed for good"]);
  clock.advance("1000d");
  await client.backend.prune();
  const message = expect.stringMatching(/1 "job" job ended with an undo left, which a retry runs.*The bank is closed/);
  expect(await problems("undoLeft")).toEqual([
    { kind: "undoLeft", level: "error", name: "job", jobId: id, step: "charge", message },
  ]);
  await resolve(parts);
  expect(await problems("undoLeft")).toEqual([]);
  expect(await client.backend.history.list("jobs with an undo left", 10)).toEqual([]);
});

test("a job that is cancelled with force between two tries of its undo is diagnosed", async () => {
  const { client, id, drain, history, problems } = await setUp(failing(failsOnce()), { backoff: "1h" });
  await drain();
  expect(await problems("undoLeft")).toEqual([]);
  await client.jobs.cancel({ ids: [id] }, { force: true });
  expect(await problems("undoLeft")).toMatchObject([{ jobId: id, message: expect.stringContaining("with force") }]);
  expect((await history()).at(-1)).toBe("Cancelled with force before its last undo was done");
});

test("a misfit is diagnosed for as long as it is one", async () => {
  let name = "old";
  const { client, clock, id, drain, problems } = await setUp(async (_, ctx) => {
    await ctx.step(name, () => 1);
    await ctx.sleep("wait", "1h");
  });
  await drain();
  name = "new";
  for (let month = 0; month < 3; month++) {
    clock.advance("30d");
    await drain();
    await client.backend.prune();
    expect(await problems("misfit")).toMatchObject([{ level: "error", jobId: id, step: "old" }]);
  }
  name = "old";
  clock.advance("1h");
  await drain();
  expect(await problems("misfit")).toEqual([]);
});
