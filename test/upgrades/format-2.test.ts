// What only format 2 has. writing/fill-format-2.js says what these tests find.
import * as current from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { databases } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { awkwardValues, defineDurableApplication } from "./application.js";
import { loadKeptStore } from "./load.js";

describe.each(databases)("the rows that format 2 added, on $name", (database) => {
  async function migrated(onWork = () => {}) {
    const { connect, letPass } = await loadKeptStore({ ...database, format: 2 });
    const client = connect();
    await client.migrate();
    const tagged = async (tag) => client.jobs.get((await client.jobs.ids({ queue: "durable", tag }))[0]);
    return { client, letPass, tagged, ...defineDurableApplication(current, onWork) };
  }

  test("read back", async () => {
    const { client, tagged, work, payout } = await migrated();
    expect((await tagged("sleep")).waitingOn).toMatchObject({ reason: "sleep", step: "cool off" });
    expect((await tagged("event")).waitingOn).toMatchObject({ reason: "event", key: "approved event" });
    expect((await tagged("child")).waitingOn).toMatchObject({ reason: "child", step: "pack" });
    expect((await tagged("key paused")).waitingOn).toMatchObject({ reason: "keyPaused", key: "api" });
    expect((await tagged("two keys, waiting")).waitingOn).toMatchObject({ reason: "performLimit", key: "erp" });
    expect((await tagged("in a transaction, running")).progress).toEqual({ percent: 70 });
    expect(await client.jobs.logs((await tagged("logged")).id)).toMatchObject([
      { message: "naïve 🧵", fields: { n: 1 } },
    ]);
    expect(await client.schedules.get("yearly")).toMatchObject({
      paused: true,
      runs: [{ state: "completed", manual: true }],
    });
    expect(await client.tenants.list()).toMatchObject([{ key: "acme" }, { key: "zenith" }]);
    expect(await client.inbox.stats()).toMatchObject([{ name: "work", count: 1 }]);

    // Keys that were taken are still taken.
    const again = await client.enqueue(work, "again", { idempotency: { key: "event:1" } });
    expect(again).toEqual({ id: (await tagged("once")).id, outcome: "dropped" });
    // They were stored with no name, so they count for any.
    const renamed = current.defineJob({ name: "renamed" });
    expect(await client.enqueue(renamed, "again", { idempotency: { key: "event:1" } })).toEqual(again);
    const aPipelines = { idempotency: { key: "event:2" } };
    expect(await client.enqueue(renamed, "new", aPipelines)).toMatchObject({ outcome: "inserted" });
    expect(await client.pipelines.start(payout, "again", { idempotency: { key: "event:2" } })).toMatchObject({
      id: "3",
    });
    const limited = { concurrency: { key: "tenant:a", totalLimit: 2 } };
    expect(await client.enqueue(work, "third", limited)).toMatchObject({ outcome: "rejected" });
    expect(Number((await client.pipelines.start(payout, "new")).id)).toBeGreaterThan(3);
  });

  test("run to their end, and no stored step runs again", async () => {
    const done = [];
    const { client, letPass, tagged, order, workerOptions } = await migrated((label) => void done.push(label));
    const expired = [];
    const late = current.defineJob({
      name: "late",
      queue: "durable",
      run() {},
      onPermanentFailure: (error) => expired.push(error.code),
    });
    await client.schedules.remove("tick");
    for (const { id } of await client.workers.list()) await client.workers.declareDead(id);
    await client.events.emit("approved event", "yes");
    await client.jobs.retry({ ids: [(await tagged("failed")).id] });
    await letPass(2 * 3_600_000);
    await client.enqueue(order, { label: "early", waitsFor: "event" }, { tag: "early" });
    await client.startWorker({ ...workerOptions, jobs: [...workerOptions.jobs, late] });

    const unfinished = { queue: "durable", state: ["ready", "blocked", "scheduled", "running"] };
    await eventually(async () =>
      expect([await client.jobs.count(unfinished), await client.inbox.stats()]).toEqual([0, []]),
    );
    const fair = (tenant, length) => Array.from({ length }, (_, i) => `fair ${tenant} ${i}`);
    expect(done.sort()).toEqual(
      [
        ...["sleep", "event", "child", "failed", "running", "early"].map((label) => `ship ${label}`),
        ...["two keys", "in a transaction", "fair"].map((label) => `${label}, running`),
        ...["charge early", "pack child", "key paused", "two keys, waiting", "from the inbox"],
        ...fair("acme", 6),
        ...fair("zenith", 3),
      ].sort(),
    );
    expect((await tagged("event")).result).toEqual({ charge: awkwardValues, answer: { payload: "yes" } });
    expect((await tagged("early")).result.answer).toEqual({ payload: { by: "mail" } });
    await eventually(() => expect(expired).toEqual(["expired"]));
  });
});
