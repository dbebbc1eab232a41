import { afterAll, beforeAll, describe, test } from "vitest";
import { areas } from "./cases/index.js";
import { Runner, timeoutOf } from "./runner.js";
import type { Source } from "./subjects.js";

export type { OpenTransaction, Subject } from "@strandwork/core/testing";

export type SuiteOptions = {
  name: string;
  /** Skips the cases that take a minute or more on a database server. Each has a smaller twin. */
  quick?: boolean;
} & Source;

const timeToOpenOrClose = 120_000;

/** Defines the whole suite in the current vitest file. Cases that the backend does not support are skipped. */
export function defineConformanceSuite(options: SuiteOptions): void {
  describe(options.name, { concurrent: false }, () => {
    let runner: Runner;
    beforeAll(async () => {
      runner = await Runner.open(options);
    }, timeToOpenOrClose);
    afterAll(() => runner?.close(), timeToOpenOrClose);

    for (const [area, cases] of Object.entries(areas).filter(([, cases]) => cases.length)) {
      describe(area, () => {
        for (const testCase of cases) {
          test(testCase.name, { timeout: timeoutOf(testCase) + timeToOpenOrClose }, async ({
            annotate,
            skip,
            signal,
          }) => {
            const unmet = runner.unmetNeeds(testCase);
            if (unmet.length) skip(`unsupported: needs ${unmet.join(", ")}`);
            if (options.quick && testCase.long) skip("long, and this is a quick run");
            for (const what of await runner.run(testCase, { signal }))
              await annotate(`not checked: ${what}`, "warning");
          });
        }
      });
    }
  });
}
