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

test.each([
  ['{"order":{"ids":[1,9007199254740993]}}', "payload.order.ids[1]: has the number 9007199254740993"],
  ['{"id":9007199254740993.0}', "payload.id: has the number"],
  ["9.007199254740993e15", "would round"],
  ["[1e400]", "payload[0]: has the number 1e400, which is too large"],
  ["1e-400", "would round"],
  ['{"to":{"id":1,"\\u0069d":2}}', 'payload.to: has the name "id" twice'],
])("an inbox row with %s fails by name, and keeps its text", async (payload, cause) => {
  const { client, addToInbox, drain } = createTestClient();
  await addToInbox({ name: "job", payload });
  await drain({ jobs: [defineJob({ name: "job", run() {} })] });
  expect(await client.jobs.list()).toMatchObject([
    { state: "failed", payload, errors: [{ message: expect.stringContaining(cause) }] },
  ]);
});

test("JSON that loses nothing passes the inbox", async () => {
  const payload = `{"a":[{"a":1},{"a":"a"},"a","a"],"b":{"a":{}},"c":"\\",\\"c\\":9007199254740993",
    "n":[9007199254740992,1000000000000000000000,1.5E+300,0.00,0e9,0.33333333333333333333]}`;
  const { addToInbox, drain } = createTestClient();
  const ran = [];
  await addToInbox({ name: "job", payload });
  await drain({ jobs: [defineJob({ name: "job", run: (one) => void ran.push(one) })] });
  expect(ran).toEqual([JSON.parse(payload)]);
});

test("an inbox that cannot be read is diagnosed", async () => {
  const backend = memory();
  const read = () => Promise.reject(new Error("permission denied"));
  const client = createClient({ backend: { ...backend, inbox: { ...backend.inbox, read } } });
  onTestFinished(() => client.close());
  await backend.inbox.add([{ name: "job" }]);
  await client.startWorker({ jobs: [defineJob({ name: "job", run() {} })], lease: "3s" });
  await expect
    .poll(() => client.diagnose(), { timeout: 30_000 })
    .toMatchObject([{ kind: "inboxStalled", level: "error", message: expect.stringContaining("permission denied") }]);
});

test("an inbox row that a worker has long been unable to take is diagnosed", async () => {
  const { client, addToInbox } = createTestClient();
  await addToInbox({ name: "job" });
  const details = { host: "h", pid: 1, queues: [], names: ["job"], pipelines: [], revision: 3 };
  const after = async (waited) => {
    const inboxStall = { row: { id: "1", name: "job" }, waited };
    await client.backend.heartbeat("worker", 3_600_000, { ...details, inboxStall });
    return client.diagnose();
  };
  expect(await after(1000)).toEqual([]);
  expect(await after(120_000)).toMatchObject([{ kind: "inboxStalled", level: "warning", name: "job" }]);
});

test("two declared schedules with one name are refused, and neither is stored", async () => {
  const { client } = createTestClient();
  const job = defineJob({ name: "job", run() {} });
  const schedules = ["0 1 * * *", "0 2 * * *"].map((cron) => ({ name: "nightly", cron, job }));
  await expect(client.startWorker({ jobs: [job], schedules })).rejects.toThrow('two schedules named "nightly"');
  expect(await client.schedules.list()).toEqual([]);
});
