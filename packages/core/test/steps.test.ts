import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";

async function outcomeOf(run, spec = {}) {
  const { client, drain } = createTestClient();
  const job = defineJob({ name: "job", keepCompleted: true, backoff: 0, run, ...spec });
  const { id } = await client.enqueue(job);
  await drain({ jobs: [job] });
  return client.jobs.get(id);
}

test("a job may have 25,000 steps, and the next is refused by name", async () => {
  const { errors } = await outcomeOf(async (_, { step }) => {
    await Promise.all(Array.from({ length: 25_000 }, (_, i) => step(`step ${i}`, () => i)));
    await step("one more", () => 0);
  });
  expect(errors).toMatchObject([{ message: 'Step "one more" is one more than the limit of 25000 steps for a job' }]);
});

test.each([
  ["results", (ctx, i, text) => ctx.step(`part ${i}`, () => text)],
  ["transactions", (ctx, i, text) => ctx.step(`part ${i}`, () => text, { transaction: true })],
  [
    "events",
    (ctx, i, text) =>
      Promise.all([ctx.client.events.emit(`${i}`, text), ctx.waitForEvent(`${i}`, { name: `part ${i}` })]),
  ],
])("%s beyond 32 MiB fail their step by name", async (_, take) => {
  const text = "x".repeat(2 ** 20 - 2);
  const { errors } = await outcomeOf(async (_, ctx) => {
    for (let i = 0; i < 40; i++) await take(ctx, i, text);
  });
  expect(errors).toMatchObject([
    { step: "part 32", message: expect.stringMatching(/^Step "part 32" .* 33554432 bytes/) },
  ]);
});

test("a name that a deploy gives to another kind of step does not fit", async () => {
  let runs = 0;
  const { waitingOn } = await outcomeOf(async (_, ctx) => {
    await (runs++ ? ctx.sleep("pause", 0) : ctx.step("pause", () => 0));
    throw new Error("Deploying");
  });
  expect(waitingOn).toMatchObject({ reason: "misfit", step: "pause", asked: "pause" });
});

test("ctx.attempt counts the tries of the current step", async () => {
  const seen = [];
  await outcomeOf(async (_, ctx) => {
    for (const name of ["a", "b"]) {
      await ctx.step(name, () => {
        seen.push(name + ctx.attempt);
        if (ctx.attempt === 1) throw new Error("Not yet");
      });
    }
  });
  expect(seen).toEqual(["a1", "a2", "b1", "b2"]);
});

test("a snooze inside a step's last attempt is no failure, and ctx.transaction waits for a step that lost a race", async () => {
  let tries = 0;
  const job = await outcomeOf(
    async (_, ctx) => {
      await ctx.step("patient", () => tries++ || ctx.snooze(0));
      await Promise.race([
        ctx.step("quick", () => 1),
        ctx.step("slow", () => new Promise((done) => setTimeout(done, 20))),
      ]);
      return ctx.transaction(() => "done");
    },
    { maxAttempts: 1 },
  );
  expect(job).toMatchObject({ state: "completed", result: "done", errors: [] });
});

test("runFor takes a workflow through three days, and stops there", async () => {
  const { client, clock, runFor } = createTestClient({ now: new Date(0) });
  const days = [];
  const job = defineJob({
    name: "daily",
    async run(_, ctx) {
      for (let day = 0; ; day++) {
        await ctx.step(`note ${day}`, () => days.push(clock.now().getUTCDate()));
        await ctx.sleep(`night ${day}`, "1d");
      }
    },
  });
  await client.enqueue(job);
  await runFor("3d", { jobs: [job] });
  expect([days, clock.now()]).toEqual([[1, 2, 3, 4], new Date(3 * 86_400_000)]);
});

test.each([
  [{ singleton: "key" }, "cannot have singleton"],
  [{ concurrency: [{ key: "key", totalLimit: 1 }] }, "cannot have totalLimit"],
  [{ strand: () => "key" }, "cannot have a key computed"],
])("a dead letter that might not be enqueued is refused where it is defined (%#)", (options, message) => {
  expect(() => defineJob({ name: "job", deadLetter: defineJob({ name: "letter", ...options }) })).toThrow(message);
});

test("an event that was emitted at time 0 stands like any other", async () => {
  const { client } = createTestClient({ now: new Date(0) });
  expect([await client.events.emit("paid", 1), await client.events.emit("paid", 2)]).toEqual([true, false]);
});
