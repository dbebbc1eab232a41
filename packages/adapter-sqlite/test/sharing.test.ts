import { existsSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sqlite } from "@strandwork/adapter-sqlite";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, migrated, note, on, startProgram, storeFor, until } from "../../../test/adapters/support.js";

const count = (reports, event) => reports.filter((report) => report === event).length;

describe.for(on("sqlite"))("a shared file", (database) => {
  test("one of four processes holds the write lock for longer than the others' lease", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const others = ["a", "b", "c"].map((name) => startProgram("sharer", [store.url, name, "2000"]));
    // A worker recovers jobs only once it has been up for a lease.
    await until(() => expect(Math.min(...others.map(({ reports }) => count(reports, "tick")))).toBeGreaterThan(40));
    for (const { reports } of others) expect(reports).toContain("started");

    const holder = new Database(store.options.filename, { timeout: 30_000 }).exec("begin immediate");
    onTestFinished(() => holder.close());
    await sleep(2500);
    const ticks = others.map(({ reports }) => count(reports, "tick"));
    for (const [i, { reports }] of others.entries())
      await until(() => expect(count(reports, "tick")).toBeGreaterThan(ticks[i] + 2));
    const enqueued = others.map(({ reports }) => count(reports, "enqueued"));
    holder.exec("commit");

    for (const [i, { reports }] of others.entries())
      await until(() => expect(count(reports, "enqueued")).toBeGreaterThan(enqueued[i] + 2));
    for (const { child } of others) child.stdin.end();
    expect(await Promise.all(others.map(({ ended }) => ended))).toEqual([0, 0, 0]);
    for (const { reports } of others)
      expect(reports.filter((event) => event !== "tick" && event !== "enqueued")).toEqual(["started", "finished"]);
    const all = others.flatMap(({ reports }) => reports);
    expect(await client.jobs.count({ name: "short", state: ["ready", "completed"] })).toBe(count(all, "enqueued"));
  });

  test("a symbolic link leads to the same leases", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const link = `${store.options.filename}.link`;
    symlinkSync(store.options.filename, link);
    await clientOn(sqlite({ filename: link })).startWorker({ jobs: [note.withHandler(() => {})] });
    expect(await client.workers.list()).toHaveLength(1);
    expect(existsSync(`${store.options.filename}-leases`)).toBe(true);
  });
});
