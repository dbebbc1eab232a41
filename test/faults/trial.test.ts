import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { UnavailableError } from "../../scripts/servers/index.js";
import { onePerAdapter as databases } from "../support/databases.js";
import { check } from "./checker.js";
import { doctors } from "./doctors.js";
import { faultsFor } from "./faults.js";
import { runTrial } from "./trial.js";

const trials = new Map();

async function shortTrial(database) {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-faults-"));
  const faults = Object.keys(faultsFor(database)).length;
  const options = { database, folder, seed: 1, jobs: 1500, faults, rate: 50, lease: 800 };
  return runTrial(options).finally(() => rm(folder, { recursive: true }));
}

// A trial mostly waits for leases to lapse, so two run at once. A third would be more than two cores can keep up with.
beforeAll(async () => {
  // MySQL's is the heaviest, so it shares the machine with SQLite's, the lightest.
  const waiting = ["mysql", "sqlite", "postgres", "mariadb"].filter((one) =>
    databases.some(({ name }) => name === one),
  );
  async function runEach() {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      trials.set(name, shortTrial(name));
      await Promise.allSettled([trials.get(name)]);
    }
  }
  await Promise.all([runEach(), runEach()]);
}, 900_000);

describe.each(databases)("under every kind of fault, on $name", ({ name }) => {
  let history = null;

  beforeEach(async ({ skip }) => {
    history = await trials.get(name).catch((error) => {
      skip(error instanceof UnavailableError, `A server of its own is needed, to crash. ${error.message}`);
      throw error;
    });
  });

  // How soon others take over depends on the machine's load, so here it need only happen while the victim is still out.
  test("every promise holds", () => {
    expect(check(history)).toEqual({});
    expect(new Set(history.faults.map((fault) => fault.name))).toEqual(new Set(Object.keys(faultsFor(name))));
  });

  test("the checker notices each falsification of the history", () => {
    const text = JSON.stringify(history);
    for (const [what, property, message, doctor] of doctors) {
      const doctored = JSON.parse(text);
      doctor(doctored);
      const violations = check(doctored, { longestDelay: 1e6, only: [property] })[property] ?? [];
      expect.soft(violations, what).toContainEqual(expect.stringMatching(message));
    }
  });
});
