import { definePipeline } from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { clientOn, migrated, note, run, servers, storeFor } from "./support.js";

describe.for(servers)("the id counters on $name", (database) => {
  const prefix = database.name === "postgres" ? "strandwork." : "strandwork_";
  const findingOf = async (client) => (await client.backend.diagnose()).find(({ check }) => check === "id counters");

  test("are reported when rows came without them, with statements that mend them", async () => {
    const store = await storeFor(database);
    expect(await findingOf(clientOn(store.backend()))).toBeUndefined();
    const client = await migrated(store.backend());
    const { id } = await client.enqueue(note, 1);
    await client.jobs.cancel({ ids: [id] });
    await client.pipelines.start(definePipeline("flow").start(note), 1);
    await client.backend.locks.acquire("held", "me", 60_000);
    expect(await findingOf(client)).toMatchObject({ level: "ok" });

    await run(store.url, `update ${prefix}finished_jobs_v3 set id = 500`);
    await run(store.url, `update ${prefix}locks_v3 set token = 70`);
    const { level, message } = await findingOf(client);
    expect(level).toBe("error");
    for (const remedy of message.split("at least: ")[1].split("; ")) await run(store.url, remedy);
    expect(await findingOf(client)).toMatchObject({ level: "ok" });
    expect(await client.enqueue(note, 1)).toMatchObject({ id: "501" });
    expect(await client.backend.locks.acquire("other", "me", 60_000)).toBe(71);
  });
});
