// Real processes of the release and of today's code share one database.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onePerAdapter } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { runScript } from "../support/run-script.js";
import { builds } from "./release/unpack.js";
import { createFleet } from "./rolling/fleet.js";
import { Load } from "./rolling/load.js";

const untilJob = (member, id, expected) =>
  eventually(async () => expect(await member.call("jobs.get", id)).toMatchObject(expected));
const untilDrained = (member) =>
  eventually(async () =>
    expect(await member.call("jobs.list", { state: ["scheduled", "blocked", "ready", "running"] })).toEqual([]),
  );

describe.each(onePerAdapter)("a rolling upgrade on $name", (database) => {
  test("a released process works through the migration and a restart, and every job runs once", async () => {
    const { runs, problems, start, boot } = await createFleet(database);
    const load = new Load();
    const [old, fresh] = await Promise.all([boot("released"), start("current")]);
    await old.ask("setSchedule");
    const { id: spanning } = await old.ask("enqueue", "gated", "spanning");
    load.expected.push("spanning");
    await untilJob(old, spanning, { progress: "released" });

    expect(await fresh.call("backend.migrationStatus")).toMatchObject({ current: 1 });
    await load.during(old, async () => {
      await fresh.call("migrate");
      await fresh.ask("startWorker");
    });
    const status = await fresh.call("backend.migrationStatus");
    expect(status.current).toBeGreaterThan(1);
    expect(status.current).toBe(status.latest);
    await old.ask("openGate");
    await untilJob(fresh, spanning, { state: "completed", attempts: 1, crashes: 0 });

    async function crossOver(released) {
      for (const member of [released, fresh]) {
        for (const queue of ["released", "current", "default"]) await load.round(member, queue);
        const { id, output } = await load.relay(member);
        expect(await member.call("pipelines.wait", id)).toMatchObject({ status: "completed", output });
      }
    }
    await crossOver(old);
    const restarted = await load.during(fresh, () => old.stop().then(() => boot("released")));
    await crossOver(restarted);

    await eventually(() => expect(runs.filter(({ label }) => label.startsWith("tick")).length).toBeGreaterThan(1));
    await restarted.call("schedules.remove", "tick");
    await untilDrained(fresh);
    const ticks = await fresh.call("jobs.list", { name: "tick" });
    load.expected.push(...ticks.map(({ id }) => `tick ${id}`));
    expect(new Set(ticks.map(({ runAt }) => runAt.getTime())).size).toBe(ticks.length);
    expect(await fresh.call("backend.migrationStatus")).toEqual(status);
    await Promise.all([restarted.stop(), fresh.stop()]);
    load.check(runs);
    expect(problems).toEqual([]);
  }, 120_000);

  test.each([
    ["released", "current"],
    ["current", "released"],
  ])("keys that a %s process holds keep a %s one waiting, until it dies", async (first, second) => {
    const { runs, problems, boot } = await createFleet(database);
    const [holder, other] = await Promise.all([boot(first), boot(second)]);
    const keys = {
      strand: { strand: "key" },
      singleton: { singleton: "key" },
      performLimit: { concurrency: { key: "key", performLimit: 1, totalLimit: 2 } },
    };
    const held = {};
    for (const [reason, options] of Object.entries(keys)) {
      held[reason] = (await holder.ask("enqueue", "gated", "holder", { ...options, queue: first })).id;
      await untilJob(other, held[reason], { state: "running", progress: first });
      const { id } = await other.ask("enqueue", "task", reason, { ...options, queue: second });
      await untilJob(other, id, { state: "blocked", waitingOn: { reason, jobId: held[reason] } });
    }
    expect(await holder.ask("enqueue", "task", "twin", keys.singleton)).toMatchObject({ outcome: "dropped" });
    expect(await holder.ask("enqueue", "task", "third", keys.performLimit)).toMatchObject({ outcome: "rejected" });
    // Enqueued last, so by the time that it has run, admission has seen the others.
    const control = await other.ask("enqueue", "task", "control", { strand: "free", queue: second });
    await untilJob(other, control.id, { state: "completed" });
    expect(runs.map(({ label }) => label)).toEqual(["control"]);

    const { workerId } = await other.call("jobs.get", held.strand);
    await holder.kill();
    expect(await other.call("workers.declareDead", workerId)).toBe(3);
    await other.call("jobs.cancel", { name: "gated" });
    await untilDrained(other);
    await other.stop();
    expect(runs.map(({ label }) => label).sort()).toEqual(["control", ...Object.keys(keys)].sort());
    expect(problems).toEqual([]);
  });

  test("a released process shows and runs a job that failed, and shows a worker, as today's code stores them", async () => {
    const { url, runs, problems, start, boot } = await createFleet(database);
    const [fresh, old] = await Promise.all([boot("current"), start("released")]);
    const { id } = await fresh.ask("enqueue", "flaky", "flaky", { backoff: "1h" });
    await untilJob(old, id, { state: "scheduled", attempts: 1 });

    expect(await old.call("workers.list")).toMatchObject([{ alive: true, queues: ["default", "current"] }]);
    const [{ id: workerId }] = await fresh.call("workers.list");
    const commands = { "migrate status": "latest", workers: workerId, [`jobs show ${id}`]: "Sync failed" };
    for (const [command, shown] of Object.entries(commands)) {
      const result = await runScript([join(builds.released, "entries/bin.js"), ...command.split(" "), "--url", url]);
      expect(result).toEqual({ code: 0, output: expect.stringContaining(shown) });
    }

    await fresh.stop();
    await old.ask("startWorker");
    await old.call("jobs.runNow", { ids: [id] });
    await untilJob(old, id, { state: "completed", attempts: 2, errors: [{ attempt: 1 }] });
    expect(runs).toMatchObject([{ label: "flaky", version: "released" }]);
    expect(problems).toEqual([]);
  });

  test("a released worker loses no job that is fair, has several keys or is idempotent", async () => {
    const { runs, problems, start, boot } = await createFleet(database);
    const [old, fresh] = await Promise.all([boot("released"), start("current")]);
    await fresh.call("migrate");
    const kinds = [
      { fairness: { key: "acme" } },
      { concurrency: ["x", "y"].map((key) => ({ key, performLimit: 1 })) },
      { fairness: { key: "acme" }, concurrency: { key: "x", performLimit: 1 }, strand: "s" },
    ];
    const labels = [];
    const round = (name) => {
      const items = Array.from({ length: 60 }, (_, i) => {
        const label = `${name} ${i}`;
        return [i % 2 ? "task" : "unkept", label, { ...kinds[i % 3], idempotency: { key: label } }];
      });
      labels.push(...items.map(([, label]) => label));
      return fresh.ask("enqueueMany", items).then(() => untilDrained(fresh));
    };
    await round("alone");
    await fresh.ask("startWorker");
    await round("together");
    await old.stop();
    await round("after");
    await fresh.stop();
    expect(runs.map(({ label }) => label).sort()).toEqual(labels.sort());
    expect(problems).toEqual([]);
  });

  test('a released process merges into, retries and completes a job stored with onConflict "replace"', async () => {
    const { runs, problems, start, boot } = await createFleet(database);
    const [old, fresh] = await Promise.all([boot("released"), start("current")]);
    await fresh.call("migrate");
    const debounce = { singleton: "debounce", onConflict: "replace", delay: "1h" };
    const { id } = await fresh.ask("enqueue", "flaky", "replaced", debounce);
    await fresh.ask("enqueue", "flaky", "replacement", { ...debounce, priority: 5, backoff: 0 });

    // This one makes the queued job due now.
    expect(await old.ask("enqueue", "flaky", "merged", { singleton: "debounce" })).toEqual({ id, outcome: "updated" });
    await untilJob(old, id, { state: "completed", attempts: 2, priority: 5 });
    expect(runs).toMatchObject([{ label: "replacement", version: "released" }]);
    expect(problems).toEqual([]);
  });
});
