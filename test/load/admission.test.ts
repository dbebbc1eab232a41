import { createSubject as mysqlSubject } from "@strandwork/adapter-mysql/conformance";
import { createSubject as postgresSubject } from "@strandwork/adapter-postgres/conformance";
import { defineJob, definePipeline } from "@strandwork/core";
import { admit } from "@strandwork/core/backend";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, note, servers, until } from "../adapters/support.js";
import { claim, clientFor, everyStore, range } from "./support.js";

const gates = {
  strand: (i) => ({ strand: `key ${i}` }),
  singleton: (i) => ({ singleton: `key ${i}` }),
  concurrency: (i) => ({ concurrency: { key: `key ${i}`, performLimit: 1 } }),
  time: () => ({ delay: 1 }),
};

describe.for(everyStore)("$name", (database) => {
  test.for(Object.keys(gates))("an urgent job passes the %s gate ahead of a backlog there", async (gate) => {
    const client = await clientFor(database);
    const backlog = range(3500).map((i) => ({ job: note, options: { ...gates[gate](i), priority: 5 } }));
    await client.enqueueMany(backlog);
    const { id } = await client.enqueue(note, 0, gates[gate](-1));
    await until(async () => expect((await client.jobs.get(id)).waitingOn.reason).toBe("worker"));
    const started = [];
    await client.startWorker({ jobs: [note.withHandler((_, ctx) => void started.push(ctx.id))], concurrency: 1 });
    await until(() => expect(started[0]).toBeDefined());
    expect(started[0]).toBe(id);
  });

  test("a worker that lacks a pipeline's shape claims each of its steps once at most", async () => {
    const client = await clientFor(database);
    const step = defineJob({ name: "step", run() {} });
    const before = definePipeline("deploy", { onUnknownShape: "wait" }).start(step);
    for (const _ of range(30)) await client.pipelines.start(before.chain(step));
    const own = await client.pipelines.start(before);
    const snoozed = [];
    const worker = await client.startWorker({ pipelines: [before], pollInterval: 10 });
    worker.on("snoozed", ({ job }) => snoozed.push(job.id));
    expect(await client.pipelines.wait(own.id)).toMatchObject({ status: "completed" });
    await until(async () => expect(await client.jobs.count({ state: "ready" })).toBe(30));
    await worker.idle();
    expect(await client.jobs.count({ state: "ready" })).toBe(30);
    expect(snoozed).toEqual([...new Set(snoozed)]);
  });

  test("a large key's limit stays exact between counts, whoever enqueues", async () => {
    const client = await clientFor(database);
    const limited = { concurrency: { key: "large", totalLimit: 1510 } };
    await client.enqueueMany(Array(1500).fill({ job: note, options: limited }));
    const enqueue = async () => (await client.enqueue(note, 0, limited)).outcome;
    expect([await enqueue(), await enqueue()]).toEqual(["inserted", "inserted"]);
    await client.enqueueMany(Array(7).fill({ job: note, options: { concurrency: { key: "large" } } }));
    expect([await enqueue(), await enqueue()]).toEqual(["inserted", "rejected"]);
    expect(await client.jobs.count({ key: "large" })).toBe(1510);
    await client.jobs.destroy({ ids: [(await client.jobs.list())[0].id] });
    expect([await enqueue(), await enqueue()]).toEqual(["inserted", "rejected"]);
  });

  test("an action reaches every job that matches, over many pages", async () => {
    const client = await clientFor(database);
    await client.enqueueMany(range(2400).map((i) => ({ job: note, options: { strand: `s${i % 2}` } })));
    expect(await client.jobs.hold({ strand: "s1" })).toBe(1200);
    expect(await client.jobs.cancel({ state: "held" })).toBe(1200);
    expect(await client.jobs.destroy({ state: "cancelled" })).toBe(1200);
  });
});

test.for(servers)("$name: thousands of keys that a transaction holds delay no other key", async (database) => {
  const subject = await (database.name === "postgres" ? postgresSubject : mysqlSubject)(database.url);
  onTestFinished(subject.destroy);
  const client = clientOn(subject.connect());
  const held = range(4000).map((i) => ({ job: note, options: { singleton: `held ${i}` } }));
  await client.enqueueMany(held);
  const open = await subject.begin();
  const admitAll = () => until(async () => expect(await admit(client.backend)).toMatchObject({ more: false }));
  try {
    await client.enqueueMany(held, { tx: open.tx });
    await admitAll();
    const { id } = await client.enqueue(note, 0, { singleton: "unrelated" });
    expect(await admit(client.backend)).toEqual({ changed: 1, more: false });
    expect(await claim(client)).toMatchObject([{ id }]);
  } finally {
    await open.commit();
  }
  await admitAll();
  expect(await client.jobs.count({ state: "ready" })).toBe(4000);
});
