import { postgres } from "@strandwork/adapter-postgres";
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
    const backend = postgres({ url: store.url, listen: proxy.url });
    onTestFinished(() => backend.close());
    const hints = [];
    backend.subscribe((hint) => hints.push(hint));
    await until(() => expect(hints).toEqual(["ready", "gates"]));

    proxy[fault]();
    await until(() => expect(hints).toEqual(["ready", "gates", "ready", "gates"]));
    await producer.enqueue(note, 1);
    await until(() => expect(hints.slice(4)).toEqual(["ready"]));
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
