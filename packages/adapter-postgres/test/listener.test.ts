import { postgres } from "@strandwork/adapter-postgres";
import { admit } from "@strandwork/core/internal";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrated, note, on, run, storeFor, until } from "../../../test/adapters/support.js";
import { startProxy } from "../../../test/faults/proxy.js";

describe.for(on("postgres"))("the listening connection", (database) => {
  test.for(["cut", "silence"])("is reopened after a %s, and what was missed is looked for", async (fault) => {
    const store = await storeFor(database);
    const producer = await migrated(store.backend());
    const proxy = await startProxy(store.url);
    onTestFinished(() => proxy.close());
    // A worker has timers of its own, so hints are watched directly.
    // Under the producer's URL it would count as the same store, and hear of the job without a notification too.
    const backend = postgres({ url: `${store.url}?application_name=listener`, listen: proxy.url });
    onTestFinished(() => backend.close());
    const hints = [];
    backend.subscribe((hint) => hints.push(hint));
    await until(() => expect(hints).toEqual(["ready", "gates"]));

    proxy[fault]();
    await until(() => expect(hints).toEqual(["ready", "gates", "ready", "gates"]));
    await producer.enqueue(note, 1);
    await until(() => expect(hints.slice(4)).toEqual(["ready"]));
  });

  test("hears that a completion has handed its strand over, which takes no admission", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const options = { strand: "s" };
    const [, next] = await client.enqueueMany([
      { job: note, options },
      { job: note, options },
    ]);
    await admit(client.backend);
    const request = { owner: "w", queues: ["default"], names: ["note"], limit: 2 };
    const [{ id, token }] = await client.backend.getAndLockNextAvailable(request);
    const other = postgres({ url: `${store.url}?application_name=listener` });
    onTestFinished(() => other.close());
    const hints = [];
    other.subscribe((hint) => hints.push(hint));
    await until(() => expect(hints).toEqual(["ready", "gates"]));

    await client.backend.settle([{ id, token, kind: "complete" }]);
    await until(() => expect(hints.slice(2)).toEqual(["ready"]));
    expect((await other.peek()).admitAt).toBe(null);
    expect(await other.getAndLockNextAvailable(request)).toMatchObject([{ id: next.id }]);
  });

  test("wakes a worker that does not poll, also after the server has ended it", async () => {
    const store = await storeFor(database);
    const [producer, consumer] = [
      await migrated(store.backend()),
      await migrated(postgres({ url: `${store.url}?application_name=consumer` })),
    ];
    const ran = [];
    await consumer.startWorker({ jobs: [note.withHandler((n) => void ran.push(n))], pollInterval: "1h" });
    await producer.enqueue(note, 1);
    await until(() => expect(ran).toEqual([1]));
    await until(async () => expect(await producer.jobs.count({ name: "note" })).toBe(0));
    await run(store.url, "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'consumer'");
    await producer.enqueue(note, 2);
    await until(() => expect(ran).toEqual([1, 2]));
  });
});
