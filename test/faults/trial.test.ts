import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { UnavailableError } from "../../scripts/servers/index.js";
import { inFull, onePerAdapter } from "../support/databases.js";
import { check } from "./checker.js";
import { doctors } from "./doctors.js";
import { faultsFor } from "./faults.js";
import { runTrial } from "./trial.js";

// A third trial at once is more than two cores can keep up with.
const databases = onePerAdapter.filter(({ name }) => inFull || onePerAdapter.length < 3 || name !== "mysql");
const trials = new Map();

async function shortTrial(database) {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-faults-"));
  const faults = Object.keys(faultsFor(database)).length;
  const options = { database, folder, seed: 1, jobs: 1500, faults, rate: 50, lease: 800 };
  return runTrial(options).finally(() => rm(folder, { recursive: true }));
}

// All at once, because a trial mostly waits for leases to lapse.
beforeAll(async () => {
  for (const { name } of databases) trials.set(name, shortTrial(name));
  await Promise.allSettled(trials.values());
}, 600_000);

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
