import { expect, test } from "vitest";
import { onePerAdapter } from "../../../test/support/databases.js";
import { runScript } from "../../../test/support/run-script.js";

test.for(onePerAdapter)(
  "$name: jobs whose stored results are together larger than the heap all complete when they wake at once",
  async (database) => {
    const { code, output } = await runScript(
      ["--max-old-space-size=96", "packages/core/test/large-journals.js"],
      database,
    );
    expect([code, output.trim()]).toEqual([0, JSON.stringify(Array(10).fill(10_000_000))]);
  },
  120_000,
);
