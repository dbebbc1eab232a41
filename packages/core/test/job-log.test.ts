import { createClient, defineJob } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";

function setUp(options = {}) {
  const backend = memory();
  const client = createClient({ backend, ...options });
  onTestFinished(() => client.close());
  return { client, append: vi.spyOn(backend.history, "appendLogs") };
}

const logging = (run, options = {}) =>
  defineJob({ name: "job", keepCompleted: true, run: (_, ctx) => run(ctx.log), ...options });

test("a line goes to the logger, and whatever is logged fails no job", async () => {
  const logger = { debug() {}, info: vi.fn(), warn() {}, error() {} };
  const { client } = setUp({ logger });
  const cycle = { name: "loop" };
  cycle.self = cycle;
  const job = logging((log) => {
    log("Charging", { amount: 5, job: "forged" });
    log(new Error("Not text"), cycle);
    log("A getter", Object.defineProperty({}, "bad", { enumerable: true, get: () => JSON.parse("") }));
    log("No object", 7);
  });
  const { id } = await client.enqueue(job);
  expect(await client.drain({ jobs: [job] })).toMatchObject({ completed: 1 });
  expect(logger.info).toHaveBeenCalledWith(
    { amount: 5, job: { id, name: "job", queue: "default", attempt: 1 } },
    "Charging",
  );
  expect((await client.jobs.logs(id)).slice(1)).toMatchObject([
    { message: expect.stringContaining("Not text"), fields: { cutFields: expect.stringContaining("Circular") } },
    { fields: { cutFields: expect.stringContaining("bad") } },
    { fields: { value: 7 } },
  ]);
});

test("a short job that is not kept costs no write", async () => {
  const { client, append } = setUp();
  const job = logging((log) => log("Done"), { keepCompleted: false });
  await client.enqueue(job);
  expect(await client.drain({ jobs: [job] })).toMatchObject({ completed: 1 });
  expect(append).not.toHaveBeenCalled();
});

test("a log that cannot be stored is reported, and its job ends all the same", async () => {
  const { client, append } = setUp();
  append.mockRejectedValue(new Error("The disk is full"));
  const job = logging((log) => log("Done"));
  const errors = [];
  (await client.startWorker({ jobs: [job] })).on("error", ({ error }) => errors.push(error.message));
  const { id } = await client.enqueue(job);
  expect([(await client.jobs.wait(id)).state, errors]).toEqual(["completed", ["The disk is full"]]);
});

test("a worker whose logs are not being stored does not run ever further ahead of them", async () => {
  const { client, append } = setUp();
  let resume = null;
  const stalled = new Promise((resolve) => {
    resume = resolve;
  });
  append.mockImplementation((writes) => stalled.then(() => writes.map(() => true)));
  let runs = 0;
  const job = logging((log) => log(`Run ${++runs}`));
  await client.enqueueMany(Array.from({ length: 12_000 }, () => ({ job })));
  const worker = await client.startWorker({ jobs: [job] });
  let seen = 0;
  function hasStopped() {
    const before = seen;
    seen = runs;
    return before > 0 && before === runs;
  }
  await vi.waitUntil(hasStopped, { interval: 200, timeout: 30_000 });
  resume();
  expect(runs).toBeLessThan(12_000);
  await worker.idle();
  expect(runs).toBe(12_000);
});
