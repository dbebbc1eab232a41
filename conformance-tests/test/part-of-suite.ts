import { afterAll, beforeAll, describe, test } from "vitest";
import { areas } from "../src/cases/index.js";
import { Runner, timeoutOf } from "../src/runner.js";

/** The cases that exercise a driver, or the whole suite with STRANDWORK_LONG. */
export function defineDriverSuite(name, subject) {
  describe(name, () => {
    let runner: Runner;
    beforeAll(async () => {
      runner = await Runner.open({ subject });
    }, 120_000);
    afterAll(() => runner?.close(), 120_000);

    for (const [area, cases] of Object.entries(areas)) {
      for (const testCase of cases) {
        if (!process.env.STRANDWORK_LONG && (testCase.long || !testCase.tags?.includes("driver"))) continue;
        test(`${area}: ${testCase.name}`, { timeout: timeoutOf(testCase) + 120_000 }, async ({ skip, signal }) => {
          const unmet = runner.unmetNeeds(testCase);
          if (unmet.length) skip(`unsupported: needs ${unmet.join(", ")}`);
          await runner.run(testCase, { signal });
        });
      }
    }
  });
}
