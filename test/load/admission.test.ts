import { createSubject as mysqlSubject } from "@strandwork/adapter-mysql/conformance";
import { createSubject as postgresSubject } from "@strandwork/adapter-postgres/conformance";
import { createSubject as sqliteSubject } from "@strandwork/adapter-sqlite/conformance";
import { defineJob, definePipeline } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, note, servers, until } from "../adapters/support.js";
import { claim, clientFor, everyStore, range } from "./support.js";

async function subjectOn({ name, url }) {
  const subject = await {
    postgres: postgresSubject,
    sqlite: sqliteSubject,
    mysql: mysqlSubject,
    mariadb: mysqlSubject,
  }[name](url);
  onTestFinished(subject.destroy);
  return subject;
}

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

  test("a large key's limit stays exact after a rollback", async ({ skip }) => {
    skip(database.name === "memory");
    const subject = await subjectOn(database);
    const [client, other] = [clientOn(subject.connect()), clientOn(subject.connect())];
    const options = { concurrency: { key: "large", totalLimit: 1100 } };
    await other.enqueueMany(Array(1000).fill({ job: note, options }));
    const { tx, rollback } = await subject.begin();
    await client.enqueueMany(Array(200).fill({ job: note }), { tx });
    await client.enqueue(note, 0, { ...options, tx });
    await rollback();
    await other.enqueueMany(Array(100).fill({ job: note, options }));
    await other.enqueueMany(Array(110).fill({ job: note }));
    expect(await client.enqueue(note, 0, options)).toMatchObject({ outcome: "rejected" });
  });

  test("an action reaches every job that matches, over many pages", async () => {
    const client = await clientFor(database);
    await client.enqueueMany(range(2400).map((i) => ({ job: note, options: { strand: `s${i % 2}` } })));
    expect(await client.jobs.hold({ strand: "s1" })).toBe(1200);
    expect(await client.jobs.cancel({ state: "held" })).toBe(1200);
    expect(await client.jobs.destroy({ state: "cancelled" })).toBe(1200);
  });
});

describe.for(servers)("$name: while a transaction holds thousands of singletons", (database) => {
  /** Gives a client, and the commit of a transaction that has locked a queued job for each of these options. */
  async function holding(options, admitFirst) {
    const subject = await subjectOn(database);
    const client = clientOn(subject.connect());
    const admitAll = () => until(async () => expect(await admit(client.backend)).toMatchObject({ more: false }));
    const held = options.map((one, i) => ({ job: note, options: { singleton: `held ${i}`, ...one } }));
    await client.enqueueMany(held);
    await admitFirst?.(client, admitAll);
    const open = await subject.begin();
    let committing = null;
    const commit = () => (committing ??= open.commit());
    onTestFinished(commit);
    await client.enqueueMany(held, { tx: open.tx });
    return { client, admitAll, commit };
  }

  test("they delay no other key at the gates", async () => {
    const { client, admitAll, commit } = await holding(Array(4000).fill({}));
    await admitAll();
    const { id } = await client.enqueue(note, 0, { singleton: "unrelated" });
    expect(await admit(client.backend)).toEqual({ changed: 1, more: false });
    expect(await claim(client)).toMatchObject([{ id }]);
    await commit();
    await admitAll();
    expect(await client.jobs.count({ state: "ready" })).toBe(4000);
  });

  test("a job behind them on their own concurrency key gets its slot", async () => {
    const limited = (i) => ({ concurrency: { key: `key ${i % 500}`, performLimit: 1 } });
    const { client, admitAll } = await holding(range(1500).map(limited), async (client, admitAll) => {
      await client.enqueueMany(range(500).map((i) => ({ job: note, options: { ...limited(i), priority: -1 } })));
      await admitAll();
    });
    await client.enqueueMany(range(500).map((i) => ({ job: note, payload: "free", options: limited(i) })));
    const first = await claim(client, { limit: 500 });
    await client.backend.settle(first.map(({ id, token }) => ({ id, token, kind: "complete" })));
    await admitAll();
    expect((await claim(client, { limit: 1000 })).map(({ payload }) => payload)).toEqual(Array(500).fill('"free"'));
  });

  test("a claim over many queues gets past them", async () => {
    const queues = range(10).map((i) => `queue ${i}`);
    const spread = range(2000).map((i) => ({ queue: queues[i % 10] }));
    const { client } = await holding(spread, (_, admitAll) => admitAll());
    const [{ id }] = await client.enqueueMany(Array(5).fill({ job: note, options: { queue: "queue 3" } }));
    expect(await claim(client, { queues, limit: 1 })).toMatchObject([{ id }]);
  });
});
