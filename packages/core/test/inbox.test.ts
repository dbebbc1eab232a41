import { createClient, defineJob } from "@strandwork/core";
import { createTestClient, memory } from "@strandwork/core/testing";
import { expect, onTestFinished, test, vi } from "vitest";

test("the test client drains the inbox, and tells a job's hooks of a row that was refused", async () => {
  const seen = [];
  const job = defineJob({
    name: "job",
    run: (payload) => void seen.push(payload),
    onPermanentFailure: (error) => void seen.push(error.code),
  });
  const { addToInbox, drain } = createTestClient();
  await addToInbox({ name: "job", payload: "1" });
  await drain({ jobs: [job] });
  await addToInbox({ name: "job", options: "[]" });
  await drain({ jobs: [job] });
  expect(seen).toEqual([1, "inbox_refused"]);
  await expect(addToInbox({ name: "job", payload: {} })).rejects.toThrow("row.payload");
});

test("a schema that never answers fails its row, and the next row moves", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  function validate(value) {
    if (value !== 1) return { value };
    setImmediate(() => vi.advanceTimersByTime(5000));
    return new Promise(() => {});
  }
  const job = defineJob({ name: "job", delay: "1h", schema: { "~standard": { validate } }, run() {} });
  const { client, addToInbox, drain } = createTestClient();
  for (const payload of ["1", "2"]) await addToInbox({ name: "job", payload });
  await drain({ jobs: [job] });
  expect(await client.jobs.list({ state: "failed" })).toMatchObject([
    { payload: 1, errors: [{ message: expect.stringContaining("did not answer") }] },
  ]);
  expect(await client.jobs.count({ state: "scheduled" })).toBe(1);
});

test("a live worker that takes no rows holds up only those that have a strand", async () => {
  const { client, addToInbox, drain } = createTestClient();
  const details = { host: "h", pid: 1, queues: [], names: ["other"], pipelines: [], revision: 2 };
  await client.backend.heartbeat("stuck", 3_600_000, details);
  await addToInbox({ name: "other" });
  await addToInbox({ name: "job", payload: "1", options: '{"strand": "s"}' });
  await addToInbox({ name: "job", payload: "2" });
  const ran = [];
  const jobs = [defineJob({ name: "job", run: (n) => void ran.push(n) })];
  await drain({ jobs });
  expect(ran).toEqual([2]);
  await client.backend.removeWorker("stuck");
  await drain({ jobs });
  expect(ran).toEqual([2, 1]);
});

test("a backend with no inbox is refused by name", async () => {
  const client = createClient({ backend: { ...memory(), inbox: undefined } });
  await expect(client.inbox.stats()).rejects.toThrow("The memory backend does not support the inbox");
});
