import { createClient, defineJob } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, onTestFinished, test } from "vitest";
import { setUp, strandwork } from "./support.js";

const sync = defineJob({ name: "sync" });

test("enqueue takes each option, and the other commands show the keys, the tenant and a pause", async () => {
  const { client, json, run } = await setUp();
  const enqueue = [
    ...[
      "enqueue",
      "sync",
      "--direct",
      "--fairness-key",
      "acme",
      "--fairness-weight",
      "0.5",
      "--idempotency-key",
      "event-1",
    ],
    ...["--concurrency", '{"key":"tenant:acme","performLimit":2}', "--concurrency", '{"key":"crm"}'],
  ];
  const [{ id }] = await Promise.all([json(...enqueue), json("limits", "pause", "crm", "1h")]);
  await client.enqueue(sync, {}, { fairness: { key: "other" }, queue: "elsewhere" });
  const [again, show, list, tenants, stats, limits, doctor] = await Promise.all([
    run(...enqueue),
    run("jobs", "show", id),
    run("jobs", "--fairness-key", "acme", "--keys"),
    json("tenants", "--queue", "default"),
    run("stats"),
    json("limits"),
    run("doctor"),
  ]);
  expect(again).toMatchObject({
    code: 0,
    stdout: `Dropped: job ${id} was already enqueued with that idempotency key.\n`,
  });
  expect(show.stdout).toMatch(/"tenant:acme", "crm"\nFairness key +acme\n.*the pause of concurrency key "crm"/s);
  expect(list.stdout.trim().split("\n").slice(1)).toEqual([
    expect.stringContaining('concurrency "tenant:acme", concurrency "crm", fairness "acme"'),
  ]);
  expect(tenants).toEqual([{ key: "acme", weight: 0.5, waiting: 1, oldestWait: expect.any(Number) }]);
  expect(stats.stdout).toMatch(/Tenants\n.*acme +0.5 +1 .*"crm" is paused.*strandwork limits resume crm/s);
  expect(limits).toEqual([{ key: "crm", limit: null, pausedUntil: expect.any(String) }]);
  expect(doctor.stdout).toContain('No live worker takes "sync" from queue "elsewhere"');
  expect(show.stdout + list.stdout + stats.stdout).not.toContain("strandwork:");

  await json("limits", "resume", "crm");
  expect(await client.limits.paused()).toEqual([]);
});

test("a tenant is limited and paused by its own commands, and not by those of limits", async () => {
  const { client, json, run } = await setUp();
  const { id } = await client.enqueue(sync, {}, { fairness: { key: "acme" } });
  const [refused] = await Promise.all([
    run("limits", "set", "acme", "0"),
    json("tenants", "limit", "acme", "0"),
    json("tenants", "pause", "acme", "1h"),
  ]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("tenants.limit") });
  const [limits, show, stats] = await Promise.all([json("tenants", "limits"), run("jobs", "show", id), run("stats")]);
  expect(limits).toEqual([{ key: "acme", limit: 0, pausedUntil: expect.any(String) }]);
  expect(show.stdout).toContain('the pause of tenant "acme"');
  expect(stats.stdout).toMatch(/strandwork tenants clear acme.*strandwork tenants resume acme/s);
  await Promise.all([json("tenants", "clear", "acme"), json("tenants", "resume", "acme")]);
  expect([await client.tenants.limits(), await client.tenants.paused()]).toEqual([[], []]);
});

test("each line of a file can have its own options, and a bad one stores nothing", async () => {
  const { client, env } = await setUp();
  const send = (flags, ...lines) =>
    strandwork(["enqueue", "sync", "--direct", "--file", "-", ...flags], {
      env,
      input: lines.map((line) => JSON.stringify(line)).join("\n"),
    });
  const line = (key) => ({
    payload: key,
    options: { fairness: { key }, idempotency: { key }, runAt: "2020-01-01T00:00:00Z" },
  });
  const [good, bare, badWeight, oneKey] = await Promise.all([
    send(["--with-options", "--fairness-weight", "3"], line("a"), line("b"), line("a")),
    send(["--with-options"], line("c"), { tenant: "d" }),
    send(["--with-options"], line("e"), { options: { fairness: { key: "f", weight: 0 } } }),
    send(["--idempotency-key", "event"], 1, 2),
  ]);
  expect(good).toMatchObject({ code: 0, stdout: "Enqueued 2 jobs, 1 dropped.\n" });
  expect([bare, badWeight, oneKey]).toMatchObject([
    { code: 1, stderr: expect.stringContaining("Line 2 is not of the form") },
    { code: 1, stderr: expect.stringMatching(/Line 2 .*fairness.weight/) },
    { code: 1, stderr: expect.stringContaining("every line but the first would be dropped") },
  ]);
  expect(await client.jobs.list()).toMatchObject(
    ["a", "b"].map((key) => ({ payload: key, fairnessKey: key, runAt: new Date("2020-01-01") })),
  );
  expect(await client.tenants.list()).toMatchObject([{ weight: 3 }, { weight: 3 }]);
});

test("jobs that have long waited for their turn are a backlog, and not a key that is stuck", async () => {
  const client = createClient({ backend: memory() });
  const [started, finish] = [0, 1].map(() => {
    let resolve: () => void;
    return { promise: new Promise<void>((given) => (resolve = given)), resolve };
  });
  onTestFinished(() => {
    finish.resolve();
    return client.close();
  });
  const options = { fairness: { key: "acme" }, concurrency: { key: "acme" }, runAt: new Date(Date.now() - 3_600_000) };
  const results = await client.enqueueMany(Array.from({ length: 100 }, () => ({ job: sync, payload: {}, options })));
  const job = sync.withHandler(() => {
    started.resolve();
    return finish.promise;
  });
  await client.startWorker({ jobs: [job], concurrency: 1 });
  await started.promise;
  expect((await client.jobs.get(results.at(-1).id)).waitingOn).toEqual({ reason: "fairness", key: "acme" });
  expect(await client.diagnose()).toMatchObject([{ kind: "backlog", message: expect.stringContaining("waited 1h") }]);
});
