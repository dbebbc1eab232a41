// The jobs that format 2 left in the middle of their steps. `defineSleepers` has the ways in which they got there.
import * as current from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { databases } from "../support/databases.js";
import { defineSleepers } from "./application.js";
import { loadKeptStore } from "./load.js";

describe.each(databases)("the jobs that format 2 left asleep, on $name", (database) => {
  /** Their code now gives each charge an undo. */
  async function migrated(refuses = (_label) => false) {
    const { connect, letPass } = await loadKeptStore({ ...database, format: 2 });
    const client = connect();
    await client.migrate();
    await client.schedules.remove("tick");
    const [done, undone] = [[], []];
    function onWork(label) {
      if (refuses(label)) throw new current.PermanentError("No van");
      done.push(label);
      return label;
    }
    const { jobs, ways } = defineSleepers(current, onWork, (charge) => undone.push(charge));
    const drain = () => client.drain({ jobs, pollInterval: 25 });
    async function wake() {
      await client.events.emit("wake", "woken");
      await letPass(2 * 3_600_000);
      await drain();
    }
    const byWay = async (pick) =>
      Object.fromEntries((await client.jobs.list({ name: "sleeper" })).map((job) => [job.tag, pick(job)]));
    const each = (value) => Object.fromEntries(ways.map((way) => [way, value]));
    const charges = ways.map((way) => `charge ${way}`);
    return { client, done, undone, ways, charges, drain, wake, byWay, each };
  }

  test("go on from where they were, with the same winner of each race", async () => {
    const { client, done, undone, ways, drain, wake, byWay, each } = await migrated();
    await drain();
    expect([done, await byWay((job) => job.state)]).toEqual([[], each("scheduled")]);
    await wake();
    expect(await byWay((job) => job.result)).toEqual({
      sleep: "slept",
      event: "woken",
      calls: ["helper", "woken"],
      "open race": "woken",
      "won race": ["brief", "woken"],
      "race of steps": ["quick", "woken"],
      retrying: "flaky retrying",
      caught: "flaky caught",
    });
    expect(done.sort()).toEqual(["flaky caught", "flaky retrying", ...ways.map((way) => `ship ${way}`)].sort());
    expect([undone, await client.jobs.count({ name: "helper" })]).toEqual([[], 2]);
  });

  test("are undone when they are cancelled, a child before its parent", async () => {
    const { client, done, undone, charges, drain, byWay, each } = await migrated();
    await client.jobs.cancel({ name: "sleeper" });
    await drain();
    expect(await byWay((job) => [job.state, job.undo])).toEqual(each(["cancelled", "done"]));
    expect([done, undone.toSorted()]).toEqual([[], [...charges, "charge helper"].sort()]);
    expect(undone.indexOf("charge helper")).toBeLessThan(undone.indexOf("charge calls"));
  });

  test("are undone when a later step fails", async () => {
    const { undone, charges, wake, byWay, each } = await migrated((label) => label.startsWith("ship"));
    await wake();
    expect(await byWay((job) => [job.state, job.undo])).toEqual(each(["failed", "done"]));
    expect(undone.sort()).toEqual(charges.sort());
  });
});
