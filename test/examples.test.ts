import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { onePerAdapter } from "./support/databases.js";
import { root, runScript } from "./support/run-script.js";

const folder = join(root, "examples");

// The files at the top are what the examples share.
const examples = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
  (path) => path.endsWith(".js") && dirname(path) !== ".",
);

const needsNoDatabase = (example: string) => ["pglite", "lmdb"].includes(dirname(example));

test("there are examples to run", () => {
  expect(examples).not.toEqual([]);
});

describe.each(onePerAdapter)("$name", (database) => {
  const due = examples.filter((example) => database === onePerAdapter[0] || !needsNoDatabase(example));
  test.each(due)("%s passes its own checks and exits", async (example) => {
    const { code, output } = await runScript([join(folder, example)], database);
    expect(code, output).toBe(0);
  });
});
