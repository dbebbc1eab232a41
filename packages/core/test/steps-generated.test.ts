import fc from "fast-check";
import { test } from "vitest";
import { program } from "./generated/programs.js";
import { World } from "./generated/world.js";

const interruption = fc.record({
  kind: fc.constantFrom("crash", "crash", "error", "snooze", "cancel", "expiry"),
  after: fc.nat(12),
});

const { STRANDWORK_SEED: seed = 1, STRANDWORK_RUNS: numRuns = 400 } = process.env;

test(
  "a generated handler keeps to its stored path and is undone in order, wherever it is interrupted",
  {
    timeout: 900_000,
  },
  () =>
    fc.assert(
      fc.asyncProperty(
        program,
        fc.array(interruption, { maxLength: 5 }),
        fc.array(fc.constantFrom(false, false, true), { maxLength: 3 }),
        (body, interruptions, retries) => new World(interruptions).run(body, retries),
      ),
      {
        seed: Number(seed),
        numRuns: Number(numRuns),
        unbiased: true,
        includeErrorInReport: true,
      },
    ),
);
