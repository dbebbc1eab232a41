import { defineJob } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, migrated, startProgram, storeFor, until } from "../adapters/support.js";
import { onePerAdapter } from "../support/databases.js";
import { startProxy } from "./proxy.js";

const job = defineJob({ name: "job", delay: "1h", run() {} });
const numbers = Array.from({ length: 600 }, (_, n) => n);

async function setUp(database) {
  const store = await storeFor(database);
  const client = await migrated(store.backend());
  await client.backend.inbox.add(numbers.map((n) => ({ name: "job", payload: String(n) })));
  const payloads = async () => (await client.jobs.list({}, { limit: 1000 })).map(({ payload }) => payload);
  return { store, client, payloads };
}

describe.each(onePerAdapter)("on $name", (database) => {
  test("each inbox row becomes one job, in order, though workers are killed and frozen as they move it", async () => {
    const { store, client, payloads } = await setUp(database);
    for (const [point, moved] of Object.entries({ inside: 50, after: 150 })) {
      expect(await startProgram("inbox-mover", [store.url, "SIGKILL", point]).ended).toBe("SIGKILL");
      expect(await payloads()).toEqual(numbers.slice(0, moved));
    }
    // A process that freezes with SQLite's only write lock stops every writer, as it does for any other write.
    const frozen = [];
    for (const point of database.name === "sqlite" ? ["before"] : ["before", "inside"]) {
      const program = startProgram("inbox-mover", [store.url, "SIGSTOP", point]);
      await until(() => expect(program.reports).toEqual(["struck"]));
      frozen.push(program);
    }
    await (await client.startWorker({ jobs: [job] })).idle();
    expect(await payloads()).toEqual(numbers);

    for (const { child, ended } of frozen) {
      child.kill("SIGCONT");
      expect(await ended).toBe(0);
    }
    expect(await payloads()).toEqual(numbers);
  });

  test.skipIf(database.name === "sqlite")("a move whose commit's reply is lost doubles no job", async () => {
    const { store, client, payloads } = await setUp(database);
    const proxy = await startProxy(store.url);
    onTestFinished(() => proxy.close());
    // Only the moves go through the proxy, so the commit that is struck is no one else's.
    const { move } = clientOn(store.backend({ url: proxy.url })).backend.inbox;
    const lost = proxy.lose("reply");
    const mover = clientOn({ ...client.backend, inbox: { ...client.backend.inbox, move } });
    await (await mover.startWorker({ jobs: [job] })).idle();
    expect(await lost).toBe(true);
    expect(await payloads()).toEqual(numbers);
  });
});
