import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { inFull, onePerAdapter } from "./databases.js";
import { runScript } from "./run-script.js";

/** Runs each example in the folder on the first database and on one other, by turns. A long run uses them all. */
export function defineExampleTests(folder: string, databases = onePerAdapter) {
  // The files at the top are what the examples share.
  const examples = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => path.endsWith(".js") && dirname(path) !== ".",
  );

  test("there are examples to run", () => {
    expect(examples).not.toEqual([]);
  });

  const needsNoDatabase = (example: string) => dirname(example) === "pglite";

  describe.each(databases)("$name", (database) => {
    const [first, ...others] = databases;
    const hasTurn = (index: number) => inFull || database === others[index % others.length];
    const due = examples.filter((example, i) => database === first || (!needsNoDatabase(example) && hasTurn(i)));
    test.each(due)("%s passes its own checks and exits", async (example) => {
      const { code, output } = await runScript([join(folder, example)], database);
      expect(code, output).toBe(0);
    });
  });
}
